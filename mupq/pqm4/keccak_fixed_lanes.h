/* Keccak on a number of states that the caller has fixed, whatever the batched backend's own.
 * Word i of state l is at i * count + l, as FIPS 202 has it. */
#ifndef PQRIG_KECCAK_FIXED_LANES_H
#define PQRIG_KECCAK_FIXED_LANES_H

#include <string.h>

#include "keccak_function.h"
#include "keccak_sponge.h"

/* A backend of the same shape is called directly. Any other costs a copy each way. */
ALWAYS_INLINE void permute_fixed(uint64_t *states, size_t count) {
    PROFILE_HASH();
    const sponge_shape shape = SPONGE_BATCH;
    if (shape.lanes == count && shape.layout == LAYOUT_INTERLEAVED) {
        KECCAK_BATCH_SYMBOL(states);
        return;
    }
    _Alignas(LANE_VECTOR(uint64_t, KECCAK_BATCH_LANES)) uint64_t batch[25 * KECCAK_BATCH_LANES];
    for (size_t first = 0; first < count; first += shape.lanes) {
        for (size_t i = 0; i < 25; i++)
            for (size_t lane = 0; lane < shape.lanes; lane++)
                *sponge_word(shape, batch, lane, 8 * i) =
                    keccak_encode(shape.layout, states[i * count + lane_item(first, lane, count)]);
        KECCAK_BATCH_SYMBOL(batch);
        for (size_t i = 0; i < 25; i++)
            for (size_t lane = 0; lane < shape.lanes && first + lane < count; lane++)
                states[i * count + first + lane] =
                    keccak_decode(shape.layout, *sponge_word(shape, batch, lane, 8 * i));
    }
}

/* Resets, absorbs and pads. */
ALWAYS_INLINE void absorb_fixed(unsigned count, keccak_permutation *permute, void *states,
                                keccak_function function, const uint8_t *const in[], size_t inlen) {
    const sponge_shape shape = {LAYOUT_INTERLEAVED, count};
    memset(states, 0, 200 * count);
    const size_t absorbed = sponge_absorb(shape, permute, states, function.rate, 0, in, inlen);
    sponge_pad(shape, states, function.rate, absorbed, function.domain);
}

/* Starts at a new block. */
ALWAYS_INLINE void squeeze_fixed(unsigned count, keccak_permutation *permute, void *states,
                                 keccak_function function, uint8_t *const out[], size_t outlen) {
    const sponge_shape shape = {LAYOUT_INTERLEAVED, count};
    sponge_squeeze(shape, permute, states, function.rate, 0, out, outlen);
}

/* Defines one SHAKE of fips202x2.h or fips202x4.h, whose EACH lists a parameter for every lane. */
#define DEFINE_FIXED_SHAKE(name, function, count, EACH)                                            \
    void name##x##count##_absorb(keccakx##count##_state *s, EACH(const uint8_t *in),               \
                                 size_t inlen) {                                                   \
        absorb_fixed(count, permute, s, function, (const uint8_t *[]){EACH(in)}, inlen);           \
    }                                                                                              \
    void name##x##count##_squeezeblocks(EACH(uint8_t *out), size_t nblocks,                        \
                                        keccakx##count##_state *s) {                               \
        squeeze_fixed(count, permute, s, function, (uint8_t *[]){EACH(out)},                       \
                      function.rate * nblocks);                                                    \
    }                                                                                              \
    void name##x##count(EACH(uint8_t *out), size_t outlen, EACH(const uint8_t *in),                \
                        size_t inlen) {                                                            \
        keccakx##count##_state s;                                                                  \
        name##x##count##_absorb(&s, EACH(in), inlen);                                              \
        squeeze_fixed(count, permute, &s, function, (uint8_t *[]){EACH(out)}, outlen);             \
    }

#endif

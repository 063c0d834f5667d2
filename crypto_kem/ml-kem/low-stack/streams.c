#include "streams.h"

#include "hashes.h"
#include "keccak_sponge.h"
#include "packing.h"
#include "twiddles.h"

static const uint32_t gammas[] = {MLK_GAMMAS(MLK_FRACTION)};

/* Algorithm 12 on the eight coefficients from `first` on, which is a multiple of 8. */
static NEVER_INLINE void add_eight(poly *restrict sum, unsigned first, const int16_t *a,
                                   const uint8_t *b) {
    int16_t *const c = sum->c + first;
    const uint32_t *const gamma = gammas + first / 2;
    b += first / 2 * 3;
    UNROLL
    for (unsigned i = 0; i < 8; i += 2) {
        const int32_t b0 = (int32_t)mlk_field(b, i, 12), b1 = (int32_t)mlk_field(b, i + 1, 12);
        const int32_t c0 = a[i] * b0 + a[i + 1] * mlk_times(b1, gamma[i / 2]);
        c[i] = (int16_t)(c[i] + mlk_montgomery(c0));
        c[i + 1] = (int16_t)(c[i + 1] + mlk_montgomery(a[i] * b1 + a[i + 1] * b0));
    }
}

void mlk_add_product(poly *sum, const poly *a, const uint8_t *b) {
    for (unsigned first = 0; first < MLK_N; first += 8)
        add_eight(sum, first, a->c + first, b);
}

void mlk_add_encoded_product(poly *sum, const uint8_t *a, const uint8_t *b) {
    for (unsigned first = 0; first < MLK_N; first += 8) {
        int16_t decoded[8];
        UNROLL
        for (unsigned i = 0; i < 8; i++)
            decoded[i] = (int16_t)mlk_field(a + first / 2 * 3, i, 12);
        add_eight(sum, first, decoded, b);
    }
}

/* The sponge after a seed and the `bytes` bytes of `tail`. These and the next two leave their
 * frames before the permutation runs. */
static NEVER_INLINE void begin(uint64_t state[25], keccak_function function, const uint8_t *seed,
                               unsigned tail, unsigned bytes) {
    PROFILE_HASH();
    __builtin_memset(state, 0, 25 * sizeof *state);
    sponge_xor_words(SPONGE_SERIAL, state, 0, &seed, 0, MLK_SEED_BYTES / 8);
    state[MLK_SEED_BYTES / 8] = keccak_encode(KECCAK_SERIAL_LAYOUT, tail);
    sponge_pad(SPONGE_SERIAL, state, function.rate, MLK_SEED_BYTES + bytes, function.domain);
}

static NEVER_INLINE void extract(uint8_t *out, const uint64_t *words, size_t count) {
    PROFILE_HASH();
    for (size_t i = 0; i < count; i++)
        store64_le(out + 8 * i, keccak_decode(KECCAK_SERIAL_LAYOUT, words[i]));
}

/* Algorithm 7 on three words, after so many coefficients. Returns the new count. */
static NEVER_INLINE unsigned accept(int16_t *kept, unsigned count, const uint64_t words[3]) {
    uint8_t bytes[24];
    extract(bytes, words, 3);
    return (unsigned)(mlk_accept_eight(mlk_accept_eight(kept + count, bytes), bytes + 12) - kept);
}

ALWAYS_INLINE void permute(uint64_t state[25]) {
    PROFILE_HASH();
    KECCAK_SERIAL_SYMBOL(state);
}

void mlk_add_sampled_product(poly *sum, const uint8_t *rho, unsigned indices, const uint8_t *b) {
    uint64_t state[25];
    int16_t kept[24] = {0};
    begin(state, MLK_XOF, rho, indices, 2);
    for (unsigned done = 0, count = 0, word = 0; done < MLK_N;) {
        if (word == 0)
            permute(state);
        count = accept(kept, count, state + word);
        word = word + 3 < MLK_XOF_BYTES / 8 ? word + 3 : 0;
        unsigned used = 0;
        for (; count - used >= 8 && done < MLK_N; used += 8) {
            add_eight(sum, done, kept + used, b);
            done += 8;
        }
        if (used)
            __builtin_memcpy(kept, kept + used, 8 * sizeof *kept);
        count -= used;
    }
}

void mlk_end_sum(poly *sum) {
    for (unsigned i = 0; i < MLK_N; i++)
        sum->c[i] = (int16_t)mlk_times(sum->c[i], MLK_FRACTION(MLK_MONTGOMERY));
}

void mlk_prf(uint8_t *out, size_t bytes, const uint8_t *seed, unsigned n) {
    uint64_t state[25];
    begin(state, MLK_PRF, seed, n, 1);
    for (size_t done = 0; done < bytes; done += MLK_PRF.rate) {
        permute(state);
        extract(out + done, state, (bytes - done < MLK_PRF.rate ? bytes - done : MLK_PRF.rate) / 8);
    }
}

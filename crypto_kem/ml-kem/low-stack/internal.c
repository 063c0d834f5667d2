/* FIPS 203, Algorithms 13 to 18, a polynomial at a time. Each large step has a frame of its own. */
#include "internal.h"

#include <string.h>

#include "checked.h"
#include "crypto_declassify.h"
#include "hashes.h"
#include "packing.h"
#include "streams.h"
#include "wipe.h"

ALWAYS_INLINE void forget(void *secrets, size_t bytes) {
    wipe(secrets, bytes);
    wipe_stack(STREAM_FRAMES);
}

/* Noise number n in the NTT domain. `room` takes the PRF's output on the way. */
static void sample_transformed(poly *p, uint8_t *room, const uint8_t *seed, unsigned n) {
    mlk_prf(room, MLK_PACKED(2 * MLK_ETA1), seed, n);
    checked_decode(p, room, MLK_NOISE1);
    checked_ntt(p);
}

/* Row i of A or of its transpose, times an encoded vector. */
ALWAYS_INLINE void multiply_row(poly *sum, const uint8_t *rho, unsigned i, int transposed,
                                const uint8_t *vector) {
    for (unsigned j = 0; j < MLK_K; j++)
        mlk_add_sampled_product(sum, rho, transposed ? j << 8 | i : i << 8 | j,
                                vector + MLK_KEY_POLY(j));
}

/* Algorithm 13. */
static NEVER_INLINE void make_keys(uint8_t *ek, uint8_t *dk, const uint8_t *d) {
    struct {
        poly t, e;
        uint8_t seeds[2 * MLK_SEED_BYTES];
    } w;
    const uint8_t *const rho = w.seeds, *const sigma = w.seeds + MLK_SEED_BYTES;
    mlk_copy_seed(w.seeds, d);
    w.seeds[MLK_SEED_BYTES] = MLK_K;
    keccak_hash(MLK_G, w.seeds, sizeof w.seeds, w.seeds, MLK_SEED_BYTES + 1);
    crypto_declassify(rho, MLK_SEED_BYTES);
    for (unsigned j = 0; j < MLK_K; j++) {
        sample_transformed(&w.t, dk + MLK_KEY_POLY(j), sigma, j);
        mlk_encode(dk + MLK_KEY_POLY(j), &w.t, MLK_KEY);
    }
    for (unsigned i = 0; i < MLK_K; i++) {
        sample_transformed(&w.e, (uint8_t *)&w.t, sigma, MLK_K + i);
        memset(&w.t, 0, sizeof w.t);
        multiply_row(&w.t, rho, i, 0, dk);
        mlk_end_sum(&w.t);
        mlk_add(&w.t, &w.e);
        mlk_encode(ek + MLK_KEY_POLY(i), &w.t, MLK_KEY);
    }
    memcpy(ek + MLK_EK_RHO, rho, MLK_SEED_BYTES);
    crypto_declassify(ek, MLK_EK_BYTES);
    forget(&w, sizeof w);
}

/* Algorithm 16. */
int mlk_keygen(uint8_t *ek, uint8_t *dk, const uint8_t *d, const uint8_t *z) {
    mlk_copy_seed(dk + MLK_DK_Z, z);
    make_keys(ek, dk, d);
    memcpy(dk + MLK_DK_EK, ek, MLK_EK_BYTES);
    keccak_hash_public(MLK_H, dk + MLK_DK_H, MLK_SEED_BYTES, ek, MLK_EK_BYTES);
    return 0;
}

static NEVER_INLINE void add_error(poly *sum, const uint8_t *r, unsigned n) {
    uint8_t bytes[MLK_PACKED(2 * MLK_ETA2)];
    mlk_prf(bytes, sizeof bytes, r, n);
    mlk_decode_words(sum, bytes, MLK_NOISE2, 1);
    forget(bytes, sizeof bytes);
}

static NEVER_INLINE void add_message(poly *sum, const uint8_t *m) {
    mlk_decode_words(sum, m, MLK_MESSAGE, 1);
}

/* Algorithm 14, into `out`; or, if that is NULL, a mask: the ciphertext is not `expected`. */
static NEVER_INLINE uint32_t encrypt(uint8_t *out, const uint8_t *expected, const uint8_t *ek,
                                     const uint8_t *m, const uint8_t *r) {
    struct {
        poly sum;
        uint8_t y[MLK_KEY_POLY(MLK_K)];
    } w;
    uint32_t differs = 0;
    for (unsigned j = 0; j < MLK_K; j++) {
        sample_transformed(&w.sum, w.y + MLK_KEY_POLY(j), r, j);
        mlk_encode(w.y + MLK_KEY_POLY(j), &w.sum, MLK_KEY);
    }
    for (unsigned i = 0; i <= MLK_K; i++) {
        const enum mlk_encoding encoding = i < MLK_K ? MLK_U : MLK_V;
        memset(&w.sum, 0, sizeof w.sum);
        if (encoding == MLK_U)
            multiply_row(&w.sum, ek + MLK_EK_RHO, i, 1, w.y);
        for (unsigned j = 0; encoding == MLK_V && j < MLK_K; j++)
            mlk_add_encoded_product(&w.sum, ek + MLK_KEY_POLY(j), w.y + MLK_KEY_POLY(j));
        mlk_end_sum(&w.sum);
        checked_inverse_ntt(&w.sum);
        add_error(&w.sum, r, MLK_K + i);
        if (encoding == MLK_V)
            add_message(&w.sum, m);
        mlk_encode(out ? out + MLK_C_U(i) : (uint8_t *)&w.sum, &w.sum, encoding);
        if (!out)
            differs |= mlk_differ((uint8_t *)&w.sum, expected + MLK_C_U(i),
                                  MLK_PACKED(MLK_BITS(encoding)));
    }
    forget(&w, sizeof w);
    return differs;
}

static NEVER_INLINE int is_reduced(const uint8_t *ek) {
    poly t;
    for (unsigned j = 0; j < MLK_K; j++)
        if (checked_decode(&t, ek + MLK_KEY_POLY(j), MLK_KEY))
            return 0;
    return 1;
}

/* Algorithm 17. */
int mlk_encaps(uint8_t *c, uint8_t *key, const uint8_t *ek, const uint8_t *m) {
    uint8_t seeds[2 * MLK_SEED_BYTES];
    if (!is_reduced(ek))
        return -1;
    mlk_copy_seed(seeds, m);
    keccak_hash_public(MLK_H, seeds + MLK_SEED_BYTES, MLK_SEED_BYTES, ek, MLK_EK_BYTES);
    keccak_hash(MLK_G, seeds, sizeof seeds, seeds, sizeof seeds);
    encrypt(c, NULL, ek, m, seeds + MLK_SEED_BYTES);
    mlk_copy_seed(key, seeds);
    forget(seeds, sizeof seeds);
    return 0;
}

/* Algorithm 15. */
static NEVER_INLINE void decrypt(uint8_t *m, const uint8_t *c, const uint8_t *dk) {
    struct {
        poly part, sum;
    } w = {0};
    for (unsigned j = 0; j < MLK_K; j++) {
        checked_decode(&w.part, c + MLK_C_U(j), MLK_U);
        checked_ntt(&w.part);
        mlk_add_product(&w.sum, &w.part, dk + MLK_KEY_POLY(j));
    }
    mlk_end_sum(&w.sum);
    checked_inverse_ntt(&w.sum);
    checked_decode(&w.part, c + MLK_C_V, MLK_V);
    mlk_subtract(&w.part, &w.sum);
    mlk_encode(m, &w.part, MLK_MESSAGE);
    forget(&w, sizeof w);
}

static NEVER_INLINE void rejection_key(uint8_t *out, const uint8_t *z, const uint8_t *c) {
    uint64_t state[25] = {0};
    const size_t position = keccak_absorb(state, 0, MLK_J, z, MLK_SEED_BYTES);
    keccak_pad(state, keccak_absorb(state, position, MLK_J, c, MLK_C_BYTES), MLK_J);
    keccak_squeeze(state, 0, MLK_J, out, MLK_SEED_BYTES);
    forget(state, sizeof state);
}

/* Algorithm 18. */
int mlk_decaps(uint8_t *key, const uint8_t *c, const uint8_t *dk) {
    struct {
        uint8_t m[MLK_SEED_BYTES], derived[2 * MLK_SEED_BYTES];
    } w;
    uint8_t *const second = w.derived + MLK_SEED_BYTES;
    crypto_declassify(dk + MLK_DK_EK, MLK_DK_Z - MLK_DK_EK);
    keccak_hash_public(MLK_H, second, MLK_SEED_BYTES, dk + MLK_DK_EK, MLK_EK_BYTES);
    if (memcmp(second, dk + MLK_DK_H, MLK_SEED_BYTES))
        return -1;
    decrypt(w.m, c, dk);
    mlk_copy_seed(w.derived, w.m);
    keccak_hash(MLK_G, w.derived, sizeof w.derived, w.derived, sizeof w.derived);
    const uint32_t rejected = encrypt(NULL, c, dk + MLK_DK_EK, w.m, second);
    rejection_key(second, dk + MLK_DK_Z, c);
    mlk_choose_key(key, rejected, second, w.derived);
    forget(&w, sizeof w);
    return 0;
}

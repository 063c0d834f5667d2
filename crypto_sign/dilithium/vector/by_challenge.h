/* ../by_challenge.h without the NTT. The challenge has only tau terms, each 1 or -1, so a product
 * is a sum of tau shifted copies, and narrow lanes hold it. As in SampleInBall, the challenge is
 * public, and steers it. */
#ifndef MLD_BY_CHALLENGE_H
#define MLD_BY_CHALLENGE_H

#include <string.h>

#include "internal.h"
#include "rounding.h"

/* -p, p and -p in a row. X^k p is the 256 coefficients from 256 - k on, and its negative those from
 * 512 - k on. */
typedef struct {
    _Alignas(poly) int8_t s1_and_s2[MLD_L + MLD_K][3 * MLD_N];
} s_factors;

typedef struct {
    _Alignas(poly) int16_t c[3 * MLD_N];
} t0_factor;

typedef struct __attribute__((may_alias)) {
    uint16_t starts[MLD_TAU];
} c_factor;

#define WRAP(type, out, p)                                                                         \
    for (unsigned n = 0; n < MLD_N; n++) {                                                         \
        (out)[n] = (type)(-(p)->c[n]);                                                             \
        (out)[MLD_N + n] = (type)(p)->c[n];                                                        \
        (out)[2 * MLD_N + n] = (type)(-(p)->c[n]);                                                 \
    }

static inline int load_s(s_factors *restrict s, poly *restrict scratch, const uint8_t *sk) {
    for (unsigned j = 0; j < MLD_L + MLD_K; j++) {
        checked_unpack(scratch, sk + MLD_SK_S1(j), MLD_S);
        if (mld_exceeds(scratch, MLD_ETA + 1))
            return -1;
        WRAP(int8_t, s->s1_and_s2[j], scratch)
    }
    return 0;
}

static inline void load_t0(t0_factor *restrict t0, poly *restrict scratch, const uint8_t *sk,
                           unsigned i) {
    checked_unpack(scratch, sk + MLD_SK_T0(i), MLD_T0);
    WRAP(int16_t, t0->c, scratch)
}

static inline const c_factor *load_c(poly *c) {
    c_factor terms;
    unsigned count = 0;
    for (unsigned first = 0; first < MLD_N; first += 64) {
        uint32_t low = 0, high = 0;
        for (unsigned n = 0; n < 32; n++) {
            low |= ((uint32_t)c->c[first + n] & 1) << n;
            high |= ((uint32_t)c->c[first + 32 + n] & 1) << n;
        }
        for (uint64_t places = (uint64_t)high << 32 | low; places; places &= places - 1) {
            const unsigned k = first + (unsigned)__builtin_ctzll(places);
            terms.starts[count++] = (uint16_t)(MLD_N + (c->c[k] & MLD_N) - k);
        }
    }
    assert_bound(count == MLD_TAU);
    return memcpy(c, &terms, sizeof terms);
}

/* Defines out = 2^shift c p, for a wrapped p whose coefficients are at most `most` in size. It sums
 * 256 bytes at a time in registers, and as many terms as `type` holds. */
#define DEFINE_PRODUCT(name, type, most)                                                           \
    static void name(poly *restrict out, const c_factor *c, const type *p, unsigned shift) {       \
        typedef type lanes __attribute__((vector_size(MLD_VECTOR_BYTES), aligned(1), may_alias));  \
        enum { VECTORS = 256 / sizeof(lanes), SPAN = 256 / sizeof(type) };                         \
        enum { TERMS = ((1 << (8 * sizeof(type) - 1)) - 1) / (most) };                             \
        for (unsigned at = 0; at < MLD_N; at += SPAN)                                              \
            for (unsigned first = 0; first < MLD_TAU; first += TERMS) {                            \
                lanes sums[VECTORS] = {{0}};                                                       \
                _Alignas(poly) type part[SPAN];                                                    \
                for (unsigned t = first; t < first + TERMS && t < MLD_TAU; t++) {                  \
                    UNROLL                                                                         \
                    for (unsigned i = 0; i < VECTORS; i++)                                         \
                        sums[i] += ((const lanes *)(p + at + c->starts[t]))[i];                    \
                }                                                                                  \
                UNROLL                                                                             \
                for (unsigned i = 0; i < VECTORS; i++)                                             \
                    ((lanes *)part)[i] = sums[i];                                                  \
                const int32_t kept = first ? -1 : 0;                                               \
                for (unsigned n = 0; n < SPAN; n++)                                                \
                    out->c[at + n] = (out->c[at + n] & kept) + part[n] * (1 << shift);             \
            }                                                                                      \
    }

DEFINE_PRODUCT(small_product, int8_t, MLD_ETA)
DEFINE_PRODUCT(wide_product, int16_t, 1 << (MLD_D - 1))

/* w is tried first, as each of its rows rejects more often. */
static inline int add_cs(poly y[MLD_L], poly w[MLD_K], poly *scratch, const c_factor *c,
                         const s_factors *s) {
    for (unsigned i = 0; i < MLD_K; i++) {
        small_product(scratch, c, s->s1_and_s2[MLD_L + i], MLD_S2_SHIFT);
        if (mld_subtract_cs2(&w[i], scratch))
            return 1;
    }
    for (unsigned j = 0; j < MLD_L; j++) {
        small_product(scratch, c, s->s1_and_s2[j], 0);
        if (mld_add_cs1(&y[j], scratch))
            return 1;
    }
    return 0;
}

static inline void times_t0(poly *out, const c_factor *c, const t0_factor *t0) {
    wide_product(out, c, t0->c, 0);
}

#endif

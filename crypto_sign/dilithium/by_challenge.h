/* The products of the challenge with s1, s2 and t0 (Algorithm 7, lines 18 to 25), by the NTT.
 * An implementation may replace this file. Its types may then take half as much room again. */
#ifndef MLD_BY_CHALLENGE_H
#define MLD_BY_CHALLENGE_H

#include "internal.h"
#include "rounding.h"

typedef struct {
    poly joined[MLD_K];
} s_factors;

typedef poly t0_factor;
typedef poly c_factor;

/* Returns -1 if s1 or s2 is out of range. */
static inline int load_s(s_factors *s, poly *scratch, const uint8_t *sk) {
    for (unsigned i = 0; i < MLD_K; i++)
        if (mld_load_secrets(&s->joined[i], scratch, sk, i))
            return -1;
    return 0;
}

static inline void load_t0(t0_factor *t0, poly *scratch, const uint8_t *sk, unsigned i) {
    (void)scratch;
    mld_load_t0(t0, sk, i);
}

/* In the place of the challenge. */
static inline const c_factor *load_c(poly *c) {
    checked_ntt(c);
    return c;
}

/* Lines 18 to 23: y becomes z, and w becomes w - c s2. Returns whether that rejects the attempt. */
static inline int add_cs(poly y[MLD_L], poly w[MLD_K], poly *scratch, const c_factor *c,
                         const s_factors *s) {
    for (unsigned i = 0; i < MLD_K; i++) {
        mld_product(scratch, c, &s->joined[i]);
        if (mld_subtract_cs2(&w[i], scratch) || (i < MLD_L && mld_add_cs1(&y[i], scratch)))
            return 1;
    }
    return 0;
}

/* c t0, under 2 q in size. */
static inline void times_t0(poly *out, const c_factor *c, const t0_factor *t0) {
    mld_product(out, c, t0);
}

#endif

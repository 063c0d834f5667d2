/* The steps that go coefficient by coefficient (FIPS 204, section 7.4), in constant time and as
 * loops that compilers vectorise. Those that return a verdict make it public: whether a bound was
 * exceeded does not depend on the key. Products are under 2 q in size, as
 * mld_inverse_ntt leaves them. */
#ifndef MLD_ROUNDING_H
#define MLD_ROUNDING_H

#include "arithmetic.h"

/* Whether any coefficient is `bound` or more in size. All are under 2^30. */
int mld_exceeds(const poly *p, int32_t bound);

/* From a row of A s1 and its s2, to t1 < 2^10 and t0 in (-2^12, 2^12] in their places.
 * Algorithm 35. */
void mld_split_key(poly *restrict t1, poly *restrict t0);

/* Reduces w from under 4 q in size to [0, q), and gives its high bits. Algorithm 37. */
void mld_high_bits(poly *restrict w1, poly *restrict w);

/* c s1 and c s2 are so small that one product holds both, from s1 + 2^MLD_S2_SHIFT s2. The
 * coefficients of s1 and s2 are at most eta in size. */
#define MLD_S2_SHIFT 10
void mld_join_secrets(poly *restrict s1, const poly *restrict s2);

/* Algorithm 7, lines 20 to 23: y in (-gamma1, gamma1] becomes z, and w becomes w - c s2, both in
 * [0, q). Each returns whether the attempt must be rejected. */
int mld_add_cs1(poly *restrict y, const poly *restrict cs);
int mld_subtract_cs2(poly *restrict w, const poly *restrict cs);

/* Lines 26 to 28 for row i, given w - c s2 in [0, q). Appends to the encoded hints, which start as
 * zeros, and returns whether the attempt must be rejected. Overwrites ct0. Its time depends on the
 * hints, which become public before the later rows are checked. They tell of t0 and of w - c s2
 * once z and r0 have passed, and FIPS 204, section 6.1, does not count t0 as a secret. */
int mld_make_hints(uint8_t hints[MLD_HINT_BYTES], unsigned i, poly *restrict ct0,
                   const poly *restrict w);

/* For verification, on public data. Algorithm 21's checks, and Algorithm 40 for row i,
 * with w as for mld_high_bits. */
int mld_hints_are_canonical(const uint8_t hints[MLD_HINT_BYTES]);
void mld_use_hints(poly *restrict w1, poly *restrict w, const uint8_t hints[MLD_HINT_BYTES],
                   unsigned i);

#endif

/* Integers modulo q, in constant time. tests/schemes/ml_kem_proofs.c proves these contracts.
 *
 * A constant z is held as the fraction z / q of 2^32. A product with it that wraps has lost the
 * multiples of q, and q times what is left is the residue (Plantard, "Efficient word size modular
 * arithmetic", IEEE TETC 2021). */
#ifndef MLK_FIELD_H
#define MLK_FIELD_H

#include "bounds.h"
#include "constant_time.h"
#include "params.h"

#define MLK_Q_INVERSE 62209u /* modulo 2^16 */
#define MLK_MONTGOMERY (65536 % MLK_Q)

/* For constants. */
#define MLK_CENTRED(z) (((z) % MLK_Q + MLK_Q + MLK_Q / 2) % MLK_Q - MLK_Q / 2)
#define MLK_SCALED(z, bits)                                                                        \
    (((MLK_CENTRED(z) + MLK_Q) * ((int64_t)1 << (bits)) + MLK_Q / 2) / MLK_Q -                     \
     ((int64_t)1 << (bits)))
#define MLK_FRACTION(z) ((uint32_t)MLK_SCALED(z, 32))

/* 0.4 / q of 2^32. It outweighs the errors of the fraction and of dropping its low half, so that
 * rounding down is right. */
#define MLK_NUDGE (8u << 16)

/* a z for |a| < 2^17, of size at most (q - 1) / 2. */
static inline int32_t mlk_times(int32_t a, uint32_t fraction) {
    assert_abs_below(&a, 1, 1 << 17);
    return ((int32_t)((uint32_t)a * fraction + MLK_NUDGE) >> 16) * MLK_Q >> 16;
}

/* In [0, q). */
static inline uint32_t mlk_residue(int16_t a) {
    return (((uint32_t)a * MLK_FRACTION(1) + MLK_NUDGE) >> 16) * MLK_Q >> 16;
}

/* a / 2^16 for |a| < 2^30, of size at most |a| / 2^16 + q / 2. */
static inline int32_t mlk_montgomery(int32_t a) {
    assert_abs_below(&a, 1, 1 << 30);
    return (a - (int16_t)((uint32_t)a * MLK_Q_INVERSE) * MLK_Q) >> 16;
}

#endif

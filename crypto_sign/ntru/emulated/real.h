/* IEEE 754 doubles as their bits, rounded to nearest, in constant time. There are no subnormals,
 * infinities or NaNs, and a zero may have either sign. */
#ifndef FALCON_REAL_H
#define FALCON_REAL_H

#include "constant_time.h"

typedef uint64_t real;

#define REAL(constant)                                                                             \
    ((union {                                                                                      \
         double value;                                                                             \
         real bits;                                                                                \
     }){constant}                                                                                  \
         .bits)
#define REAL_SIGN ((uint64_t)1 << 63)

#define real_add falcon_real_add
#define real_mul falcon_real_mul
#define real_div falcon_real_div
#define real_sqrt falcon_real_sqrt
real real_add(real a, real b);
real real_mul(real a, real b);
real real_div(real a, real b);
real real_sqrt(real a);

static inline uint64_t real_bits(real a) {
    return a;
}

static inline real real_neg(real a) {
    return a ^ REAL_SIGN;
}

static inline real real_sub(real a, real b) {
    return real_add(a, real_neg(b));
}

/* Exact. It lowers the exponent of all but a zero. */
static inline real real_half(real a) {
    const uint32_t exponent = (uint32_t)(a >> 52) & 0x7ff;
    return a - ((uint64_t)ct_barrier(-exponent >> 31) << 52);
}

/* Exact. The hidden bit adds 1 to the exponent, and a zero has neither. */
static inline real real_of(int32_t integer) {
    const uint32_t size = ct_abs(integer), up = ct_leading_zeros(size | 1), m = size << up;
    const uint32_t exponent = (uint32_t)ct_if_negative((int32_t)m, (int32_t)(1023 + 30 - up));
    const uint32_t high = ((uint32_t)integer & 0x80000000u) + (exponent << 20) + (m >> 11);
    return (uint64_t)high << 32 | m << 21;
}

#endif

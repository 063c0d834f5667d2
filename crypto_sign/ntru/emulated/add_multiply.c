#include "fields.h"
#include "wide.h"

/* For x other than 0. */
static inline uint32_t leading_zeros(uint64_t x) {
    const uint32_t high = (uint32_t)(x >> 32), empty = is_nonzero(high) - 1;
    return (uint32_t)__builtin_clz(high | ((uint32_t)x & empty)) + (empty & 32);
}

real real_add(real a, real b) {
    const uint64_t swap =
        (a ^ b) & -(uint64_t)is_nonzero(((a & ~REAL_SIGN) - (b & ~REAL_SIGN)) >> 63);
    a ^= swap, b ^= swap;
    const uint32_t gap = exponent_of(a) - exponent_of(b), shift = (gap | (63 - gap) >> 26) & 63;
    const uint64_t whole = significand_of(b) << 9, subtract = -((a ^ b) >> 63);
    const uint64_t aligned = whole >> shift | is_nonzero(whole << 1 << (63 - shift));
    const uint64_t sum = (significand_of(a) << 9) + ((aligned ^ subtract) - subtract);
    const uint32_t up = leading_zeros(sum | 1) - 1;
    return rounded(a, exponent_of(a) + 1 - up, sum << up);
}

real real_mul(real a, real b) {
    const uint64_t x = significand_of(a) << 11, y = significand_of(b) << 10;
    const wide product = multiply_wide(x, y);
    const uint32_t up = (uint32_t)(product.high >> 62) ^ 1;
    const uint64_t m = product.high + (product.high & -(uint64_t)up);
    return rounded(a ^ b, exponent_of(a) + exponent_of(b) - (BIAS - 1) - up,
                   m | is_nonzero(product.low));
}

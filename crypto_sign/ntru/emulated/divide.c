#include "fields.h"
#include "reciprocal.h"

/* Long division by 2^52 <= divisor < 2^53. Returns the quotient's next 27 bits, or 1 less: the
 * reciprocal and the top of `rest` together lose under 1. So `rest`, which starts under twice the
 * divisor, stays there. */
static inline uint32_t next_digit(uint64_t *rest, uint64_t divisor, uint32_t inverse) {
    const uint32_t digit = (uint32_t)(multiply_unsigned((uint32_t)(*rest >> 22), inverse) >> 35);
    *rest = (*rest << 27) - multiply_unsigned(digit, (uint32_t)divisor) -
            ((uint64_t)(digit * (uint32_t)(divisor >> 32)) << 32);
    assert_bound(*rest < 2 * divisor || !divisor);
    return digit;
}

/* For b other than 0. */
real real_div(real a, real b) {
    const uint64_t divisor = significand_of(b);
    const uint32_t inverse = reciprocal((uint32_t)(divisor >> 21));
    uint64_t rest = significand_of(a);
    const uint64_t smaller = ct_negative64((int64_t)(rest - divisor));
    rest += rest & smaller;
    uint64_t quotient = (uint64_t)next_digit(&rest, divisor, inverse) << 27;
    quotient += next_digit(&rest, divisor, inverse);
    const uint64_t one_more = ~ct_negative64((int64_t)(rest - divisor));
    return rounded(a ^ b, exponent_of(a) - exponent_of(b) + BIAS + (uint32_t)smaller,
                   (quotient - one_more) << 8 | is_nonzero(rest - (divisor & one_more)));
}

/* For an a that is not negative. It finds a bit at a time, by a subtraction that a mask takes back.
 */
real real_sqrt(real a) {
    const uint32_t exponent = exponent_of(a) + BIAS;
    uint64_t rest = significand_of(a) << 1, twice_root = 0;
    rest += rest & ct_mask64(exponent);
    for (uint64_t bit = (uint64_t)1 << 53; bit; bit >>= 1) {
        rest -= twice_root + bit;
        const uint64_t short_of = ct_negative64((int64_t)rest);
        rest = 2 * (rest + ((twice_root + bit) & short_of));
        twice_root += 2 * bit & ~short_of;
    }
    return rounded(0, exponent / 2, twice_root << 8 | is_nonzero(rest));
}

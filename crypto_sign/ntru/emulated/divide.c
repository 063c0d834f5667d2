/* Both find one bit of the result at a time, by a subtraction that a mask takes back. */
#include "fields.h"

real real_div(real a, real b) {
    const uint64_t divisor = significand_of(b);
    uint64_t rest = significand_of(a), quotient = 0;
    const uint32_t smaller = is_nonzero((rest - divisor) >> 63);
    rest += rest & -(uint64_t)smaller;
    for (unsigned i = 0; i < 54; i++) {
        rest -= divisor;
        const uint64_t short_of = (uint64_t)((int64_t)rest >> 63);
        rest = 2 * (rest + (divisor & short_of));
        quotient = 2 * quotient + 1 + short_of;
    }
    return rounded(a ^ b, exponent_of(a) - exponent_of(b) + BIAS - smaller,
                   quotient << 9 | is_nonzero(rest));
}

real real_sqrt(real a) {
    const uint32_t exponent = exponent_of(a) + BIAS;
    uint64_t rest = significand_of(a) << 1, twice_root = 0;
    rest += rest & -(uint64_t)is_nonzero(exponent & 1);
    for (uint64_t bit = (uint64_t)1 << 53; bit; bit >>= 1) {
        rest -= twice_root + bit;
        const uint64_t short_of = (uint64_t)((int64_t)rest >> 63);
        rest = 2 * (rest + ((twice_root + bit) & short_of));
        twice_root += 2 * bit & ~short_of;
    }
    return rounded(0, exponent / 2, twice_root << 8 | is_nonzero(rest));
}

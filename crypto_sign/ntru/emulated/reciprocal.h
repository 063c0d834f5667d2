#ifndef FALCON_RECIPROCAL_H
#define FALCON_RECIPROCAL_H

#include "lanes.h"
#include "multiply.h"

/* For d >= 2^31: an r with (d + 1) r <= 2^63 and d r > 2^63 (1 - 2^-29). Three steps of Newton's
 * iteration, which stays below, from the best line: 48/17 - 32/17 d / 2^32.
 * tests/schemes/falcon_scalars.c tries every d. */
static inline uint32_t reciprocal(uint32_t d) {
    const uint32_t slope = (uint32_t)((16ull << 32) / 17), start = (uint32_t)((48ull << 31) / 17);
    uint32_t r = start - (uint32_t)(multiply_unsigned(d, slope) >> 32);
    UNROLL
    for (unsigned step = 0; step < 3; step++) {
        const uint32_t product = (uint32_t)((multiply_unsigned(d, r) + r) >> 32);
        r = (uint32_t)(multiply_unsigned(r, ~product) >> 31);
    }
    return r;
}

#endif

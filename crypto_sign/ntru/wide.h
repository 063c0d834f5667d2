/* The 128-bit product of two 64-bit words, in constant time. */
#ifndef FALCON_WIDE_H
#define FALCON_WIDE_H

#include "multiply.h"

typedef struct {
    uint64_t low, high;
} wide;

static inline wide multiply_wide(uint64_t a, uint64_t b) {
#ifdef __SIZEOF_INT128__
    const unsigned __int128 product = (unsigned __int128)a * b;
    return (wide){(uint64_t)product, (uint64_t)(product >> 64)};
#else
    const uint32_t a0 = (uint32_t)a, a1 = a >> 32, b0 = (uint32_t)b, b1 = b >> 32;
    const uint64_t low = multiply_unsigned(a0, b0);
    const uint64_t first = multiply_unsigned(a1, b0) + (low >> 32);
    const uint64_t second = multiply_unsigned(a0, b1) + (uint32_t)first;
    return (wide){second << 32 | (uint32_t)low,
                  multiply_unsigned(a1, b1) + (first >> 32) + (second >> 32)};
#endif
}

#endif

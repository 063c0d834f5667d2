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
#elif defined(__ARM_FEATURE_DSP)
    /* UMAAL adds two words to a product, and compilers do not find it. */
    uint32_t w0, w1, w2, w3;
    __asm__("umull %0, %2, %4, %6\n"
            "umull %1, %3, %4, %7\n"
            "umaal %1, %2, %5, %6\n"
            "umaal %2, %3, %5, %7"
            : "=&r"(w0), "=&r"(w1), "=&r"(w2), "=&r"(w3)
            : "r"((uint32_t)a), "r"((uint32_t)(a >> 32)), "r"((uint32_t)b),
              "r"((uint32_t)(b >> 32)));
    return (wide){(uint64_t)w1 << 32 | w0, (uint64_t)w3 << 32 | w2};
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

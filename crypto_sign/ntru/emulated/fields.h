/* Takes a double apart, and puts one together. */
#ifndef FALCON_FIELDS_H
#define FALCON_FIELDS_H

#include "real.h"

#define BIAS 1023

/* 1 or 0. The compiler must not know that, or it might branch on it. */
static inline uint32_t is_nonzero(uint64_t x) {
    const uint32_t folded = (uint32_t)x | (uint32_t)(x >> 32);
    uint32_t bit = (folded | -folded) >> 31;
    __asm__("" : "+r"(bit));
    return bit;
}

static inline uint32_t exponent_of(real a) {
    return (uint32_t)(a >> 52) & 0x7ff;
}

/* 53 bits, or 0. */
static inline uint64_t significand_of(real a) {
    return (a & (((uint64_t)1 << 52) - 1)) | (uint64_t)is_nonzero(exponent_of(a)) << 52;
}

/* Rounds m, whose top bit is bit 62 and whose bit 0 also stands for all that was cut off. The
 * result is 0 if m is. */
static inline real rounded(uint64_t sign, uint32_t exponent, uint64_t m) {
    const uint32_t field = (exponent - 1) & -(uint32_t)(m >> 62);
    return (sign & REAL_SIGN) + ((uint64_t)field << 52) + ((m + 0x1ff + (m >> 10 & 1)) >> 10);
}

#endif

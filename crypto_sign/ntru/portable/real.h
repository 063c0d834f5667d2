/* IEEE 754 doubles, by the processor. The operators also take vectors. */
#ifndef FALCON_REAL_H
#define FALCON_REAL_H

#include <float.h>
#include <stdint.h>

#if defined(__FAST_MATH__) || (FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16)
#error "Falcon needs each operation rounded to a double"
#endif

typedef double real;

#define REAL(constant) (constant)
#define real_add(a, b) ((a) + (b))
#define real_sub(a, b) ((a) - (b))
#define real_mul(a, b) ((a) * (b))
#define real_div(a, b) ((a) / (b))
#define real_neg(a) (-(a))
#define real_half(a) ((a) * 0.5)
#define real_sqrt __builtin_sqrt
#define real_of(integer) ((double)(int32_t)(integer))

static inline uint64_t real_bits(real a) {
    uint64_t bits;
    __builtin_memcpy(&bits, &a, sizeof bits);
    return bits;
}

#endif

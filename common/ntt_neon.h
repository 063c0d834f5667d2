/* What ntt_vectors.h needs to know of Neon's vectors of 32-bit elements. */
#ifndef PQRIG_NTT_NEON_H
#define PQRIG_NTT_NEON_H

#include <arm_neon.h>

#include "lanes.h"

#define WIDTH 4
typedef uint32_t vector __attribute__((vector_size(16), may_alias));

/* Hidden, or compilers would multiply by it in shifts and additions. */
ALWAYS_INLINE vector opaque(vector constant) {
    __asm__("" : "+w"(constant));
    return constant;
}

#define BLOCK(stage, i) ((i) >> (2 - (stage)))

ALWAYS_INLINE void deal(vector *a, vector *b, unsigned stage) {
    const vector x = *a, y = *b;
    if (stage == 1) {
        *a = (vector)vtrn1q_u64((uint64x2_t)x, (uint64x2_t)y);
        *b = (vector)vtrn2q_u64((uint64x2_t)x, (uint64x2_t)y);
    } else if (stage == 2) {
        *a = vtrn1q_u32(x, y);
        *b = vtrn2q_u32(x, y);
    } else {
        *a = vzip1q_u32(x, y);
        *b = vzip2q_u32(x, y);
    }
}

ALWAYS_INLINE void gather(vector *a, vector *b, unsigned stage) {
    const vector x = *a, y = *b;
    if (stage < 3) {
        deal(a, b, stage);
    } else {
        *a = vuzp1q_u32(x, y);
        *b = vuzp2q_u32(x, y);
    }
}

#endif

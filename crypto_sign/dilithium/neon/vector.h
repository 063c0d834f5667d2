/* See ../vector/ntt.c. */
#ifndef MLD_VECTOR_H
#define MLD_VECTOR_H

#include "ntt_neon.h"

/* SQRDMULH doubles and rounds, so the result is within q/2 + 3 q |a| / 2^33 of 0. */
ALWAYS_INLINE vector times(vector a, vector value, vector scaled) {
    const vector quotient = (vector)vqrdmulhq_s32((int32x4_t)a, (int32x4_t)scaled >> 1);
    return vmlsq_u32(a * opaque(value), quotient, opaque((vector){0} + MLD_Q));
}

#endif

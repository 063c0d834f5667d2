/* What ntt_vectors.h needs to know of AVX-512's vectors of 32-bit elements. */
#ifndef PQRIG_NTT_AVX512_H
#define PQRIG_NTT_AVX512_H

#include <immintrin.h>

#include "lanes.h"

#define WIDTH 16
typedef uint32_t vector __attribute__((vector_size(64), may_alias));

#define ELEMENTS ((vector){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})

/* The elements of a, then b, that `indices` names. */
ALWAYS_INLINE vector pick(vector a, vector b, vector indices) {
    return (vector)_mm512_permutex2var_epi32((__m512i)a, (__m512i)indices, (__m512i)b);
}

/* Every stage is a perfect shuffle, which rotates the bits of each coefficient's place. */
#define BLOCK(stage, i) ((i) % (1u << (stage)))

ALWAYS_INLINE void deal(vector *a, vector *b, unsigned stage) {
    const vector x = *a, y = *b, low = ELEMENTS / 2 + ELEMENTS % 2 * WIDTH;
    (void)stage;
    *a = pick(x, y, low);
    *b = pick(x, y, low + WIDTH / 2);
}

ALWAYS_INLINE void gather(vector *a, vector *b, unsigned stage) {
    const vector x = *a, y = *b;
    (void)stage;
    *a = pick(x, y, 2 * ELEMENTS);
    *b = pick(x, y, 2 * ELEMENTS + 1);
}

#endif

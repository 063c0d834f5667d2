/* What ntt_vectors.h needs to know of AVX2's vectors of 32-bit elements. */
#ifndef PQRIG_NTT_AVX2_H
#define PQRIG_NTT_AVX2_H

#include <immintrin.h>

#include "lanes.h"

#define WIDTH 8
typedef uint32_t vector __attribute__((vector_size(32), may_alias));

/* Shuffles that cross the halves of a register are slow, so only the first and last do. */
#define BLOCK(stage, i) ((stage) == 1 ? (i) / 4 : (stage) == 2 ? (i) / 4 * 2 + (i) % 2 : (i))

ALWAYS_INLINE void exchange_halves(vector *a, vector *b) {
    const __m256i x = (__m256i)*a, y = (__m256i)*b;
    *a = (vector)_mm256_inserti128_si256(x, _mm256_castsi256_si128(y), 1);
    *b = (vector)_mm256_permute2x128_si256(x, y, 0x31);
}

ALWAYS_INLINE void deal(vector *a, vector *b, unsigned stage) {
    const __m256i x = (__m256i)*a, y = (__m256i)*b;
    if (stage > 1) {
        *a = (vector)_mm256_unpacklo_epi32(x, y);
        *b = (vector)_mm256_unpackhi_epi32(x, y);
    }
    if (stage == 1 || stage == 4)
        exchange_halves(a, b);
}

ALWAYS_INLINE void gather(vector *a, vector *b, unsigned stage) {
    if (stage == 1 || stage == 4)
        exchange_halves(a, b);
    const __m256 x = (__m256)*a, y = (__m256)*b;
    if (stage > 1) {
        *a = (vector)_mm256_shuffle_ps(x, y, 0x88);
        *b = (vector)_mm256_shuffle_ps(x, y, 0xdd);
    }
}

#endif

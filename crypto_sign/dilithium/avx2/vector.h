/* See ../vector/ntt.c and ../x86_64/products.h. */
#ifndef MLD_VECTOR_H
#define MLD_VECTOR_H

#include "ntt_avx2.h"

typedef uint64_t wide_vector __attribute__((vector_size(32)));

ALWAYS_INLINE wide_vector even_products(vector a, vector b) {
    return (wide_vector)_mm256_mul_epi32((__m256i)a, (__m256i)b);
}

ALWAYS_INLINE vector odd_to_even(vector a) {
    return (vector)_mm256_movehdup_ps((__m256)a);
}

ALWAYS_INLINE vector high_halves(wide_vector even, wide_vector odd) {
    return (vector)_mm256_blend_epi32((__m256i)odd_to_even((vector)even), (__m256i)odd, 0xaa);
}

#include "products.h"

#endif

/* See ../vector/ntt.c and ../x86_64/products.h. */
#ifndef MLD_VECTOR_H
#define MLD_VECTOR_H

#include "ntt_avx512.h"

typedef uint64_t wide_vector __attribute__((vector_size(64)));

ALWAYS_INLINE wide_vector even_products(vector a, vector b) {
    return (wide_vector)_mm512_mul_epi32((__m512i)a, (__m512i)b);
}

ALWAYS_INLINE vector odd_to_even(vector a) {
    return (vector)_mm512_movehdup_ps((__m512)a);
}

ALWAYS_INLINE vector high_halves(wide_vector even, wide_vector odd) {
    return (vector)_mm512_mask_movehdup_ps((__m512)odd, 0x5555, (__m512)even);
}

#include "products.h"

#endif

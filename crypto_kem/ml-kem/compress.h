/* Compression, in constant time. tests/schemes/ml_kem_proofs.c proves it for every input. */
#ifndef MLK_COMPRESS_H
#define MLK_COMPRESS_H

#include "field.h"

/* FIPS 203, (4.7), of any representative: the top d bits of x / q modulo 1, rounded. More than five
 * of them need 16 more bits of 1 / q. */
CT_INLINE uint32_t mlk_compress(int16_t x, unsigned d) {
    const int32_t further = d > 5 ? (int16_t)MLK_SCALED(1, 48) : 0;
    return ((uint32_t)x * MLK_FRACTION(1) + (uint32_t)(x * further >> 16) + (1u << (31 - d))) >>
           (32 - d);
}

/* (4.8), for y < 2^d. Seeing one bit, a compiler might branch on it. */
CT_INLINE uint32_t mlk_decompress(uint32_t y, unsigned d) {
    return d == 1 ? ct_mask(y) & (MLK_Q + 1) / 2 : (y * MLK_Q + (1u << (d - 1))) >> d;
}

#endif

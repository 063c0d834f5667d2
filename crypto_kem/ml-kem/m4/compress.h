/* ../compress.h with the DSP extension's multiplications, which add in the same cycle. */
#ifndef MLK_COMPRESS_H
#define MLK_COMPRESS_H

#include <arm_acle.h>

#include "field.h"

/* x 2^d / q to 14 bits after the point, which is exact to 2^-14 where rounding needs 1 / 2 q. */
CT_INLINE uint32_t mlk_compress(int16_t x, unsigned d) {
    const uint32_t scaled = (uint32_t)__smlawb((int32_t)MLK_SCALED(1, 30 + d), x, 1 << 13);
    return ct_barrier(scaled >> 14 & ((1u << d) - 1));
}

CT_INLINE uint32_t mlk_decompress(uint32_t y, unsigned d) {
    if (d == 1)
        return ct_mask(y) & (MLK_Q + 1) / 2;
    return (uint32_t)__smlawb(MLK_Q << (17 - d), (int32_t)y, 1) >> 1;
}

#endif

#include "halves.h"
#include "kept.h"

#define HALF_BLOCK (MLK_XOF_BYTES / 24) /* in vectors */

/* All of the block, so that no branch is mispredicted. The masks of half a block cross to the
 * general registers at once, a byte each. */
unsigned mlk_accept(mlk_entry *out, unsigned count, const uint8_t block[MLK_XOF_BYTES]) {
    const uint8x16_t weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    UNROLL
    for (unsigned half = 0; half < 2; half++) {
        halves candidates[HALF_BLOCK];
        uint8x16_t small[HALF_BLOCK + 1] = {0}, bits[4];
        UNROLL
        for (unsigned i = 0; i < HALF_BLOCK; i++) {
            const unsigned from = 12 * (half * HALF_BLOCK + i);
            candidates[i] = fields(block + from, 12, from + 12 == MLK_XOF_BYTES);
            small[i] = (uint8x16_t)vcltq_u16(candidates[i], EACH(MLK_Q));
        }
        UNROLL
        for (unsigned i = 0; i < 4; i++)
            bits[i] = vuzp1q_u8(small[2 * i], small[2 * i + 1]) & weights;
        const uint8x16_t fours =
            vpaddq_u8(vpaddq_u8(bits[0], bits[1]), vpaddq_u8(bits[2], bits[3]));
        const uint8x8_t eights = vget_low_u8(vpaddq_u8(fours, fours));
        const uint64_t masks = ((uint64x1_t)eights)[0];
        /* Byte i is how many the vectors before i keep. */
        const uint64_t before = ((uint64x1_t)vcnt_u8(eights))[0] * 0x0101010101010100;
        int16_t *const next = out->with_overrun + count;
        UNROLL
        for (unsigned i = 0; i < HALF_BLOCK; i++) {
            const halves indices = *(const halves *)mlk_kept[masks >> 8 * i & 0xff];
            vst1q_s16(next + (before >> 8 * i & 0xff), (int16x8_t)shuffle(candidates[i], indices));
        }
        count += (unsigned)(before >> 56);
    }
    return count;
}

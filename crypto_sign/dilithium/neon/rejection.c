#include "rejection.h"

#include <arm_neon.h>

/* The second load starts early: beyond the block may lie what is left of a secret. */
ALWAYS_INLINE int accept_all(int32_t *out, unsigned count, const uint8_t *in) {
    const uint8x16_t spread = {0, 1, 2, 2, 3, 4, 5, 5, 6, 7, 8, 8, 9, 10, 11, 11};
    int32x4_t most = {0};
    UNROLL
    for (unsigned i = 0; i < count; i += 8) {
        const int32x4_t first = (int32x4_t)vqtbl1q_u8(vld1q_u8(in + 3 * i), spread) & 0x7fffff;
        const int32x4_t second =
            (int32x4_t)vqtbl1q_u8(vld1q_u8(in + 3 * i + 8), spread + 4) & 0x7fffff;
        vst1q_s32(out + i, first);
        vst1q_s32(out + i + 4, second);
        most = vmaxq_s32(most, vmaxq_s32(first, second));
    }
    return vmaxvq_s32(most) < MLD_Q;
}

#include "accept_uniform.h"

/* Sixteen nibbles are looked up at a time. Each is then stored, and kept or overwritten. */
unsigned mld_accept_bounded(int32_t *out, unsigned room, const uint8_t *block) {
    const int8x16_t values = {MLD_FROM_NIBBLES};
    unsigned count = 0, at = 0;
    for (; at < SHAKE256_RATE && count + 16 <= room; at += 8) {
        const uint8x16_t bytes = vcombine_u8(vld1_u8(block + at), vdup_n_u8(0));
        const uint8x16_t nibbles = vzip1q_u8(bytes & 15, bytes >> 4);
        const int64x2_t found = (int64x2_t)vqtbl1q_s8(values, nibbles);
        uint64x2_t accepted = (uint64x2_t)(nibbles < MLD_NIBBLES_ACCEPTED);
        crypto_declassify(&accepted, sizeof accepted);
        UNROLL
        for (unsigned i = 0; i < 16; i++) {
            out[count] = (int8_t)(found[i / 8] >> i % 8 * 8);
            count += accepted[i / 8] >> i % 8 * 8 & 1;
        }
    }
    return count + accept_bounded(out + count, room - count, block + at, SHAKE256_RATE - at);
}

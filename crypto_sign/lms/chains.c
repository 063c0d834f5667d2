/* The hash of a chain fills one block. Its 23 bytes before the value leave that a byte short of the
 * words' boundaries. */
#include "hash.h"

#include "hash_profile.h"
#include "sha2_constants.h"

#define ZERO ((lms_words){0})
#define EACH(i, count)                                                                             \
    UNROLL                                                                                         \
    for (unsigned i = 0; i < (count); i++)

#if LMS_SHAKE
#define USED_WORDS (3 + LMS_WORDS)

ALWAYS_INLINE void step(lms_words value[LMS_WORDS], const lms_lanes *lanes, const lms_words *j) {
    const lms_words chain = lanes->chain >> 8 | (lanes->chain & 0xff) << 8;
    keccak_lanes state[25];
    state[0] = ZERO + load64_le(lanes->id);
    state[1] = ZERO + load64_le(lanes->id + 8);
    state[2] = __builtin_bswap32(lanes->q) | chain << 32 | (*j & 0xff) << 48 | value[0] << 56;
    EACH(i, LMS_WORDS) {
        state[3 + i] = value[i] >> 8 | (i + 1 < LMS_WORDS ? value[i + 1] : ZERO + 0x1f) << 56;
    }
    EACH(i, USED_WORDS) {
        keccak_lanes_encode(&state[i]);
    }
    state[16] = ZERO + keccak_encode(KECCAK_BATCH_LAYOUT, (uint64_t)0x80 << 56);
    keccak_lanes_permute_short(state, USED_WORDS, LMS_WORDS);
    EACH(i, LMS_WORDS) {
        value[i] = state[i];
        for (unsigned lane = 0; KECCAK_BATCH_LAYOUT == LAYOUT_BIT_INTERLEAVED && lane < LMS_LANES;
             lane++)
            LMS_LANE(value[i], lane) = keccak_decode(KECCAK_BATCH_LAYOUT, LANE64(state[i], lane));
    }
}
#else
ALWAYS_INLINE void write_block(sha256_lanes block[16], const lms_words value[LMS_WORDS],
                               const lms_lanes *lanes, const lms_words *j) {
    EACH(i, 4) {
        block[i] = ZERO + load32_be(lanes->id + 4 * i);
    }
    block[4] = ZERO + lanes->q;
    block[5] = lanes->chain << 16 | (*j & 0xff) << 8 | value[0] >> 24;
    EACH(i, LMS_WORDS) {
        block[6 + i] = value[i] << 8 | (i + 1 < LMS_WORDS ? value[i + 1] >> 24 : ZERO + 0x80);
    }
    EACH(i, 9 - LMS_WORDS) {
        block[6 + LMS_WORDS + i] = ZERO;
    }
    block[15] = ZERO + 8 * (23 + LMS_N);
}

ALWAYS_INLINE void step(lms_words value[LMS_WORDS], const lms_lanes *lanes, const lms_words *j) {
    sha256_lanes state[8], block[16];
    write_block(block, value, lanes, j);
    EACH(i, 8) {
        state[i] = ZERO + sha256_iv[i];
    }
    sha256_lanes_compress_fused(state, block);
    EACH(i, LMS_WORDS) {
        value[i] = state[i];
    }
}
#endif

void lms_advance(lms_lanes *lanes, unsigned steps) {
    PROFILE_HASH();
#if defined(SHA256_LMS_CHAIN) && !LMS_SHAKE
    sha256_lanes block[16];
    write_block(block, (const lms_words[LMS_WORDS]){0}, lanes, &lanes->step);
    SHA256_LMS_CHAIN(lanes->value, LMS_WORDS, block, steps);
    lanes->step += steps;
    return;
#endif
    lms_lanes own = *lanes; /* which no store can alias, so its constant words leave the loop */
    for (; steps; steps--) {
        step(own.value, &own, &own.step);
        own.step += 1;
    }
    *lanes = own;
}

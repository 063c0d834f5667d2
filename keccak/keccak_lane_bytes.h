/* Bytes into and out of single lanes of a batch, for schemes whose lanes are each at another stage
 * of another hash. */
#ifndef PQRIG_KECCAK_LANE_BYTES_H
#define PQRIG_KECCAK_LANE_BYTES_H

#include "byte_order.h"
#include "keccak_block.h"

/* What keccak_lanes_extract may write: the longest rate, rounded up to whole vectors. */
#define KECCAK_EXTRACT_BYTES (8 * 24)

/* On a microcontroller, the loop is a sixth of the time of converting a word. */
#if KECCAK_BATCH_LAYOUT == LAYOUT_BIT_INTERLEAVED && USE_FUSED_ROUTINES
#define KECCAK_UNROLL_WORDS _Pragma("GCC unroll 4")
#else
#define KECCAK_UNROLL_WORDS
#endif

ALWAYS_INLINE void keccak_lane_clear(keccak_lanes state[25], unsigned lane) {
    UNROLL
    for (unsigned i = 0; i < 25; i++)
        LANE64(state[i], lane) = 0;
}

ALWAYS_INLINE void keccak_lane_xor_word(keccak_lanes state[25], unsigned lane, size_t i,
                                        uint64_t word) {
    LANE64(state[i], lane) ^= keccak_encode(KECCAK_BATCH_LAYOUT, word);
}

ALWAYS_INLINE void keccak_lane_xor(keccak_lanes state[25], unsigned lane, const uint8_t *in,
                                   size_t words) {
    KECCAK_UNROLL_WORDS
    for (size_t i = 0; i < words; i++)
        keccak_lane_xor_word(state, lane, i, load64_le(in + 8 * i));
}

#ifdef __has_builtin
#if __has_builtin(__builtin_shufflevector) && KECCAK_BATCH_LAYOUT != LAYOUT_BIT_INTERLEAVED
#if KECCAK_BATCH_LANES == 2
#define KECCAK_EACH_LANE(f, d) f(0, d), f(1, d)
#elif KECCAK_BATCH_LANES == 4
#define KECCAK_EACH_LANE(f, d) f(0, d), f(1, d), f(2, d), f(3, d)
#elif KECCAK_BATCH_LANES == 8
#define KECCAK_EACH_LANE(f, d)                                                                     \
    f(0, d), f(1, d), f(2, d), f(3, d), f(4, d), f(5, d), f(6, d), f(7, d)
#endif
#endif
#endif

/* One step of a transposition: exchanges bit d of the row number with bit d of the lane number. */
#define KECCAK_LOWER(lane, d) ((lane) & (d) ? KECCAK_BATCH_LANES + (lane) - (d) : (lane))
#define KECCAK_UPPER(lane, d) (KECCAK_LOWER(lane, d) + (d))
#define KECCAK_EXCHANGE(rows, d)                                                                   \
    UNROLL                                                                                         \
    for (unsigned row = 0; row < KECCAK_BATCH_LANES; row++)                                        \
        if (!(row & (d))) {                                                                        \
            const keccak_lanes a = rows[row], b = rows[row + (d)];                                 \
            rows[row] = __builtin_shufflevector(a, b, KECCAK_EACH_LANE(KECCAK_LOWER, d));          \
            rows[row + (d)] = __builtin_shufflevector(a, b, KECCAK_EACH_LANE(KECCAK_UPPER, d));    \
        }

/* Copies at least the first `words` words of each lane, at most 21, to out[lane]. */
ALWAYS_INLINE void keccak_lanes_extract(uint8_t *const out[KECCAK_BATCH_LANES],
                                        const keccak_lanes state[25], unsigned words) {
#ifdef KECCAK_EACH_LANE
    for (unsigned first = 0; first < words; first += KECCAK_BATCH_LANES) {
        keccak_lanes rows[KECCAK_BATCH_LANES];
        UNROLL
        for (unsigned i = 0; i < KECCAK_BATCH_LANES; i++)
            rows[i] = state[first + i];
        KECCAK_EXCHANGE(rows, 1)
#if KECCAK_BATCH_LANES > 2
        KECCAK_EXCHANGE(rows, 2)
#endif
#if KECCAK_BATCH_LANES > 4
        KECCAK_EXCHANGE(rows, 4)
#endif
        UNROLL
        for (unsigned lane = 0; lane < KECCAK_BATCH_LANES; lane++)
            __builtin_memcpy(out[lane] + 8 * first, &rows[lane], sizeof rows[lane]);
    }
#else
    for (unsigned lane = 0; lane < KECCAK_BATCH_LANES; lane++) {
        uint8_t *const bytes = out[lane];
        KECCAK_UNROLL_WORDS
        for (unsigned i = 0; i < words; i++)
            store64_le(bytes + 8 * i, keccak_decode(KECCAK_BATCH_LAYOUT, LANE64(state[i], lane)));
    }
#endif
}

#endif

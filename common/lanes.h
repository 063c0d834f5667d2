/* The vocabulary of code that runs on any number of lanes. */
#ifndef PQRIG_LANES_H
#define PQRIG_LANES_H

#include <stddef.h>
#include <stdint.h>

/* Where a backend keeps word i of lane l, with W words to a lane. */
#define LAYOUT_INTERLEAVED 1     /* at i * lanes + l */
#define LAYOUT_SEQUENTIAL 2      /* at l * W + i */
#define LAYOUT_BIT_INTERLEAVED 3 /* as interleaved; even bits in the low half, odd in the high */
#define LAYOUT_PAIRED 4          /* lanes 0 and 1 interleaved, and the others sequential */

#define ALWAYS_INLINE static inline __attribute__((always_inline, unused))
#define NEVER_INLINE __attribute__((noinline))

/* A hint. Clang warns where it cannot follow one, as it may under -Os. */
#define UNROLL _Pragma("GCC unroll 80")
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed"
#endif

/* Fused routines trade code size for speed, and rely on the optimiser to prune them. */
#if defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__)
#define USE_FUSED_ROUTINES 1
#else
#define USE_FUSED_ROUTINES 0
#endif

/* Called in a loop over lanes, it keeps the compiler from vectorising that loop: a backend that
 * takes its states in turn is a serial baseline. */
ALWAYS_INLINE void keep_in_turn(size_t passes) {
    if (passes > 1)
        __asm__ volatile("" ::: "memory");
}

/* Vectors have a power of two of elements, so 3 lanes take 4 and 5 take 8. */
#define LANE_WIDTH(lanes)                                                                          \
    ((lanes) <= 1    ? 1                                                                           \
     : (lanes) <= 2  ? 2                                                                           \
     : (lanes) <= 4  ? 4                                                                           \
     : (lanes) <= 8  ? 8                                                                           \
     : (lanes) <= 16 ? 16                                                                          \
     : (lanes) <= 32 ? 32                                                                          \
                     : 64)

/* The type of one `word` in every lane. C's operators act on it lane by lane, and a scalar
 * operand applies to all lanes. For one lane it is `word` itself. */
#define LANE_VECTOR(word, lanes)                                                                   \
    __typeof__(__builtin_choose_expr(                                                              \
        (lanes) == 1, (word)0,                                                                     \
        (word __attribute__((vector_size(sizeof(word) * LANE_WIDTH(lanes))))){0}))

#define LANE32(vector, lane) (((uint32_t *)&(vector))[lane])
#define LANE64(vector, lane) (((uint64_t *)&(vector))[lane])
#define BROADCAST(type, scalar) ((type){0} + (scalar))

ALWAYS_INLINE size_t lane_index(unsigned layout, size_t lanes, size_t words, size_t word,
                                size_t lane) {
    if (layout == LAYOUT_PAIRED && lanes > 2)
        return lane < 2 ? 2 * word + lane : lane * words + word;
    return layout == LAYOUT_SEQUENTIAL ? lane * words + word : word * lanes + lane;
}

/* The item that a lane works on in the batch that starts at `first`. Lanes left over in the last
 * batch repeat the last item. */
ALWAYS_INLINE size_t lane_item(size_t first, size_t lane, size_t count) {
    return first + lane < count ? first + lane : count - 1;
}

/* Whether an array of lane vectors already is the backend's layout. */
#define LAYOUT_IS_VECTORS(layout, lanes)                                                           \
    ((lanes) == 1 ||                                                                               \
     ((layout) != LAYOUT_SEQUENTIAL && (layout) != LAYOUT_PAIRED && LANE_WIDTH(lanes) == (lanes)))

#endif

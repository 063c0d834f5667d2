/* Unlike hashes together, on any batched backend: streams of any rate and length share its lanes.
 *
 * A lane takes the next stream as soon as its own has ended. Towards the end, a stream that has
 * time to spare is parked, so that one that has none can start. If the streams' lengths are as
 * expected, that takes the fewest calls there can be (McNaughton, "Scheduling with deadlines and
 * loss functions", 1959). Only lengths steer it.
 *
 * Define KECCAK_POOL_KEPT_BYTES first, if streams keep their output over several blocks. */
#ifndef PQRIG_KECCAK_POOL_H
#define PQRIG_KECCAK_POOL_H

#include <string.h>

#include "hash_profile.h"
#include "keccak_lane_bytes.h"

#ifndef KECCAK_POOL_KEPT_BYTES
#define KECCAK_POOL_KEPT_BYTES 0
#endif
#define KECCAK_POOL_PARKED (KECCAK_BATCH_LANES - 1)
#define KECCAK_POOL_ALL (UINT32_MAX >> (32 - KECCAK_BATCH_LANES))

typedef struct {
    const uint8_t *in;  /* whole words; NULL once they are padded */
    uint64_t *sponge;   /* or NULL: a serial state that takes `in`, which is whole blocks */
    void *out;          /* the caller's, but with room for the `kept` bytes of a parked stream */
    uint32_t last_word; /* what follows `in`, with the suffix */
    uint16_t words;     /* of `in` */
    uint16_t kept;      /* bytes of earlier output that stay before the next block */
    uint16_t done;      /* the caller's */
    uint16_t kind;      /* the caller's */
    uint16_t rate;      /* in words */
    uint16_t blocks;    /* how many more permutations it expects; 0 if there is no stream */
} keccak_stream;

typedef struct {
    keccak_stream stream;
    uint64_t words[25];
} keccak_parked;

typedef struct {
    keccak_lanes state[25];
    _Alignas(keccak_lanes) uint8_t
        bytes[KECCAK_BATCH_LANES][(KECCAK_POOL_KEPT_BYTES + KECCAK_EXTRACT_BYTES + 63) & -64];
    keccak_stream running[KECCAK_BATCH_LANES], next;
    keccak_parked parked[KECCAK_POOL_PARKED];
    uint8_t *out[KECCAK_BATCH_LANES]; /* where each lane's next block goes */
    unsigned parked_count, widest;    /* the latter is the greatest rate */
    uint32_t busy, absorbing, fresh;  /* sets of lanes; a fresh one is still to be cleared */
} keccak_pool;

enum keccak_verdict { KECCAK_GO_ON, KECCAK_ENDED, KECCAK_BEGIN_AGAIN };

/* Sets the next stream, or its `blocks` to 0. The longest should come first. */
typedef void keccak_source(void *context, keccak_stream *stream);

/* Takes the bytes that the stream kept and its next block, and may write up to the end of
 * KECCAK_EXTRACT_BYTES after the former. To begin again, it gives the stream another input. */
typedef enum keccak_verdict keccak_sink(void *context, keccak_stream *stream, uint8_t *bytes);

ALWAYS_INLINE unsigned keccak_pool_first(uint32_t lanes) {
    return KECCAK_BATCH_LANES == 1 ? 0 : (unsigned)__builtin_ctz(lanes);
}

ALWAYS_INLINE void keccak_pool_free(keccak_pool *pool, unsigned lane) {
    pool->busy &= ~(1u << lane);
    pool->absorbing &= ~(1u << lane);
}

ALWAYS_INLINE uint64_t keccak_pool_convert(uint64_t word, unsigned from, unsigned to) {
    return from == to ? word : keccak_encode(to, keccak_decode(from, word));
}

ALWAYS_INLINE void keccak_pool_put(keccak_pool *pool, unsigned lane, const uint64_t words[25],
                                   unsigned layout) {
    for (unsigned i = 0; i < 25; i++)
        LANE64(pool->state[i], lane) = keccak_pool_convert(words[i], layout, KECCAK_BATCH_LAYOUT);
    pool->fresh &= ~(1u << lane);
}

ALWAYS_INLINE void keccak_pool_take(uint64_t words[25], const keccak_pool *pool, unsigned lane,
                                    unsigned layout) {
    for (unsigned i = 0; i < 25; i++)
        words[i] = keccak_pool_convert(LANE64(pool->state[i], lane), KECCAK_BATCH_LAYOUT, layout);
}

/* The parked stream that expects most blocks, or NULL if the next expects no fewer. */
ALWAYS_INLINE keccak_parked *keccak_pool_longest(keccak_pool *pool) {
    keccak_parked *longest = NULL;
    for (unsigned i = 0; KECCAK_POOL_PARKED && i < pool->parked_count; i++)
        if (pool->parked[i].stream.blocks > (longest ? longest->stream : pool->next).blocks)
            longest = &pool->parked[i];
    return longest;
}

/* Gives the lane the longest stream that waits. */
ALWAYS_INLINE void keccak_pool_start(keccak_pool *pool, unsigned lane, keccak_source *source,
                                     void *context) {
    keccak_parked *const parked = keccak_pool_longest(pool);
    keccak_stream *const stream = &pool->running[lane];
    if (parked) {
        *stream = parked->stream;
        keccak_pool_put(pool, lane, parked->words, KECCAK_BATCH_LAYOUT);
        if (stream->kept)
            memcpy(pool->bytes[lane], stream->out, stream->kept);
        if (parked != &pool->parked[--pool->parked_count])
            *parked = pool->parked[pool->parked_count];
    } else {
        *stream = pool->next;
        pool->fresh |= 1u << lane;
        if (stream->sponge)
            keccak_pool_put(pool, lane, stream->sponge, KECCAK_SERIAL_LAYOUT);
        source(context, &pool->next);
    }
    pool->busy |= 1u << lane;
    pool->absorbing |= (uint32_t)(stream->in != NULL) << lane;
    pool->out[lane] = pool->bytes[lane] + stream->kept;
    if (KECCAK_BATCH_LANES == 1 || pool->widest < stream->rate)
        pool->widest = stream->rate;
}

/* If a stream that waits would otherwise end last, parks one that would not, and frees its lane. */
ALWAYS_INLINE int keccak_pool_make_room(keccak_pool *pool, unsigned blocks) {
    const keccak_parked *const waiting = keccak_pool_longest(pool);
    const unsigned urgent = (waiting ? waiting->stream : pool->next).blocks;
    if (!KECCAK_POOL_PARKED || urgent * KECCAK_BATCH_LANES < blocks ||
        pool->parked_count == KECCAK_POOL_PARKED)
        return 0;
    unsigned lane = KECCAK_BATCH_LANES, least = urgent;
    for (unsigned each = 0; each < KECCAK_BATCH_LANES; each++) {
        const unsigned own = pool->running[each].blocks;
        if (own > urgent)
            return 0;
        if (own < least && !(pool->fresh >> each & 1)) {
            lane = each;
            least = own;
        }
    }
    if (lane == KECCAK_BATCH_LANES)
        return 0;
    keccak_parked *const parked = &pool->parked[pool->parked_count++];
    parked->stream = pool->running[lane];
    keccak_pool_take(parked->words, pool, lane, KECCAK_BATCH_LAYOUT);
    if (parked->stream.kept)
        memcpy(parked->stream.out, pool->bytes[lane], parked->stream.kept);
    keccak_pool_free(pool, lane);
    return 1;
}

ALWAYS_INLINE void keccak_pool_clear_fresh_lanes(keccak_pool *pool) {
    keccak_lanes numbers = {0};
    UNROLL
    for (unsigned lane = 0; lane < KECCAK_BATCH_LANES; lane++)
        LANE64(numbers, lane) = lane;
    const keccak_lanes kept = (BROADCAST(keccak_lanes, (uint64_t)pool->fresh) >> numbers & 1) - 1;
    if (KECCAK_BATCH_LANES == 1)
        keccak_lane_clear(pool->state, 0);
    else if (pool->fresh == KECCAK_POOL_ALL)
        memset(pool->state, 0, sizeof pool->state);
    else
        for (unsigned i = 0; i < 25; i++)
            pool->state[i] &= kept;
    pool->fresh = 0;
}

/* Returns whether that was the last block. */
ALWAYS_INLINE uint32_t keccak_pool_absorb(keccak_lanes state[25], unsigned lane, keccak_stream *s) {
    const size_t words = s->words < s->rate ? s->words : s->rate;
    keccak_lane_xor(state, lane, s->in, words);
    s->in += 8 * words;
    s->words -= words;
    if (words < s->rate) {
        keccak_lane_xor_word(state, lane, words, s->last_word);
        keccak_lane_xor_word(state, lane, s->rate - 1, (uint64_t)0x80 << 56);
        s->in = NULL;
    }
    return s->in == NULL;
}

/* Takes every lane one block further. */
ALWAYS_INLINE void keccak_pool_advance(keccak_pool *pool) {
    PROFILE_HASH();
    if (pool->fresh)
        keccak_pool_clear_fresh_lanes(pool);
    for (unsigned lanes = pool->absorbing; lanes; lanes &= lanes - 1) {
        const unsigned lane = keccak_pool_first(lanes);
        pool->absorbing ^= keccak_pool_absorb(pool->state, lane, &pool->running[lane]) << lane;
    }
    keccak_lanes_permute(pool->state);
    if (pool->busy != pool->absorbing)
        keccak_lanes_extract(pool->out, pool->state, pool->widest);
}

/* Returns how many of the blocks that the stream expected are no longer to come. */
ALWAYS_INLINE unsigned keccak_pool_deliver(keccak_pool *pool, unsigned lane, keccak_sink *sink,
                                           void *context) {
    keccak_stream *const s = &pool->running[lane];
    enum keccak_verdict verdict = KECCAK_GO_ON;
    if (!s->in) {
        verdict = sink(context, s, pool->bytes[lane]);
        pool->out[lane] = pool->bytes[lane] + (verdict == KECCAK_GO_ON ? s->kept : 0);
    } else if (s->sponge && s->words == 0) {
        keccak_pool_take(s->sponge, pool, lane, KECCAK_SERIAL_LAYOUT);
        verdict = KECCAK_ENDED;
    }
    if (verdict == KECCAK_ENDED) {
        keccak_pool_free(pool, lane);
        return s->blocks;
    }
    if (verdict == KECCAK_BEGIN_AGAIN) {
        pool->fresh |= 1u << lane;
        pool->absorbing |= 1u << lane;
    }
    const unsigned spent = s->blocks > 1;
    s->blocks -= spent;
    return spent;
}

/* Runs every stream of `source` to its end. `blocks` is the sum of what they expect. It leaves
 * their states and bytes in the pool. */
ALWAYS_INLINE void keccak_pool_run(keccak_pool *pool, unsigned blocks, keccak_source *source,
                                   keccak_sink *sink, void *context) {
    for (unsigned lane = 0; lane < KECCAK_BATCH_LANES; lane++)
        pool->out[lane] = pool->bytes[lane];
    pool->parked_count = 0;
    pool->widest = 0;
    pool->busy = 0;
    pool->absorbing = 0;
    pool->fresh = KECCAK_POOL_ALL;
    source(context, &pool->next);
    while (blocks) {
        while (pool->next.blocks || (KECCAK_POOL_PARKED && pool->parked_count)) {
            if (pool->busy == KECCAK_POOL_ALL && !keccak_pool_make_room(pool, blocks))
                break;
            keccak_pool_start(pool, keccak_pool_first(~pool->busy), source, context);
        }
        keccak_pool_advance(pool);
        for (unsigned lanes = pool->busy; lanes; lanes &= lanes - 1)
            blocks -= keccak_pool_deliver(pool, keccak_pool_first(lanes), sink, context);
    }
}

#endif

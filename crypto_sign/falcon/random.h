/* The generator behind key generation and the sampler. Block i of its output is the first 128 bytes
 * of SHAKE256(seed || i), with i in 8 little-endian bytes, so every lane count gives one stream. */
#ifndef FALCON_RANDOM_H
#define FALCON_RANDOM_H

#include "params.h"
#include "pqrig_config.h"

#include <stddef.h>
#include <stdint.h>

#define FALCON_BLOCK_BYTES 128
#define FALCON_LONGEST_DRAW 64
#define FALCON_BUFFER_BYTES (FALCON_LONGEST_DRAW + KECCAK_BATCH_LANES * FALCON_BLOCK_BYTES)

/* A trial of SamplerZ: 9 bytes for the base sampler, 1 for the sign, and BerExp's first. */
#define FALCON_TRIAL_BYTES 11
#define FALCON_MOST_TRIALS ((FALCON_BUFFER_BYTES / FALCON_TRIAL_BYTES + 7) / 8 * 8)

/* The unread bytes as trials, with all that depends on neither the centre nor the width. */
typedef struct {
    double candidates[FALCON_MOST_TRIALS], offsets[FALCON_MOST_TRIALS];
    int32_t bytes[FALCON_MOST_TRIALS];
    size_t next, count; /* whoever draws otherwise must set count to 0 */
} falcon_trials;

typedef struct {
    uint8_t bytes[FALCON_BUFFER_BYTES];
    uint64_t seed[FALCON_SEED_BYTES / 8], blocks;
    size_t next;
#ifdef FALCON_LOOKAHEAD
    falcon_trials trials;
#endif
} falcon_random;

void falcon_random_init(falcon_random *random, const uint8_t seed[FALCON_SEED_BYTES]);
void falcon_random_refill(falcon_random *random);

/* The next `count` bytes, at most FALCON_LONGEST_DRAW. They last until the next draw. */
static inline const uint8_t *falcon_draw(falcon_random *random, size_t count) {
    if (random->next + count > sizeof random->bytes)
        falcon_random_refill(random);
    random->next += count;
    return random->bytes + random->next - count;
}

#endif

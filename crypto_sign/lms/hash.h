/* LMS's hash function. Every input starts with a tree's I, a 32-bit number and a 16-bit one. All of
 * this runs in constant time. */
#ifndef LMS_HASH_H
#define LMS_HASH_H

#include <stddef.h>

#include "byte_order.h"
#include "params.h"

#if LMS_SHAKE
#include "keccak_block.h"
#define LMS_LANES KECCAK_BATCH_LANES
typedef uint64_t lms_word;
#define lms_load_word load64_le
#define lms_store_word store64_le
#else
#include "sha2.h"
#include "sha2_block.h"
#define LMS_LANES SHA256_BATCH_LANES
typedef uint32_t lms_word;
#define lms_load_word load32_be
#define lms_store_word store32_be
#endif

#define LMS_WORDS (LMS_N / sizeof(lms_word))
#define LMS_LANE(vector, lane) (((lms_word *)&(vector))[lane])
typedef LANE_VECTOR(lms_word, LMS_LANES) lms_words;

/* A chain of one-time key q in each lane. Values stay in the hash's own words. */
typedef struct {
    lms_words value[LMS_WORDS];
    lms_words chain, step; /* i and j; the step after LMS_SEED_STEP is 0 */
    const uint8_t *id;
    uint32_t q;
} lms_lanes;

#define LMS_SEED_STEP 0xff

/* chains.c. So many times, each value becomes H(I || q || i || j || value), and j grows. */
void lms_advance(lms_lanes *lanes, unsigned steps);

static inline void lms_put(lms_lanes *lanes, unsigned lane, const lms_node value, unsigned chain,
                           unsigned step) {
    for (unsigned i = 0; i < LMS_WORDS; i++)
        LMS_LANE(lanes->value[i], lane) = lms_load_word(value + i * sizeof(lms_word));
    LMS_LANE(lanes->chain, lane) = chain;
    LMS_LANE(lanes->step, lane) = step;
}

static inline void lms_take(lms_node value, const lms_lanes *lanes, unsigned lane) {
    for (unsigned i = 0; i < LMS_WORDS; i++)
        lms_store_word(value + i * sizeof(lms_word), LMS_LANE(lanes->value[i], lane));
}

/* hash_serial.c. Any other input, in pieces, on the serial backend. It wipes nothing. */
typedef struct {
#if LMS_SHAKE
    uint64_t state[25];
#else
    sha256ctx state;
    uint8_t block[64];
#endif
    size_t used; /* of the current block */
} lms_hasher;

enum lms_domain {
    LMS_D_PBLC = 0x8080,
    LMS_D_MESG = 0x8181,
    LMS_D_LEAF = 0x8282,
    LMS_D_INTR = 0x8383
};

void lms_hash_begin(lms_hasher *hasher, const uint8_t *id, uint32_t number, unsigned domain);
void lms_hash_more(lms_hasher *hasher, const uint8_t *in, size_t bytes);
void lms_hash_end(lms_node out, lms_hasher *hasher);

/* The whole hash, of a node and then so many bytes. `out` may overlap either. */
void lms_hash(lms_node out, const uint8_t *id, uint32_t number, unsigned domain,
              const lms_node first, const uint8_t *rest, size_t bytes);

#endif

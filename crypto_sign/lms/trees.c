/* RFC 8554, sections 5.3 and 5.4.1, on fractal_traversal.h. */
#include "trees.h"

#include "crypto_declassify.h"
#include "wipe.h"

/* Numbers that no chain has, for what else a one-time key derives from its tree's seed. */
enum derived { RANDOMIZER = 0xfffd, CHILD_SEED = 0xfffe, CHILD_ID = 0xffff };

/* More stack than lms_hash_end takes. */
#define HASH_FRAMES (sizeof(size_t) == 4 ? 512 : 1024)

/* A leaf's key, and the room for its tree's seed and I. */
typedef struct {
    lms_ots ots;
    lms_node seed, id;
} located_key;

/* As Appendix A derives a chain's secret. `out` may be the key's seed. */
static void derive(lms_node out, const lms_ots *key, enum derived what) {
    lms_hasher hasher;
    lms_hash_begin(&hasher, key->id, key->q, what);
    lms_hash_more(&hasher, &(const uint8_t){LMS_SEED_STEP}, 1);
    lms_hash_more(&hasher, key->seed, LMS_N);
    lms_hash_end(out, &hasher);
    wipe(&hasher, sizeof hasher);
    wipe_stack(HASH_FRAMES);
}

/* The caller wipes it. */
static void locate(located_key *found, const lms_secret_key *key, unsigned level, uint64_t leaf) {
    found->ots = (lms_ots){.id = key->id, .seed = key->seed};
    for (lms_ots *const ots = &found->ots;; ots->level++) {
        const uint64_t above = leaf >> (lms_heights(level + 1) - lms_heights(ots->level + 1));
        ots->q = (uint32_t)above & ((1u << lms_height(ots->level)) - 1);
        if (LMS_LEVELS == 1 || ots->level == level)
            return;
        lms_node id;
        derive(id, ots, CHILD_ID);
        derive(found->seed, ots, CHILD_SEED);
        ots->id = memcpy(found->id, id, LMS_ID_BYTES);
        ots->seed = found->seed;
    }
}

static uint32_t node_number(const lms_ots *key, unsigned height) {
    return ((1u << lms_height(key->level)) + key->q) >> height;
}

static void fractal_leaf(lms_node out, const lms_secret_key *key, unsigned level, uint64_t leaf) {
    located_key at;
    locate(&at, key, level, leaf);
    lms_ots_key(out, &at.ots);
    lms_hash(out, at.ots.id, node_number(&at.ots, 0), LMS_D_LEAF, out, NULL, 0);
    wipe(&at, sizeof at);
}

static void fractal_parent(lms_node out, const lms_node left, const lms_node right,
                           const lms_secret_key *key, unsigned level, uint64_t leaf,
                           unsigned height) {
    located_key at;
    locate(&at, key, level, leaf);
    lms_hash(out, at.ots.id, node_number(&at.ots, height + 1), LMS_D_INTR, left, right, LMS_N);
    wipe(&at, sizeof at);
}

#define FRACTAL_BAND LMS_BAND
#define FRACTAL_HEIGHT lms_height
#define FRACTAL_LEAF_BITS(level) lms_heights((level) + 1)
typedef lms_node fractal_node;
typedef lms_secret_key fractal_seeds;
typedef lms_band fractal_band;
#include "fractal_traversal.h"

#define BANDS(key, level) ((key)->bands + lms_heights(level) / LMS_BAND)

void lms_plant(lms_secret_key *key, unsigned level) {
    fractal_plant(BANDS(key, level), key, level);
}

void lms_next_leaf(lms_secret_key *key, unsigned level, uint64_t leaf) {
    fractal_advance(BANDS(key, level), key, level, leaf);
}

void lms_public_key(uint8_t *pub, const lms_secret_key *key, unsigned level, uint64_t leaf) {
    located_key at;
    locate(&at, key, level, leaf);
    store32_be(pub, LMS_TYPE(lms_height(level)));
    store32_be(pub + LMS_PUB_OTS_TYPE, LMS_OTS_TYPE(lms_width(level)));
    memcpy(pub + LMS_PUB_ID, at.ots.id, LMS_ID_BYTES);
    fractal_root(pub + LMS_PUB_ROOT, BANDS(key, level), key, level, leaf);
    wipe(&at, sizeof at);
}

void lms_sign(uint8_t *sig, const uint8_t *m, size_t mlen, const lms_secret_key *key,
              unsigned level, uint64_t leaf) {
    const unsigned h = lms_height(level), w = lms_width(level);
    lms_node randomizer, digest;
    located_key at;
    locate(&at, key, level, leaf);
    derive(randomizer, &at.ots, RANDOMIZER);
    lms_hash(digest, at.ots.id, at.ots.q, LMS_D_MESG, randomizer, m, mlen);
    crypto_declassify(digest, sizeof digest);
    store32_be(sig, at.ots.q);
    store32_be(sig + LMS_SIG_OTS_TYPE, LMS_OTS_TYPE(w));
    memcpy(sig + LMS_SIG_C, randomizer, LMS_N);
    lms_ots_sign(sig + LMS_SIG_Y, digest, &at.ots);
    store32_be(sig + LMS_SIG_TYPE(w), LMS_TYPE(h));
    fractal_path(sig + LMS_SIG_PATH(w), BANDS(key, level), h, leaf);
    wipe(&at, sizeof at);
}

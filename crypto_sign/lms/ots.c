/* LM-OTS (RFC 8554, section 4). The lanes work on the chains of one key. */
#include "lms.h"

#include <string.h>

#include "wipe.h"

/* The chains that are held at once. One lane hashes each into K as it ends, to spare the stack. */
#define HELD (LMS_LANES == 1 ? 1 : LMS_MOST_CHAINS)

/* Where the steps of a chain leave its values: a copy of the lanes, a block, and a state. */
#define CHAIN_FRAMES (48 * sizeof(lms_words) + (LMS_LANES == 1 ? 400 : 1024))

#define CHAIN_LANES LMS_LANES
#define MOST_CHAINS LMS_MOST_CHAINS
#define CHAIN_LENGTH LMS_LONGEST_CHAIN
typedef lms_node chain_node;

typedef struct {
    lms_lanes lanes;
    unsigned first; /* the number of the first chain that is held */
} chain_lanes;

#define chain_enter(held, lane, node, i, from)                                                     \
    lms_put(&(held)->lanes, lane, node, (held)->first + (i), from)
#define chain_advance(held, steps) lms_advance(&(held)->lanes, steps)
#define chain_leave(node, held, lane) lms_take(node, &(held)->lanes, lane)
#include "winternitz_chains.h"

/* coef of section 3.1.3. */
static unsigned digit(const uint8_t *string, unsigned i, unsigned w) {
    return string[i * w / 8] >> (8 - w - i * w % 8) & ((1u << w) - 1);
}

/* Q and its checksum (section 4.4). */
static void append_checksum(uint8_t string[LMS_N + 2], const lms_node digest, unsigned w) {
    const unsigned digits = LMS_DIGITS(w);
    unsigned sum = 0;
    memcpy(string, digest, LMS_N);
    _Pragma("GCC unroll 1") for (unsigned i = 0; i < digits; i++) {
        sum += (1u << w) - 1 - digit(string, i, w);
    }
    assert_bound(sum >> w * LMS_CHECKSUM_DIGITS(w) == 0);
    sum <<= 16 - w * LMS_CHECKSUM_DIGITS(w);
    string[LMS_N] = (uint8_t)(sum >> 8);
    string[LMS_N + 1] = (uint8_t)sum;
}

/* The secrets (Appendix A) of `count` chains from `first` on, each so many steps further. */
static void start(lms_node *chains, unsigned first, unsigned count, lms_lanes *lanes,
                  const lms_node seed, unsigned steps) {
    for (unsigned done = 0; done < count; done += LMS_LANES) {
        for (unsigned lane = 0; lane < LMS_LANES; lane++)
            lms_put(lanes, lane, seed, first + done + lane, LMS_SEED_STEP);
        lms_advance(lanes, 1 + steps);
        for (unsigned lane = 0; lane < LMS_LANES && done + lane < count; lane++)
            lms_take(chains[done + lane], lanes, lane);
    }
}

/* Section 4.3. */
void lms_ots_key(lms_node out, const lms_ots *key) {
    const unsigned w = lms_width(key->level), p = LMS_P(w), count = HELD < p ? HELD : p;
    lms_lanes lanes = {.id = key->id, .q = key->q};
    lms_node ends[HELD];
    lms_hasher hasher;
    lms_hash_begin(&hasher, key->id, key->q, LMS_D_PBLC);
    for (unsigned first = 0; first < p; first += count) {
        start(ends, first, count, &lanes, key->seed, (1u << w) - 1);
        lms_hash_more(&hasher, ends[0], count * LMS_N);
    }
    lms_hash_end(out, &hasher);
    wipe_stack(CHAIN_FRAMES);
}

/* Section 4.5. */
void lms_ots_sign(uint8_t *y, const lms_node digest, const lms_ots *key) {
    const unsigned w = lms_width(key->level), p = LMS_P(w);
    chain_lanes held = {.lanes = {.id = key->id, .q = key->q}};
    uint8_t string[LMS_N + 2], to[LMS_MOST_CHAINS];
    append_checksum(string, digest, w);
    for (unsigned i = 0; i < p; i++)
        to[i] = (uint8_t)digit(string, i, w);
    start((lms_node *)y, 0, p, &held.lanes, key->seed, 0);
    walk_chains(&held, (lms_node *)y, p, (const uint8_t[LMS_MOST_CHAINS]){0}, to);
    wipe(&held, sizeof held);
    wipe_stack(CHAIN_FRAMES + 2 * (LMS_LANES > 1) * (MOST_CHAINS + CHAIN_LENGTH));
}

/* Section 4.6. */
void lms_ots_recover(lms_node digest_then_key, const uint8_t *y, const lms_ots *key) {
    const unsigned w = lms_width(key->level), p = LMS_P(w), count = HELD < p ? HELD : p;
    chain_lanes held = {.lanes = {.id = key->id, .q = key->q}};
    uint8_t string[LMS_N + 2], from[HELD], to[HELD];
    lms_node ends[HELD];
    lms_hasher hasher;
    append_checksum(string, digest_then_key, w);
    memset(to, (1 << w) - 1, sizeof to);
    lms_hash_begin(&hasher, key->id, key->q, LMS_D_PBLC);
    for (; held.first < p; held.first += count) {
        for (unsigned i = 0; i < count; i++)
            from[i] = (uint8_t)digit(string, held.first + i, w);
        memcpy(ends, y + held.first * LMS_N, count * LMS_N);
        walk_chains(&held, ends, count, from, to);
        lms_hash_more(&hasher, ends[0], count * LMS_N);
    }
    lms_hash_end(digest_then_key, &hasher);
}

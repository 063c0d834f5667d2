/* The hash functions of FIPS 205, section 4.1, on SPX_LANES independent inputs at once. Nodes stay
 * in the hash backend's own words from one call to the next. Everything here runs in constant time:
 * only addresses and counts, which are public, steer it.
 *
 * hash_shake, hash_sha2 or hash_haraka defines:
 *   SPX_LANES                     the lanes of the batched backend
 *   spx_word, spx_words           a piece of a node, and one such piece in each lane
 *   spx_index, spx_indices        a field of an address, and one such field in each lane
 *   spx_key                       what can be computed in advance from PK.seed
 *   spx_load_word, spx_store_word word i of a node from and to the node's bytes */
#ifndef SPX_HASH_H
#define SPX_HASH_H

#include "bounds.h"
#include "hash_profile.h"
#include "params.h"
#include "sign_options.h"

#if SPX_SHAKE
#include "hash_shake.h"
#elif SPX_SHA2
#include "hash_sha2.h"
#else
#include "hash_haraka.h"
#endif

#define SPX_WORDS ((SPX_N + sizeof(spx_word) - 1) / sizeof(spx_word))

typedef struct {
    spx_words words[SPX_WORDS];
} node_batch;

#define NODE_WORD(batch, i, lane) (((spx_word *)&(batch)->words[i])[lane])
#define INDEX(indices, lane) (((spx_index *)&(indices))[lane])

/* FIPS 205, 4.2. */
enum address_type { WOTS_HASH, WOTS_PK, TREE, FORS_TREE, FORS_ROOTS, WOTS_PRF, FORS_PRF };

/* Lanes share their layer, tree and type. Lanes from `lanes` on are idle: their results may be
 * anything. */
typedef struct {
    spx_indices keypair;
    spx_indices chain_or_height;
    spx_indices hash_or_index;
    uint64_t tree;
    uint8_t layer, type, lanes;
} address_batch;

/* One XMSS tree of the hypertree, and a key pair in it. */
typedef struct {
    uint64_t tree;
    uint32_t keypair;
    uint8_t layer;
} spx_position;

void spx_key_init(spx_key *key, const uint8_t pk_seed[SPX_N]);

/* PRF, in place: `values` holds SK.seed on entry. */
void spx_prf(node_batch *values, const spx_key *key, const address_batch *address);

/* F, `steps` times and in place, with the hash address counting up from `address`'s own. That must
 * stay below 256 unless `steps` is 1. FIPS 205, Algorithm 5. */
void spx_chain(node_batch *values, const spx_key *key, const address_batch *address,
               unsigned steps);

/* H or T_l of `count` nodes in each lane, at least 2. `out` may be one of `in`. */
void spx_hash_nodes(node_batch *out, const spx_key *key, const address_batch *address,
                    const node_batch *in, unsigned count);

/* The same for lane 0's address alone, on bytes and the serial backend. */
void spx_hash_bytes(uint8_t out[SPX_N], const spx_key *key, const address_batch *address,
                    const uint8_t *in, unsigned count);

void spx_prf_msg(uint8_t r[SPX_N], const spx_key *key, const uint8_t sk_prf[SPX_N],
                 const uint8_t opt_rand[SPX_N], const formatted_message *message);
void spx_h_msg(uint8_t digest[SPX_M], const spx_key *key, const uint8_t r[SPX_N],
               const uint8_t pk[2 * SPX_N], const formatted_message *message);

/* All lanes at `position`, with the last two fields 0. */
static inline void address_init(address_batch *address, const spx_position *position,
                                enum address_type type) {
    address->keypair = BROADCAST(spx_indices, (spx_index)(type == TREE ? 0 : position->keypair));
    address->chain_or_height = address->hash_or_index = (spx_indices){0};
    address->tree = position->tree;
    address->layer = position->layer;
    address->type = (uint8_t)type;
    address->lanes = SPX_LANES;
}

/* Sets lane l to first + l. */
static inline void count_from(spx_indices *indices, uint32_t first) {
    spx_indices lanes = {0};
    UNROLL
    for (unsigned lane = 0; lane < SPX_LANES; lane++)
        INDEX(lanes, lane) = lane;
    *indices = lanes + first;
}

/* The lanes in use when `remaining` items are left. */
static inline uint8_t lanes_for(uint32_t remaining) {
    return (uint8_t)(remaining < SPX_LANES ? remaining : SPX_LANES);
}

/* The hashes pack a key pair, a chain or a height into 16 bits, and an index into 24, unless the
 * trees are tall. `steps` more hashes along a chain must not carry out of the hash address's low
 * byte. */
ALWAYS_INLINE void assert_address_fits(const address_batch *address, unsigned steps) {
    for (unsigned lane = 0; BOUNDS_ARE_CHECKED && lane < address->lanes; lane++) {
        const spx_index last = INDEX(address->hash_or_index, lane);
        assert_bound(SPX_TALL || INDEX(address->keypair, lane) < 1u << 16);
        assert_bound(INDEX(address->chain_or_height, lane) < 1u << 16);
        assert_bound(SPX_TALL || last < 1u << 24);
        assert_bound(last % 256 + steps <= 256);
    }
}

/* Lane 0's address as its 32 bytes. */
static inline void address_bytes(uint8_t out[32], const address_batch *address) {
    store64_be(out, (uint64_t)address->layer << 32);
    store64_be(out + 8, address->tree);
    store32_be(out + 16, address->type);
    store32_be(out + 20, (uint32_t)INDEX(address->keypair, 0));
    store32_be(out + 24, (uint32_t)INDEX(address->chain_or_height, 0));
    store32_be(out + 28, (uint32_t)INDEX(address->hash_or_index, 0));
}

static inline void node_load(node_batch *batch, unsigned lane, const uint8_t in[SPX_N]) {
    for (unsigned i = 0; i < SPX_WORDS; i++)
        NODE_WORD(batch, i, lane) = spx_load_word(in, i);
}

static inline void node_store(uint8_t out[SPX_N], const node_batch *batch, unsigned lane) {
    for (unsigned i = 0; i < SPX_WORDS; i++)
        spx_store_word(out, i, NODE_WORD(batch, i, lane));
}

static inline void node_copy(node_batch *to, unsigned to_lane, const node_batch *from,
                             unsigned from_lane) {
    for (unsigned i = 0; i < SPX_WORDS; i++)
        NODE_WORD(to, i, to_lane) = NODE_WORD(from, i, from_lane);
}

#endif

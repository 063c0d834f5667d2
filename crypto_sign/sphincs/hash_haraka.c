/* SPHINCS+ v3.1, 7.2.3. The address is the first two blocks of every input. */
#include "hash.h"

#if SPX_HARAKA
#include "wipe.h"

#define EACH_LANE                                                                                  \
    UNROLL                                                                                         \
    for (unsigned lane = 0; lane < SPX_LANES; lane++)

_Static_assert(!SPX_TALL, "Haraka's addresses have no room for tall trees");

/* A field below 2^24, big-endian in a little-endian word. */
#define FIELD(x) ((x) << 24 | ((x) & 0xff00) << 8 | (x) >> 16 << 8)

void spx_key_init(spx_key *key, const uint8_t pk_seed[SPX_N]) {
    haraka_sponge sponge;
    haraka_sponge_init(&sponge, &haraka_standard_constants);
    haraka_sponge_absorb(&sponge, pk_seed, SPX_N);
    haraka_sponge_finalize(&sponge);
    haraka_sponge_squeeze(&sponge, key->bytes, sizeof key->bytes);
}

ALWAYS_INLINE void address_blocks(haraka_lanes out[2], const address_batch *address) {
    const uint64_t tree = __builtin_bswap64(address->tree);
    const haraka_block first = {(uint32_t)address->layer << 24, 0, (uint32_t)tree,
                                (uint32_t)(tree >> 32)};
    const spx_indices keypair = FIELD(address->keypair), chain = FIELD(address->chain_or_height);
    const spx_indices hash = FIELD(address->hash_or_index);
    EACH_LANE {
        out[0][lane] = first;
        out[1][lane] = (haraka_block){(uint32_t)address->type << 24, INDEX(keypair, lane),
                                      INDEX(chain, lane), INDEX(hash, lane)};
    }
}

/* Word i of a node, without the bytes beyond the node's end. */
ALWAYS_INLINE haraka_block truncated(haraka_block block, unsigned i) {
    return SPX_WORD_BYTES(i) == 16 ? block : block & (haraka_block){~0u, ~0u, 0, 0};
}

/* Haraka-256 or Haraka-512 of the first `blocks` blocks, XORed into `node` or replacing it. */
ALWAYS_INLINE void hash_blocks(haraka_lanes *node, const spx_key *key, haraka_lanes input[4],
                               unsigned blocks) {
    haraka_lanes state[4];
    UNROLL
    for (unsigned i = 0; i < blocks; i++)
        EACH_LANE state[i][lane] = input[i][lane];
    haraka_lanes_permute(state, key, blocks);
    EACH_LANE {
        haraka_block hash[SPX_WORDS];
        UNROLL
        for (unsigned i = 0; i < SPX_WORDS; i++)
            hash[i] = haraka_output((const haraka_block *)input + lane,
                                    (const haraka_block *)state + lane, SPX_LANES, blocks, i);
        UNROLL
        for (unsigned i = 0; i < SPX_WORDS; i++)
            node[i][lane] = truncated(blocks == 2 ? node[i][lane] ^ hash[i] : hash[i], i);
    }
}

/* PRF is the simple F under another address, so one loop serves both. */
static NEVER_INLINE void iterate(node_batch *values, const spx_key *key,
                                 const address_batch *address, unsigned steps, int masked) {
    PROFILE_HASH();
    assert_address_fits(address, steps);
    haraka_lanes input[4], *node = input + 2;
    address_blocks(input, address);
    UNROLL
    for (unsigned i = 0; i < 2; i++)
        EACH_LANE node[i][lane] = i < SPX_WORDS ? values->words[i][lane] : (haraka_block){0};
    for (unsigned step = 0; step < steps; step++) {
        if (SPX_ROBUST && masked)
            hash_blocks(node, key, input, 2);
        hash_blocks(node, key, input, 4);
        EACH_LANE input[1][lane] += (haraka_block){0, 0, 0, 1 << 24};
    }
    UNROLL
    for (unsigned i = 0; i < SPX_WORDS; i++)
        EACH_LANE values->words[i][lane] = node[i][lane];
}

void spx_prf(node_batch *values, const spx_key *key, const address_batch *address) {
    iterate(values, key, address, 1, 0);
}

void spx_chain(node_batch *values, const spx_key *key, const address_batch *address,
               unsigned steps) {
    iterate(values, key, address, steps, 1);
}

static NEVER_INLINE void permute(haraka_lanes state[4], const spx_key *key) {
    haraka_lanes_permute(state, key, 4);
}

/* Block i of the nodes laid end to end. Nodes of 24 bytes make three blocks in every two nodes; the
 * last of an odd number of them is followed by zeros. */
ALWAYS_INLINE haraka_block joined_block(const node_batch *in, unsigned count, unsigned i,
                                        unsigned lane) {
#if SPX_N == 24
    const node_batch *even = &in[i / 3 * 2], *odd = even + 1;
    if (i % 3 == 0 || odd == in + count)
        return even->words[i % 3][lane];
    const haraka_block a = even->words[1][lane], b = odd->words[0][lane], c = odd->words[1][lane];
    return i % 3 == 1 ? (haraka_block){a[0], a[1], b[0], b[1]}
                      : (haraka_block){b[2], b[3], c[0], c[1]};
#else
    (void)count;
    return in[i / SPX_WORDS].words[i % SPX_WORDS][lane];
#endif
}

/* Pads a block that holds `bytes` bytes, a multiple of 8. */
ALWAYS_INLINE void pad(haraka_lanes state[4], unsigned bytes) {
    const haraka_block first = bytes % 16 ? (haraka_block){0, 0, 0x1f, 0} : (haraka_block){0x1f};
    EACH_LANE {
        state[bytes / 16][lane] ^= first;
        state[1][lane] ^= (haraka_block){0, 0, 0, 0x80000000};
    }
}

void spx_hash_nodes(node_batch *out, const spx_key *key, const address_batch *address,
                    const node_batch *in, unsigned count) {
    PROFILE_HASH();
    assert_address_fits(address, 1);
    const unsigned bytes = count * SPX_N;
    haraka_lanes state[4];
    address_blocks(state, address);
    EACH_LANE state[2][lane] = state[3][lane] = (haraka_block){0};
    permute(state, key);
#if SPX_ROBUST
    haraka_lanes mask[4];
    __builtin_memcpy(mask, state, sizeof mask);
    pad(mask, 0);
#endif
    for (unsigned i = 0; 16 * i < bytes; i++) {
        EACH_LANE state[i % 2][lane] ^= joined_block(in, count, i, lane);
#if SPX_ROBUST
        if (i % 2 == 0)
            permute(mask, key);
        EACH_LANE state[i % 2][lane] ^= truncated(mask[i % 2][lane], bytes - 16 * i < 16);
#endif
        if (i % 2 && bytes - 16 * i >= 16)
            permute(state, key);
    }
    pad(state, bytes % HARAKA_RATE);
    permute(state, key);
    for (unsigned i = 0; i < SPX_WORDS; i++)
        EACH_LANE out->words[i][lane] = truncated(state[i][lane], i);
}

void spx_hash_bytes(uint8_t out[SPX_N], const spx_key *key, const address_batch *address,
                    const uint8_t *in, unsigned count) {
    PROFILE_HASH();
    uint8_t bytes[32];
    haraka_sponge sponge;
    address_bytes(bytes, address);
    haraka_sponge_init(&sponge, key);
    haraka_sponge_absorb(&sponge, bytes, sizeof bytes);
#if SPX_ROBUST
    haraka_sponge mask = sponge;
    haraka_sponge_finalize(&mask);
    for (; count--; in += SPX_N) {
        haraka_sponge_squeeze(&mask, bytes, SPX_N);
        for (unsigned i = 0; i < SPX_N; i++)
            bytes[i] ^= in[i];
        haraka_sponge_absorb(&sponge, bytes, SPX_N);
    }
#else
    haraka_sponge_absorb(&sponge, in, count * SPX_N);
#endif
    haraka_sponge_finalize(&sponge);
    haraka_sponge_squeeze(&sponge, out, SPX_N);
}

/* HarakaS(first || second || message), where both have SPX_N bytes. */
static void hash_message(uint8_t *out, size_t outlen, haraka_sponge *sponge, const spx_key *key,
                         const uint8_t *first, const uint8_t *second,
                         const formatted_message *message) {
    PROFILE_HASH();
    haraka_sponge_init(sponge, key);
    haraka_sponge_absorb(sponge, first, SPX_N);
    haraka_sponge_absorb(sponge, second, SPX_N);
    for (unsigned i = 0; i < MESSAGE_PIECES; i++)
        haraka_sponge_absorb(sponge, message->piece[i].data, message->piece[i].bytes);
    haraka_sponge_finalize(sponge);
    haraka_sponge_squeeze(sponge, out, outlen);
}

void spx_prf_msg(uint8_t r[SPX_N], const spx_key *key, const uint8_t sk_prf[SPX_N],
                 const uint8_t opt_rand[SPX_N], const formatted_message *message) {
    haraka_sponge sponge;
    hash_message(r, SPX_N, &sponge, key, sk_prf, opt_rand, message);
    wipe(&sponge, sizeof sponge);
}

void spx_h_msg(uint8_t digest[SPX_M], const spx_key *key, const uint8_t r[SPX_N],
               const uint8_t pk[2 * SPX_N], const formatted_message *message) {
    haraka_sponge sponge;
    hash_message(digest, SPX_M, &sponge, key, r, pk + SPX_N, message);
}
#endif

/* The batched functions of FIPS 205, 11.2, and the robust masks of SPHINCS+ v3.1, 7.2.2.
 *
 * The compressed address has five and a half 32-bit words, so each word of a node straddles two
 * words of the block. SHA-512's words are handled as pairs of 32-bit halves, high half first. */
#include "hash.h"

#if SPX_SHA2
#include "sha2_constants.h"

#define X_WORDS (SHAX_BYTES / 4)
#define WHOLE_ADDRESS_WORDS 5
#define PADDING 0x80000000u

/* The address's whole words. Its last two bytes are the low half of `hash_or_index`. */
ALWAYS_INLINE void address_words(spx_words out[WHOLE_ADDRESS_WORDS], const address_batch *address) {
    const uint64_t tree = address->tree;
    out[0] = BROADCAST(spx_words, (uint32_t)address->layer << 24 | (uint32_t)(tree >> 40));
    out[1] = BROADCAST(spx_words, (uint32_t)(tree >> 8));
    out[2] = BROADCAST(spx_words, (uint32_t)tree << 24 | (uint32_t)address->type << 16);
    if (SPX_TALL)
        out[2] |= address->keypair >> 16;
    out[3] = address->keypair << 16; /* chains and heights are below 2^16 */
    out[4] = address->chain_or_height << 16 | address->hash_or_index >> 16;
}

/* SHA-512 on the first `lanes` of SHA-256's lanes, as many at a time as its backend takes. */
static void compress512(spx_words state[16], const spx_words block[32], unsigned lanes) {
    for (unsigned first = 0; first < lanes; first += SHA512_BATCH_LANES) {
        const unsigned count = SPX_LANES % SHA512_BATCH_LANES == 0      ? SHA512_BATCH_LANES
                               : SPX_LANES - first < SHA512_BATCH_LANES ? SPX_LANES - first
                                                                        : SHA512_BATCH_LANES;
        sha512_lanes wide[8 + 16];
        for (unsigned i = 0; i < 8 + 16; i++) {
            const spx_words *halves = i < 8 ? &state[2 * i] : &block[2 * (i - 8)];
            const uint32_t *high = &LANE32(halves[0], first), *low = &LANE32(halves[1], first);
            wide[i] = (sha512_lanes){0};
            for (unsigned lane = 0; lane < count; lane++)
                LANE64(wide[i], lane) = (uint64_t)high[lane] << 32 | low[lane];
        }
        sha512_lanes_compress(wide, wide + 8);
        for (unsigned i = 0; i < 8; i++) {
            uint32_t *high = &LANE32(state[2 * i], first), *low = &LANE32(state[2 * i + 1], first);
            for (unsigned lane = 0; lane < count; lane++) {
                high[lane] = (uint32_t)(LANE64(wide[i], lane) >> 32);
                low[lane] = (uint32_t)LANE64(wide[i], lane);
            }
        }
    }
}

/* A hash in progress, with a state of `words` words: 8 for SHA-256, or 16 for SHA-512. */
typedef struct {
    spx_words state[X_WORDS], block[2 * X_WORDS];
} stream;

ALWAYS_INLINE void compress(stream *s, unsigned words, unsigned lanes) {
    if (X_WORDS == 8 || words == 8)
        sha256_lanes_compress(s->state, s->block);
    else
        compress512(s->state, s->block, lanes);
}

/* Pads and finishes an input of `bytes` bytes in all. The block has `used` words, the last of which
 * holds the first bit of the padding. */
ALWAYS_INLINE void finish(stream *s, unsigned words, unsigned lanes, unsigned used,
                          uint32_t bytes) {
    for (; used > 2 * words - words / 4; used = 0) {
        while (used < 2 * words)
            s->block[used++] = (spx_words){0};
        compress(s, words, lanes);
    }
    while (used < 2 * words - 1)
        s->block[used++] = (spx_words){0};
    s->block[used] = BROADCAST(spx_words, 8 * bytes);
    compress(s, words, lanes);
}

/* Leaves block `counter` of MGF1(PK.seed || address) in the state, `step` hashes along a chain. */
ALWAYS_INLINE void mask_block(stream *s, unsigned words, const spx_key *key,
                              const address_batch *address, unsigned step, uint32_t counter) {
    UNROLL
    for (unsigned i = 0; i < words; i++) {
        const uint32_t half = (uint32_t)(sha512_iv[i / 2] >> (i % 2 ? 0 : 32));
        s->state[i] = BROADCAST(spx_words, words == 8 ? sha256_iv[i % 8] : half);
    }
    for (unsigned i = 0; i < SPX_WORDS; i++)
        s->block[i] = BROADCAST(spx_words, spx_load_word(key->seed, i));
    spx_words *tail = s->block + SPX_WORDS + WHOLE_ADDRESS_WORDS;
    address_words(s->block + SPX_WORDS, address);
    tail[0] = (address->hash_or_index + step) << 16 | counter >> 16;
    tail[1] = BROADCAST(spx_words, counter << 16 | PADDING >> 16);
    finish(s, words, address->lanes, SPX_WORDS + WHOLE_ADDRESS_WORDS + 2,
           SPX_N + COMPRESSED_ADDRESS_BYTES + 4);
}

/* PRF is the simple F under another address, so one loop serves both. */
static NEVER_INLINE void iterate(node_batch *values, const spx_key *key,
                                 const address_batch *address, unsigned steps, int masked) {
    PROFILE_HASH();
    assert_address_fits(address, steps);
    spx_words block[16], *tail = block + WHOLE_ADDRESS_WORDS;
    address_words(block, address);
#if defined(SHA256_CHAIN) && !SPX_ROBUST
    tail[0] = address->hash_or_index << 16;
    if (steps)
        SHA256_CHAIN(values->words, SPX_WORDS, key->seeded256, block, steps);
    return;
#endif
    UNROLL
    for (unsigned i = WHOLE_ADDRESS_WORDS + SPX_WORDS + 1; i < 15; i++)
        block[i] = (spx_words){0};
    block[15] = BROADCAST(spx_words, 8u * (64 + COMPRESSED_ADDRESS_BYTES + SPX_N));
    node_batch node = *values;
    for (unsigned step = 0; step < steps; step++) {
        if (SPX_ROBUST && masked) {
            stream mask;
            mask_block(&mask, 8, key, address, step, 0);
            UNROLL
            for (unsigned i = 0; i < SPX_WORDS; i++)
                node.words[i] ^= mask.state[i];
        }
        spx_words state[8], previous = address->hash_or_index + step;
        UNROLL
        for (unsigned i = 0; i < SPX_WORDS; i++) {
            tail[i] = previous << 16 | node.words[i] >> 16;
            previous = node.words[i];
        }
        tail[SPX_WORDS] = previous << 16 | PADDING >> 16;
        UNROLL
        for (unsigned i = 0; i < 8; i++)
            state[i] = BROADCAST(spx_words, key->seeded256[i]);
        sha256_lanes_compress_fused(state, block);
        UNROLL
        for (unsigned i = 0; i < SPX_WORDS; i++)
            node.words[i] = state[i];
    }
    *values = node;
}

void spx_prf(node_batch *values, const spx_key *key, const address_batch *address) {
    iterate(values, key, address, 1, 0);
}

void spx_chain(node_batch *values, const spx_key *key, const address_batch *address,
               unsigned steps) {
    iterate(values, key, address, steps, 1);
}

void spx_hash_nodes(node_batch *out, const spx_key *key, const address_batch *address,
                    const node_batch *in, unsigned count) {
    PROFILE_HASH();
    assert_address_fits(address, 1);
    stream s;
    for (unsigned i = 0; i < X_WORDS; i++)
        s.state[i] = BROADCAST(spx_words, load32_be(key->seeded_x.ctx + 4 * i));
    address_words(s.block, address);
    spx_words previous = address->hash_or_index;
    unsigned used = WHOLE_ADDRESS_WORDS;
#if SPX_ROBUST
    stream mask;
#endif
    for (unsigned i = 0; i < count * SPX_WORDS; i++) {
        spx_words word = in[i / SPX_WORDS].words[i % SPX_WORDS];
#if SPX_ROBUST
        if (i % X_WORDS == 0)
            mask_block(&mask, X_WORDS, key, address, 0, i / X_WORDS);
        word ^= mask.state[i % X_WORDS];
#endif
        s.block[used++] = previous << 16 | word >> 16;
        previous = word;
        if (used == 2 * X_WORDS) {
            compress(&s, X_WORDS, address->lanes);
            used = 0;
        }
    }
    s.block[used++] = previous << 16 | PADDING >> 16;
    finish(&s, X_WORDS, address->lanes, used,
           SHAX_BLOCK_BYTES + COMPRESSED_ADDRESS_BYTES + count * SPX_N);
    for (unsigned i = 0; i < SPX_WORDS; i++)
        out->words[i] = s.state[i];
}
#endif

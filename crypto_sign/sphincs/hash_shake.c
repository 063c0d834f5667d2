/* FIPS 205, 11.1, and the robust masks of SPHINCS+ v3.1, 7.2.1. Every input is whole 64-bit words:
 * PK.seed, the address, then the nodes. */
#include "hash.h"

#if SPX_SHAKE
#include "keccak_serial.h"
#include "wipe.h"

#define RATE_WORDS 17
#define PREFIX_WORDS (SPX_WORDS + 4)
#define ENCODE(word) keccak_encode(KECCAK_BATCH_LAYOUT, word)
#define PADDING_FIRST ENCODE(0x1f)
#define PADDING_LAST ENCODE((uint64_t)0x80 << 56)

/* A field, big-endian in the low half of a little-endian word. Only tall trees pass 2^24. */
#if SPX_TALL
#define FIELD(x) (((x) & 0xff) << 24 | ((x) & 0xff00) << 8 | ((x) >> 8 & 0xff00) | (x) >> 24)
#else
#define FIELD(x) (((x) & 0xff) << 24 | ((x) & 0xff00) << 8 | (x) >> 16 << 8)
#endif

void spx_key_init(spx_key *key, const uint8_t pk_seed[SPX_N]) {
    key->seed = pk_seed;
    for (unsigned i = 0; i < SPX_WORDS; i++)
        key->seed_words[i] = spx_load_word(pk_seed, i);
}

/* The last word of the address, `step` hashes along a chain. */
ALWAYS_INLINE void last_address_word(keccak_lanes *word, const address_batch *address,
                                     unsigned step) {
    *word = FIELD(address->chain_or_height) | FIELD(address->hash_or_index) << 32;
    *word += (uint64_t)step << 56;
    keccak_lanes_encode(word);
}

ALWAYS_INLINE void make_prefix(keccak_lanes prefix[PREFIX_WORDS], const spx_key *key,
                               const address_batch *address) {
    keccak_lanes *words = prefix + SPX_WORDS;
    UNROLL
    for (unsigned i = 0; i < SPX_WORDS; i++)
        prefix[i] = BROADCAST(keccak_lanes, key->seed_words[i]);
    words[0] = BROADCAST(keccak_lanes, ENCODE((uint64_t)address->layer << 24));
    words[1] = BROADCAST(keccak_lanes, ENCODE(__builtin_bswap64(address->tree)));
    words[2] = FIELD(address->keypair) << 32 | (uint64_t)address->type << 24;
    keccak_lanes_encode(&words[2]);
    last_address_word(&words[3], address, 0);
}

ALWAYS_INLINE void pad(keccak_lanes state[25], unsigned absorbed) {
    state[absorbed] ^= PADDING_FIRST;
    state[RATE_WORDS - 1] ^= PADDING_LAST;
}

ALWAYS_INLINE void start(keccak_lanes state[25], const keccak_lanes prefix[PREFIX_WORDS]) {
    UNROLL
    for (unsigned i = 0; i < 25; i++)
        state[i] = i < PREFIX_WORDS ? prefix[i] : (keccak_lanes){0};
}

/* SHAKE256 of the prefix and the first `words` words of `node`, into the start of `state`. */
ALWAYS_INLINE void hash_short(keccak_lanes state[25], const keccak_lanes prefix[PREFIX_WORDS],
                              const node_batch *node, unsigned words) {
    UNROLL
    for (unsigned i = 0; i < PREFIX_WORDS + words; i++)
        state[i] = i < PREFIX_WORDS ? prefix[i] : node->words[i - PREFIX_WORDS];
    state[PREFIX_WORDS + words] = BROADCAST(keccak_lanes, PADDING_FIRST);
    state[RATE_WORDS - 1] = BROADCAST(keccak_lanes, PADDING_LAST);
    keccak_lanes_permute_short(state, PREFIX_WORDS + words + 1, SPX_WORDS);
}

/* PRF is the simple F under another address, so one loop serves both. */
static NEVER_INLINE void iterate(node_batch *restrict values, const spx_key *key,
                                 const address_batch *address, unsigned steps, int masked) {
    PROFILE_HASH();
    assert_address_fits(address, steps);
    keccak_lanes prefix[PREFIX_WORDS];
    make_prefix(prefix, key, address);
    for (unsigned step = 0; step < steps; step++) {
        keccak_lanes state[25];
        if (SPX_ROBUST && masked) {
            hash_short(state, prefix, values, 0);
            UNROLL
            for (unsigned i = 0; i < SPX_WORDS; i++)
                values->words[i] ^= state[i];
        }
        hash_short(state, prefix, values, SPX_WORDS);
        UNROLL
        for (unsigned i = 0; i < SPX_WORDS; i++)
            values->words[i] = state[i];
        if (KECCAK_BATCH_LAYOUT == LAYOUT_BIT_INTERLEAVED)
            last_address_word(&prefix[PREFIX_WORDS - 1], address, step + 1);
        else
            prefix[PREFIX_WORDS - 1] += (uint64_t)1 << 56;
    }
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
    keccak_lanes state[25], mask[SPX_ROBUST ? 25 : 1];
    make_prefix(state, key, address);
    start(state, state);
#if SPX_ROBUST
    start(mask, state);
    pad(mask, PREFIX_WORDS);
#endif
    unsigned absorbed = PREFIX_WORDS;
    for (unsigned i = 0; i < count * SPX_WORDS; i++) {
        state[absorbed] ^= in[i / SPX_WORDS].words[i % SPX_WORDS];
        if (SPX_ROBUST) {
            if (i % RATE_WORDS == 0)
                keccak_lanes_permute(mask);
            state[absorbed] ^= mask[i % RATE_WORDS];
        }
        if (++absorbed == RATE_WORDS) {
            keccak_lanes_permute(state);
            absorbed = 0;
        }
    }
    pad(state, absorbed);
    keccak_lanes_permute(state);
    for (unsigned i = 0; i < SPX_WORDS; i++)
        out->words[i] = state[i];
}

static size_t absorb(uint64_t state[25], size_t position, const uint8_t *in, size_t inlen) {
    return keccak_absorb(state, position, KECCAK_SHAKE256, in, inlen);
}

static void finish(uint8_t *out, size_t outlen, uint64_t state[25], size_t position) {
    keccak_pad(state, position, KECCAK_SHAKE256);
    keccak_squeeze(state, 0, KECCAK_SHAKE256, out, outlen);
}

void spx_hash_bytes(uint8_t out[SPX_N], const spx_key *key, const address_batch *address,
                    const uint8_t *in, unsigned count) {
    PROFILE_HASH();
    uint8_t bytes[32];
    uint64_t state[25] = {0};
    address_bytes(bytes, address);
    size_t position = absorb(state, absorb(state, 0, key->seed, SPX_N), bytes, sizeof bytes);
#if SPX_ROBUST
    uint64_t mask[25];
    __builtin_memcpy(mask, state, sizeof mask);
    keccak_pad(mask, position, KECCAK_SHAKE256);
    for (size_t unread = 0; count--; in += SPX_N) {
        unread = keccak_squeeze(mask, unread, KECCAK_SHAKE256, bytes, SPX_N);
        for (unsigned i = 0; i < SPX_N; i++)
            bytes[i] ^= in[i];
        position = absorb(state, position, bytes, SPX_N);
    }
#else
    position = absorb(state, position, in, count * SPX_N);
#endif
    finish(out, SPX_N, state, position);
}

/* SHAKE256(first || second || message), where `first` has SPX_N bytes. */
static void hash_message(uint8_t *out, size_t outlen, uint64_t state[25], const uint8_t *first,
                         const uint8_t *second, size_t second_bytes,
                         const formatted_message *message) {
    PROFILE_HASH();
    __builtin_memset(state, 0, 25 * sizeof *state);
    size_t position = absorb(state, 0, first, SPX_N);
    position = absorb(state, position, second, second_bytes);
    for (unsigned i = 0; i < MESSAGE_PIECES; i++)
        position = absorb(state, position, message->piece[i].data, message->piece[i].bytes);
    finish(out, outlen, state, position);
}

void spx_prf_msg(uint8_t r[SPX_N], const spx_key *key, const uint8_t sk_prf[SPX_N],
                 const uint8_t opt_rand[SPX_N], const formatted_message *message) {
    (void)key;
    uint64_t state[25];
    hash_message(r, SPX_N, state, sk_prf, opt_rand, SPX_N, message);
    wipe(state, sizeof state);
}

void spx_h_msg(uint8_t digest[SPX_M], const spx_key *key, const uint8_t r[SPX_N],
               const uint8_t pk[2 * SPX_N], const formatted_message *message) {
    (void)key;
    uint64_t state[25];
    hash_message(digest, SPX_M, state, r, pk, 2 * SPX_N, message);
}
#endif

/* The key schedule and the modes of both AES implementations. A column is a little-endian word.
 * The including file defines BLOCKS, the blocks that it encrypts at once, and the three functions
 * that are declared here. */
#ifndef PQRIG_AES_MODES_H
#define PQRIG_AES_MODES_H

#include <string.h>

#include "aes.h"
#include "byte_order.h"
#include "hash_profile.h"

#define BATCH_BYTES (BLOCKS * AES_BLOCKBYTES)

static uint32_t sub_word(uint32_t word);

/* Writes one round's key as the 4 * BLOCKS words that `encrypt_batch` wants. */
static void store_round_key(uint32_t *key, const uint32_t columns[4]);

/* `out` may be `in`. */
static void encrypt_batch(uint8_t *out, const uint8_t *in, const uint32_t *keys, unsigned rounds);

static inline uint32_t rotate_right(uint32_t word, unsigned bits) {
    return word >> bits | word << (-bits & 31);
}

/* FIPS 197, Algorithm 2. */
static void expand_key(uint32_t *keys, const uint8_t *key, unsigned rounds) {
    PROFILE_HASH();
    const unsigned nk = rounds - 6;
    uint32_t w[60], rcon = 1;
    memcpy(w, key, 4 * nk);
    for (unsigned i = nk; i < 4 * (rounds + 1); i++) {
        uint32_t temp = w[i - 1];
        if (i % nk == 0) {
            temp = sub_word(rotate_right(temp, 8)) ^ rcon;
            rcon = rcon << 1 ^ (rcon >> 7) * 0x11b;
        } else if (nk > 6 && i % nk == 4) {
            temp = sub_word(temp);
        }
        w[i] = w[i - nk] ^ temp;
    }
    for (unsigned round = 0; round <= rounds; round++)
        store_round_key(keys + 4 * BLOCKS * round, w + 4 * round);
}

static void ecb(uint8_t *out, const uint8_t *in, size_t bytes, const uint32_t *keys,
                unsigned rounds) {
    PROFILE_HASH();
    for (; bytes >= BATCH_BYTES; bytes -= BATCH_BYTES, in += BATCH_BYTES, out += BATCH_BYTES)
        encrypt_batch(out, in, keys, rounds);
    if (bytes) {
        uint8_t last[BATCH_BYTES] = {0};
        memcpy(last, in, bytes);
        encrypt_batch(last, last, keys, rounds);
        memcpy(out, last, bytes);
    }
}

static void ctr(uint8_t *out, size_t bytes, const uint8_t *iv, const uint32_t *keys,
                unsigned rounds) {
    PROFILE_HASH();
    uint8_t blocks[BATCH_BYTES];
    for (unsigned i = 0; i < BLOCKS; i++)
        memcpy(blocks + AES_BLOCKBYTES * i, iv, AESCTR_NONCEBYTES);
    for (uint32_t counter = 0; bytes; bytes -= BATCH_BYTES, out += BATCH_BYTES) {
        for (unsigned i = 0; i < BLOCKS; i++)
            store32_be(blocks + AES_BLOCKBYTES * i + AESCTR_NONCEBYTES, counter++);
        if (bytes < BATCH_BYTES) {
            encrypt_batch(blocks, blocks, keys, rounds);
            memcpy(out, blocks, bytes);
            break;
        }
        encrypt_batch(out, blocks, keys, rounds);
    }
}

#define AES_DEFINE(name, suffix, rounds)                                                           \
    void name##_ecb_keyexp##suffix(name##ctx##suffix *r, const unsigned char *key) {               \
        expand_key(r->sk_exp, key, rounds);                                                        \
    }                                                                                              \
    void name##_ctr_keyexp##suffix(name##ctx##suffix *r, const unsigned char *key) {               \
        expand_key(r->sk_exp, key, rounds);                                                        \
    }                                                                                              \
    void name##_ecb##suffix(unsigned char *out, const unsigned char *in, size_t nblocks,           \
                            const name##ctx##suffix *ctx) {                                        \
        ecb(out, in, nblocks * AES_BLOCKBYTES, ctx->sk_exp, rounds);                               \
    }                                                                                              \
    void name##_ctr##suffix(unsigned char *out, size_t outlen, const unsigned char *iv,            \
                            const name##ctx##suffix *ctx) {                                        \
        ctr(out, outlen, iv, ctx->sk_exp, rounds);                                                 \
    }                                                                                              \
    void name##_ctx_release##suffix(name##ctx##suffix *r) {                                        \
        (void)r;                                                                                   \
    }

#endif

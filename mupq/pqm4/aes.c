/* AES, bitsliced over two blocks: plane[b] holds bit b of every byte, at the position
 * 8 * row + 2 * column + block. No branch or address depends on the key or the data. */
#define BLOCKS 2
#include "aes_modes.h"

#include "aes_sbox.h"
#include "lanes.h"

/* Transposes the 8 by 8 bits at each byte position. It turns word 2 * column + block into planes,
 * and back. */
static void transpose(uint32_t words[8]) {
    UNROLL
    for (unsigned distance = 1; distance < 8; distance *= 2) {
        const uint32_t mask = UINT32_MAX / ((1u << distance) + 1);
        UNROLL
        for (unsigned i = 0; i < 8; i++) {
            if (!(i & distance)) {
                const uint32_t difference = (words[i] >> distance ^ words[i + distance]) & mask;
                words[i] ^= difference << distance;
                words[i + distance] ^= difference;
            }
        }
    }
}

/* Once the circuit is inlined, the compiler drops the upper halves. */
static NEVER_INLINE void sub_bytes(uint32_t plane[8]) {
    uint64_t wide[8];
    UNROLL
    for (unsigned b = 0; b < 8; b++)
        wide[b] = plane[b];
    aes_sbox_bitsliced(wide);
    UNROLL
    for (unsigned b = 0; b < 8; b++)
        plane[b] = (uint32_t)wide[b];
}

/* Rows 2 and 3 move by two columns, then rows 1 and 3 by one. */
static inline uint32_t shift_rows(uint32_t x) {
    const uint32_t difference = (x ^ x >> 4) & 0x0f0f0000;
    x ^= difference ^ difference << 4;
    return (x & 0x00ff00ff) | (x >> 2 & 0x3f003f00) | (x << 6 & 0xc000c000);
}

/* FIPS 197, (5.8), as 2 * (s[r] + s[r+1]) + s[r+1] + (s[r+2] + s[r+3]). */
static inline void mix_columns(uint32_t plane[8]) {
    uint32_t pair[8];
    UNROLL
    for (unsigned b = 0; b < 8; b++)
        pair[b] = plane[b] ^ rotate_right(plane[b], 8);
    UNROLL
    for (unsigned b = 0; b < 8; b++) {
        const uint32_t doubled = (b ? pair[b - 1] : 0) ^ (0x1b >> b & 1 ? pair[7] : 0);
        plane[b] = doubled ^ rotate_right(plane[b], 8) ^ rotate_right(pair[b], 16);
    }
}

static uint32_t sub_word(uint32_t word) {
    uint32_t plane[8], result = 0;
    for (unsigned b = 0; b < 8; b++)
        plane[b] = word >> b;
    sub_bytes(plane);
    for (unsigned b = 0; b < 8; b++)
        result |= (plane[b] & 0x01010101) << b;
    return result;
}

static void store_round_key(uint32_t *key, const uint32_t columns[4]) {
    for (unsigned i = 0; i < 8; i++)
        key[i] = columns[i / BLOCKS];
    transpose(key);
}

static void encrypt_batch(uint8_t *out, const uint8_t *in, const uint32_t *keys, unsigned rounds) {
    uint32_t plane[8];
    UNROLL
    for (unsigned i = 0; i < 8; i++)
        memcpy(&plane[i], in + i % 2 * 16 + i / 2 * 4, 4);
    transpose(plane);
    UNROLL
    for (unsigned b = 0; b < 8; b++)
        plane[b] ^= *keys++;
    for (unsigned round = 1; round < rounds; round++) {
        sub_bytes(plane);
        UNROLL
        for (unsigned b = 0; b < 8; b++)
            plane[b] = shift_rows(plane[b]);
        mix_columns(plane);
        UNROLL
        for (unsigned b = 0; b < 8; b++)
            plane[b] ^= *keys++;
    }
    sub_bytes(plane);
    UNROLL
    for (unsigned b = 0; b < 8; b++)
        plane[b] = shift_rows(plane[b]) ^ *keys++;
    transpose(plane);
    UNROLL
    for (unsigned i = 0; i < 8; i++)
        memcpy(out + i % 2 * 16 + i / 2 * 4, &plane[i], 4);
}

AES_DEFINE(aes128, , 10)
AES_DEFINE(aes192, , 12)
AES_DEFINE(aes256, , 14)

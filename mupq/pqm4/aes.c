/* AES, fixsliced over two blocks (Adomnicai and Peyrin, "Fixslicing AES-like Ciphers", 2020):
 * plane[b] holds bit b of every byte, at the position 8 * row + 2 * column + block. ShiftRows is
 * left out, so after k rounds a byte lies k * row columns to the right of its place; the round keys
 * lie the same way, and bring the S-box's constant. No branch or address depends on the key or the
 * data. */
#define BLOCKS 2
#include "aes_modes.h"

#include "aes_sbox.h"

#define SBOX_CONSTANT 0x63636363

/* Transposes the 8 by 8 bits at each byte position. It turns word 2 * column + block into planes,
 * and back. */
ALWAYS_INLINE void transpose(uint32_t words[8]) {
    UNROLL
    for (unsigned distance = 4; distance; distance /= 2) {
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

static NEVER_INLINE void store_sliced(uint32_t a, uint32_t b, uint32_t c, uint32_t d,
                                      uint32_t *key) {
    uint32_t plane[8] = {a, a, b, b, c, c, d, d};
    transpose(plane);
    UNROLL
    for (unsigned i = 0; i < 8; i++)
        key[i] = plane[i];
}

ALWAYS_INLINE void store_round_key(uint32_t *key, const uint32_t columns[4], unsigned round) {
    uint32_t moved[4];
    UNROLL
    for (unsigned c = 0; c < 4; c++) {
        moved[c] = round ? SBOX_CONSTANT : 0;
        UNROLL
        for (unsigned r = 0; r < 4; r++)
            moved[c] ^= columns[(c - r * round) % 4] & 0xffu << 8 * r;
    }
    store_sliced(moved[0], moved[1], moved[2], moved[3], key);
}

#ifdef AES_IN_ASSEMBLY

uint32_t pqrig_aes_sub_word(uint32_t word);
void pqrig_aes_encrypt(uint8_t *out, const uint8_t *in, const uint32_t *keys, unsigned rounds);

static uint32_t sub_word(uint32_t word) {
    return pqrig_aes_sub_word(word) ^ SBOX_CONSTANT;
}

static void encrypt_batch(uint8_t *out, const uint8_t *in, const uint32_t *keys, unsigned rounds) {
    pqrig_aes_encrypt(out, in, keys, rounds);
}

#else

/* Less its constant. Once the circuit is inlined, the compiler drops the upper halves. */
static NEVER_INLINE void sub_bytes(uint32_t plane[8]) {
    uint64_t wide[8];
    UNROLL
    for (unsigned b = 0; b < 8; b++)
        wide[b] = plane[b];
    aes_sbox_bitsliced(wide);
    UNROLL
    for (unsigned b = 0; b < 8; b++)
        plane[b] = (uint32_t)wide[b] ^ -(uint32_t)(SBOX_CONSTANT >> b & 1);
}

static uint32_t sub_word(uint32_t word) {
    uint32_t plane[8], result = SBOX_CONSTANT;
    for (unsigned b = 0; b < 8; b++)
        plane[b] = word >> b;
    sub_bytes(plane);
    for (unsigned b = 0; b < 8; b++)
        result ^= (plane[b] & 0x01010101) << b;
    return result;
}

/* In each byte's place, the one that is `rows` further down its column. */
ALWAYS_INLINE uint32_t below(uint32_t plane, unsigned rows, unsigned round) {
    const unsigned bits = 2 * rows * round % 8;
    const uint32_t wrapped = plane & ((1u << bits) - 1) * 0x01010101;
    return rotate_right(plane ^ wrapped, 8 * rows + bits) |
           rotate_right(wrapped, 8 * rows + bits - 8);
}

/* FIPS 197, (5.8), as 2 * (s[r] + s[r+1]) + s[r+1] + (s[r+2] + s[r+3]). */
ALWAYS_INLINE void mix_columns(uint32_t plane[8], unsigned round) {
    uint32_t pair[8];
    UNROLL
    for (unsigned b = 0; b < 8; b++)
        pair[b] = plane[b] ^ below(plane[b], 1, round);
    UNROLL
    for (unsigned b = 0; b < 8; b++) {
        const uint32_t doubled = (b ? pair[b - 1] : 0) ^ (0x1b >> b & 1 ? pair[7] : 0);
        plane[b] = doubled ^ below(plane[b], 1, round) ^ below(pair[b], 2, round);
    }
}

static void encrypt_batch(uint8_t *out, const uint8_t *in, const uint32_t *keys, unsigned rounds) {
    uint32_t plane[8];
    UNROLL
    for (unsigned i = 0; i < 8; i++)
        memcpy(&plane[i], in + i % 2 * 16 + i / 2 * 4, 4);
    transpose(plane);
    for (unsigned round = 1;; round++) {
        UNROLL
        for (unsigned b = 0; b < 8; b++)
            plane[b] ^= *keys++;
        sub_bytes(plane);
        if (round == rounds)
            break;
        UNROLL
        for (unsigned known = 0; known < 4; known++) {
            if (known == round % 4)
                mix_columns(plane, known);
        }
    }
    /* After 10 or 14 rounds, rows 1 and 3 lie two columns away. */
    const uint32_t astray = rounds % 4 ? 0x0f000f00 : 0;
    UNROLL
    for (unsigned b = 0; b < 8; b++) {
        plane[b] ^= *keys++;
        const uint32_t difference = (plane[b] ^ plane[b] >> 4) & astray;
        plane[b] ^= difference ^ difference << 4;
    }
    transpose(plane);
    UNROLL
    for (unsigned i = 0; i < 8; i++)
        memcpy(out + i % 2 * 16 + i / 2 * 4, &plane[i], 4);
}

#endif

AES_DEFINE(aes128, , 10)
AES_DEFINE(aes192, , 12)
AES_DEFINE(aes256, , 14)

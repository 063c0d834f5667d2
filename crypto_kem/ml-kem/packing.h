/* FIPS 203, Algorithms 5 to 8, on the fewest coefficients that fill whole 32-bit words. */
#ifndef MLK_PACKING_H
#define MLK_PACKING_H

#include "arithmetic.h"
#include "byte_order.h"
#include "compress.h"

#define MLK_GROUP(bits) (32u >> __builtin_ctz(bits))

ALWAYS_INLINE uint32_t mlk_word(const uint8_t *in, unsigned i) {
    uint32_t word;
    __builtin_memcpy(&word, in + 4 * i, sizeof word);
    return word;
}

ALWAYS_INLINE uint32_t mlk_field(const uint8_t *restrict in, unsigned i, unsigned bits) {
    const unsigned word = i * bits / 32, shift = i * bits % 32;
    const uint32_t high = shift + bits > 32 ? mlk_word(in, word + 1) << (32 - shift) : 0;
    return (mlk_word(in, word) >> shift | high) & ((1u << bits) - 1);
}

/* With few registers, a compiler that starts on the next coefficients early has to spill. It
 * would also merge stores, at a loss. */
ALWAYS_INLINE void mlk_in_turn(void) {
    keep_in_turn(sizeof(size_t) == 4 ? 2 : 1);
}

/* x - y of Algorithm 8 in the low four bits of each field of 2 eta bits that lies within the word,
 * in two's complement. */
ALWAYS_INLINE uint32_t mlk_noise_fields(uint32_t word, unsigned eta) {
    const uint32_t lowest = eta == 2 ? 0x55555555 : 0x00249249;
    const uint32_t fields = eta == 2 ? 0x11111111 : 0x00041041;
    const uint32_t sums = eta == 2 ? word - (word >> 1 & lowest)
                                   : (word & lowest) + (word >> 1 & lowest) + (word >> 2 & lowest);
    return (((sums & 3 * fields) | 8 * fields) - (sums >> eta & 3 * fields)) ^ 8 * fields;
}

/* Each decodes one group, and may add it to what is there. */
ALWAYS_INLINE void mlk_decode_noise(int16_t *c, const uint8_t *in, unsigned eta, int adding) {
    const unsigned group = MLK_GROUP(2 * eta), together = eta == 2 ? 8 : 4;
    UNROLL
    for (unsigned first = 0; first < group; first += together) {
        const uint32_t fields =
            mlk_noise_fields(eta == 2 ? mlk_word(in, 0) : mlk_field(in, first / 4, 24), eta);
        UNROLL
        for (unsigned i = 0; i < together; i++) {
            const int32_t value = (int32_t)(fields << (28 - 2 * eta * i)) >> 28;
            c[first + i] = (int16_t)(adding ? c[first + i] + value : value);
            mlk_in_turn();
        }
    }
}

ALWAYS_INLINE void mlk_decode_compressed(int16_t *c, const uint8_t *in, unsigned d, int adding) {
    const unsigned group = MLK_GROUP(d);
    uint32_t word = 0;
    UNROLL
    for (unsigned i = 0; i < group; i++) {
        const unsigned shift = i * d % 32;
        if (shift == 0)
            word = mlk_word(in, i * d / 32);
        uint32_t y = word >> shift;
        if (shift + d > 32) {
            word = mlk_word(in, i * d / 32 + 1);
            y |= word << (32 - shift);
        }
        const int32_t value = (int32_t)mlk_decompress(y & ((1u << d) - 1), d);
        c[i] = (int16_t)(adding ? c[i] + value : value);
        mlk_in_turn();
    }
}

/* Two coefficients to a word. Bit 12 of a half of the result is set if one is not below q. */
ALWAYS_INLINE uint32_t mlk_decode_key(int16_t *c, const uint8_t *in) {
    const uint32_t words[] = {mlk_word(in, 0), mlk_word(in, 1), mlk_word(in, 2)};
    uint32_t excess = 0;
    UNROLL
    for (unsigned i = 0; i < 4; i++) {
        const uint32_t both = mlk_field((const uint8_t *)words, i, 24);
        const uint32_t pair = (both & 0xfff) | (both << 4 & 0xfff0000);
        __builtin_memcpy(c + 2 * i, &pair, sizeof pair);
        excess |= pair + (4096 - MLK_Q) * 0x10001;
    }
    return excess;
}

/* mlk_decode. All but a key may be added to what is there. */
ALWAYS_INLINE uint32_t mlk_decode_words(poly *restrict p, const uint8_t *restrict in,
                                        enum mlk_encoding encoding, int adding) {
    const unsigned bits = MLK_BITS(encoding), group = MLK_GROUP(bits);
    uint32_t excess = 0;
    _Pragma("GCC unroll 1") for (int16_t *c = p->c; c != p->c + MLK_N; c += group) {
        if (encoding == MLK_KEY)
            excess |= mlk_decode_key(c, in);
        else if (encoding < MLK_NOISE1)
            mlk_decode_compressed(c, in, bits, adding);
        else
            mlk_decode_noise(c, in, bits / 2, adding);
        in += group * bits / 8;
    }
    return excess & 0x10001000;
}

/* Algorithm 7 on eight candidates. Returns the end of those that it has kept. */
ALWAYS_INLINE int16_t *mlk_accept_eight(int16_t *restrict out, const uint8_t *restrict in) {
    const uint32_t words[] = {mlk_word(in, 0), mlk_word(in, 1), mlk_word(in, 2)};
    UNROLL
    for (unsigned i = 0; i < 8; i++) {
        const uint32_t candidate = mlk_field((const uint8_t *)words, i, 12);
        if (candidate <= MLK_Q - 1)
            *out++ = (int16_t)candidate;
    }
    return out;
}

#endif

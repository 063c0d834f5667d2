/* FIPS 203, Algorithms 5, 6 and 8. A lane of 128 bits has eight coefficients, so as many bytes as
 * each has bits. */
#include "halves.h"

typedef uint64_t quads __attribute__((vector_size(sizeof(vector))));

#define VECTORS (MLK_N / HALVES)
/* Those whose lanes all have 16 bytes before the end of the encoding. */
#define LOOSE_VECTORS(bits) ((MLK_N / 8 - 15 / (bits)) / LANES_OF_128)

/* (4.7), on any representative. For few bits, they are the top ones of x / q modulo 1. For more,
 * the estimate is right or one too low, and the remainder tells which. */
ALWAYS_INLINE halves compress(halves x, unsigned d) {
    if (d <= 5) {
        const int64_t reciprocal = 2 * MLK_SCALED(1, 31);
        const halves fraction =
            low_product(x, EACH((reciprocal + 0x8000) >> 16)) + high_product(x, EACH(reciprocal));
        return (fraction + EACH(1 << (15 - d))) >> (16 - d);
    }
    const int64_t ratio = 2 * MLK_SCALED(1, 15 + d);
    const halves estimate = high_product(x, EACH(ratio)) + (x & EACH(-(ratio >> 15)));
    const halves remainder = (x << d) - low_product(estimate, EACH(MLK_Q));
    return (estimate - negative(MLK_Q / 2 - remainder)) & EACH((1 << d) - 1);
}

ALWAYS_INLINE halves residue(halves x) {
    x = reduced(x);
    return x + (negative(x) & MLK_Q);
}

/* Where bytes 2 i and 2 i + 1 of a lane lie, if each unit of its bytes starts with `used` ones. */
ALWAYS_INLINE halves without_gaps(unsigned unit, unsigned used) {
    const halves even = 2 * PLACES, odd = even + 1, gap = EACH(unit - used);
    return ((even + even / EACH(used) * gap) & 15) | ((odd + odd / EACH(used) * gap) & 15) << 8;
}

/* Algorithm 5, into the first bytes of each lane. */
ALWAYS_INLINE halves join(halves y, unsigned bits) {
    const quads pairs = (quads)join_halves(y, bits);
    if (bits % 4 == 0)
        return shuffle((halves)pairs, without_gaps(4, bits / 4));
    const uint64_t low = ((uint64_t)1 << 2 * bits) - 1;
    const quads fours = (pairs & low) | (pairs >> (32 - 2 * bits) & ~low);
    if (bits % 2 == 0)
        return shuffle((halves)fours, without_gaps(8, bits / 2));
    /* The second half of a lane starts in the middle of a byte. */
    const halves in_first = negative(PLACES - 4), from = 2 * PLACES + EACH(8 - bits / 2);
    const halves early = negative(from - 8) & 0x80, next_early = negative(from - 7) & 0x80;
    const halves late = negative(15 - from) & 0x80, next_late = negative(14 - from) & 0x80;
    const halves second = (from | early | late) | ((from + 1) | next_early | next_late) << 8;
    return ((halves)fours & in_first) | shuffle((halves)(fours << 4), second);
}

ALWAYS_INLINE void encode_vector(uint8_t *out, const poly *p, unsigned i,
                                 enum mlk_encoding encoding, int exactly) {
    const unsigned bits = MLK_BITS(encoding);
    const halves x = ((const halves *)p->c)[i];
    store_lanes(out + i * LANES_OF_128 * bits,
                join(encoding == MLK_KEY ? residue(x) : compress(x, bits), bits), bits, exactly);
}

ALWAYS_INLINE void encode(uint8_t *out, const poly *p, enum mlk_encoding encoding) {
    const unsigned loose = LOOSE_VECTORS(MLK_BITS(encoding));
    _Pragma("GCC unroll 2") for (unsigned i = 0; i < loose; i++) {
        encode_vector(out, p, i, encoding, 0);
    }
    _Pragma("GCC unroll 2") for (unsigned i = loose; i < VECTORS; i++) {
        encode_vector(out, p, i, encoding, 1);
    }
}

void mlk_encode(uint8_t *out, const poly *p, enum mlk_encoding encoding) {
    MLK_BY_ENCODING(encode, out, p, encoding);
}

/* Algorithm 8, by a table in each lane: of x - y + 2 for eta = 2, and else of the bits that are
 * set. The high byte of an element looks up entry 0. */
ALWAYS_INLINE halves noise(halves bits, unsigned eta) {
    const halves ones = ((PLACES & 1) + (PLACES >> 1 & 1) + (PLACES >> 2)) * 0x101 + 0x100;
    if (eta == 3)
        return shuffle(ones, bits & 7) - shuffle(ones, bits >> 3);
    const halves differences = (2 + (PLACES & 1) - (PLACES >> 1 & 1) - (PLACES >> 2)) * 0x101;
    return shuffle(differences + 0x100, bits) - 0x202;
}

ALWAYS_INLINE halves decode_vector(poly *p, const uint8_t *in, unsigned i,
                                   enum mlk_encoding encoding, int exactly) {
    const unsigned bits = MLK_BITS(encoding);
    halves y = fields(in + i * LANES_OF_128 * bits, bits, exactly);
    if (encoding >= MLK_NOISE1)
        y = noise(y, bits / 2);
    else if (encoding != MLK_KEY)
        y = rounded_product(y << (15 - bits), EACH(MLK_Q));
    ((halves *)p->c)[i] = y;
    return y + (4096 - MLK_Q);
}

ALWAYS_INLINE uint32_t decode(poly *restrict p, const uint8_t *restrict in,
                              enum mlk_encoding encoding) {
    const unsigned loose = LOOSE_VECTORS(MLK_BITS(encoding));
    halves excess = {0};
    _Pragma("GCC unroll 4") for (unsigned i = 0; i < loose; i++) {
        excess |= decode_vector(p, in, i, encoding, 0);
    }
    _Pragma("GCC unroll 4") for (unsigned i = loose; i < VECTORS; i++) {
        excess |= decode_vector(p, in, i, encoding, 1);
    }
    uint64_t any = 0;
    for (unsigned i = 0; encoding == MLK_KEY && i < WIDTH / 2; i++)
        any |= ((quads)(excess >> 12))[i];
    return (uint32_t)(any | any >> 32);
}

uint32_t mlk_decode(poly *p, const uint8_t *in, enum mlk_encoding encoding) {
    return MLK_BY_DECODING(decode, p, in, encoding);
}

#include "packing.h"

ALWAYS_INLINE void encode(uint8_t *out, const poly *p, enum mlk_encoding encoding) {
    const unsigned bits = MLK_BITS(encoding), group = MLK_GROUP(bits);
    _Pragma("GCC unroll 1") for (const int16_t *c = p->c; c != p->c + MLK_N; c += group) {
        uint32_t word = 0;
        UNROLL
        for (unsigned i = 0; i < group; i++) {
            const uint32_t y = encoding == MLK_KEY ? mlk_residue(c[i]) : mlk_compress(c[i], bits);
            const unsigned shift = i * bits % 32;
            word |= y << shift;
            if (i % 4 == 3)
                mlk_in_turn();
            if (shift + bits >= 32) {
                store32_le(out, word);
                out += 4;
                word = shift + bits > 32 ? y >> (32 - shift) : 0;
            }
        }
    }
}

void mlk_encode(uint8_t *out, const poly *p, enum mlk_encoding encoding) {
    MLK_BY_ENCODING(encode, out, p, encoding);
}

ALWAYS_INLINE uint32_t decode(poly *p, const uint8_t *in, enum mlk_encoding encoding) {
    return mlk_decode_words(p, in, encoding, 0);
}

uint32_t mlk_decode(poly *p, const uint8_t *in, enum mlk_encoding encoding) {
    return MLK_BY_DECODING(decode, p, in, encoding);
}

#include "packing.h"

#include <immintrin.h>

#include "byte_order.h"

typedef int32_t eight __attribute__((vector_size(32), may_alias));

/* For up to 8 bits: narrows 32 coefficients to bytes, and closes the gaps with PEXT. */
ALWAYS_INLINE void pack_bytes(uint8_t *out, const poly *p, unsigned bits, int32_t top) {
    const uint64_t mask = 0x0101010101010101u * ((1u << bits) - 1);
    _Alignas(32) uint8_t bytes[MLD_N];
    for (unsigned i = 0; i < MLD_N; i += 32) {
        const __m256i *c = (const __m256i *)&p->c[i];
        __m256i narrow =
            _mm256_packs_epi16(_mm256_packs_epi32(c[0], c[1]), _mm256_packs_epi32(c[2], c[3]));
        narrow = _mm256_permutevar8x32_epi32(narrow, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
        *(__m256i *)&bytes[i] = top ? _mm256_sub_epi8(_mm256_set1_epi8((char)top), narrow) : narrow;
    }
    UNROLL
    for (unsigned i = 0; i < MLD_N / 8; i++) {
        const uint64_t packed = _pext_u64(load64_le(bytes + 8 * i), mask);
        __builtin_memcpy(out + i * bits, &packed, i * bits + 8 <= MLD_PACKED(bits) ? 8 : bits);
    }
}

/* The shuffle that takes the 64-bit word `odd` of each half to the byte where its pair of
 * coefficients starts. The upper half starts `upper` bytes on. */
ALWAYS_INLINE __m256i pair_to_its_place(unsigned bits, unsigned odd, unsigned upper) {
    __v32qi order = {0};
    UNROLL
    for (unsigned i = 0; i < 32; i++) {
        const unsigned pair = i / 16 * 2 + odd,
                       byte = i % 16 + i / 16 * upper - 2 * bits * pair / 8;
        order[i] = (char)(byte < 8 ? 8 * odd + byte : 0x80);
    }
    return (__m256i)order;
}

/* Joins neighbours in 64 bits, and shifts each pair to its place within a byte. Unless all eight
 * fit in 16 bytes, `bits` is even, so that the halves share no byte. It writes up to 7 bytes too
 * many. */
ALWAYS_INLINE void pack_eight(uint8_t *out, eight values, unsigned bits, int32_t top) {
    typedef uint64_t four __attribute__((vector_size(32)));
    if (top)
        values = top - values;
    const unsigned upper = bits > 16 ? bits / 2 : 0;
    const four pairs = ((four)values & UINT32_MAX) | (four)values >> 32 << bits;
    const __m256i shifted = (__m256i)(pairs << ((four){0, 2, 4, 6} * bits & 7));
    const __m256i bytes = _mm256_shuffle_epi8(shifted, pair_to_its_place(bits, 0, upper)) |
                          _mm256_shuffle_epi8(shifted, pair_to_its_place(bits, 1, upper));
    const __m128i low = _mm256_castsi256_si128(bytes), high = _mm256_extracti128_si256(bytes, 1);
    _mm_storeu_si128((__m128i *)out, upper ? low : _mm_or_si128(low, high));
    if (upper)
        _mm_storeu_si128((__m128i *)(out + upper), high);
}

ALWAYS_INLINE void pack_pairs(uint8_t *out, const poly *p, unsigned bits, int32_t top) {
    const eight *const c = (const eight *)p->c;
    uint8_t last[32];
    for (unsigned i = 0; i < MLD_N / 8 - 1; i++)
        pack_eight(out + i * bits, c[i], bits, top);
    pack_eight(last, c[MLD_N / 8 - 1], bits, top);
    __builtin_memcpy(out + MLD_PACKED(bits) - bits, last, bits);
}

ALWAYS_INLINE void pack(uint8_t *out, const poly *p, unsigned bits, int32_t top) {
    if (bits <= 8)
        pack_bytes(out, p, bits, top);
    else
        pack_pairs(out, p, bits, top);
}

/* Each half of a vector loads 16 bytes, and shuffles four of them to each coefficient. Near the end
 * the loads start `early` bytes early, so as to stay inside the input. */
ALWAYS_INLINE eight unpack_eight(const uint8_t *in, unsigned bits, unsigned early) {
    const eight starts = (eight){0, 1, 2, 3, 4, 5, 6, 7} * (int)bits;
    const unsigned upper = bits / 2, lower_early = early > upper ? early - upper : 0;
    const int low = (int)lower_early, high = (int)(early - upper);
    const eight first = (starts >> 3) + (eight){low, low, low, low, high, high, high, high};
    const __m256i bytes = _mm256_loadu2_m128i((const __m128i *)(in + upper - early),
                                              (const __m128i *)(in - lower_early));
    const __m256i words = _mm256_shuffle_epi8(bytes, (__m256i)(first * 0x01010101 + 0x03020100));
    return (eight)words >> (starts & 7) & ((1 << bits) - 1);
}

ALWAYS_INLINE void unpack(poly *p, const uint8_t *in, unsigned bits, int32_t top) {
    UNROLL
    for (unsigned i = 0; i < MLD_N / 8; i++) {
        const unsigned end = i * bits + bits / 2 + 16;
        eight values =
            unpack_eight(in + i * bits, bits, end > MLD_PACKED(bits) ? end - MLD_PACKED(bits) : 0);
        if (top)
            values = top - values;
        ((eight *)p->c)[i] = values;
    }
}

void mld_pack(uint8_t *out, const poly *p, enum mld_encoding encoding) {
    MLD_BY_ENCODING(pack, out, p, encoding);
}

void mld_unpack(poly *p, const uint8_t *in, enum mld_encoding encoding) {
    MLD_BY_ENCODING(unpack, p, in, encoding);
}

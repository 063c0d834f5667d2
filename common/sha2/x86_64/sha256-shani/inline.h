#include "shani_rounds.h"

#if SHA256_BATCH_LANES == 1
ALWAYS_INLINE void sha256_fused(uint32_t state[8], const uint32_t block[16]) {
    shani_stream stream;
    stream.abef = (__m128i)(__v4su){state[5], state[4], state[1], state[0]};
    stream.cdgh = (__m128i)(__v4su){state[7], state[6], state[3], state[2]};
    UNROLL
    for (int i = 0; i < 16; i += 4)
        stream.w[i / 4] = (__m128i)(__v4su){block[i], block[i + 1], block[i + 2], block[i + 3]};
    shani_rounds(&stream, 1);
    const __v4su abef = (__v4su)stream.abef, cdgh = (__v4su)stream.cdgh;
    state[0] += abef[3];
    state[1] += abef[2];
    state[2] += cdgh[3];
    state[3] += cdgh[2];
    state[4] += abef[1];
    state[5] += abef[0];
    state[6] += cdgh[1];
    state[7] += cdgh[0];
}
#else
/* Four words of four streams to each stream's four words, or back. */
ALWAYS_INLINE void shani_transpose(__m128i out[4], __m128i a, __m128i b, __m128i c, __m128i d) {
    const __m128i ab_low = _mm_unpacklo_epi32(a, b), ab_high = _mm_unpackhi_epi32(a, b);
    const __m128i cd_low = _mm_unpacklo_epi32(c, d), cd_high = _mm_unpackhi_epi32(c, d);
    out[0] = _mm_unpacklo_epi64(ab_low, cd_low);
    out[1] = _mm_unpackhi_epi64(ab_low, cd_low);
    out[2] = _mm_unpacklo_epi64(ab_high, cd_high);
    out[3] = _mm_unpackhi_epi64(ab_high, cd_high);
}

ALWAYS_INLINE void sha256_fused(sha256_lanes state[8], const sha256_lanes block[16]) {
    const __m128i *s = (const __m128i *)state, *b = (const __m128i *)block;
    __m128i abef[4], cdgh[4], w[4][4];
    shani_transpose(abef, s[5], s[4], s[1], s[0]);
    shani_transpose(cdgh, s[7], s[6], s[3], s[2]);
    UNROLL
    for (int i = 0; i < 16; i += 4)
        shani_transpose(w[i / 4], b[i], b[i + 1], b[i + 2], b[i + 3]);
    shani_stream t[4];
    UNROLL
    for (int i = 0; i < 4; i++)
        t[i] = (shani_stream){abef[i], cdgh[i], {w[0][i], w[1][i], w[2][i], w[3][i]}};
    shani_rounds(t, 4);
    shani_transpose(abef, t[0].abef, t[1].abef, t[2].abef, t[3].abef);
    shani_transpose(cdgh, t[0].cdgh, t[1].cdgh, t[2].cdgh, t[3].cdgh);
    UNROLL
    for (int i = 0; i < 4; i++) {
        state[i / 2 * 4 + i % 2] += (sha256_lanes)abef[3 - i];
        state[i / 2 * 4 + i % 2 + 2] += (sha256_lanes)cdgh[3 - i];
    }
}

/* For PSHUFB: the bytes of an LMS block's quad that come from `abef` or from the other half of the
 * value. The value starts at byte 23. */
ALWAYS_INLINE __m128i shani_lms_bytes(int quad, int abef, int words) {
    __v16qi from = {0};
    UNROLL
    for (int i = 0; i < 16; i++) {
        const int byte = 16 * quad + (i ^ 3) - 23, word = byte / 4;
        const int here = byte >= 0 && word < words && (word / 2 % 2 == 0) == abef;
        from[i] = (char)(here ? 4 * (3 - word / 4 * 2 - word % 2) + 3 - byte % 4 : -1);
    }
    return (__m128i)from;
}

/* Each stream stays in the form that the instructions take, so none waits for a transposition. */
ALWAYS_INLINE void sha256_lms_chain(sha256_lanes *value, int words, const sha256_lanes block[16],
                                    unsigned steps) {
    const __m128i *b = (const __m128i *)block, zero = _mm_setzero_si128();
    const __m128i iv_abef =
        (__m128i)(__v4su){sha256_iv[5], sha256_iv[4], sha256_iv[1], sha256_iv[0]};
    const __m128i iv_cdgh =
        (__m128i)(__v4su){sha256_iv[7], sha256_iv[6], sha256_iv[3], sha256_iv[2]};
    __m128i v[8], abef[4], cdgh[4], heads[4], shared[4];
    UNROLL
    for (int i = 0; i < 8; i++)
        v[i] = i < words ? (__m128i)value[i] : zero;
    shani_transpose(abef, v[5], v[4], v[1], v[0]);
    shani_transpose(cdgh, v[7], v[6], v[3], v[2]);
    shani_transpose(heads, b[4], b[5], zero, zero);
    UNROLL
    for (int i = 0; i < 16; i += 4)
        shared[i / 4] =
            (__m128i)(__v4su){block[i][0], block[i + 1][0], block[i + 2][0], block[i + 3][0]};
    for (; steps; steps--) {
        shani_stream t[4];
        UNROLL
        for (int i = 0; i < 4; i++) {
            t[i] = (shani_stream){iv_abef, iv_cdgh, {shared[0], heads[i], shared[2], shared[3]}};
            UNROLL
            for (int quad = 1; quad < 4; quad++) {
                if (quad < 3 || words > 6)
                    t[i].w[quad] |= _mm_shuffle_epi8(cdgh[i], shani_lms_bytes(quad, 0, words));
                if (quad < 3)
                    t[i].w[quad] |= _mm_shuffle_epi8(abef[i], shani_lms_bytes(quad, 1, words));
            }
            heads[i] = _mm_add_epi8(heads[i], (__m128i)(__v4su){0, 0x100, 0, 0});
        }
        shani_rounds(t, 4);
        UNROLL
        for (int i = 0; i < 4; i++) {
            abef[i] = _mm_add_epi32(t[i].abef, iv_abef);
            cdgh[i] = _mm_add_epi32(t[i].cdgh, iv_cdgh);
        }
    }
    shani_transpose(abef, abef[0], abef[1], abef[2], abef[3]);
    shani_transpose(cdgh, cdgh[0], cdgh[1], cdgh[2], cdgh[3]);
    UNROLL
    for (int i = 0; i < words; i++)
        value[i] = (sha256_lanes)(i / 2 % 2 ? cdgh : abef)[3 - i / 4 * 2 - i % 2];
}

#define SHA256_LMS_CHAIN sha256_lms_chain
#endif

#define SHA256_FUSED sha256_fused

#include "rejection.h"

#include <immintrin.h>

#include "byte_order.h"

ALWAYS_INLINE __m256i eight_candidates(const uint8_t *in) {
    const __m256i spread = _mm256_setr_epi8(0, 1, 2, -1, 3, 4, 5, -1, 6, 7, 8, -1, 9, 10, 11, -1, 4,
                                            5, 6, -1, 7, 8, 9, -1, 10, 11, 12, -1, 13, 14, 15, -1);
    const __m256i bytes = _mm256_loadu2_m128i((const __m128i *)(in + 8), (const __m128i *)in);
    return _mm256_shuffle_epi8(bytes, spread) & _mm256_set1_epi32(0x7fffff);
}

ALWAYS_INLINE int accept_all(int32_t *out, unsigned count, const uint8_t *in) {
    __m256i most = _mm256_setzero_si256();
    UNROLL
    for (unsigned i = 0; i < count; i += 8) {
        const __m256i candidates = eight_candidates(in + 3 * i);
        _mm256_storeu_si256((__m256i *)(out + i), candidates);
        most = _mm256_max_epi32(most, candidates);
    }
    return !_mm256_movemask_epi8(_mm256_cmpgt_epi32(most, _mm256_set1_epi32(MLD_Q - 1)));
}

#include "accept_uniform.h"

/* Sixteen nibbles at a time: PEXT drops the rejected ones, and a shuffle looks up the rest.
 * Before Zen 3, the time of PEXT depends on its mask, which holds only the public rejections. */
unsigned mld_accept_bounded(int32_t *out, unsigned room, const uint8_t *block) {
    const __m128i values = (__m128i)(__v16qi){MLD_FROM_NIBBLES};
    const uint64_t ones = 0x1111111111111111;
    int32_t last[32];
    unsigned count = 0, in_last = 0;
    for (unsigned at = 0; at < SHAKE256_RATE && count + in_last < room; at += 8) {
        const uint64_t b = load64_le(block + at);
        uint64_t accepted =
            ones & ~(b >> 3 & (MLD_ETA == 2 ? b & b >> 1 & b >> 2 : b | b >> 1 | b >> 2));
        crypto_declassify(&accepted, sizeof accepted);
        const __m128i kept = _mm_cvtsi64_si128((long long)_pext_u64(b, 15 * accepted));
        const __m128i nibbles =
            _mm_unpacklo_epi8(kept, _mm_srli_epi16(kept, 4)) & _mm_set1_epi8(15);
        const __m128i bytes = _mm_shuffle_epi8(values, nibbles);
        const int fits = count + 16 <= room;
        int32_t *const next = fits ? out + count : last + in_last;
        _mm256_storeu_si256((__m256i *)next, _mm256_cvtepi8_epi32(bytes));
        _mm256_storeu_si256((__m256i *)next + 1, _mm256_cvtepi8_epi32(_mm_srli_si128(bytes, 8)));
        const unsigned more = (unsigned)__builtin_popcountll(accepted);
        count += fits ? more : 0;
        in_last += fits ? 0 : more;
    }
    in_last = in_last < room - count ? in_last : room - count;
    __builtin_memcpy(out + count, last, in_last * sizeof *last);
    return count + in_last;
}

#include "halves.h"
#include "kept.h"

/* All of the block, so that no branch is mispredicted. */
unsigned mlk_accept(mlk_entry *out, unsigned count, const uint8_t block[MLK_XOF_BYTES]) {
    uint8_t *const first = (uint8_t *)out->with_overrun;
    size_t at = 2 * count;
    UNROLL
    for (unsigned from = 0; from < MLK_XOF_BYTES; from += 24) {
        const halves candidates = fields(block + from, 12, from + 24 == MLK_XOF_BYTES);
        const native signs = (native)(candidates - MLK_Q);
        const uint32_t masks = (uint32_t)_mm256_movemask_epi8(_mm256_packs_epi16(signs, signs));
        const __m128i *const low = (const __m128i *)mlk_kept[masks & 0xff];
        const __m128i *const high = (const __m128i *)mlk_kept[masks >> 24];
        const native kept = (native)shuffle(candidates, (halves)_mm256_loadu2_m128i(high, low));
        _mm_storeu_si128((__m128i *)(first + at), _mm256_castsi256_si128(kept));
        _mm_storeu_si128((__m128i *)(first + at + __builtin_popcount(masks & 0xffff)),
                         _mm256_extracti128_si256(kept, 1));
        at += (size_t)__builtin_popcount(masks);
    }
    return (unsigned)(at / 2);
}

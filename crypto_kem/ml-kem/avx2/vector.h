/* See ../vector/halves.h. */
#ifndef MLK_VECTOR_H
#define MLK_VECTOR_H

#include "lanes_of_128.h"
#include "ntt_avx2.h"

#define X86(name) _mm256_##name
typedef __m256i native;
#include "operations.h"

#define PLACES ((halves){0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7})

ALWAYS_INLINE halves even_and_odd(vector even, vector odd) {
    return (halves)_mm256_blend_epi16((native)even, (native)odd, 0xaa);
}

ALWAYS_INLINE halves load_lanes(const uint8_t *in, unsigned bytes, int exactly) {
    return (halves)_mm256_setr_m128i((__m128i)load_lane(in, bytes, exactly),
                                     (__m128i)load_lane(in + bytes, bytes, exactly));
}

ALWAYS_INLINE void store_lanes(uint8_t *out, halves a, unsigned bytes, int exactly) {
    store_lane(out, (lane_of_128)_mm256_castsi256_si128((native)a), bytes, exactly);
    store_lane(out + bytes, (lane_of_128)_mm256_extracti128_si256((native)a, 1), bytes, exactly);
}

#endif

/* See ../vector/halves.h. */
#ifndef MLK_VECTOR_H
#define MLK_VECTOR_H

#include "ntt_avx512.h"

#define X86(name) _mm512_##name
typedef __m512i native;
#include "operations.h"

#define ALL_PLACES ((halves)(ELEMENTS * 0x20002 + 0x10000))
#define PLACES (ALL_PLACES & 7)

ALWAYS_INLINE halves even_and_odd(vector even, vector odd) {
    return (halves)((even & 0xffff) | (odd & 0xffff0000));
}

ALWAYS_INLINE uint64_t first_bytes(unsigned count) {
    return ((uint64_t)1 << count) - 1;
}

ALWAYS_INLINE halves load_lanes(const uint8_t *in, unsigned bytes, int exactly) {
    const halves from = (ALL_PLACES >> 3) * (uint16_t)bytes + 2 * PLACES;
    (void)exactly;
    return (halves)_mm512_permutexvar_epi8((native)(from * 0x101 + 0x100),
                                           _mm512_maskz_loadu_epi8(first_bytes(4 * bytes), in));
}

ALWAYS_INLINE void store_lanes(uint8_t *out, halves a, unsigned bytes, int exactly) {
    const halves even = 2 * ALL_PLACES, odd = even + 1;
    const uint16_t used = (uint16_t)bytes, gap = 16 - used;
    const halves from = ((even + even / used * gap) & 63) | ((odd + odd / used * gap) & 63) << 8;
    (void)exactly;
    _mm512_mask_storeu_epi8(out, first_bytes(4 * bytes),
                            _mm512_permutexvar_epi8((native)from, (native)a));
}

#endif

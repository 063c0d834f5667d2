/* See ../vector/halves.h. */
#ifndef MLK_VECTOR_H
#define MLK_VECTOR_H

#include "lanes_of_128.h"
#include "ntt_neon.h"

typedef uint16_t halves __attribute__((vector_size(16), may_alias));
typedef int16x8_t signed_halves;

#define PLACES ((halves){0, 1, 2, 3, 4, 5, 6, 7})

ALWAYS_INLINE halves rounded_product(halves a, halves b) {
    return (halves)vqrdmulhq_s16((int16x8_t)a, (int16x8_t)b);
}

ALWAYS_INLINE halves high_product(halves a, halves b) {
    return (halves)vqdmulhq_s16((int16x8_t)a, (int16x8_t)b >> 1);
}

ALWAYS_INLINE halves low_product(halves a, halves b) {
    return a * (halves)opaque((vector)b);
}

ALWAYS_INLINE halves shift_left(halves a, halves distances) {
    return vshlq_u16(a, (int16x8_t)distances);
}

ALWAYS_INLINE vector join_halves(halves a, unsigned bits) {
    const vector low = (vector){0} + ((1u << bits) - 1);
    return vbslq_u32(low, (vector)a, (vector)a >> (16 - bits));
}

ALWAYS_INLINE halves shuffle(halves a, halves indices) {
    return (halves)vqtbl1q_u8((uint8x16_t)a, (uint8x16_t)indices);
}

ALWAYS_INLINE halves load_lanes(const uint8_t *in, unsigned bytes, int exactly) {
    return (halves)load_lane(in, bytes, exactly);
}

ALWAYS_INLINE void store_lanes(uint8_t *out, halves a, unsigned bytes, int exactly) {
    store_lane(out, (lane_of_128)a, bytes, exactly);
}

#endif

/* Arithmetic on vectors of 16-bit coefficients. An implementation's vector.h gives
 *
 *   vector, WIDTH, deal, gather, BLOCK   as ntt_vectors.h has them, on pairs of coefficients
 *   halves, signed_halves                the same bits as 16-bit integers
 *   PLACES                               0 to 7 in each lane of 128 bits
 *   rounded_product(a, b)                round(a b / 2^15), signed
 *   high_product(a, b)                   floor(a b / 2^16), signed, for an even b
 *   low_product(a, b)                    a b, for a constant b
 *   shift_left(a, distances)             each by its own constant
 *   join_halves(a, bits)                 each pair as one number, of two digits of so many bits
 *   shuffle(a, indices)                  of the bytes in each lane; 0 for an index of 128 or more
 *   load_lanes(in, bytes, exactly)       each lane starts with so many bytes, one after another
 *   store_lanes(out, a, bytes, exactly)  the reverse. Unless `exactly`, a lane may touch 16 bytes
 */
#ifndef MLK_HALVES_H
#define MLK_HALVES_H

#include "arithmetic.h"
#include "field.h"
#include "vector.h"

#define HALVES (2 * WIDTH)
#define LANES_OF_128 (WIDTH / 4)
#define EACH(value) ((halves){0} + (uint16_t)(value))

/* a z, within (1 + |a| / 2^15) q / 2 of 0, for scaled = MLK_SCALED(z, 15). This is Barrett
 * multiplication (Becker, Hwang, Kannwischer, Yang and Yang, "Neon NTT", TCHES 2022). */
ALWAYS_INLINE halves times(halves a, halves z, halves scaled) {
    return low_product(a, z) - low_product(rounded_product(a, scaled), EACH(MLK_Q));
}

ALWAYS_INLINE halves times_constant(halves a, int z) {
    return times(a, EACH(MLK_CENTRED(z)), EACH(MLK_SCALED(z, 15)));
}

/* Under 2 q / 3 in size. */
ALWAYS_INLINE halves reduced(halves a) {
    return a - low_product(rounded_product(a, EACH(MLK_SCALED(1, 15))), EACH(MLK_Q));
}

/* A mask in each element: it is negative. */
ALWAYS_INLINE halves negative(halves a) {
    return (halves)((signed_halves)a >> 15);
}

/* Two bytes of a lane for each element, from `first` on. None is past `last`. */
ALWAYS_INLINE halves two_bytes(halves lanes, halves first, unsigned last) {
    const halves second = first + 1;
    return shuffle(lanes, (first | (negative(EACH(last) - first) & 0x80)) |
                              (second | (negative(EACH(last) - second) & 0x80)) << 8);
}

/* Algorithm 6, with each number in the highest bits of its element, and anything below. */
ALWAYS_INLINE halves high_fields(const uint8_t *in, unsigned bits, int exactly) {
    const halves lanes = load_lanes(in, bits, exactly), start = PLACES * (uint16_t)bits;
    const halves first = two_bytes(lanes, start >> 3, bits - 1), shift = start & 7;
    if (bits != 11)
        return shift_left(first, EACH(16 - bits) - shift);
    const halves rest = two_bytes(lanes, (start >> 3) + 1, bits - 1);
    return (shift_left(first, 8 - shift) >> 8 | shift_left(rest, 8 - shift)) << 5;
}

ALWAYS_INLINE halves fields(const uint8_t *in, unsigned bits, int exactly) {
    return high_fields(in, bits, exactly) >> (16 - bits);
}

#endif

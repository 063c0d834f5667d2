/* What AVX2 and AVX-512 have alike of ../vector/halves.h. Define X86(name), the intrinsic of that
 * name, and `native`, its type. Here high_product takes any factor. */
#ifndef MLK_OPERATIONS_H
#define MLK_OPERATIONS_H

typedef uint16_t halves __attribute__((vector_size(sizeof(vector)), may_alias));
typedef int16_t signed_halves __attribute__((vector_size(sizeof(vector))));

ALWAYS_INLINE halves rounded_product(halves a, halves b) {
    return (halves)X86(mulhrs_epi16)((native)a, (native)b);
}

ALWAYS_INLINE halves high_product(halves a, halves b) {
    return (halves)X86(mulhi_epi16)((native)a, (native)b);
}

/* The constant is hidden, or compilers would multiply by it in shifts and additions. */
ALWAYS_INLINE halves low_product(halves a, halves b) {
#ifndef PQRIG_TRANSLATED
    __asm__("" : "+v"(b));
#endif
    return (halves)X86(mullo_epi16)((native)a, (native)b);
}

ALWAYS_INLINE halves shift_left(halves a, halves distances) {
    return low_product(a, ((halves){0} + 1) << distances);
}

ALWAYS_INLINE vector sums_of_products(halves a, halves b) {
    return (vector)X86(madd_epi16)((native)a, (native)b);
}

ALWAYS_INLINE vector join_halves(halves a, unsigned bits) {
    return sums_of_products(a, (halves)((vector){0} + (1u | 0x10000u << bits)));
}

ALWAYS_INLINE halves shuffle(halves a, halves indices) {
    return (halves)X86(shuffle_epi8)((native)a, (native)indices);
}

#endif

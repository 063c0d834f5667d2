/* ../products.c on pairs. A multiplier holds two words for each: b0 with b1 gamma, and b0 with b1.
 */
#include <arm_acle.h>

#include "arithmetic.h"
#include "field.h"
#include "twiddles.h"

#define SCALED_FRACTION(z) MLK_FRACTION((z) * MLK_MONTGOMERY)
#define TURN 8 /* pairs */

typedef int32_t pair __attribute__((may_alias));

/* Loads in a row take a cycle each, and LDRD three. */
ALWAYS_INLINE int32_t load(const pair *word) {
    return *(const volatile pair *)word;
}

ALWAYS_INLINE int32_t high_halves(int32_t low, int32_t high) {
    __asm__("pkhtb %0, %2, %1, asr #16" : "=r"(low) : "r"(low), "r"(high));
    return low;
}

/* The high half is mlk_times of the low or the high coefficient. */
ALWAYS_INLINE int32_t times(int32_t both, int high, uint32_t fraction) {
    const int32_t constants = MLK_Q << 16 | MLK_NUDGE >> 16;
    int32_t x = high ? __smlawt((int32_t)fraction, both, constants)
                     : __smlawb((int32_t)fraction, both, constants);
    __asm__("smulbt %0, %1, %2" : "=r"(x) : "r"(x), "r"(constants));
    return x;
}

/* The high half is a / 2^16, with the bound of mlk_montgomery. */
ALWAYS_INLINE int32_t montgomery(int32_t a) {
    const int32_t constants = MLK_Q << 16 | (65536 - MLK_Q_INVERSE);
    int32_t m;
    __asm__("smulbb %0, %1, %2" : "=r"(m) : "r"(a), "r"(constants));
    __asm__("smlabt %0, %1, %2, %3" : "=r"(a) : "r"(m), "r"(constants), "r"(a));
    return a;
}

/* Each barrier keeps the compiler from starting on the next pair, which would make it spill, or
 * from making a slow STRD. */
void mlk_prepare(mlk_multiplier *restrict out, const poly *b) {
    static const uint32_t gammas[] = {MLK_GAMMAS(SCALED_FRACTION)};
    const pair *from = (const pair *)b->c;
    pair *to = (pair *)out->c;
    _Pragma("GCC unroll 1") for (const uint32_t *gamma = gammas; gamma != gammas + MLK_N / 2;
                                 gamma += TURN) {
        UNROLL
        for (unsigned i = 0; i < TURN; i++) {
            const int32_t both = load(from + i), factor = load((const pair *)gamma + i);
            const int32_t b0 = times(both, 0, SCALED_FRACTION(1));
            to[2 * i] = high_halves(b0, times(both, 1, (uint32_t)factor));
            keep_in_turn(TURN);
            to[2 * i + 1] = high_halves(b0, times(both, 1, SCALED_FRACTION(1)));
            keep_in_turn(TURN);
        }
        from += TURN;
        to += 2 * TURN;
    }
}

void mlk_dot(poly *restrict out, const mlk_entry a[MLK_K], const mlk_multiplier b[MLK_K]) {
    const size_t entry_words = sizeof *a / sizeof(pair),
                 multiplier_words = sizeof *b / sizeof(pair);
    const pair *x = (const pair *)a, *y = (const pair *)b;
    pair *const end = (pair *)out->c + MLK_N / 2;
    _Pragma("GCC unroll 1") for (pair *to = (pair *)out->c; to != end; to += TURN) {
        UNROLL
        for (unsigned i = 0; i < TURN; i++) {
            int32_t c0 = 0, c1 = 0;
            UNROLL
            for (unsigned j = 0; j < MLK_K; j++) {
                const pair *const factors = y + j * multiplier_words + 2 * i;
                const int32_t both = load(x + j * entry_words + i);
                const int32_t even = load(factors), odd = load(factors + 1);
                keep_in_turn(TURN);
                c0 = j ? __smlad(both, even, c0) : __smuad(both, even);
                c1 = j ? __smladx(both, odd, c1) : __smuadx(both, odd);
            }
            to[i] = high_halves(montgomery(c0), montgomery(c1));
            keep_in_turn(TURN);
        }
        x += TURN;
        y += 2 * TURN;
    }
}

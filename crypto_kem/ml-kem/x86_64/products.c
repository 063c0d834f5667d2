/* FIPS 203, Algorithm 12, with PMADDWD. For each vector of pairs, a multiplier holds b0 with
 * b1 gamma, and then b1 with b0, all times 2^16 and under 0.81 q. A sum is then under 8 2^12 0.81
 * q, and its reduction under 0.91 q. */
#include "halves.h"
#include "twiddles.h"

#define VALUES(gamma) MLK_CENTRED(MLK_MONTGOMERY), MLK_CENTRED((gamma) * MLK_MONTGOMERY)
#define SCALED(gamma) MLK_SCALED(MLK_MONTGOMERY, 15), MLK_SCALED((gamma) * MLK_MONTGOMERY, 15)

void mlk_prepare(mlk_multiplier *out, const poly *b) {
    static const poly values = {{MLK_GAMMAS(VALUES)}}, scaled = {{MLK_GAMMAS(SCALED)}};
    halves *const to = (halves *)out->c;
    _Pragma("GCC unroll 2") for (unsigned i = 0; i < MLK_N / HALVES; i++) {
        const halves x = ((const halves *)b->c)[i];
        to[2 * i] = times(x, ((const halves *)values.c)[i], ((const halves *)scaled.c)[i]);
        to[2 * i + 1] = shuffle(times_constant(x, MLK_MONTGOMERY), (PLACES ^ 1) * 0x202 + 0x100);
    }
}

void mlk_dot(poly *out, const mlk_entry a[MLK_K], const mlk_multiplier b[MLK_K]) {
    _Pragma("GCC unroll 2") for (unsigned i = 0; i < MLK_N / HALVES; i++) {
        vector c0 = {0}, c1 = {0};
        UNROLL
        for (unsigned j = 0; j < MLK_K; j++) {
            const halves x = ((const halves *)a[j].p.c)[i];
            c0 += sums_of_products(x, ((const halves *)b[j].c)[2 * i]);
            c1 += sums_of_products(x, ((const halves *)b[j].c)[2 * i + 1]);
        }
        const halves low = even_and_odd(c0, c1 << 16), high = even_and_odd(c0 >> 16, c1);
        ((halves *)out->c)[i] =
            high - high_product(low_product(low, EACH(MLK_Q_INVERSE)), EACH(MLK_Q));
    }
}

/* FIPS 203, Algorithm 12. A multiplier holds b0, b1 and b1 gamma of each pair, all times 2^16. A
 * sum is then under 8 2^12 q / 2 in size, and its reduction under 3 q / 4. */
#include "arithmetic.h"
#include "field.h"
#include "twiddles.h"

#define SCALED_FRACTION(z) MLK_FRACTION((z) * MLK_MONTGOMERY)

void mlk_prepare(mlk_multiplier *out, const poly *b) {
    static const uint32_t gammas[] = {MLK_GAMMAS(SCALED_FRACTION)};
    for (unsigned i = 0; i < MLK_N / 2; i++) {
        const int32_t b0 = b->c[2 * i], b1 = b->c[2 * i + 1];
        out->c[4 * i] = (int16_t)mlk_times(b0, SCALED_FRACTION(1));
        out->c[4 * i + 1] = (int16_t)mlk_times(b1, SCALED_FRACTION(1));
        out->c[4 * i + 2] = (int16_t)mlk_times(b1, gammas[i]);
    }
}

void mlk_dot(poly *restrict out, const mlk_entry a[MLK_K], const mlk_multiplier b[MLK_K]) {
    for (unsigned i = 0; i < MLK_N / 2; i++) {
        int32_t c0 = 0, c1 = 0;
        UNROLL
        for (unsigned j = 0; j < MLK_K; j++) {
            const int16_t *const x = a[j].p.c + 2 * i, *const y = b[j].c + 4 * i;
            c0 += x[0] * y[0] + x[1] * y[2];
            c1 += x[0] * y[1] + x[1] * y[0];
        }
        out->c[2 * i] = (int16_t)mlk_montgomery(c0);
        out->c[2 * i + 1] = (int16_t)mlk_montgomery(c1);
    }
}

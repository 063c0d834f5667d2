/* FIPS 203, Algorithm 12, as a Toeplitz matrix, which takes three products:
 *
 *   c0 = (a0 + a1) b0 + a1 (b1 gamma - b0)      c1 = (a0 + a1) b0 + a0 (b1 - b0)
 *
 * For each eight pairs, a multiplier holds those three factors. They are made of b0, b1 and b1
 * gamma times 2^16, each under 0.81 q. So a sum is under 8 2^12 0.81 q, and its reduction under
 * 0.91 q. */
#include "halves.h"
#include "twiddles.h"

#define VALUE(gamma) MLK_CENTRED((gamma) * MLK_MONTGOMERY)
#define SCALED(gamma) MLK_SCALED((gamma) * MLK_MONTGOMERY, 15)

void mlk_prepare(mlk_multiplier *restrict out, const poly *b) {
    static const poly gammas = {{MLK_GAMMAS(VALUE) MLK_GAMMAS(SCALED)}};
    const halves *const factors = (const halves *)gammas.c;
    halves *const to = (halves *)out->c;
    _Pragma("GCC unroll 2") for (unsigned i = 0; i < MLK_N / 16; i++) {
        const int16x8x2_t x = vld2q_s16(b->c + 16 * i);
        const halves b0 = times_constant((halves)x.val[0], MLK_MONTGOMERY), b1 = (halves)x.val[1];
        to[3 * i] = b0;
        to[3 * i + 1] = times(b1, factors[i], factors[MLK_N / 16 + i]) - b0;
        to[3 * i + 2] = times_constant(b1, MLK_MONTGOMERY) - b0;
    }
}

typedef struct {
    int32x4_t low, high;
} sums;

ALWAYS_INLINE sums add_product(sums s, int first, int16x8_t a, int16x8_t b) {
    if (first)
        return (sums){vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b)};
    return (sums){vmlal_s16(s.low, vget_low_s16(a), vget_low_s16(b)), vmlal_high_s16(s.high, a, b)};
}

/* mlk_montgomery. */
ALWAYS_INLINE int16x8_t montgomery(sums s) {
    const halves low = (halves)vuzp1q_s16((int16x8_t)s.low, (int16x8_t)s.high);
    const halves m = low_product(low, EACH(-MLK_Q_INVERSE));
    s = add_product(s, 0, (int16x8_t)m, (int16x8_t)EACH(MLK_Q));
    return vuzp2q_s16((int16x8_t)s.low, (int16x8_t)s.high);
}

void mlk_dot(poly *restrict out, const mlk_entry a[MLK_K], const mlk_multiplier b[MLK_K]) {
    _Pragma("GCC unroll 2") for (unsigned i = 0; i < MLK_N / 16; i++) {
        int16x8x2_t x[MLK_K];
        sums c0 = {0};
        UNROLL
        for (unsigned j = 0; j < MLK_K; j++) {
            x[j] = vld2q_s16(a[j].p.c + 16 * i);
            c0 = add_product(c0, j == 0, x[j].val[0] + x[j].val[1], vld1q_s16(b[j].c + 24 * i));
        }
        sums c1 = c0;
        UNROLL
        for (unsigned j = 0; j < MLK_K; j++) {
            c0 = add_product(c0, 0, x[j].val[1], vld1q_s16(b[j].c + 24 * i + 8));
            c1 = add_product(c1, 0, x[j].val[0], vld1q_s16(b[j].c + 24 * i + 16));
        }
        const int16x8x2_t c = {{montgomery(c0), montgomery(c1)}};
        vst2q_s16(out->c + 16 * i, c);
    }
}

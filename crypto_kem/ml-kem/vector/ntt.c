/* FIPS 203, Algorithms 9 and 10. Both halves of a pair meet the same factors, so this is a whole
 * NTT on 128 pairs. */
#include "halves.h"
#include "twiddles.h"

#define TWICE(half) ((uint16_t)(half) * 0x10001u)
#define FACTOR(z) {TWICE(MLK_CENTRED(z)), TWICE(MLK_SCALED(z, 15))}

static const struct {
    uint32_t value, scaled;
} zetas[2][MLK_N / 2] = {{MLK_ZETAS(FACTOR)}, {MLK_INVERSE_ZETAS(FACTOR)}};

/* Forwards, a level takes a bound of x q to (1.051 x + 0.5) q, so seven take q to 5.5 q. Backwards,
 * three levels give sums of 8 q. The third's are scaled, which leaves all under 0.91 q, and those
 * of three more are reduced. The last leaves less than 2 q. */
ALWAYS_INLINE void butterfly(vector *a, vector *b, vector value, vector scaled, unsigned blocks,
                             int inverse) {
    const halves x = (halves)*a;
    const halves y = inverse ? (halves)*b : times((halves)*b, (halves)value, (halves)scaled);
    halves sum = x + y;
    if (inverse && blocks == MLK_SCALING_BLOCKS)
        sum = times_constant(sum, MLK_SCALE);
    if (inverse && blocks == 2)
        sum = reduced(sum);
    *a = (vector)sum;
    *b = inverse ? (vector)times(y - x, (halves)value, (halves)scaled) : (vector)(x - y);
}

/* Unrolled and instrumented, the transforms take gcc minutes to compile. */
#ifdef __SANITIZE_ADDRESS__
#undef UNROLL
#define UNROLL
#endif

#define NTT_N (MLK_N / 2)
#define NTT_GROUP 8
#define NTT_ZETAS zetas[inverse]
#include "ntt_vectors.h"

void mlk_ntt(poly *p) {
    ntt_forward((vector *)p->c);
}

void mlk_inverse_ntt(poly *p) {
    ntt_inverse((vector *)p->c);
}

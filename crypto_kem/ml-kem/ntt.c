/* FIPS 203, Algorithms 9 and 10, with two or three levels to each pass over the coefficients. */
#include "arithmetic.h"
#include "field.h"
#include "twiddles.h"

static const uint32_t zetas[] = {MLK_ZETAS(MLK_FRACTION)};
static const uint32_t inverse_zetas[] = {MLK_INVERSE_ZETAS(MLK_FRACTION)};

/* In block `block` of the level that has so many. */
ALWAYS_INLINE void butterfly(int32_t *a, int32_t *b, unsigned blocks, unsigned block, int inverse) {
    const int32_t x = *a, y = inverse ? *b : mlk_times(*b, zetas[blocks + block]);
    *a = x + y;
    *b = inverse ? mlk_times(y - x, inverse_zetas[2 * blocks - 1 - block]) : x - y;
    if (inverse && blocks == MLK_SCALING_BLOCKS)
        *a = mlk_times(*a, MLK_FRACTION(MLK_SCALE));
}

/* The level that has so many blocks, and those that have more, `levels` in all. */
ALWAYS_INLINE void pass(poly *p, unsigned blocks, unsigned levels, int inverse) {
    const unsigned count = 1u << levels, stride = MLK_N / blocks >> levels;
    _Pragma("GCC unroll 1") for (unsigned block = 0; block < blocks; block++) {
        _Pragma("GCC unroll 1") for (unsigned j = 0; j < stride; j++) {
            int16_t *const c = p->c + block * count * stride + j;
            int32_t x[8];
            UNROLL
            for (unsigned i = 0; i < count; i++)
                x[i] = c[i * stride];
            UNROLL
            for (unsigned n = 0; n < levels; n++) {
                const unsigned level = inverse ? levels - 1 - n : n, distance = count / 2 >> level;
                UNROLL
                for (unsigned i = 0; i < count; i++)
                    if (!(i & distance))
                        butterfly(&x[i], &x[i + distance], blocks << level,
                                  (block << level) + (i >> (levels - level)), inverse);
            }
            UNROLL
            for (unsigned i = 0; i < count; i++)
                c[i * stride] = (int16_t)x[i];
        }
    }
}

/* Each level adds at most q / 2. */
void mlk_ntt(poly *p) {
    pass(p, 1, 3, 0);
    pass(p, 8, 2, 0);
    pass(p, 32, 2, 0);
}

/* The third level also divides by 128, which leaves all under q / 2. Each later one doubles that.
 */
void mlk_inverse_ntt(poly *p) {
    pass(p, 16, 3, 1);
    pass(p, 4, 2, 1);
    pass(p, 1, 2, 1);
}

/* The FFT of real polynomials modulo x^n + 1 (section 3.5), for n = 2^logn from 2 up, in place.
 *
 * It takes coefficients j and j + n/2 as one complex number, modulo x^(n/2) - i, and halves that
 * modulus level by level. So it gives n/2 values, and values 2k and 2k + 1 are at opposite roots.
 */
#ifndef FALCON_FFT_H
#define FALCON_FFT_H

#include "complex.h"
#include "params.h"

extern const double falcon_cosines[FALCON_N / 4], falcon_sines[FALCON_N / 4];

/* Block k of the level with b blocks has the twiddle factor b + k. An odd one, after the first, is
 * i times the one before, so the table holds only half of them. */
ALWAYS_INLINE point falcon_even_root(size_t half_m) {
    return (point){REAL(falcon_cosines[half_m]), REAL(falcon_sines[half_m])};
}

ALWAYS_INLINE point falcon_root(size_t m) {
    const point root = falcon_even_root(m / 2);
    return m % 2 && m > 1 ? point_times_i(root) : root;
}

/* One level on `count` values, one butterfly at a time. The inverse does not scale. */
ALWAYS_INLINE void falcon_fft_level(real *f, size_t count, size_t blocks, int inverse) {
    const size_t len = count / 2 / blocks;
    for (size_t block = 0; block < blocks; block++) {
        const point root = falcon_root(blocks + block);
        for (size_t j = 2 * len * block; j < 2 * len * block + len; j++) {
            const point a = point_at(f, count, j), b = point_at(f, count, j + len);
            const point y = inverse ? b : point_mul(b, root), difference = point_sub(a, y);
            point_put(f, count, j, point_add(a, y));
            point_put(f, count, j + len,
                      inverse ? point_mul_adjoint(difference, root) : difference);
        }
    }
}

/* The textbook transforms. Faster ones must give the same bits. */
static inline void falcon_plain_fft(real *f, size_t count) {
    for (size_t blocks = 1; blocks < count; blocks *= 2)
        falcon_fft_level(f, count, blocks, 0);
}

static inline void falcon_plain_inverse_fft(real *f, size_t count, real scale) {
    for (size_t blocks = count / 2; blocks; blocks /= 2)
        falcon_fft_level(f, count, blocks, 1);
    for (size_t i = 0; i < 2 * count; i++)
        f[i] = real_mul(f[i], scale);
}

/* 2 / n. */
static inline real falcon_fft_scale(unsigned logn) {
    real scale = REAL(1.0);
    while (--logn)
        scale = real_half(scale);
    return scale;
}

/* fft.c, which an architecture may replace. */
void falcon_fft(real *f, unsigned logn);
void falcon_inverse_fft(real *f, unsigned logn);

#endif

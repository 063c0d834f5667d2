/* The expanded secret key, and fast Fourier sampling with it (sections 3.8.3 and 3.9), in constant
 * time. The tree is the specification's in a smaller form, which docs/falcon-sampler.md derives. */
#ifndef FALCON_TRAPDOOR_H
#define FALCON_TRAPDOOR_H

#include "complex.h"
#include "modq.h"
#include "random.h"

/* With this, the leaves' widths are derived at each use, and the tree is walked in place. */
#ifndef FALCON_SMALL_STACK
#define FALCON_SMALL_STACK 0
#endif

/* A basis, as the secret key encodes it. */
typedef struct {
    int8_t f[FALCON_N], g[FALCON_N], F[FALCON_N];
} falcon_basis;

/* With d = f f* + g g*, all in the FFT or NTT domain.
 *
 * The Falcon tree has two halves: those of d and of q^2 / d. Where a node's diagonal has the values
 * a and b at the roots w and -w, its L is w (a - b) / (a + b), and its children have (a + b) / 2
 * and 2 a b / (a + b). So one real number, the skew, stands for L. Inverting d negates every skew
 * and exchanges every two children, so only the leaves are kept for both halves. */
typedef struct __attribute__((may_alias)) {
    modq_poly f, F, h;                    /* prepared */
    real f_over_q[FALCON_N];              /* t1 = c f / q */
    real g_over_d[FALCON_N], l[FALCON_N]; /* t0 + (t1 - z1) l = c g* / d - z1 l */
    real skews[FALCON_LOGN - 1][FALCON_N / 4];
    real leaves[FALCON_SMALL_STACK ? 1 : 2][FALCON_N / 2]; /* 1 / sigma in each half, or sqrt(D) */
} falcon_trapdoor;

/* All of the key but its tree. Returns -1 unless f is invertible and G is small. */
int falcon_plant(falcon_trapdoor *key, const falcon_basis *basis);

/* The tree of a planted key. Returns -1 unless every leaf is within the sampler's range. */
int falcon_grow(falcon_trapdoor *key);

/* Algorithm 10, lines 3 to 9, once: s2 of a sample for the hashed message c. c is at most q in
 * size, and s2 at most (q + 1) / 2. */
void falcon_sample(modq_poly *s2, const modq_poly *c, const falcon_trapdoor *key,
                   falcon_random *random);

/* falcon_grow and falcon_sample, in the key's own room. Returns s2, which lies there, or NULL.
 * Of the key, only h is left. */
modq_poly *falcon_sample_once(falcon_trapdoor *key, const modq_poly *c, falcon_random *random);

/* The transforms of n coefficients. */
void falcon_small_to_ntt(modq_poly *out, const int8_t *small);
void falcon_small_to_fft(real *out, const int8_t *small);

#endif

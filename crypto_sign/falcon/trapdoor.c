/* docs/falcon-sampler.md derives each formula here from the specification's. */
#include "trapdoor.h"

#include "crypto_declassify.h"
#include "fft.h"
#include "ntt_bounds.h"
#include "residues.h"
#include "sampler.h"
#include "wipe.h"

#define VALUES (FALCON_N / 2)
/* The recursion, and below it the sampler and its generator's state. */
#define WALK_FRAMES (32 * sizeof(void *) * FALCON_LOGN + 400 * KECCAK_BATCH_LANES)

void falcon_small_to_ntt(modq_poly *out, const int8_t *small) {
    for (unsigned i = 0; i < FALCON_N; i++)
        out->c[i] = small[i];
    checked_ntt(out);
}

void falcon_small_to_fft(real *out, const int8_t *small) {
    for (unsigned i = 0; i < FALCON_N; i++)
        out[i] = real_of(small[i]);
    falcon_fft(out, FALCON_LOGN);
}

/* Fills in the key's polynomials modulo q, and G = g F / f (section 3.11.5). Returns -1 unless f is
 * invertible and G at most 127 in size. */
static NEVER_INLINE int complete(falcon_trapdoor *key, real *G, const falcon_basis *basis) {
    falcon_small_to_ntt(&key->f, basis->f);
    falcon_small_to_ntt(&key->h, basis->g);
    falcon_small_to_ntt(&key->F, basis->F);
    if (falcon_divide(&key->h, &key->f))
        return -1;
    modq_poly product = key->F;
    int32_t margins = 0;
    falcon_product(&product, &key->h);
    for (unsigned i = 0; i < FALCON_N; i++) {
        margins |= (127 - product.c[i]) | (127 + product.c[i]);
        G[i] = real_of(product.c[i]);
    }
    falcon_prepare(&key->f);
    falcon_prepare(&key->F);
    wipe(&product, sizeof product);
    return -(int)crypto_declassified((uint32_t)margins >> 31);
}

/* One level of ffLDL* (Algorithm 9) on all its nodes. Node j of k has the children j and k + j. */
static void split_diagonals(real *restrict children, real *restrict skews, const real *restrict d) {
    for (unsigned i = 0; i < VALUES / 2; i++) {
        const real a = d[2 * i], b = d[2 * i + 1], mean = real_half(real_add(a, b));
        const real inverse = real_div(REAL(1.0), mean);
        skews[i] = real_half(real_mul(real_sub(a, b), inverse));
        children[i] = mean;
        children[VALUES / 2 + i] = real_mul(real_mul(a, b), inverse);
    }
}

/* A leaf's sigma is FALCON_SIGMA over the square root of its D (Algorithm 4). */
static inline real inverse_sigma_of(real root, unsigned mirrored) {
    return mirrored ? real_div(REAL(FALCON_Q / FALCON_SIGMA), root)
                    : real_mul(root, REAL(1 / FALCON_SIGMA));
}

static inline uint32_t is_in_range(real inverse_sigma) {
    return real_below(inverse_sigma, REAL(1 / FALCON_SIGMA_MIN)) &
           ~real_below(inverse_sigma, REAL(1 / FALCON_SIGMA_MAX));
}

/* From d in key->leaves[0]. */
NEVER_INLINE int falcon_grow(falcon_trapdoor *key) {
    real spare[FALCON_SMALL_STACK ? VALUES : 1];
    real *const rooms[2] = {key->leaves[0],
                            FALCON_SMALL_STACK ? spare : key->leaves[!FALCON_SMALL_STACK]};
    for (unsigned level = 0; level < FALCON_LOGN - 1; level++)
        split_diagonals(rooms[~level & 1], key->skews[level], rooms[level & 1]);
    uint32_t in_range = 1;
    for (unsigned i = 0; i < VALUES; i++) {
        const real root = real_sqrt(rooms[~FALCON_LOGN & 1][i]);
        const real plain = inverse_sigma_of(root, 0), mirrored = inverse_sigma_of(root, 1);
        rooms[0][i] = FALCON_SMALL_STACK ? root : plain;
        rooms[1][i] = mirrored;
        in_range &= is_in_range(plain) & is_in_range(mirrored);
    }
    wipe(spare, sizeof spare);
    return (int)crypto_declassified(in_range) - 1;
}

int falcon_plant(falcon_trapdoor *key, const falcon_basis *basis) {
    /* Until it is grown, the tree's room holds F. */
    real *const fs = key->f_over_q, *const gs = key->g_over_d, *const Gs = key->l;
    real *const Fs = (real *)key->skews;
    if (complete(key, Gs, basis))
        return -1;
    falcon_fft(Gs, FALCON_LOGN);
    falcon_small_to_fft(fs, basis->f);
    falcon_small_to_fft(gs, basis->g);
    falcon_small_to_fft(Fs, basis->F);
    for (unsigned i = 0; i < VALUES; i++) {
        const point f = point_at(fs, VALUES, i), g = point_at(gs, VALUES, i);
        const point F = point_at(Fs, VALUES, i), G = point_at(Gs, VALUES, i);
        const real d = real_add(point_norm(f), point_norm(g)), inverse = real_div(REAL(1.0), d);
        const point first = point_mul_adjoint(G, g), second = point_mul_adjoint(F, f);
        const point product = point_add(first, second), adjoint = point_conjugate(g);
        point_put(fs, VALUES, i, point_scale(f, REAL(1.0 / FALCON_Q)));
        point_put(gs, VALUES, i, point_scale(adjoint, inverse));
        point_put(Gs, VALUES, i, point_scale(product, inverse));
        key->leaves[0][i] = d;
    }
    return 0;
}

typedef struct {
    const falcon_trapdoor *key;
    falcon_random *random;
    unsigned mirrored; /* 1 in the half of q^2 / d */
    modq_poly *z;
} walk;

/* The two coefficients that are left of a polynomial at a leaf, which has the number `place`. */
static inline point sample_leaf(const walk *w, point t, unsigned place) {
    const unsigned half = FALCON_SMALL_STACK ? 0 : w->mirrored;
    const real leaf = w->key->leaves[half][w->mirrored ? VALUES - 1 - place : place];
    const real inverse_sigma = FALCON_SMALL_STACK ? inverse_sigma_of(leaf, w->mirrored) : leaf;
    int32_t z[2];
    const point samples = falcon_sample_pair(z, w->random, t, inverse_sigma);
    w->z->c[place] = modq_narrow(z[0]);
    w->z->c[VALUES + place] = modq_narrow(z[1]);
    return samples;
}

/* Value i of a polynomial at that level of the tree. In place, its values lie 2^level apart, and
 * its halves take those of even and of odd number. Vectors need them side by side. */
#if FALCON_SMALL_STACK
#define APART
#define AT(level, i) VALUES, (i) << (level)
#else
#define APART restrict
#define AT(level, i) VALUES >> (level), (i)
#endif
#define LEAF AT(FALCON_LOGN - 1, 0)

/* ffSampling (Algorithm 11) for the coefficients of z from `place` on, 2^level apart. t has their
 * targets in the FFT domain. With `merge` it then holds the samples; the last have no reader.
 * Unless it works in place, `halves` is scratch of t's size, and t is that of the next level. */
static void sample_node(const walk *w, real *APART t, real *APART halves, unsigned level,
                        unsigned place, int merge) {
    const size_t pairs = VALUES / 2 >> level;
    const unsigned nodes = 1u << level, below = level + 1;
    const real *skews = w->key->skews[level] + (w->mirrored ? nodes - 1 - place : place) * pairs;
    real *const even = FALCON_SMALL_STACK ? t : halves;
    real *const odd = FALCON_SMALL_STACK ? t + nodes : halves + 2 * pairs;
    for (size_t k = 0; k < pairs; k++) {
        const point a = point_at(t, AT(level, 2 * k)), b = point_at(t, AT(level, 2 * k + 1));
        const point root = falcon_root(pairs + k), difference = point_sub(a, b);
        const point v = {real_half(difference.re), real_half(difference.im)};
        const real skew = w->mirrored ? real_neg(skews[k]) : skews[k];
        const point mean = point_add(b, v), lean = point_scale(v, skew);
        point_put(even, AT(below, k), point_add(mean, lean));
        point_put(odd, AT(below, k), point_mul_adjoint(v, root));
    }
    if (pairs == 1)
        point_put(odd, LEAF, sample_leaf(w, point_at(odd, LEAF), place + nodes));
    else
        sample_node(w, odd, t, below, place + nodes, 1);
    for (size_t k = 0; k < pairs; k++) {
        const point z1 = point_at(odd, AT(below, k)), root = falcon_root(pairs + k);
        const real skew = w->mirrored ? real_neg(skews[k]) : skews[k];
        const point u = point_mul(z1, root), lean = point_scale(u, skew);
        const point t0 = point_at(even, AT(below, k));
        point_put(odd, AT(below, k), u);
        point_put(even, AT(below, k), point_sub(t0, lean));
    }
    if (pairs == 1)
        point_put(even, LEAF, sample_leaf(w, point_at(even, LEAF), place));
    else
        sample_node(w, even, t, below, place, merge);
    for (size_t k = 0; merge && k < pairs; k++) {
        const point z0 = point_at(even, AT(below, k)), u = point_at(odd, AT(below, k));
        point_put(t, AT(level, 2 * k), point_add(z0, u));
        point_put(t, AT(level, 2 * k + 1), point_sub(z0, u));
    }
}

/* t0 = c g* / d and t1 = c f / q. Each may be the key's factor, and `spare` may be t0. */
ALWAYS_INLINE void aim(real *t0, real *t1, real *spare, const modq_poly *c,
                       const falcon_trapdoor *key) {
    for (unsigned i = 0; i < FALCON_N; i++)
        spare[i] = real_of(c->c[i]);
    falcon_fft(spare, FALCON_LOGN);
    for (unsigned i = 0; i < VALUES; i++) {
        const point target = point_at(spare, VALUES, i), f = point_at(key->f_over_q, VALUES, i);
        const point g = point_at(key->g_over_d, VALUES, i);
        point_put(t1, VALUES, i, point_mul(target, f));
        point_put(t0, VALUES, i, point_mul(target, g));
    }
}

/* Overwrites the targets. s2 may lie in the key's l. s2 = z0 f + z1 F is short, so it is found
 * exactly modulo q. */
static void descend(modq_poly *s2, real *t0, real *t1, const falcon_trapdoor *key,
                    falcon_random *random) {
    struct {
        modq_poly z1;
        real scratch[FALCON_SMALL_STACK ? 1 : FALCON_N];
    } v;
    sample_node(&(walk){key, random, 1, &v.z1}, t1, v.scratch, 0, 0, 1);
    for (unsigned i = 0; i < VALUES; i++) {
        const point z1 = point_at(t1, VALUES, i), l = point_at(key->l, VALUES, i);
        const point whole = point_at(t0, VALUES, i), taken = point_mul(z1, l);
        point_put(t0, VALUES, i, point_sub(whole, taken));
    }
    sample_node(&(walk){key, random, 0, s2}, t0, v.scratch, 0, 0, 0);

    checked_ntt(s2);
    checked_ntt(&v.z1);
    falcon_multiply(s2, &key->f);
    falcon_multiply(&v.z1, &key->F);
    for (unsigned i = 0; i < FALCON_N; i++)
        s2->c[i] = modq_reduce((int16_t)(s2->c[i] + v.z1.c[i]));
    checked_inverse_ntt(s2);
    for (unsigned i = 0; i < FALCON_N; i++)
        s2->c[i] = modq_reduce(s2->c[i]);
    assert_size_at_most(s2, FALCON_Q / 2 + 1);
    wipe(&v, sizeof v);
    wipe_stack(WALK_FRAMES);
}

void falcon_sample(modq_poly *s2, const modq_poly *c, const falcon_trapdoor *key,
                   falcon_random *random) {
    real t[2][FALCON_N];
    aim(t[0], t[1], t[0], c, key);
    descend(s2, t[0], t[1], key, random);
    wipe(t, sizeof t);
}

modq_poly *falcon_sample_once(falcon_trapdoor *key, const modq_poly *c, falcon_random *random) {
    modq_poly *const s2 = (modq_poly *)key->l;
    aim(key->g_over_d, key->f_over_q, (real *)key->skews, c, key);
    if (falcon_grow(key))
        return NULL;
    descend(s2, key->g_over_d, key->f_over_q, key, random);
    return s2;
}

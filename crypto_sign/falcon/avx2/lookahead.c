/* SamplerZ for both coefficients of a leaf, several trials at once, from base samples that are
 * drawn in batches. It takes the same bytes, gives the same results and makes the same facts public
 * as ../sampler.c: docs/falcon-sampler.md, "Looking ahead". */
#include "crypto_declassify.h"
#include "sampler.h"
#include "sampler_constants.h"

#ifdef FALCON_LOOKAHEAD
#include <immintrin.h>

/* How many trials are tried for a pair's first sample, for its second, and for one alone. */
#define FIRST 3
#define SECOND 3
#define ALONE 3
#define AHEAD 5 /* the second's vector starts at the second trial */

/* Trials i and i + 4 as words: the three 24-bit limbs of u from the top, and the other two bytes.
 * Each load ends where its trial does. The buffer has room before the first. */
ALWAYS_INLINE __m256i two_trials(const uint8_t *bytes, size_t i, size_t count) {
    const __m128i order = _mm_setr_epi8(7, 6, 5, -1, 10, 9, 8, -1, 13, 12, 11, -1, 14, 15, -1, -1);
    const uint8_t *const first = bytes + FALCON_TRIAL_BYTES - sizeof(__m128i);
    const void *const low = first + FALCON_TRIAL_BYTES * lane_item(i, 0, count);
    const void *const high = first + FALCON_TRIAL_BYTES * lane_item(i, 4, count);
    return _mm256_shuffle_epi8(_mm256_loadu2_m128i(high, low), _mm256_set_m128i(order, order));
}

ALWAYS_INLINE void split_table(int32_t entries[RCDT_ENTRIES][3]) {
    UNROLL
    for (unsigned i = 0; i < RCDT_ENTRIES; i++) {
        entries[i][0] = (int32_t)(rcdt[i].high >> 32);
        entries[i][1] = (int32_t)(rcdt[i].high >> 8 & 0xffffff);
        entries[i][2] = (int32_t)((rcdt[i].high & 0xff) << 16 | rcdt[i].low);
    }
}

/* BaseSampler (Algorithm 12). A comparison gives -1, which is the borrow of the next. */
ALWAYS_INLINE __m256i base_samples(const __m256i limbs[3], int32_t entries[RCDT_ENTRIES][3]) {
    __m256i z0 = _mm256_setzero_si256();
    UNROLL
    for (unsigned i = 0; i < RCDT_ENTRIES; i++) {
        __m256i below = _mm256_setzero_si256();
        UNROLL
        for (unsigned limb = 3; limb > 0; limb--)
            below = _mm256_cmpgt_epi32(_mm256_set1_epi32(entries[i][limb - 1]),
                                       _mm256_add_epi32(limbs[limb - 1], below));
        z0 = _mm256_sub_epi32(z0, below);
    }
    return z0;
}

ALWAYS_INLINE void store_scaled(double out[8], __m256i integers, double scale) {
    _mm256_storeu_pd(out, _mm256_cvtepi32_pd(_mm256_castsi256_si128(integers)) * scale);
    _mm256_storeu_pd(out + 4, _mm256_cvtepi32_pd(_mm256_extracti128_si256(integers, 1)) * scale);
}

/* Prepares all the trials that the buffer holds, and at least AHEAD. */
static NEVER_INLINE void prepare_trials(falcon_random *random) {
    falcon_trials *const trials = &random->trials;
    if (random->next + AHEAD * FALCON_TRIAL_BYTES > sizeof random->bytes)
        falcon_random_refill(random);
    const uint8_t *const bytes = random->bytes + random->next;
    const size_t count = (sizeof random->bytes - random->next) / FALCON_TRIAL_BYTES;
    const __m256i one = _mm256_set1_epi32(1);
    int32_t entries[RCDT_ENTRIES][3];
    split_table(entries);
    for (size_t i = 0; i < count; i += 8) {
        /* If gcc knew the entries, it would build each vector from a scalar register. */
        __asm__("" : "+m"(entries));
        const __m256i a = two_trials(bytes, i, count), b = two_trials(bytes, i + 1, count);
        const __m256i c = two_trials(bytes, i + 2, count), d = two_trials(bytes, i + 3, count);
        const __m256i ab[2] = {_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b)};
        const __m256i cd[2] = {_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d)};
        const __m256i limbs[3] = {_mm256_unpacklo_epi64(ab[0], cd[0]),
                                  _mm256_unpackhi_epi64(ab[0], cd[0]),
                                  _mm256_unpacklo_epi64(ab[1], cd[1])};
        const __m256i rest = _mm256_unpackhi_epi64(ab[1], cd[1]);
        const __m256i z0 = base_samples(limbs, entries);
        const __m256i negative = _mm256_sub_epi32(rest & one, one);
        const __m256i z = _mm256_add_epi32(z0 ^ negative, one); /* b + (2 b - 1) z0 */
        _mm256_storeu_si256((void *)&trials->bytes[i], _mm256_srli_epi32(rest, 8));
        store_scaled(&trials->candidates[i], z, 1);
        store_scaled(&trials->offsets[i], _mm256_madd_epi16(z0, z0), WIDEST_SPREAD);
    }
    trials->next = 0;
    trials->count = count;
}

/* For the four trials from `first` on: BerExp's r as fixed() has it, and its s. From 8 on, any s
 * gives a top byte of 0. */
ALWAYS_INLINE void reduce(uint64_t r[4], uint32_t s[4], const falcon_trials *trials, size_t first,
                          real fraction, real spread) {
    const __m256d distance = _mm256_loadu_pd(&trials->candidates[first]) - fraction;
    const __m256d x = distance * distance * spread - _mm256_loadu_pd(&trials->offsets[first]);
    const __m256d whole = _mm256_round_pd(x * (1 / LN2), _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC);
    const __m256i bits = _mm256_castpd_si256(x - whole * LN2);
    const __m256i fixed = _mm256_srlv_epi64(_mm256_slli_epi64(bits, 11) | INT64_MIN,
                                            1022 - _mm256_srli_epi64(bits, 52));
    _mm256_storeu_si256((void *)r, fixed & -2);
    _mm_storeu_si128((void *)s, _mm_min_epi32(_mm256_cvttpd_epi32(whole), _mm_set1_epi32(8)));
}

/* It is volatile so that the chains stay interleaved: gcc would put one after another, and the
 * processor does not look that far ahead. */
ALWAYS_INLINE uint64_t high_product(uint64_t a, const uint64_t *b) {
    uint64_t high;
    __asm__ volatile("mulx %2, %0, %0" : "=r"(high) : "d"(a), "m"(*b));
    return high;
}

typedef struct {
    real spread;
    uint64_t ccs;
} width;

/* Tries `firsts` trials from the next on with fractions.re, and `seconds` from the one after with
 * fractions.im, as lanes 0 to 3 and 4 to 7. A margin is BerExp's first byte less the top byte of
 * its z. Returns a bit for each lane that this does not reject. */
ALWAYS_INLINE uint32_t try_lanes(int32_t margins[8], const falcon_trials *trials, point fractions,
                                 const width *w, unsigned firsts, unsigned seconds) {
    uint64_t r[8], high[8] = {0};
    uint32_t s[8], standing = 0;
    reduce(r, s, trials, trials->next, fractions.re, w->spread);
    if (seconds)
        reduce(r + 4, s + 4, trials, trials->next + 1, fractions.im, w->spread);
    UNROLL
    for (unsigned u = 0; u < EXP_COEFFICIENTS; u++) {
        UNROLL
        for (unsigned n = 0; n < firsts + seconds; n++) {
            const unsigned i = n < firsts ? n : 4 + n - firsts;
            const uint64_t *const factor = u + 1 < EXP_COEFFICIENTS ? &r[i] : &w->ccs;
            high[i] = high_product(exp_coefficients[u] - high[i], factor);
        }
    }
    UNROLL
    for (unsigned n = 0; n < firsts + seconds; n++) {
        const unsigned i = n < firsts ? n : 4 + n - firsts;
        const int32_t top = (int32_t)((2 * high[i] - 1) >> 56) >> s[i];
        margins[i] = trials->bytes[trials->next + i % 4 + i / 4] - top;
        standing |= (uint32_t)(margins[i] - 1) >> 31 << i;
    }
    return standing;
}

ALWAYS_INLINE void pass(falcon_random *random, size_t count) {
    random->trials.next += count;
    random->next += count * FALCON_TRIAL_BYTES;
}

/* How many of `count` trials are rejected before one stands. The verdicts after that one stay
 * secret, as those trials serve again. */
ALWAYS_INLINE unsigned leading_rejections(uint32_t standing, unsigned count) {
    return crypto_declassified(_tzcnt_u32(standing | 1u << count));
}

ALWAYS_INLINE int accepts(int32_t margin) {
    return (int)crypto_declassified((uint32_t)margin >> 31);
}

/* A tie takes more bytes, so the prepared trials are out of step after it. */
static real sample_after_tie(falcon_random *random, real mu, real inverse_sigma) {
    random->trials.count = 0;
    return real_of(falcon_sample_z(random, mu, inverse_sigma));
}

ALWAYS_INLINE real floor_of(real x) {
    return _mm_floor_pd(_mm_set1_pd(x))[0];
}

static NEVER_INLINE real sample_alone(falcon_random *random, real mu, real inverse_sigma,
                                      const width *w) {
    falcon_trials *const trials = &random->trials;
    const real floor = floor_of(mu);
    for (;;) {
        int32_t margins[8];
        if (trials->next + AHEAD > trials->count)
            prepare_trials(random);
        const uint32_t standing = try_lanes(margins, trials, (point){mu - floor, 0}, w, ALONE, 0);
        const unsigned lane = leading_rejections(standing, ALONE);
        pass(random, lane);
        if (lane == ALONE)
            continue;
        if (!accepts(margins[lane]))
            return sample_after_tie(random, mu, inverse_sigma);
        pass(random, 1);
        return floor + trials->candidates[trials->next - 1];
    }
}

ALWAYS_INLINE point sample_both(falcon_random *random, point mu, real inverse_sigma) {
    falcon_trials *const trials = &random->trials;
    const width w = {real_half(inverse_sigma * inverse_sigma),
                     fixed_near_one(inverse_sigma * FALCON_SIGMA_MIN) & ~(uint64_t)1};
    const point floors = {floor_of(mu.re), floor_of(mu.im)};
    int32_t margins[8];
    uint32_t standing;
    unsigned first;
    do {
        if (trials->next + AHEAD > trials->count)
            prepare_trials(random);
        standing = try_lanes(margins, trials, point_sub(mu, floors), &w, FIRST, SECOND);
        first = leading_rejections(standing, FIRST);
        pass(random, first);
    } while (first == FIRST);

    point z;
    if (accepts(margins[first])) {
        z.re = floors.re + trials->candidates[trials->next];
        const unsigned second = leading_rejections(standing >> (4 + first), SECOND - first);
        pass(random, 1 + second);
        if (first + second < SECOND && accepts(margins[4 + first + second])) {
            z.im = floors.im + trials->candidates[trials->next];
            pass(random, 1);
            return z;
        }
    } else {
        z.re = sample_after_tie(random, mu.re, inverse_sigma);
    }
    z.im = sample_alone(random, mu.im, inverse_sigma, &w);
    return z;
}

point falcon_sample_pair(int32_t z[2], falcon_random *random, point mu, real inverse_sigma) {
    assert_sampler_z_takes(mu.re, inverse_sigma);
    assert_sampler_z_takes(mu.im, inverse_sigma);
    const point samples = sample_both(random, mu, inverse_sigma);
    z[0] = (int32_t)samples.re;
    z[1] = (int32_t)samples.im;
    return samples;
}
#endif

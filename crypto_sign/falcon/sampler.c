/* Falcon v1.2, section 3.9.3. docs/falcon-sampler.md says how it is tested. */
#include "sampler.h"

#include "byte_order.h"
#include "constant_time.h"
#include "crypto_declassify.h"
#include "sampler_constants.h"
#include "wide.h"

/* BaseSampler (Algorithm 12), on the 9 big-endian bytes of u. Returns z0, from 0 to 18. */
static inline int32_t base_sample(const uint8_t bytes[9]) {
    const uint64_t high = load64_be(bytes) >> 8;
    const uint32_t low = (uint32_t)bytes[7] << 8 | bytes[8];
    uint32_t z0 = 0;
    UNROLL
    for (unsigned i = 0; i < RCDT_ENTRIES; i++)
        z0 += (uint32_t)((high - rcdt[i].high - ((low - rcdt[i].low) >> 31)) >> 63);
    return (int32_t)z0;
}

/* floor(2^64 x) for x in [0, 1), and 0 for a negative x. */
static inline uint64_t fixed(real x) {
    const uint64_t bits = real_bits(x);
    const uint32_t shift = 1022 - (uint32_t)(bits >> 52);
    const uint64_t out_of_range = ct_negative64((int64_t)((uint64_t)(shift | (63 - shift)) << 32));
    return ct_shift_right64(bits << 11 | (uint64_t)1 << 63, shift & 63) & ~out_of_range;
}

/* ApproxExp (Algorithm 13): about 2^63 ccs exp(-x), for x in [0, ln 2]. Its numbers have 63 bits
 * after the point, so the last bit of those with 64 is dropped. */
static inline uint64_t approximate_exp(real x, uint64_t ccs) {
    const uint64_t z = fixed(x) & ~(uint64_t)1;
    uint64_t y = exp_coefficients[0];
    UNROLL
    for (unsigned u = 1; u < EXP_COEFFICIENTS; u++)
        y = exp_coefficients[u] - multiply_wide(z, y).high;
    return multiply_wide(ccs & ~(uint64_t)1, y).high;
}

/* floor(x) for |x| < 2^30, and what is left of x: from 0 to 1, which rounding can reach. */
static inline int32_t split(real x, real *fraction) {
    const real shifted = real_add(x, REAL_ROUNDER);
    const int32_t nearest = (int32_t)real_bits(shifted);
    /* It was rounded up if the rest is negative and not a zero. */
    const uint64_t rest = real_bits(real_sub(x, real_sub(shifted, REAL_ROUNDER)));
    const int32_t floor = nearest - (int32_t)((rest & -(rest << 1 >> 1)) >> 63);
    *fraction = real_sub(x, real_of(floor));
    return floor;
}

/* BerExp's z: about 2^64 ccs exp(-x), for x < 128. */
static inline uint64_t exp_threshold(real x, uint64_t ccs) {
    /* x is under 128, so this is its floor where it is not negative. */
    const uint32_t s = (uint32_t)(fixed(real_mul(x, REAL(1 / LN2 / 256))) >> 56);
    const real r = real_sub(x, real_mul(real_of((int32_t)s), REAL(LN2)));
    const uint32_t shift = (s | (63 - s) >> 26) & 63; /* min(s, 63) */
    return ct_shift_right64(2 * approximate_exp(r, ccs) - 1, shift);
}

/* BerExp (Algorithm 14), given its first random byte: 1 with probability ccs exp(-x). As in the
 * specification, the result and the number of bytes that it takes are public. */
static inline int bernoulli_exp(falcon_random *random, uint8_t byte, real x, uint64_t ccs) {
    uint64_t z = exp_threshold(x, ccs);
    for (unsigned left = 7;; left--) {
        const uint32_t w = byte - (uint32_t)(z >> 56);
        if (crypto_declassified((w | -w) >> 31) || left == 0)
            return (int)crypto_declassified(w >> 31);
        z <<= 8;
        byte = *falcon_draw(random, 1);
    }
}

int32_t falcon_sample_z(falcon_random *random, real mu, real inverse_sigma) {
    real r;
    assert_sampler_z_takes(mu, inverse_sigma);
    const int32_t floor = split(mu, &r);
    const real spread = real_half(real_mul(inverse_sigma, inverse_sigma));
    const uint64_t ccs = fixed_near_one(real_mul(inverse_sigma, REAL(FALCON_SIGMA_MIN)));
    for (;;) {
        const uint8_t *bytes = falcon_draw(random, FALCON_TRIAL_BYTES);
        const int32_t z0 = base_sample(bytes);
        const uint32_t b = bytes[9] & 1;
        const int32_t z = (int32_t)((uint32_t)z0 ^ ~ct_mask(b)) + 1; /* b + (2 b - 1) z0 */
        const real distance = real_sub(real_of(z), r);
        const real x = real_sub(real_mul(real_mul(distance, distance), spread),
                                real_mul(real_of(z0 * z0), REAL(WIDEST_SPREAD)));
        if (bernoulli_exp(random, bytes[10], x, ccs))
            return floor + z;
    }
}

#ifndef FALCON_SAMPLER_H
#define FALCON_SAMPLER_H

#include "complex.h"
#include "random.h"

/* SamplerZ (Algorithm 15), for |mu| < 2^30 and a sigma from FALCON_SIGMA_MIN to FALCON_SIGMA_MAX.
 * Its time depends on how often it rejects, which says nothing of mu, sigma or the result. */
int32_t falcon_sample_z(falcon_random *random, real mu, real inverse_sigma);

/* SamplerZ at mu.re and then at mu.im. Returns the samples, which it also puts in z. */
#ifdef FALCON_LOOKAHEAD
point falcon_sample_pair(int32_t z[2], falcon_random *random, point mu, real inverse_sigma);
#else
static inline point falcon_sample_pair(int32_t z[2], falcon_random *random, point mu,
                                       real inverse_sigma) {
    z[0] = falcon_sample_z(random, mu.re, inverse_sigma);
    z[1] = falcon_sample_z(random, mu.im, inverse_sigma);
    return (point){real_of(z[0]), real_of(z[1])};
}
#endif

#endif

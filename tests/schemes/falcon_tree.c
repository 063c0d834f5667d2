/* Walks the tree with a SamplerZ that gives prepared answers. Reads f, g, F, c and the 2n answers,
 * and prints each call's mu and 1 / sigma, and then s2. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pqrig_config.h"

#undef FALCON_LOOKAHEAD
#define falcon_sample_z replayed_sample_z
#define falcon_small_to_ntt replayed_small_to_ntt
#define falcon_small_to_fft replayed_small_to_fft
#define falcon_plant replayed_plant
#define falcon_grow replayed_grow
#define falcon_sample_once replayed_sample_once
#define falcon_sample replayed_sample
#include "trapdoor.c"

static int next_number(void) {
    int number;
    if (scanf("%d", &number) != 1)
        exit(1);
    return number;
}

int32_t replayed_sample_z(falcon_random *random, real mu, real inverse_sigma) {
    double values[2];
    (void)random;
    memcpy(values, (real[]){mu, inverse_sigma}, sizeof values);
    printf("%.17g %.17g\n", values[0], values[1]);
    return next_number();
}

int main(void) {
    static falcon_basis basis;
    static falcon_trapdoor key;
    static modq_poly c, s2;
    for (size_t i = 0; i < sizeof basis; i++)
        ((int8_t *)&basis)[i] = (int8_t)next_number();
    for (unsigned i = 0; i < FALCON_N; i++)
        c.c[i] = (int16_t)next_number();
    if (falcon_plant(&key, &basis) || falcon_grow(&key))
        return 1;
    falcon_sample(&s2, &c, &key, NULL);
    for (unsigned i = 0; i < FALCON_N; i++)
        printf("%d\n", s2.c[i]);
    return 0;
}

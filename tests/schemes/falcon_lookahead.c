/* Gives one stream to falcon_sample_pair and another like it to SamplerZ. Prints for how many pairs
 * their samples and the bytes taken agreed, and in how many of those a byte of BerExp tied. */
#include <stdio.h>
#include <string.h>

#include "sampler.h"

static uint64_t bytes_taken(const falcon_random *random) {
    return random->blocks * FALCON_BLOCK_BYTES - (sizeof random->bytes - random->next);
}

static double uniform(falcon_random *random) {
    uint64_t bits;
    memcpy(&bits, falcon_draw(random, sizeof bits), sizeof bits);
    return (double)(bits >> 11) * 0x1p-53;
}

/* One in eight is at an edge. */
static double centre(falcon_random *random) {
    static const double edges[] = {0, -0.0, -1e-20, 1e-20, 0.5, -3, 0x1p30 - 1, 1 - 0x1p-53};
    const uint8_t choice = *falcon_draw(random, 1);
    return choice < 32 ? edges[choice % 8] : 4000 * uniform(random) - 2000;
}

static double inverse_width(falcon_random *random) {
    const double least = 1 / FALCON_SIGMA_MAX, most = 1 / FALCON_SIGMA_MIN;
    const uint8_t choice = *falcon_draw(random, 1);
    return choice < 16 ? least : choice < 32 ? most : least + (most - least) * uniform(random);
}

int main(void) {
    static falcon_random inputs, ahead, serial;
    unsigned agreeing = 0, ties = 0;
    falcon_random_init(&inputs, (const uint8_t[FALCON_SEED_BYTES]){1});
    falcon_random_init(&ahead, (const uint8_t[FALCON_SEED_BYTES]){2});
    serial = ahead;
    for (; agreeing < PAIRS; agreeing++) {
        const double re = centre(&inputs), im = centre(&inputs), width = inverse_width(&inputs);
        const uint64_t before = bytes_taken(&serial);
        int32_t z[2];
        const point samples = falcon_sample_pair(z, &ahead, (point){re, im}, width);
        if (z[0] != falcon_sample_z(&serial, re, width) ||
            z[1] != falcon_sample_z(&serial, im, width) || samples.re != z[0] ||
            samples.im != z[1] || bytes_taken(&ahead) != bytes_taken(&serial))
            break;
        ties += (bytes_taken(&serial) - before) % FALCON_TRIAL_BYTES != 0;
    }
    printf("%u %u\n", agreeing, ties);
    return 0;
}

/* The input is two vectors in the NTT domain, encoded as keys are. The output is their product. */
#include "arithmetic.h"
#include "kernel.h"

const unsigned kernel_lanes = 1;
static mlk_entry a[MLK_K];
static mlk_multiplier b[MLK_K];
static poly product;

void kernel_load(unsigned lane, const uint8_t *input, size_t length) {
    (void)lane;
    for (unsigned j = 0; j < MLK_K; j++) {
        mlk_decode(&a[j].p, input + MLK_KEY_POLY(j), MLK_KEY);
        mlk_decode(&product, input + length / 2 + MLK_KEY_POLY(j), MLK_KEY);
        mlk_prepare(&b[j], &product);
    }
}

int kernel_call(void) {
    mlk_dot(&product, a, b);
    return 0;
}

void kernel_store(unsigned lane, uint8_t output[KERNEL_OUTPUT_BYTES]) {
    (void)lane;
    mlk_encode(output, &product, MLK_KEY);
}

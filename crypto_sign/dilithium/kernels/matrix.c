/* The output is the sum of A's polynomials, each times its place from 1 on, as 32-bit words. */
#include "expand.h"
#include "kernel.h"

const unsigned kernel_lanes = 1;
static uint8_t rho[MLD_SEED_BYTES];
static poly a[MLD_K * MLD_L];

void kernel_load(unsigned lane, const uint8_t *input, size_t length) {
    (void)lane;
    __builtin_memcpy(rho, input, length);
}

int kernel_call(void) {
    mld_expand(&(mld_expansion){.matrix = a, .rows = MLD_K, .stride = MLD_L, .rho = rho});
    return 0;
}

void kernel_store(unsigned lane, uint8_t output[KERNEL_OUTPUT_BYTES]) {
    (void)lane;
    for (unsigned i = 0; i < MLD_N; i++) {
        uint32_t sum = 0;
        for (unsigned n = 0; n < MLD_K * MLD_L; n++)
            sum += (n + 1) * (uint32_t)a[n].c[i];
        __builtin_memcpy(output + 4 * i, &sum, 4);
    }
}

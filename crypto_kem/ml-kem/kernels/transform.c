/* Input and output are 256 little-endian halfwords: the input's low 11 bits, the output in [0, q).
 */
#include "arithmetic.h"
#include "field.h"
#include "kernel.h"

const unsigned kernel_lanes = 1;
static poly p;

void kernel_load(unsigned lane, const uint8_t *input, size_t length) {
    (void)lane;
    __builtin_memcpy(p.c, input, length);
    for (unsigned i = 0; i < MLK_N; i++)
        p.c[i] &= 0x7ff;
}

int kernel_call(void) {
    TRANSFORM(&p);
    return 0;
}

void kernel_store(unsigned lane, uint8_t output[KERNEL_OUTPUT_BYTES]) {
    (void)lane;
    for (unsigned i = 0; i < MLK_N; i++)
        p.c[i] = (int16_t)mlk_residue(p.c[i]);
    __builtin_memcpy(output, p.c, sizeof p.c);
}

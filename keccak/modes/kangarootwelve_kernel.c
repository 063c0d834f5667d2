/* KT128 or KT256, by STRENGTH, of one message with no customization. */
#include "kangarootwelve.h"

#define LANES 1
#include "kernel/hash_buffers.h"

int kernel_call(void) {
    kangarootwelve hash;
    kangarootwelve_init(&hash, STRENGTH);
    kangarootwelve_absorb(&hash, inputs[0], input_length);
    kangarootwelve_finalize(&hash, 0);
    kangarootwelve_squeeze(&hash, outputs[0], KERNEL_OUTPUT_BYTES);
    return 0;
}

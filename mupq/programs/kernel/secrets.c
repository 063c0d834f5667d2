/* One call on secret inputs. */
#include "check/secrets.h"
#include "kernel.h"
#include "randombytes.h"
#include "report.h"

int main(void) {
    static uint8_t input[KERNEL_INPUT_BYTES];
    secrets_begin();
    for (unsigned lane = 0; lane < kernel_lanes; lane++) {
        randombytes(input, sizeof input);
        kernel_load(lane, input, sizeof input);
    }
    kernel_call();
    secrets_clear_stack();
    report_end();
}

/* A kernel as one operation on random inputs. */
#include "subject.h"

#include "kernel.h"
#include "randombytes.h"
#include "report.h"

static void prepare(void) {
    static uint8_t input[KERNEL_CAPACITY];
    for (unsigned lane = 0; lane < kernel_lanes; lane++) {
        randombytes(input, sizeof input);
        kernel_load(lane, input, PQRIG_MESSAGE_BYTES);
    }
}

static void check(int status) {
    if (status != 0 && !KERNEL_ANY_STATUS) {
        report_failure("kernel_call", "returned an error");
    }
}

const struct operation operations[] = {{"call", false, prepare, kernel_call, check, NULL}};
const size_t operation_count = 1;

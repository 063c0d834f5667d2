/* A kernel's known answer: the digest of its outputs for CASES different inputs, which is the same
 * at any lane count. Byte j of input i is (i + 3 j + i j) mod 251. */
#include "answer.h"
#include "kernel.h"
#include "report.h"

#define CASES 32

int main(void) {
    static uint8_t input[KERNEL_INPUT_BYTES], output[KERNEL_OUTPUT_BYTES];
    report_begin(CLOCK_FAST);
    for (unsigned first = 0; first < CASES; first += kernel_lanes) {
        for (unsigned lane = 0; lane < kernel_lanes; lane++) {
            for (size_t i = first + lane, j = 0; j < sizeof input; j++) {
                input[j] = (uint8_t)((i + 3 * j + i * j) % 251);
            }
            kernel_load(lane, input, sizeof input);
        }
        if (kernel_call() != 0 && !KERNEL_ANY_STATUS) {
            report_failure("kernel_call", "returned an error");
        }
        for (unsigned lane = 0; lane < kernel_lanes && first + lane < CASES; lane++) {
            kernel_store(lane, output);
            answer_absorb(output, sizeof output);
        }
    }
    answer_report();
    report_end();
}

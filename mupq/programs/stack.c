/* Measures each operation's stack, and with COUNTS_HEAP its heap. Keys, messages and signatures are
 * static, so not counted. */
#include "heap.h"
#include "report.h"
#include "rounds.h"

#ifndef COUNTS_HEAP
#define COUNTS_HEAP 0
#endif

static int measure(const struct operation *operation, bool reported) {
#if COUNTS_HEAP
    heap_start();
#endif
    hal_spraystack();
    int status = operation->run();
    size_t used = hal_checkstack();
#if COUNTS_HEAP
    report_value(operation->name, "heap usage", heap_stop());
#endif
    if (reported) {
        report_value(operation->name, "stack usage", used);
    }
    return status;
}

static void body(void) {
    run_rounds(measure);
}

int main(void) {
    report_begin(CLOCK_FAST);
    hal_run(body);
    report_end();
}

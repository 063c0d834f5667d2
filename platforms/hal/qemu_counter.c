/* The counter of a simulated process: whatever the simulator puts in the meter. */
#include "hal.h"
#include "posix_counter.h"
#include "qemu_meter.h"

static struct meter stopped;
static volatile struct meter *meter = &stopped;

void counter_open(void) {
    volatile struct meter *shared = meter_map((int)hal_parameter("PQRIG_METER", UINT64_MAX));
    if (shared != NULL) {
        meter = shared;
        meter->wanted = 1;
    }
}

uint64_t hal_get_time(void) {
    return meter->time;
}

uint64_t hal_get_instructions(void) {
    return meter->instructions;
}

const char *hal_counter_fault(void) {
    return meter == &stopped ? "the program is not running in pqrig's simulator" : NULL;
}

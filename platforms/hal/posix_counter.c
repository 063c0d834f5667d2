#define _GNU_SOURCE
#include "posix_counter.h"

#include "hal.h"
#include "pmccntr.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static int event = -1;
static const char *fault;
static int uses_pmccntr;

/* Apple's thread_selfcounts, which <sys/resource_private.h> of XNU declares. */
#define THSC_CPI 1
static int (*thread_counts)(uint32_t kind, void *counts, size_t size);

static uint64_t read_thread_cycles(void) {
    struct {
        uint64_t instructions, cycles;
    } counts = {0, 0};
    if (!thread_counts || thread_counts(THSC_CPI, &counts, sizeof counts) != 0) {
        fault = "this system does not count a thread's cycles";
    }
    return counts.cycles;
}

#ifdef __linux__
#include <linux/perf_event.h>
#include <sys/syscall.h>

static int open_event(void) {
    const int user_mode_only = !hal_parameter("PQRIG_PERF_KERNEL", 0);
    struct perf_event_attr attributes = {
        .size = sizeof attributes,
        .type = (uint32_t)hal_parameter("PQRIG_PERF_TYPE", PERF_TYPE_HARDWARE),
        .config = hal_parameter("PQRIG_PERF_CONFIG", PERF_COUNT_HW_CPU_CYCLES),
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .pinned = 1,
        .exclude_kernel = user_mode_only,
        .exclude_hv = user_mode_only,
    };
    long opened = syscall(SYS_perf_event_open, &attributes, 0, -1, -1, 0UL);
    if (opened < 0 && errno == EOPNOTSUPP) {
        /* Apple's PMU cannot count inside a guest, and must be told not to. */
        attributes.exclude_guest = 1;
        opened = syscall(SYS_perf_event_open, &attributes, 0, -1, -1, 0UL);
    }
    return (int)opened;
}
#else
#include <dlfcn.h>

static int open_event(void) {
    errno = ENOSYS;
    return -1;
}
#endif

void counter_open(void) {
    static char reason[128];
    if (hal_parameter("PQRIG_PERF", 0) && (event = open_event()) < 0) {
        int absent = errno == ENOENT || errno == ENODEV || errno == EOPNOTSUPP;
        snprintf(reason, sizeof reason, "perf_event_open failed: %s",
                 absent ? "this machine offers no such event" : strerror(errno));
        fault = reason;
    }
    if (hal_parameter("PQRIG_PMCCNTR", 0)) {
        uses_pmccntr = (fault = pmccntr_probe()) == NULL;
    }
#ifdef __APPLE__
    if (hal_parameter("PQRIG_THREAD_COUNTS", 0)) {
        *(void **)&thread_counts = dlsym(RTLD_DEFAULT, "thread_selfcounts");
        read_thread_cycles();
    }
#endif
}

static uint64_t read_event(void) {
    struct {
        uint64_t value, time_enabled, time_running;
    } reading;
    /* A pinned event that has lost its hardware counter reads as end-of-file. */
    if (read(event, &reading, sizeof reading) != sizeof reading ||
        reading.time_running < reading.time_enabled) {
        fault = "the counter is multiplexed with other users of the PMU, so it missed events";
        return 0;
    }
    return reading.value;
}

static uint64_t read_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static uint64_t read_pmccntr(void) {
    static uint64_t cycles, last_ns;
    const uint64_t ns = PMCCNTR_LONGEST_NS == UINT64_MAX ? 0 : read_clock();
    if (last_ns && ns - last_ns > PMCCNTR_LONGEST_NS) {
        fault = "PMCCNTR has 32 bits here, and may have wrapped between two readings";
    }
    last_ns = ns;
    return cycles += (uintptr_t)(pmccntr_read() - (uintptr_t)cycles);
}

uint64_t hal_get_time(void) {
    if (event >= 0) {
        return read_event();
    }
    return uses_pmccntr ? read_pmccntr() : thread_counts ? read_thread_cycles() : read_clock();
}

uint64_t hal_get_instructions(void) {
    return 0;
}

const char *hal_counter_fault(void) {
    return fault;
}

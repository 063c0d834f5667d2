/* Arm's cycle counter, read directly. The kernel lets a program do so only where the user has set
 * PMUSERENR, as by a module; elsewhere the instruction is undefined. */
#ifndef PQRIG_PMCCNTR_H
#define PQRIG_PMCCNTR_H

#include <setjmp.h>
#include <signal.h>
#include <stdint.h>

/* The 32-bit form wraps after 2^32 cycles, which no core gets through in half a second. */
#define PMCCNTR_LONGEST_NS (sizeof(uintptr_t) == 4 ? 500000000 : UINT64_MAX)

static inline uintptr_t pmccntr_read(void) {
    uintptr_t cycles = 0;
#if defined(__aarch64__)
    __asm__ volatile("isb\n\tmrs %0, pmccntr_el0" : "=r"(cycles) : : "memory");
#elif defined(__arm__) && __ARM_ARCH >= 7
    __asm__ volatile("isb\n\tmrc p15, 0, %0, c9, c13, 0" : "=r"(cycles) : : "memory");
#endif
    return cycles;
}

static sigjmp_buf pmccntr_escape;

static void pmccntr_refused(int number) {
    siglongjmp(pmccntr_escape, number);
}

/* Returns why it cannot be used on this core, or NULL. */
static const char *pmccntr_probe(void) {
    struct sigaction before;
    const char *volatile fault = "PMCCNTR is closed to programs";
    sigaction(SIGILL, &(struct sigaction){.sa_handler = pmccntr_refused}, &before);
    if (!sigsetjmp(pmccntr_escape, 1)) {
        const uintptr_t first = pmccntr_read();
        fault = pmccntr_read() == first ? "PMCCNTR does not count every cycle" : NULL;
    }
    sigaction(SIGILL, &before, NULL);
    return fault;
}

#endif

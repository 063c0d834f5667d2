/* DWT_CYCCNT, extended to 64 bits. SysTick interrupts every 2^24 cycles, so no wrap is missed, and
 * takes its own cost off the count. */
#include "counter.h"
#include "hal.h"
#include "registers.h"

#define TICKING (SYST_ENABLE | SYST_TICKINT | SYST_CORE_CLOCK)
#define CALIBRATION_RUNS 4

static volatile struct {
    uint64_t time;    /* at the last tick */
    uint32_t reading; /* of DWT_CYCCNT, then */
    uint32_t tick_cycles;
} counter;

void systick_handler(void) {
    uint32_t now = DWT_CYCCNT;
    counter.time = counter.time + (now - counter.reading) - counter.tick_cycles;
    counter.reading = now;
}

/* Masks the tick rather than retrying after one, so that every call takes the same time. */
uint64_t hal_get_time(void) {
    uint32_t mask;
    __asm__ volatile("mrs %0, primask\n\tcpsid i" : "=r"(mask)::"memory");
    uint64_t time = counter.time + (DWT_CYCCNT - counter.reading);
    __asm__ volatile("msr primask, %0" ::"r"(mask) : "memory");
    return time;
}

uint64_t hal_get_instructions(void) {
    if (ID_AFR0 != SIMULATOR_ID)
        return 0;
    uint32_t low = SIMULATOR_INSTRUCTIONS_LOW;
    return (uint64_t)SIMULATOR_INSTRUCTIONS_HIGH << 32 | low;
}

/* Returns the fewest cycles that writing `request` to ICSR takes, with the interrupt it raises.
 * Every request must run the same instructions. */
#if __has_attribute(noipa)
__attribute__((noipa))
#else
__attribute__((noinline))
#endif
static uint32_t time_request(uint32_t request) {
    uint32_t fewest = UINT32_MAX;
    for (int run = 0; run < CALIBRATION_RUNS; run++) {
        uint32_t start = DWT_CYCCNT;
        ICSR = request;
        synchronize();
        uint32_t cycles = DWT_CYCCNT - start;
        fewest = cycles < fewest ? cycles : fewest;
    }
    return fewest;
}

void counter_setup(void) {
    DEMCR |= DEMCR_TRCENA;
    synchronize();
    if (DWT_LSR & DWT_LSR_HAS_LOCK)
        DWT_LAR = DWT_UNLOCK_KEY;
    DWT_CTRL |= DWT_CYCCNTENA;
    synchronize();

    counter.tick_cycles = time_request(ICSR_PENDSTSET) - time_request(0);
    counter.time = 0;
    counter.reading = DWT_CYCCNT;

    SYST_RVR = SYST_LONGEST_RELOAD;
    SYST_CVR = 0;
    SYST_CSR = TICKING;
}

const char *hal_counter_fault(void) {
    uint32_t before = DWT_CYCCNT, masked;
    synchronize();
    if (DWT_CYCCNT == before)
        return "DWT_CYCCNT does not count. A debugger that detaches can stop it: reset the board";
    __asm__ volatile("mrs %0, primask" : "=r"(masked));
    if (masked || (SYST_CSR & TICKING) != TICKING)
        return "the code under test turned off the SysTick interrupt, which tracks the wraps of "
               "DWT_CYCCNT. Leave SysTick and PRIMASK as they were";
    return NULL;
}

/* The HAL of a process: parameters from the environment, lines to standard output. */
#define _GNU_SOURCE
#include "hal.h"
#include "posix_counter.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define STACK_BYTES ((size_t)16 << 20)
#define GUARD_BYTES ((size_t)1 << 20)
#define PAINT 0xDEADBEEFu
/* Left unpainted for the frame of the painter itself: the least that can be reported. */
#define PAINTER_BYTES 64

static volatile uint32_t *stack_bottom, *first_painted;
static uintptr_t stack_mark;

static _Noreturn void die(const char *what) {
    perror(what);
    exit(1);
}

#ifdef __linux__
#define WAKERS 8
#define WAKING_TRIES 100

static void *keep_busy(void *done) {
    while (!__atomic_load_n((int *)done, __ATOMIC_RELAXED)) {
    }
    return NULL;
}

/* Phones take idle cores offline, and bring them back under load. */
static int pin_under_load(const cpu_set_t *set) {
    pthread_t wakers[WAKERS];
    int started = 0, done = 0, status = -1;
    while (started < WAKERS && pthread_create(&wakers[started], NULL, keep_busy, &done) == 0) {
        started++;
    }
    for (int i = 0; i < WAKING_TRIES && status != 0; i++) {
        usleep(30000);
        status = sched_setaffinity(0, sizeof *set, set);
    }
    __atomic_store_n(&done, 1, __ATOMIC_RELAXED);
    while (started > 0) {
        pthread_join(wakers[--started], NULL);
    }
    return status;
}
#endif

static void pin(void) {
#ifdef __linux__
    uint64_t cpu = hal_parameter("PQRIG_CPU", UINT64_MAX);
    if (cpu != UINT64_MAX) {
        cpu_set_t set;
        CPU_ZERO(&set);
        CPU_SET(cpu, &set);
        if (sched_setaffinity(0, sizeof set, &set) != 0 && pin_under_load(&set) != 0) {
            die("cannot pin to the chosen core, which is asleep or forbidden");
        }
    }
#elif defined(__APPLE__)
    /* macOS pins nothing, but prefers the performance cores for this class. */
    pthread_set_qos_class_self_np(QOS_CLASS_USER_INTERACTIVE, 0);
#endif
}

void hal_setup(const enum clock_mode clock) {
    (void)clock;
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    pin();
    counter_open();
}

void hal_send_str(const char *s) {
    if (puts(s) == EOF || fflush(stdout) == EOF) {
        die("cannot write");
    }
}

uint64_t hal_parameter(const char *name, uint64_t compiled) {
    const char *text = getenv(name);
    return text == NULL ? compiled : strtoull(text, NULL, 10);
}

void hal_exit(int status) {
    exit(status);
}

static void *enter(void *body) {
    (*(void (**)(void))body)();
    return NULL;
}

/* A thread is the portable way onto a stack of one's own. A perf event does not follow it. */
void hal_run(void (*body)(void)) {
    char *area = mmap(NULL, GUARD_BYTES + STACK_BYTES, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (area == MAP_FAILED || mprotect(area, GUARD_BYTES, PROT_NONE) != 0) {
        die("cannot map a stack");
    }
    stack_bottom = (volatile uint32_t *)(area + GUARD_BYTES);
    const size_t painted_bytes = (size_t)hal_parameter("PQRIG_PAINTED_BYTES", STACK_BYTES);
    first_painted = stack_bottom + (STACK_BYTES - painted_bytes) / sizeof *stack_bottom;
    pthread_attr_t attributes;
    pthread_t thread;
    if (pthread_attr_init(&attributes) != 0 ||
        pthread_attr_setstack(&attributes, area + GUARD_BYTES, STACK_BYTES) != 0 ||
        pthread_create(&thread, &attributes, enter, &body) != 0 ||
        pthread_join(thread, NULL) != 0) {
        die("cannot start a thread");
    }
}

size_t hal_get_stack_size(void) {
    return stack_bottom == NULL ? 0 : (uintptr_t)__builtin_dwarf_cfa() - (uintptr_t)stack_bottom;
}

__attribute__((noinline, no_sanitize_address)) void hal_spraystack(void) {
    stack_mark = (uintptr_t)__builtin_dwarf_cfa();
    for (volatile uint32_t *p = first_painted; (uintptr_t)p < stack_mark - PAINTER_BYTES; p++) {
        *p = PAINT;
    }
}

__attribute__((noinline, no_sanitize_address)) size_t hal_checkstack(void) {
    const volatile uint32_t *p = first_painted;
    while ((uintptr_t)p < stack_mark - PAINTER_BYTES && *p == PAINT) {
        p++;
    }
    return stack_mark - (uintptr_t)p;
}

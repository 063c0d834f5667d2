/* The HAL of every Cortex-M platform, over board.h and counter.h. stack.S has the rest. */
#include <errno.h>
#include <unistd.h>

#include "board.h"
#include "counter.h"

/* What malloc must leave of the stack. */
#define STACK_RESERVE 512

/* From the linker script. The heap and the stack grow towards each other. */
extern char __stack_limit[];

__attribute__((used)) char *hal_heap_end = __stack_limit;

void hal_setup(const enum clock_mode clock) {
    board_setup(clock);
    counter_setup();
}

void hal_send_str(const char *s) {
    while (*s)
        board_send_byte(*s++);
    board_send_byte('\n');
    board_flush();
}

void hal_run(void (*body)(void)) {
    body();
}

uint64_t hal_parameter(const char *name, uint64_t compiled) {
    (void)name;
    return compiled;
}

__attribute__((weak)) void board_exit(int status) {
    (void)status;
}

/* Spins, because a core that sleeps can lock out the debugger that will flash the next image. */
_Noreturn void hal_exit(int status) {
    __asm__ volatile("cpsid i");
    board_exit(status);
    for (;;)
        ;
}

/* For newlib's malloc, which some of pqm4's implementations use. */
void *_sbrk(ptrdiff_t bytes);

__attribute__((used)) void *_sbrk(ptrdiff_t bytes) {
    if (bytes > (ptrdiff_t)hal_get_stack_size() - STACK_RESERVE) {
        errno = ENOMEM;
        return (void *)-1;
    }
    char *start = hal_heap_end;
    hal_heap_end += bytes;
    return start;
}

/* For newlib's assert and abort. As in pqm4, standard output goes nowhere. */
int _write(int file, const char *bytes, int count);

__attribute__((used)) int _write(int file, const char *bytes, int count) {
    for (int i = 0; file == STDERR_FILENO && i < count; i++)
        board_send_byte(bytes[i]);
    return count;
}

/* newlib's exit calls it, and it would come with the start files that we do not link. */
void _fini(void);

__attribute__((used, weak)) void _fini(void) {}

__attribute__((used)) void _exit(int status) {
    hal_send_str("\nexit or abort was called\n#"); /* or the host would wait for its timeout */
    hal_exit(status);
}

/* What a file of x86-64 assembly needs in order to suit both ELF and Mach-O. */
#ifdef __APPLE__
#define GLOBAL(name) _##name
#define CONSTANTS .const
#else
#define GLOBAL(name) name
#define CONSTANTS .section .rodata
    .section .note.GNU-stack, "", @progbits
#endif

/* Each function has a section of its own, so that the linker drops it if it is not used. It starts
 * a cache line, so that its speed does not depend on what the linker puts before it. */
    .macro local_function name
#ifdef __APPLE__
    .text
#else
    .section .text.\name, "ax", @progbits
    .type \name, @function
#endif
    .p2align 6
\name:
    .endm

    .macro function name
    .globl \name
    local_function \name
    .endm

    .macro end_function name
#ifndef __APPLE__
    .size \name, . - \name
#endif
    .endm

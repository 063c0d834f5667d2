/* The page that a program shares with the simulator that counts for it, which adds a block's
 * cost as the block is entered. */
#ifndef PQRIG_QEMU_METER_H
#define PQRIG_QEMU_METER_H

#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>

struct meter {
    uint64_t time, instructions;
    uint64_t wanted; /* set by the program, so that a model can skip the C library's start */
};

/* Returns NULL if the file cannot be mapped. */
static inline volatile struct meter *meter_map(int descriptor) {
    void *page =
        mmap(NULL, sizeof(struct meter), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    return page == MAP_FAILED ? NULL : page;
}

#endif

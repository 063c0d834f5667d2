/* What a hook needs to count a process's instructions. count.py mirrors it. */
#ifndef PQRIG_COUNT_H
#define PQRIG_COUNT_H

#include "qemu_meter.h"

#include <unicorn/unicorn.h>

/* The program's code, which never changes, and the length of the block at each halfword of it. */
struct counter {
    volatile struct meter *meter;
    const uint8_t *bytes;
    struct block {
        uint16_t size, instructions;
    } *blocks;
    uint32_t address, size;
};

static inline int in_thumb(uc_engine *uc) {
    uint32_t status;
    uc_reg_read(uc, UC_ARM_REG_CPSR, &status);
    return status >> 5 & 1;
}

#endif

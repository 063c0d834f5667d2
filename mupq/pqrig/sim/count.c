/* Hooks on blocks, one for each instruction set, that make a meter's time the instructions run. */
#include "count.h"

void count_aarch64(uc_engine *uc, uint64_t address, uint32_t size, void *user) {
    (void)uc, (void)address;
    ((struct counter *)user)->meter->time += size / 4;
}

void count_armv7a(uc_engine *uc, uint64_t address, uint32_t size, void *user) {
    const struct counter *code = user;
    const uint64_t offset = address - code->address;
    if (offset >= code->size)
        return;
    struct block *block = &code->blocks[offset / 2];
    if (block->size != size) {
        const int thumb = in_thumb(uc);
        *block = (struct block){(uint16_t)size, 0};
        for (uint64_t at = offset; at < offset + size; block->instructions++)
            at += thumb && code->bytes[at + 1] < 0xe8 ? 2 : 4;
    }
    code->meter->time += block->instructions;
}

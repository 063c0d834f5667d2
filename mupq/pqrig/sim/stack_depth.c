/* Keeps the lowest value of the stack pointer. stack_depth.py mirrors the structure. */
#include <stdint.h>
#include <unicorn/unicorn.h>

struct watch {
    uint64_t lowest;
    int32_t stack_pointer; /* Unicorn's number for it */
};

void look(uc_engine *uc, uint64_t address, uint32_t size, void *user) {
    struct watch *watch = user;
    uint64_t value = 0;
    (void)address, (void)size;
    uc_reg_read(uc, watch->stack_pointer, &value);
    if (value < watch->lowest)
        watch->lowest = value;
}

/* What the source named by a kernels.toml defines. KERNEL_INPUT_BYTES and KERNEL_OUTPUT_BYTES come
 * from the manifest; KERNEL_CAPACITY is the longest input that kernel_load will be given. */
#ifndef PQRIG_KERNEL_H
#define PQRIG_KERNEL_H

#include <stddef.h>
#include <stdint.h>

#define KERNEL_CAPACITY                                                                            \
    (PQRIG_MESSAGE_BYTES > KERNEL_INPUT_BYTES ? PQRIG_MESSAGE_BYTES : KERNEL_INPUT_BYTES)

#ifndef KERNEL_ANY_STATUS
#define KERNEL_ANY_STATUS 0 /* 1 if what kernel_call returns means nothing */
#endif

/* Inputs that one call works on. */
extern const unsigned kernel_lanes;

/* Sets one lane's input. The length is KERNEL_INPUT_BYTES unless the kernel is `any_length`. */
void kernel_load(unsigned lane, const uint8_t *input, size_t length);

/* The timed call, which may be repeated without a load. Returns 0. */
int kernel_call(void);

/* Reads one lane's output. */
void kernel_store(unsigned lane, uint8_t output[KERNEL_OUTPUT_BYTES]);

#endif

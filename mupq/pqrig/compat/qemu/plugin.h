/* The calls that pqrig uses of QEMU's plugin interface, for which distributions ship no header.
 * See "QEMU TCG Plugins" in QEMU's manual. */
#ifndef PQRIG_PLUGIN_H
#define PQRIG_PLUGIN_H

#include "qemu_meter.h"

#include <stddef.h>
#include <stdlib.h>

#define EXPORTED __attribute__((visibility("default")))

struct qemu_plugin_tb;
enum { QEMU_PLUGIN_CB_NO_REGS };

void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id,
                                           void (*translated)(uint64_t id,
                                                              struct qemu_plugin_tb *block));
void qemu_plugin_register_vcpu_tb_exec_cb(struct qemu_plugin_tb *block,
                                          void (*entered)(unsigned cpu, void *user), int flags,
                                          void *user);
size_t qemu_plugin_tb_n_insns(const struct qemu_plugin_tb *block);
uint64_t qemu_plugin_tb_vaddr(const struct qemu_plugin_tb *block);

EXPORTED int qemu_plugin_version = PLUGIN_VERSION;
EXPORTED int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv);

/* Returns the file descriptor that an environment variable names, or -1. */
static inline int inherited_descriptor(const char *name) {
    const char *text = getenv(name);
    return text == NULL ? -1 : atoi(text);
}

#endif

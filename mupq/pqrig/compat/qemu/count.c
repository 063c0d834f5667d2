/* Makes the meter's time the number of instructions run. */
#include "plugin.h"

static volatile struct meter *meter;

static void entered(unsigned cpu, void *length) {
    (void)cpu;
    meter->time += (uintptr_t)length;
}

static void translated(uint64_t id, struct qemu_plugin_tb *block) {
    (void)id;
    void *length = (void *)(uintptr_t)qemu_plugin_tb_n_insns(block);
    qemu_plugin_register_vcpu_tb_exec_cb(block, entered, QEMU_PLUGIN_CB_NO_REGS, length);
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv) {
    (void)info, (void)argc, (void)argv;
    meter = meter_map(inherited_descriptor("PQRIG_METER"));
    qemu_plugin_register_vcpu_tb_trans_cb(id, translated);
    return meter == NULL;
}

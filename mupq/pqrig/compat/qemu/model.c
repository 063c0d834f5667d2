/* Feeds the blocks that QEMU runs to a model, whose callbacks go over a socket. */
#include "../../sim/aarch64/model.h"

#include "plugin.h"

#include <unistd.h>

static struct model model;
static int server;

static void send(uint32_t tally, uint64_t a, uint64_t b, const struct totals *totals) {
    const uint64_t words[] = {tally, a, b, totals->count, totals->cycles, totals->instructions};
    if (write(server, words, sizeof words) != sizeof words)
        abort();
}

static void receive(void *into, size_t bytes) {
    for (ssize_t got; bytes; bytes -= (size_t)got, into = (char *)into + got)
        if ((got = read(server, into, bytes)) <= 0)
            abort();
}

static void ask(uint64_t address, uint32_t instructions, struct description *into) {
    uint32_t reply[2];
    send(0, address, instructions, &(struct totals){0});
    receive(reply, sizeof reply);
    struct micro *micros = allocate(reply[1] * sizeof *micros);
    receive(micros, reply[1] * sizeof *micros);
    *into = (struct description){{micros, reply[1]}, reply[0]};
}

static void entered(unsigned cpu, void *block) {
    (void)cpu;
    if (model.meter->wanted)
        enter_block(&model, block);
}

static void translated(uint64_t id, struct qemu_plugin_tb *tb) {
    (void)id;
    void *block = new_block(&model, qemu_plugin_tb_vaddr(tb), (uint32_t)qemu_plugin_tb_n_insns(tb));
    qemu_plugin_register_vcpu_tb_exec_cb(tb, entered, QEMU_PLUGIN_CB_NO_REGS, block);
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv) {
    (void)info, (void)argc, (void)argv;
    model.meter = meter_map(inherited_descriptor("PQRIG_METER"));
    model.describe = ask, model.collect = send;
    server = inherited_descriptor("PQRIG_MODEL");
    receive(&model.replay.limits, sizeof model.replay.limits);
    qemu_plugin_register_vcpu_tb_trans_cb(id, translated);
    return model.meter == NULL;
}

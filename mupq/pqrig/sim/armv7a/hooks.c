/* Runs the instructions of one extension for Unicorn, and counts them. The extension's folder is on
 * the include path. common/extension_macros.inc gives the encoding. */
#include "../count.h"

#include <string.h>
#include <unicorn/unicorn.h>

/* A register of 32, 64 or 128 bits. The rest of a source is zero; that of a result is ignored. */
typedef union {
    uint64_t d[2];
    uint32_t s[4];
} operand;

#define UNUSED __attribute__((unused))
#define SEMANTICS(function)                                                                        \
    static operand function(UNUSED operand n, UNUSED operand m, UNUSED unsigned immediate)
#include "semantics.h"

enum { WORDS_s = 1, WORDS_d = 2, WORDS_q = 4 };

/* pqrig.sim.armv7a.extension mirrors this. */
struct form {
    const char *mnemonic;
    operand (*function)(operand, operand, unsigned);
    unsigned words[3], immediates;
};

#pragma GCC diagnostic error "-Woverride-init"
#define INSTRUCTION(opcode, mnemonic, function, d, n, m, immediates)                               \
    [opcode] = {#mnemonic, function, {WORDS_##d, WORDS_##n, WORDS_##m}, immediates},
const struct form forms[16] = {
#include "instructions.h"
};

void evaluate(unsigned opcode, operand *result, const operand sources[2], unsigned immediate) {
    *result = forms[opcode].function(sources[0], sources[1], immediate);
}

/* The Neon registers, fetched as they are needed. */
struct file {
    uint32_t words[64], fetched, changed;
};

static uint32_t *reach(uc_engine *uc, struct file *file, unsigned number, unsigned words) {
    for (unsigned d = number * words / 2; 2 * d < (number + 1) * words; d++)
        if (!(file->fetched >> d & 1)) {
            uc_reg_read(uc, UC_ARM_REG_D0 + (int)d, &file->words[2 * d]);
            file->fetched |= 1u << d;
        }
    return &file->words[number * words];
}

static bool execute(uc_engine *uc, struct file *file, uint32_t word) {
    const struct form *form = &forms[word >> 20 & 15];
    const unsigned immediate = word >> 15 & 31,
                   numbers[] = {word >> 10 & 31, word >> 5 & 31, word & 31};
    if (word >> 24 != 0xff || !form->function || (immediate && immediate >= form->immediates))
        return false;
    operand values[3] = {0};
    for (unsigned i = 0; i < 3; i++) {
        if (numbers[i] * form->words[i] >= 64)
            return false;
        const uint32_t *from = reach(uc, file, numbers[i], form->words[i]);
        for (unsigned j = 0; j < form->words[i]; j++)
            values[i].s[j] = from[j];
    }
    values[0] = form->function(values[1], values[2], immediate);
    for (unsigned j = 0, at = numbers[0] * form->words[0]; j < form->words[0]; j++, at++) {
        file->words[at] = values[0].s[j];
        file->changed |= 1u << at / 2;
    }
    return true;
}

/* Runs the extension's instructions from here up to the next other one. Its block has counted the
 * first. */
bool undefined(uc_engine *uc, void *user) {
    const struct counter *code = user;
    struct file file;
    uint32_t first, pc, word;
    file.fetched = file.changed = 0;
    uc_reg_read(uc, UC_ARM_REG_PC, &first);
    if (in_thumb(uc))
        return false;
    for (pc = first; pc - code->address <= code->size - 4; pc += 4) {
        memcpy(&word, code->bytes + (pc - code->address), 4);
        if (!execute(uc, &file, word))
            break;
    }
    if (pc == first)
        return false;
    for (; file.changed; file.changed &= file.changed - 1) {
        const int d = __builtin_ctz(file.changed);
        uc_reg_write(uc, UC_ARM_REG_D0 + d, &file.words[2 * d]);
    }
    code->meter->time += (pc - first) / 4 - 1;
    uc_reg_write(uc, UC_ARM_REG_PC, &pc);
    return true;
}

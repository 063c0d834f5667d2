"""What the tracker is told of an instruction, against what Unicorn does with it."""

import random

import capstone
import pytest
import unicorn
from unicorn import arm64_const as a64

from pqrig.sim.aarch64.secrets import effect_of
from pqrig.sim.tracker import Action

# By the tracker's numbers.
REGISTERS = [getattr(a64, f"UC_ARM64_REG_X{n}") for n in range(31)] + [a64.UC_ARM64_REG_NZCV]
REGISTERS += [getattr(a64, f"UC_ARM64_REG_Q{n}") for n in range(32)]
BYTES = [range(8)] * 31 + [range(3, 4)] + [range(16)] * 32
# Bits 25 to 28 of the computing instructions: with immediates, registers, and vectors.
GROUPS = (0b1000, 0b1001, 0b0101, 0b1101, 0b0111, 0b0111, 0b0111, 0b1111)


def instructions(chance, count):
    decoder = capstone.Cs(capstone.CS_ARCH_ARM64, capstone.CS_MODE_ARM)
    while count:
        word = chance.getrandbits(32) & ~(15 << 25) | chance.choice(GROUPS) << 25
        # Few registers, so that they often coincide.
        code = (word & ~(0b11000 | 0b11000 << 5)).to_bytes(4, "little")
        for _, _, name, text in decoder.disasm_lite(code, 0):
            if "sp" not in text and (effect := effect_of(name, text)):
                count -= 1
                yield code, f"{name} {text}", effect


def predicted(effect, source, byte):
    """The bytes of each register that tracker.c then takes to be secret."""
    secret = {source: 1 << byte}
    seen = not (effect.narrow >> source & 1 and byte >= 4)
    result = touched = effect.whole if effect.reads >> source & 1 and seen else 0
    for n in range(effect.count):
        if effect.data[n + 1] == source:
            result, touched = result | effect.routes[n][byte], effect.whole
    secret |= {n: touched for n in range(64) if effect.writes >> n & 1}
    return secret | ({effect.data[0]: result} if effect.action == Action.ROUTE else {})


@pytest.mark.parametrize("count", [1500, pytest.param(60_000, marks=pytest.mark.full)])
def test_no_byte_depends_on_a_secret_unless_the_tracker_knows(count):
    chance, ran = random.Random(count), set()
    engine = unicorn.Uc(unicorn.UC_ARCH_ARM64, unicorn.UC_MODE_ARM)
    engine.ctl_set_cpu_model(a64.UC_CPU_ARM64_MAX)
    engine.reg_write(a64.UC_ARM64_REG_CPACR_EL1, 3 << 20)
    engine.mem_map(0, 1 << 20)
    watched = [*range(8), 31, *range(32, 40)]

    def after(address, values):
        engine.reg_write_batch(list(zip(REGISTERS, values, strict=True)))
        engine.emu_start(address, address + 4)
        return engine.reg_read_batch([REGISTERS[n] for n in watched])

    for index, (code, text, effect) in enumerate(instructions(chance, count)):
        engine.mem_write(address := 8 * index, code)
        # Small values keep shifts, table indices and exponents in range.
        small = chance.choice([255, 255, 63, 7])
        values = [sum((chance.getrandbits(8) & small) << 8 * b for b in each) for each in BYTES]
        values[31] = chance.getrandbits(4) << 28
        try:
            before = after(address, values)
        except unicorn.UcError:
            continue
        ran.add(text.split()[0])
        fields = {code[0] & 31, int.from_bytes(code[:2], "little") >> 5 & 31, code[2] & 31}
        for source in {31, *(n for n in fields if n < 31), *(32 + n for n in fields)}:
            byte = chance.choice(BYTES[source])
            other = list(values)
            other[source] ^= (
                chance.randrange(16, 256) if source == 31 else chance.randint(1, small)
            ) << 8 * byte
            known = predicted(effect, source, byte)
            for n, old, new in zip(watched, before, after(address, other), strict=True):
                changed = sum(1 << b for b in range(16) if (old ^ new) >> 8 * b & 255)
                allowed = 0xFFFF * bool(known.get(n)) if n == 31 else known.get(n, 0)
                assert not changed & ~allowed, f"{text}: from byte {byte} of {source} to {n}"
    assert len(ran) > 150

"""The routines behind pqm4's `aes.h` and `aes-publicinputs.h`. mupq/pqm4/aes.c describes the
fixsliced state and keys, and computes the same in C."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from pqrig.catalog import TREE
from pqrig.generate.allocate import allocate
from pqrig.generate.armv7m import thumb
from pqrig.generate.armv7m.routine import REGISTERS
from pqrig.generate.armv7m.timing import cortex_m4
from pqrig.generate.backend import Backend
from pqrig.generate.program import LOOK_UP, Block, Builder, Place, Shift, Stack, Value
from pqrig.generate.schedule import Effort, schedule
from pqrig.generate.spill import spill

_EFFORT = Effort(8)
_BYTES = 0x01010101
# The gates of the S-box, in an order that annealing found to spill few values from 14 registers.
_ORDER = """
T5 T3 T4 T7 T12 T21 T18 T22 T11 T1 T2 T6 T16 T15 T27 T19 M12 M11 T13 T20 M4 T14 M1 M3 T8 M5 M13 T10
T24 T9 M17 T23 M14 M2 M6 M16 T26 M7 M15 M8 M18 T17 M9 M10 M21 M20 T25 M22 M19 M23 M25 M27 M31 M33
M32 M38 M26 M50 M28 M29 M34 M37 M24 M36 M43 M30 M39 M59 M35 M58 M40 M51 M49 M60 L8 M41 M54 M42 M45
M52 M53 L9 L4 M63 L10 M62 M61 L19 L18 L27 L14 L0 M48 L5 M44 L12 L6 M46 L2 L11 L28 L23 M47 L25 S5
M55 M56 M57 L3 L22 L7 L1 L16 L17 L29 L20 S2 L13 L15 S0 S3 S1 L21 L26 L24 S4 S7 S6
"""
Words = Sequence[Value]


def _gates() -> dict[str, tuple[str, str, str]]:
    """Those of aes_sbox.h, whose outputs become S0 to S7. The keys make up for its four NOTs."""
    text = (TREE / "common" / "aes_sbox.h").read_text(encoding="utf-8")
    found = re.findall(r"(\w+) = (?:~\()?(\w+) ([&^]) (\w+)", re.sub(r"plane\[(\d)]", r"S\1", text))
    return {name: ("and" if sign == "&" else "eor", a, b) for name, a, sign, b in found}


class _Function:
    """A leaf function of blocks."""

    def __init__(self, name: str) -> None:
        self.name, self.code, self.stack = name, Builder(), Stack(4)
        self.lines: list[str] = []

    def block(
        self,
        inputs: int,
        body: Callable[[Words], Words],
        entry: Words = REGISTERS,
        exit: Words = REGISTERS,
    ) -> None:
        """Its inputs are in the first registers of `entry`, and its outputs in those of `exit`."""
        outputs = body(self.code.arguments(inputs))
        block: Block = spill(self.code.end_block(outputs), len(REGISTERS), self.stack)
        block = schedule(block, cortex_m4(), len(REGISTERS), _EFFORT)
        assigned = allocate(block, REGISTERS, entry[:inputs], exit[: len(outputs)])
        self.lines += thumb.lines(block, assigned, narrow=False)

    def xor(self, left: Value, right: Value, rotation: int = 0) -> Value:
        shift = Shift("ror", rotation % 32) if rotation % 32 else None
        return self.code.compute("eor", left, right, shift=shift)

    def source(self) -> Iterator[str]:
        name, frame = self.name, self.stack.size
        yield from ("", f'    .section .text.{name}, "ax", %progbits', "    .balign 4")
        yield from (f"    .global {name}", f"    .type {name}, %function", f"{name}:")
        yield from ("    push.w  {r4-r11, lr}", f"    sub.w   sp, sp, #{frame}", *self.lines)
        yield from (f"    add.w   sp, sp, #{frame}", "    pop.w   {r4-r11, pc}")
        yield f"    .size {name}, . - {name}"


class _Fixsliced(_Function):
    def sub_bytes(self, planes: Words) -> Words:
        values, gates = {f"U{7 - bit}": each for bit, each in enumerate(planes)}, _gates()
        for name in _ORDER.split():
            operation, left, right = gates[name]
            values[name] = self.code.compute(operation, values[left], values[right])
        return [values[f"S{bit}"] for bit in range(8)]

    def sub_word(self) -> Iterator[str]:
        """uint32_t sub_word(uint32_t word), less the S-box's constant."""

        def body(arguments: Words) -> Words:
            (word,), op = arguments, self.code.compute
            planes = self.sub_bytes([word, *(op("lsr", word, immediate=b) for b in range(1, 8))])
            result, *others = (op("and", each, immediate=_BYTES) for each in planes)
            for bit, each in enumerate(others, start=1):
                result = self.xor(result, each, -bit)
            return [result]

        self.block(1, body)
        return self.source()

    def encrypt(self) -> Iterator[str]:
        """void encrypt(uint8_t out[32], const uint8_t in[32], const uint32_t *keys, int rounds)"""
        self.block(4, self.begin)
        self.lines.append("1:")
        # Before the last round, 9, 11 or 13 have been done.
        for skipped, branch in ((1, "beq.w   2f"), (2, ""), (3, "beq.w   2f"), (0, "b.w     1b")):
            self.block(8, partial(self.round, skipped=skipped))
            self.lines += [f"    {branch}"] * bool(branch)
        self.lines.append("2:")
        self.block(8, lambda planes: self.add_key(self.sub_bytes(planes)))
        rounds = self.stack.place("rounds").offset
        self.lines += [f"    ldr.w   lr, [sp, #{rounds}]", "    tst.w   lr, #2", "    beq.w   3f"]
        self.block(8, lambda planes: [self.swap(each, each, 4, 0x0F000F00)[0] for each in planes])
        self.lines.append("3:")
        self.block(8, self.end)
        return self.source()

    def begin(self, arguments: Words) -> Words:
        code, (out, blocks, keys, rounds) = self.code, arguments
        last = code.compute("add", keys, rounds, shift=Shift("lsl", 5))
        for name, value in (("out", out), ("keys", keys), ("rounds", rounds), ("last", last)):
            code.store(value, self.stack.place(name))
        words = [code.load(Place(blocks, i % 2 * 16 + i // 2 * 4)) for i in range(8)]
        return self.add_key(self.transpose(words))

    def end(self, planes: Words) -> Words:
        out = self.code.load(self.stack.place("out"))
        for i, word in enumerate(self.transpose(planes)):
            self.code.store(word, Place(out, i % 2 * 16 + i // 2 * 4))
        return []

    def round(self, planes: Words, skipped: int) -> Words:
        return self.add_key(self.mix_columns(self.sub_bytes(planes), skipped), bool(skipped % 2))

    def add_key(self, planes: Words, compare: bool = False) -> Words:
        code = self.code
        keys = code.load(self.stack.place("keys"))
        result = [self.xor(each, code.load(Place(keys, 4 * b))) for b, each in enumerate(planes)]
        code.store(keys := code.compute("add", keys, immediate=32), self.stack.place("keys"))
        if compare:
            code.compare(keys, code.load(self.stack.place("last")))
        return result

    def pieces(self, plane: Value, rows: int, skipped: int) -> list[tuple[Value, int]]:
        """Words and their rotations, whose sum has each byte `rows` further down its column."""
        if not (bits := 2 * rows * skipped % 8):
            return [(plane, 8 * rows)]
        low = ((1 << bits) - 1) * _BYTES
        wrapped, others = (self.code.compute(op, plane, immediate=low) for op in ("and", "bic"))
        return [(others, 8 * rows + bits), (wrapped, 8 * rows + bits - 8)]

    def mix_columns(self, planes: Words, skipped: int) -> Words:
        mixed, pairs = {}, {}
        for bit in (7, *range(7), 7):
            if bit not in pairs:
                (below, rotation), *others = self.pieces(planes[bit], 1, skipped)
                for piece, own in others:
                    below = self.xor(below, piece, own - rotation)
                pairs[bit] = self.xor(planes[bit], below, rotation), below
                if bit == 7:
                    continue
            pair, below = pairs[bit]
            total = self.xor(pairs[(bit - 1) % 8][0], below, rotation)
            terms = [*self.pieces(pair, 2, skipped), *[(pairs[7][0], 0)] * (0x1A >> bit & 1)]
            for term in terms:
                total = self.xor(total, *term)
            mixed[bit] = total
        return [mixed[bit] for bit in range(8)]

    def swap(self, high: Value, low: Value, distance: int, mask: int) -> tuple[Value, Value]:
        """Exchanges the masked bits of `low` with those `distance` above them in `high`."""
        difference = self.code.compute("and", self.xor(low, high, distance), immediate=mask)
        changed = self.xor(low, difference)
        return self.xor(changed if high == low else high, difference, -distance), changed

    def transpose(self, words: Words) -> Words:
        words = list(words)
        for distance in (1, 2, 4):
            mask = 0xFFFFFFFF // ((1 << distance) + 1)
            for i in (i for i in range(8) if not i & distance):
                words[i], words[i + distance] = self.swap(
                    words[i], words[i + distance], distance, mask
                )
        return words


class _ByTable(_Function):
    """The state is four columns, the keys, the last of them, and the table."""

    def encrypt(self) -> Iterator[str]:
        """void encrypt(uint8_t out[16], const uint8_t in[16], const uint32_t *keys, int rounds)"""
        # A round reads all its columns to the end, so two sets of registers take turns.
        even, odd = range(7), (8, 9, 10, 11, 4, 5, 6)
        self.block(4, self.begin, exit=odd)
        self.lines.append("    movw    r6, #:lower16:pqrig_aes_mixed_sbox")
        self.lines += ["    movt    r6, #:upper16:pqrig_aes_mixed_sbox", "    b.w     2f", "1:"]
        self.block(7, partial(self.round, closing=False), even, odd)
        self.lines.append("2:")
        self.block(7, partial(self.round, closing=True), odd, even)
        self.lines.append("    bne.w   1b")
        self.block(7, self.end)
        return self.source()

    def begin(self, arguments: Words) -> Words:
        code, (out, block, keys, rounds) = self.code, arguments
        code.store(out, self.stack.place("out"))
        last = code.compute("add", keys, rounds, shift=Shift("lsl", 4))
        loaded = [[code.load(Place(base, 4 * c)) for c in range(4)] for base in (block, keys)]
        return [*map(self.xor, *loaded), code.compute("add", keys, immediate=16), last]

    def entries(self, state: Words, column: int) -> list[Value]:
        op, table = self.code.compute, state[6]
        indices = [op("ubfx", state[(column + r) % 4], immediate=f"#{8 * r}, #8") for r in range(4)]
        return [op(LOOK_UP, table, index, shift=Shift("lsl", 2)) for index in indices]

    def round(self, state: Words, closing: bool) -> Words:
        code, (keys, last, table) = self.code, state[4:]
        columns = []
        for column in range(4):
            entries, total = self.entries(state, column), code.load(Place(keys, 4 * column))
            for row, entry in enumerate(entries):
                total = self.xor(total, entry, -8 * row)
            columns.append(total)
        keys = code.compute("add", keys, immediate=16)
        if closing:
            code.compare(keys, last)
        return [*columns, keys, last, table]

    def end(self, state: Words) -> Words:
        code = self.code
        out = code.load(self.stack.place("out"))
        for column in range(4):
            entries, total = self.entries(state, column), code.load(Place(state[4], 4 * column))
            for row, entry in enumerate(entries):
                total = self.xor(total, code.compute("and", entry, immediate=0xFF00), 8 - 8 * row)
            code.store(total, Place(out, 4 * column))
        return []


def _file(*functions: Iterator[str]) -> Iterator[str]:
    yield from ("    .syntax unified", "    .thumb", *(line for each in functions for line in each))


def folders() -> list[Backend]:
    sources = {
        "aes.s": lambda: _file(
            _Fixsliced("pqrig_aes_sub_word").sub_word(), _Fixsliced("pqrig_aes_encrypt").encrypt()
        ),
        "aes-publicinputs.s": lambda: _file(_ByTable("pqrig_aes_encrypt_by_table").encrypt()),
    }
    return [Backend("mupq/pqm4/armv7m", None, sources)]

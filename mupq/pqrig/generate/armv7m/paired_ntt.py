"""An NTT of seven levels on 128 words, each a pair of 16-bit coefficients, with the DSP extension.

Products are Plantard's, as in Huang, Zhang, Zhao, Liu, Cheung, Koç and Chen, "Improved Plantard
Arithmetic for Lattice-based Cryptography" (TCHES 2022). One register holds both of their constants.
The outer pass does three levels on a column of eight words. The inner one does four on sixteen
words in a row, half of which wait in memory.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from pqrig.generate.allocate import allocate
from pqrig.generate.armv7m import thumb
from pqrig.generate.armv7m.routine import REGISTERS
from pqrig.generate.constants import scaled
from pqrig.generate.program import Block, Builder, Place, Shift, Value
from pqrig.generate.schedule import Effort, Goal, schedule

_WORDS, _COLUMNS, _ROW = 128, 16, 16
_NUDGE = 8  # added to the top 16 bits of a fraction, so that rounding down is right


@dataclass(frozen=True)
class Ring:
    prefix: str
    q: int
    zetas: Sequence[int]  # in bit-reversed order
    inverse_zetas: Sequence[int]
    scale: int  # what the inverse multiplies its sums by,
    scaling_blocks: int  # in the level that has so many blocks


class _Pass:
    """One turn of a loop. Its factors are listed in the order of their words in the table."""

    def __init__(self, ring: Ring, inverse: bool) -> None:
        self.ring, self.inverse, self.code = ring, inverse, Builder()
        self.data, self.table, self.constants = self.code.arguments(3)
        self.factors: list[int] = []

    def load(self, word: int) -> Value:
        return self.code.load(Place(self.data, 4 * word))

    def store(self, word: int, value: Value) -> None:
        self.code.store(value, Place(self.data, 4 * word))

    def factor(self, z: int) -> Value:
        self.factors.append(z)
        return self.code.load(Place(self.table, 4 * len(self.factors) - 4), thumb.LOAD_CONSTANT)

    def zeta(self, blocks: int, block: int) -> Value:
        if self.inverse:
            return self.factor(self.ring.inverse_zetas[2 * blocks - 1 - block])
        return self.factor(self.ring.zetas[blocks + block])

    def times(self, pair: Value, factor: Value) -> Value:
        do = self.code.compute
        fractions = [do(name, factor, pair, self.constants) for name in ("smlawb", "smlawt")]
        low, high = (do("smulbt", each, self.constants) for each in fractions)
        return do("pkhtb", high, low, shift=Shift("asr", 16))

    def butterfly(self, a: Value, b: Value, zeta: Value) -> tuple[Value, Value]:
        if self.inverse:
            total, difference = self.code.compute("uadd16", a, b), self.code.compute("usub16", b, a)
            return total, self.times(difference, zeta)
        product = self.times(b, zeta)
        return self.code.compute("uadd16", a, product), self.code.compute("usub16", a, product)

    def levels(self, x: list[Value], blocks: int, block: int) -> list[Value]:
        """All the levels on these words, which are one block of so many."""
        if len(x) == 1:
            return x
        half = len(x) // 2

        def below(words: list[Value]) -> list[Value]:
            first = self.levels(words[:half], 2 * blocks, 2 * block)
            return first + self.levels(words[half:], 2 * blocks, 2 * block + 1)

        x = below(x) if self.inverse else x
        zeta = self.zeta(blocks, block)
        pairs = [self.butterfly(a, b, zeta) for a, b in zip(x[:half], x[half:], strict=True)]
        sums, others = ([pair[i] for pair in pairs] for i in (0, 1))
        if self.inverse and blocks == self.ring.scaling_blocks:
            scale = self.factor(self.ring.scale)
            sums = [self.times(each, scale) for each in sums]
        return sums + others if self.inverse else below(sums + others)

    def in_place(self, words: range, blocks: int, block: int) -> None:
        results = self.levels([*map(self.load, words)], blocks, block)
        for word, value in zip(words, results, strict=True):
            self.store(word, value)

    def end(self) -> tuple[Block, list[int]]:
        return self.code.end_block([self.data, self.table, self.constants]), self.factors


def _column(ring: Ring, inverse: bool) -> tuple[Block, list[int]]:
    turn = _Pass(ring, inverse)
    turn.in_place(range(0, _WORDS, _COLUMNS), 1, 0)
    return turn.end()


def _row(ring: Ring, inverse: bool, row: int) -> tuple[Block, list[int]]:
    turn, rows, half = _Pass(ring, inverse), _WORDS // _ROW, _ROW // 2
    waiting = range(half, _ROW)
    if inverse:
        turn.in_place(waiting, 2 * rows, 2 * row + 1)
        held = turn.levels([*map(turn.load, range(half))], 2 * rows, 2 * row)
        zeta = turn.zeta(rows, row)
        for i in range(half):
            total, product = turn.butterfly(held[i], turn.load(half + i), zeta)
            turn.store(i, total)
            turn.store(half + i, product)
    else:
        zeta, held = turn.zeta(rows, row), []
        for i in range(half):
            total, difference = turn.butterfly(turn.load(i), turn.load(half + i), zeta)
            turn.store(half + i, difference)
            held.append(total)
        for i, value in enumerate(turn.levels(held, 2 * rows, 2 * row)):
            turn.store(i, value)
        turn.in_place(waiting, 2 * rows, 2 * row + 1)
    return turn.end()


def _loop(
    block: Block, turns: int, words: int, factors: int, goal: Goal, narrow: bool
) -> Iterator[str]:
    """Each turn moves r0 on by so many words, and r1 by so many factors. It puts r0 back."""
    block = schedule(block, goal, len(REGISTERS), Effort(width=12))
    assigned = allocate(block, REGISTERS, range(3), worth=thumb.worth(block))
    yield from (f"    add.w   r3, r0, #{4 * words * turns}", "    str.w   r3, [sp]", "1:")
    yield from thumb.lines(block, assigned, narrow)
    yield from ("    ldr.w   r3, [sp]", f"    add.w   r0, r0, #{4 * words}")
    yield from [f"    add.w   r1, r1, #{4 * factors}"] * bool(factors)
    yield from ("    cmp.w   r0, r3", "    bne.w   1b")
    yield f"    sub.w   r0, r0, #{4 * words * turns}"


def _function(ring: Ring, inverse: bool, goal: Goal, narrow: bool) -> Iterator[str]:
    name = f"{ring.prefix}_{'inverse_' * inverse}ntt"
    column, outer = _column(ring, inverse)
    rows = [_row(ring, inverse, row) for row in range(_WORDS // _ROW)]
    inner = [z for _, factors in rows for z in factors]
    loops = [
        _loop(column, _COLUMNS, 1, 0, goal, narrow),
        _loop(rows[0][0], len(rows), _ROW, len(rows[0][1]), goal, narrow),
    ]
    yield from ("", f'    .section .text.{name}, "ax", %progbits', "    .balign 8")
    yield from (f"    .global {name}", f"    .type {name}, %function", f"{name}:")
    yield from ("    push.w  {r3-r11, lr}", "    adr.w   r1, 2f")
    yield from (f"    movw    r2, #{_NUDGE}", f"    movt    r2, #{ring.q}")
    yield from loops[inverse]
    if not inverse:
        yield f"    add.w   r1, r1, #{4 * len(outer)}"
    yield from (*loops[not inverse], "    pop.w   {r3-r11, pc}", "2:")
    factors = inner + outer if inverse else outer + inner
    words = [f"0x{scaled(z % ring.q, 32, ring.q):08x}" for z in factors]
    yield from ("    .word " + ", ".join(words[i : i + 7]) for i in range(0, len(words), 7))
    yield f"    .size {name}, . - {name}"


def source(ring: Ring, goal: Callable[[], Goal], narrow: bool) -> Iterator[str]:
    yield from ("    .syntax unified", "    .thumb")
    for inverse in (False, True):
        yield from _function(ring, inverse, goal(), narrow)

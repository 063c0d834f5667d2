"""x86 instructions on values. One operand may lie in memory, and some results overwrite one."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count

from pqrig.generate.program import LOAD, STORE, Block, Builder, Op, Value

Address = str  # in the assembler's syntax
Word = Value | Address

COPY = "mov"
TERNARY = "ternary"
_TRUTH = (0xF0, 0xCC, 0xAA)  # a function of these three is its own truth table
Logic = Callable[[int, int, int], int]


def xor3(a: int, b: int, c: int) -> int:
    return a ^ b ^ c


def truth_table(function: Logic) -> int:
    return function(*_TRUTH) & 0xFF


class Code(Builder):
    """An address, if an instruction has one, is its `immediate`."""

    def register(self, word: Word) -> Value:
        return self.compute(LOAD, immediate=word) if isinstance(word, Address) else word

    def write(self, value: Value, address: Address, name: str = STORE) -> None:
        self._ops.append(Op(name, None, (value,), immediate=address))

    def commuting(self, name: str, a: Word, b: Word) -> Value:
        if isinstance(a, Address):
            a, b = b, a
        if isinstance(b, Address):
            return self.compute(name, self.register(a), immediate=b)
        return self.compute(name, self.register(a), b)

    def ternary(self, function: Logic, *words: Word) -> Value:
        return self.compute(TERNARY, *map(self.register, words), immediate=truth_table(function))


def with_copies(block: Block, overwriting: frozenset[str], commuting: frozenset[str]) -> Block:
    """Makes each `overwriting` instruction the last reader of its first operand: by exchanging its
    operands if it is `commuting`, or else by a copy."""
    last = block.last_uses()
    copies = count(1 + max(last))

    def lowered(index: int, op: Op) -> Iterator[Op]:
        if op.name not in overwriting:
            yield op
            return
        choices = op.operands if op.name in commuting else op.operands[:1]
        dying = [place for place, value in enumerate(choices) if last[value] == index]
        if dying:
            yield _leading(op, dying[0])
        elif isinstance(op.immediate, Address) and op.name in commuting:
            yield Op(LOAD, loaded := next(copies), immediate=op.immediate)
            yield Op(op.name, op.result, (loaded, *op.operands))
        else:
            yield Op(COPY, copy := next(copies), op.operands[:1])
            yield replace(op, operands=(copy, *op.operands[1:]))

    ops = (each for index, op in enumerate(block.ops) for each in lowered(index, op))
    return replace(block, ops=tuple(ops))


def _leading(op: Op, place: int) -> Op:
    """The same instruction with that operand first."""
    order = [place, *(other for other in range(len(op.operands)) if other != place)]
    op = replace(op, operands=tuple(op.operands[each] for each in order))
    if op.name != TERNARY:
        return op
    assert isinstance(op.immediate, int)
    a, b, c = (_TRUTH[order.index(former)] for former in range(3))
    rows = ((a >> bit & 1) << 2 | (b >> bit & 1) << 1 | c >> bit & 1 for bit in range(8))
    return replace(op, immediate=sum((op.immediate >> row & 1) << n for n, row in enumerate(rows)))

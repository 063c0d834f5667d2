"""SHA-256 (FIPS 180-4, 6.2.2) with one word of each lane in an AVX-512 register: the compression
function, and the chains of sha2_block.h.

Most of a chain's block is the same at every step. What follows from that part alone is computed
once, before the loop, and what follows from the padding alone is computed here.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from pqrig.generate import sha2
from pqrig.generate.program import STORE, Block, Op, Value
from pqrig.generate.x86_64.code import Address, Code, Logic, Word, xor3
from pqrig.generate.x86_64.syntax import Unit, constants, function

CHAIN_WORDS = (4, 6, 8)
_HEAD_WORDS = 5  # and a half
_MASK = 2**32 - 1
_K = sha2.round_constants()


@dataclass(frozen=True)
class Known:
    number: int


@dataclass(frozen=True)
class Fixed:
    """Computed before the loop."""

    value: Value


Term = Known | Fixed | Value


def choice(g: int, f: int, e: int) -> int:
    return (e & f) ^ (~e & g)


def majority(c: int, b: int, a: int) -> int:
    return (a & b) ^ (a & c) ^ (b & c)


class _Routine:
    def __init__(self, unit: Unit, pool: list[int]) -> None:
        self.unit, self.pool = unit, pool
        self.before, self.loop = Code(), Code()
        self.kept: list[Value] = []  # on the stack, for the loop

    def at(self, base: str, index: int) -> Address:
        return f"{self.unit.word_bytes * index}(%{base})"

    def word(self, code: Code, term: Term) -> Word:
        if isinstance(term, Known):
            self.pool += [term.number] * (term.number not in self.pool)
            return self.unit.broadcast(f"{4 * self.pool.index(term.number)}(%rax)", 4)
        if not isinstance(term, Fixed):
            return term
        if code is self.before:
            return term.value
        self.kept += [term.value] * (term.value not in self.kept)
        return self.at("rsp", self.kept.index(term.value))

    def add(self, *terms: Term) -> Term:
        """What varies is added in the order given, after all that does not."""

        def total(code: Code, terms: Sequence[Term]) -> Value:
            words = (self.word(code, term) for term in terms)
            return code.register(reduce(lambda a, b: code.commuting("add", a, b), words))

        number = sum(term.number for term in terms if isinstance(term, Known)) & _MASK
        steady: list[Term] = [Known(number)] * (number != 0)
        if fixed := [term for term in terms if isinstance(term, Fixed)]:
            steady = [Fixed(total(self.before, [*fixed, *steady]))]
        if varying := [term for term in terms if isinstance(term, Value)]:
            return total(self.loop, [*steady, *varying])
        return steady[0] if steady else Known(0)

    def logic(self, function: Logic, *terms: Term) -> Term:
        code = self.before if all(isinstance(term, Fixed) for term in terms) else self.loop
        value = code.ternary(function, *(self.word(code, term) for term in terms))
        return Fixed(value) if code is self.before else value

    def sigma(self, term: Term, rights: Sequence[int], *, shifts: bool) -> Term:
        """The sum of three rotations to the right, the last of which `shifts` instead."""
        if isinstance(term, Known):
            parts = [(term.number << 32 | term.number) >> right & _MASK for right in rights]
            return Known(parts[0] ^ parts[1] ^ (term.number >> rights[2] if shifts else parts[2]))
        code, value = (self.before, term.value) if isinstance(term, Fixed) else (self.loop, term)
        parts = [code.compute("rol", value, immediate=32 - right) for right in rights]
        parts[2] = code.compute("shr", value, immediate=rights[2]) if shifts else parts[2]
        result = code.ternary(xor3, *parts)
        return Fixed(result) if code is self.before else result

    def rounds(self, state: Sequence[Term], block: Sequence[Term]) -> list[Term]:
        """Without the final additions. h joins its round's constant and word a round early, so
        that Ch can overwrite it."""
        w = list(block)
        a, b, c, d, e, f, g, h = state
        early = [h, Known(_K[0]), w[0]]
        for t in range(1, len(_K) + 1):
            if len(block) <= t < len(_K):
                low = self.sigma(w[t - 15], sha2.SMALL_SIGMA_0, shifts=True)
                high = self.sigma(w[t - 2], sha2.SMALL_SIGMA_1, shifts=True)
                w.append(self.add(w[t - 16], w[t - 7], low, high))
            following = [w[t], Known(_K[t]), g] if t < len(_K) else []
            following = [self.add(*following)] if isinstance(g, Value) else following
            chosen = self.logic(choice, g, f, e)
            t1 = self.add(*early, chosen, self.sigma(e, sha2.BIG_SIGMA_1, shifts=False))
            h, g, f, e, early = g, f, e, self.add(d, t1), following
            t2 = self.add(
                self.logic(majority, c, b, a), self.sigma(a, sha2.BIG_SIGMA_0, shifts=False)
            )
            d, c, b, a = c, b, a, self.add(t1, t2)
        return [a, b, c, d, e, f, g, h]

    def varying(self, term: Term) -> Value:
        return self.loop.register(self.word(self.loop, term))

    def compression(self) -> Iterator[str]:
        """%rdi points at the state, and %rsi at the block."""
        code = self.loop
        state = [code.register(self.at("rdi", index)) for index in range(8)]
        block = [code.register(self.at("rsi", index)) for index in range(16)]
        for index, term in enumerate(self.rounds(state, block)):
            home = self.at("rdi", index)
            code.write(code.commuting("add", self.varying(term), home), home)
        yield from self.unit.assembly(code.end_block())

    def chain(self, words: int) -> Iterator[str]:
        """%rdi points at the value, %rsi at the state and %rdx at the head. %ecx counts."""
        before, loop = self.before, self.loop
        state = [
            Fixed(before.compute("vpbroadcastd", immediate=f"{4 * i}(%rsi)")) for i in range(8)
        ]
        head = [Fixed(before.register(self.at("rdx", index))) for index in range(_HEAD_WORDS)]
        *value, counter = loop.arguments(words + 1)
        highs = [counter, *(loop.compute("shl", word, immediate=16) for word in value)]
        lows: list[Term] = [*(loop.compute("shr", w, immediate=16) for w in value), Known(0x8000)]
        block = [*head, *map(self.add, highs, lows)]
        block += [
            *[Known(0)] * (15 - len(block)),
            Known(8 * (64 + 4 * _HEAD_WORDS + 2 + 4 * words)),
        ]
        results = [*map(self.add, self.rounds(state, block), state[:words])]
        body = loop.end_block([*map(self.varying, [*results, self.add(counter, Known(1 << 16))])])
        homes = [self.at("rdi", index) for index in range(words)]
        carried = [*map(before.register, [*homes, self.at("rdx", _HEAD_WORDS)])]
        start = self.keeping(before.end_block([*carried, *self.kept]), len(carried))
        for word, home in zip(loop.arguments(words), homes, strict=True):
            loop.write(word, home)
        yield from ("    push %rbp", "    mov %rsp, %rbp")
        yield from (f"    sub ${len(self.kept) * self.unit.word_bytes}, %rsp", "    and $-64, %rsp")
        yield from self.unit.assembly(start, into_loop=True)
        yield from ("    .p2align 6", "1:", *self.unit.assembly(body, into_loop=True))
        yield from ("    sub $1, %ecx", "    jne 1b", *self.unit.assembly(loop.end_block()))
        yield "    leave"

    def keeping(self, block: Block, carried: int) -> Block:
        """With each value that the loop reads stored as soon as it is made."""
        ops = []
        for op in block.ops:
            ops.append(op)
            if op.result in self.kept:
                place = self.at("rsp", self.kept.index(op.result))
                ops.append(Op(STORE, None, (op.result,), immediate=place))
        return replace(block, ops=tuple(ops), outputs=block.outputs[:carried])


def assembly(unit: Unit, symbol: str) -> Iterator[str]:
    pool: list[int] = []
    bodies = {symbol: _Routine(unit, pool).compression()}
    bodies |= {f"{symbol}_chain_{n}": _Routine(unit, pool).chain(n) for n in CHAIN_WORDS}
    for name, body in bodies.items():
        yield from function(
            name, ["    lea addends(%rip), %rax", *body, "    vzeroupper", "    ret"]
        )
    yield from ("", "    CONSTANTS", "    .p2align 6", *constants("addends", ".long", pool, 8))

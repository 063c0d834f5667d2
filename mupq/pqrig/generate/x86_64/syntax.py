"""The register files of x86-64, and how a block is allocated and printed for each."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from pqrig.generate.allocate import Assignment, allocate
from pqrig.generate.program import LOAD, STORE, Block, Op
from pqrig.generate.x86_64.code import COPY, TERNARY, Address, with_copies
from pqrig.generate.x86_64.order import Ordering

_COMMUTING = frozenset({"xor", "add", TERNARY})


@dataclass(frozen=True)
class Unit:
    """Registers, and the instructions on them. A name with no mnemonic is its own."""

    registers: tuple[str, ...]
    word_bytes: int  # of a register, in memory
    mnemonics: Mapping[str, str]
    overwriting: frozenset[str] = frozenset()
    masked: Mapping[str, str] | None = None  # what follows the destination of an instruction
    ordering: Ordering | None = None

    @property
    def vector(self) -> bool:
        return "mm" in self.registers[0]

    def broadcast(self, address: Address, element_bytes: int) -> Address:
        """As an AVX-512 instruction's last operand."""
        return f"{address}{{1to{max(16, self.word_bytes) // element_bytes}}}"

    def assembly(
        self, block: Block, *, entry: Sequence[int] | None = None, into_loop: bool = False
    ) -> Iterator[str]:
        """Its inputs are in the first registers, unless `entry` says otherwise. With `into_loop`
        its outputs end in those."""
        block = with_copies(block, self.overwriting, _COMMUTING)
        if self.ordering:
            block = self.ordering.apply(block, len(self.registers), self.overwriting)
        numbers, wanted = range(len(self.registers)), range(len(block.outputs))
        entry = range(len(block.inputs)) if entry is None else entry
        route = wanted if into_loop and block.inputs else None
        assigned = allocate(block, numbers, entry, route, overwriting=self.overwriting)
        if into_loop and not block.inputs:
            order = [*dict.fromkeys([*(assigned[value] for value in block.outputs), *numbers])]
            assigned = {value: order.index(number) for value, number in assigned.items()}
        yield from (self._line(op, assigned) for op in block.ops)
        if into_loop:
            yield from self._moves({n: assigned[value] for n, value in enumerate(block.outputs)})

    def _moves(self, sources: dict[int, int]) -> Iterator[str]:
        """Gives each register what its source has now. A cycle goes through the last register."""
        while sources := {to: source for to, source in sources.items() if to != source}:
            to = next((to for to in sources if to not in sources.values()), len(self.registers) - 1)
            source = sources.pop(to) if to in sources else min(sources)
            sources = {other: to if each == source else each for other, each in sources.items()}
            yield self._line(Op(COPY, 0, (1,)), {0: to, 1: source})

    def _line(self, op: Op, assigned: Assignment) -> str:
        sources = [self.registers[assigned[value]] for value in reversed(op.operands)]
        mask = (self.masked or {}).get(op.name, "")
        if op.result is None:
            operands = [*sources, f"{op.immediate}{mask}"]
        else:
            first = [f"${op.immediate}" if isinstance(op.immediate, int) else op.immediate]
            result = self.registers[assigned[op.result]] + mask
            sources = sources[:-1] if op.name in self.overwriting else sources
            operands = [*filter(None, first * (op.immediate is not None)), *sources, result]
        return f"    {self.mnemonics.get(op.name, op.name)} {', '.join(operands)}"


def avx512(word_bytes: int, element: str) -> Unit:
    """`element` is d or q. A word of 8 bytes takes the low half of a 128-bit register."""
    kind = {64: "zmm", 32: "ymm"}.get(word_bytes, "xmm")
    move = "vmovq" if word_bytes == 8 else "vmovdqu64"
    stems = {"xor": "xor", "add": "add", "rol": "rol", "shl": "sll", "shr": "srl", "or": "or"}
    mnemonics = {name: f"vp{stem}{element}" for name, stem in stems.items()}
    mnemonics |= {LOAD: move, STORE: move, COPY: "vmovdqa64", TERNARY: f"vpternlog{element}"}
    registers = tuple(f"%{kind}{number}" for number in range(32))
    return Unit(registers, word_bytes, mnemonics, frozenset({TERNARY}))


AVX2 = Unit(
    tuple(f"%ymm{number}" for number in range(16)),
    32,
    {
        COPY: "vmovdqa",
        LOAD: "vmovdqu",
        STORE: "vmovdqu",
        "xor": "vpxor",
        "andn": "vpandn",
        "or": "vpor",
        "add": "vpaddq",
        "shl": "vpsllq",
        "shr": "vpsrlq",
    },
)
CALLEE_SAVED = ("%rbx", "%rbp", "%r12", "%r13", "%r14")
BMI = Unit(
    ("%rax", "%rcx", "%r8", "%r9", "%r10", "%r11", *CALLEE_SAVED),
    8,
    {LOAD: "mov", STORE: "mov", "ror": "rorx"},
    frozenset({"xor"}),
)


def function(name: str, body: Iterable[str], *, local: bool = False) -> Iterator[str]:
    symbol = name if local else f"GLOBAL({name})"
    yield from ("", f"    {'local_' * local}function {symbol}")
    yield from body
    yield f"    end_function {symbol}"


def constants(label: str, directive: str, values: Iterable[int], per_line: int) -> Iterator[str]:
    texts = [hex(value) for value in values]
    yield f"{label}:"
    for first in range(0, len(texts), per_line):
        yield f"    {directive} {', '.join(texts[first : first + per_line])}"


def source(lines: Iterable[str], *, needs_translating: bool) -> Iterator[str]:
    yield '#include "x86_64.inc"'
    yield from ["#ifndef PQRIG_TRANSLATED"] * needs_translating
    yield from lines
    yield from ["#endif"] * needs_translating

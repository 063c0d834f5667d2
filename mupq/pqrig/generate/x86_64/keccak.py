"""The routines of a Keccak-p[1600] backend, made of any description of its round.

Every entry point has its own first and last round, which read and write only the words that matter.
All share the rounds between, to which the five column parities are carried in registers.
%rdi points into the states, %rsi at a round constant, and %rdx at the last one.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pqrig.generate.keccak import Cell, Keccak
from pqrig.generate.program import Block, Value
from pqrig.generate.x86_64.code import Address, Code, Word
from pqrig.generate.x86_64.syntax import Unit, constants, function

KECCAK = Keccak()
ROWS = [[Cell(x, y, 0) for x in range(5)] for y in range(5)]
COLUMNS = [list(column) for column in zip(*ROWS, strict=True)]
IOTA = [KECCAK.iota(index, 0) for index in range(KECCAK.rounds)]
_LAST_OF_RATE = KECCAK.cells[16]

State = dict[Cell, Word]  # a cell that is missing is zero


@dataclass(frozen=True)
class Shape:
    """The first `used` words and word 16 come in, and the first `wanted` go out."""

    used: int = 25
    wanted: int = 25


SHORTS = (Shape(9, 2), Shape(11, 3), Shape(13, 4))


class Kernel(ABC):
    """A description of the round, and the routines that are made of it."""

    saved: Sequence[str] = ()

    def __init__(self, unit: Unit) -> None:
        self.unit, self.code = unit, Code()
        # Displacements from -128 to 127 take one byte. AVX-512 scales its own.
        self.bias = 0 if len(unit.registers) == 32 else 128

    def home(self, cell: Cell) -> Address:
        return f"{self.unit.word_bytes * KECCAK.cells.index(cell) - self.bias}(%rdi)"

    @abstractmethod
    def begin(self, state: State) -> list[Value]:
        """What is carried into the first round, of a state in memory."""

    @abstractmethod
    def round(
        self, carried: Sequence[Value], number: int, iota: Address, shape: Shape
    ) -> list[Value]:
        """What is carried out of the round, given what is carried in."""

    def tables(self) -> Iterator[str]:
        return constants("round_constants", ".quad", IOTA, 4)

    def first(self, shape: Shape) -> Block:
        self.code.arguments(0)
        cells = dict.fromkeys([*KECCAK.cells[: shape.used], _LAST_OF_RATE])
        carried = self.begin({cell: self.home(cell) for cell in cells})
        return self.code.end_block(self.round(carried, 0, "-8(%rsi)", shape))

    def middle(self, carried: int) -> Block:
        values = self.round(self.code.arguments(carried), 1, "(%rsi)", Shape())
        return self.code.end_block(self.round(values, 2, "8(%rsi)", Shape()))

    def last(self, carried: int, shape: Shape) -> Block:
        self.round(self.code.arguments(carried), KECCAK.rounds - 1, "(%rsi)", shape)
        return self.code.end_block()

    def entry(self, shape: Shape) -> Iterator[str]:
        first = self.first(shape)
        yield from (f"    push {register}" for register in self.saved)
        yield from [f"    sub $-{self.bias}, %rdi"] * bool(self.bias)
        yield from self.unit.assembly(first, into_loop=True)
        yield "    call middle_rounds"
        yield from self.unit.assembly(self.last(len(first.outputs), shape))
        yield from (f"    pop {register}" for register in reversed(self.saved))
        yield from ["    vzeroupper"] * (self.unit.word_bytes > 16)
        yield "    ret"

    def loop(self) -> Iterator[str]:
        carried = len(self.first(Shape()).outputs)
        yield f"    lea round_constants+{8 * (KECCAK.rounds - 1)}(%rip), %rdx"
        yield from ("    .p2align 6", "1:")
        yield from self.unit.assembly(self.middle(carried), into_loop=True)
        yield from ("    add $16, %rsi", "    cmp %rdx, %rsi", "    jne 1b", "    ret")

    def assembly(self, prefix: str, shorts: Sequence[Shape]) -> Iterator[str]:
        def start(first_round: int) -> str:
            return f"    lea round_constants+{8 * (first_round + 1)}(%rip), %rsi"

        yield from function("middle_rounds", self.loop(), local=True)
        yield from function("permute", self.entry(Shape()), local=True)
        for rounds in (24, 12):
            yield from function(f"{prefix}_{rounds}", [start(24 - rounds), "    jmp permute"])
        for shape in shorts:
            name = f"{prefix}_24_{shape.used}_to_{shape.wanted}"
            yield from function(name, [start(0), *self.entry(shape)])
        yield from ("", "    CONSTANTS", "    .p2align 6", *self.tables())

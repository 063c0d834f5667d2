"""Keccak's round for AVX2 and for scalar code, whose 16 registers cannot hold the state."""

from collections.abc import Iterator, Sequence
from functools import reduce

from pqrig.generate.keccak import Cell
from pqrig.generate.program import Value
from pqrig.generate.x86_64.code import Address, Word
from pqrig.generate.x86_64.keccak import COLUMNS, KECCAK, ROWS, Kernel, Shape, State
from pqrig.generate.x86_64.syntax import CALLEE_SAVED, Unit, constants


class InMemory(Kernel):
    """A row's outputs take the places of its inputs, so nothing goes to the stack.

    AVX2 has the registers to sum the parities as it goes. Scalar code reads the rows again."""

    def __init__(self, unit: Unit) -> None:
        super().__init__(unit)
        self.saved = () if unit.vector else CALLEE_SAVED
        self.present = set(KECCAK.cells)

    def place(self, cell: Cell, number: int) -> Address:
        """Where a word lies when that round begins. One that row p makes and row q takes changes
        places with the one that q makes and p takes, so two rounds bring it home."""
        taker = (2 * cell.x + 3 * cell.y) % 5
        return self.home(KECCAK.rho_pi(ROWS[cell.y][taker])[0] if number % 2 else cell)

    def sum(self, *words: Word) -> Value:
        return self.code.register(reduce(lambda a, b: self.code.commuting("xor", a, b), words))

    def rotated(self, word: Value, left: int) -> Value:
        """AVX2 has no rotation, but one by whole bytes is a shuffle. A shift by 1 is a sum."""
        compute = self.code.compute
        if left == 0:
            return word
        if not self.unit.vector:
            return compute("ror", word, immediate=64 - left)
        if left % 8 == 0:
            return compute("vpshufb", word, immediate=f"rotate_{left}(%rip)")
        low = compute("shr", word, immediate=64 - left)
        high = compute("add", word, word) if left == 1 else compute("shl", word, immediate=left)
        return compute("or", high, low)

    def tables(self) -> Iterator[str]:
        for left in (8, 56) if self.unit.vector else ():
            order = (byte % 16 // 8 * 8 + (byte - left // 8) % 8 for byte in range(32))
            yield from constants(f"rotate_{left}", ".byte", order, 16)
        yield from super().tables()

    def begin(self, state: State) -> list[Value]:
        self.present = set(state)
        return [self.sum(*(state[c] for c in column if c in state)) for column in COLUMNS]

    def round(
        self, carried: Sequence[Value], number: int, iota: Address, shape: Shape
    ) -> list[Value]:
        code, last = self.code, number == KECCAK.rounds - 1
        terms = [self.sum(self.rotated(carried[(x + 1) % 5], 1), carried[x - 1]) for x in range(5)]
        sums: list[list[Word]] = [[] for _ in COLUMNS]
        for y, row in enumerate(ROWS):
            b = []
            for source, left in map(KECCAK.rho_pi, row):
                word = [self.place(source, number)] * (number > 0 or source in self.present)
                b.append(self.rotated(self.sum(terms[source.x], *word), left))
            for x in (0, 2, 4, 1, 3):
                out = self.sum(code.compute("andn", b[(x + 1) % 5], b[(x + 2) % 5]), b[x])
                if x == y == 0:
                    vector = self.unit.vector
                    out = self.sum(
                        out, code.compute("vpbroadcastq", immediate=iota) if vector else iota
                    )
                place = self.place(row[x], number + 1)
                if not last or row[x] in KECCAK.cells[: shape.wanted]:
                    code.write(out, place)
                if self.unit.vector or y == 4:
                    sums[x] = [self.sum(out, *sums[x])]
                else:
                    sums[x].append(place)
        return [self.sum(*each) for each in sums]

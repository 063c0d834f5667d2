"""Keccak's round in AVX-512's 32 registers."""

from collections.abc import Iterator, Sequence

from pqrig.generate.keccak import Cell
from pqrig.generate.program import Value
from pqrig.generate.x86_64.code import Address, xor3
from pqrig.generate.x86_64.keccak import COLUMNS, KECCAK, ROWS, Kernel, Shape, State
from pqrig.generate.x86_64.syntax import Unit, constants


def chi(a: int, b: int, c: int) -> int:
    return a ^ (~b & c)


class InRegisters(Kernel):
    """Theta adds two parities to each word at once, unless `three_inputs` are slow: then their sum
    is formed first, which takes five more instructions."""

    def __init__(self, unit: Unit, *, three_inputs: bool) -> None:
        super().__init__(unit)
        self.three_inputs = three_inputs
        self.present = KECCAK.cells

    def sum(self, *words: Value) -> Value:
        while len(words) > 2:
            words = (self.code.ternary(xor3, *words[:3]), *words[3:])
        return self.code.compute("xor", *words) if len(words) == 2 else words[0]

    def begin(self, state: State) -> list[Value]:
        words = {cell: self.code.register(address) for cell, address in state.items()}
        self.present = list(words)
        parities = [self.sum(*(words[c] for c in column if c in words)) for column in COLUMNS]
        return [*parities, *words.values()]

    def theta(self, parities: Sequence[Value], words: dict[Cell, Value]) -> dict[Cell, Value]:
        result = {}
        for x, column in enumerate(COLUMNS):
            terms = [parities[x - 1], self.code.compute("rol", parities[(x + 1) % 5], immediate=1)]
            if not self.three_inputs or not all(cell in words for cell in column):
                terms = [self.sum(*terms)]
            for cell in column:
                result[cell] = self.sum(words[cell], *terms) if cell in words else terms[0]
        return result

    def chi_row(self, b: list[Value], wanted: int) -> list[Value]:
        """Word x + 1 matters only where word x + 2 is 1, and there chi leaves it as it is. So its
        result can stand for it, and one copy does for a row. That lengthens the chain, though."""
        out, frugal = list(b), self.three_inputs and wanted == 25
        for x in (0, 2, 4, 1, 3) if frugal else range(5):
            following = (out if frugal and x % 2 else b)[(x + 1) % 5]
            out[x] = self.code.ternary(chi, b[x], following, b[(x + 2) % 5])
        return out

    def round(
        self, carried: Sequence[Value], number: int, iota: Address, shape: Shape
    ) -> list[Value]:
        code, last = self.code, number == KECCAK.rounds - 1
        cells = self.present if number == 0 else KECCAK.cells
        words = self.theta(carried[:5], dict(zip(cells, carried[5:], strict=True)))
        out: dict[Cell, Value] = {}
        for y, row in enumerate(ROWS):
            moved = [(words[source], left) for source, left in map(KECCAK.rho_pi, row)]
            b = [
                code.compute("rol", word, immediate=left) if left else word for word, left in moved
            ]
            out |= zip(row, self.chi_row(b, shape.wanted if last else 25), strict=True)
            if y == 0:
                out[row[0]] = code.commuting("xor", out[row[0]], self.unit.broadcast(iota, 8))
            for cell in row:
                if last and cell in KECCAK.cells[: shape.wanted]:
                    code.write(out[cell], self.home(cell))
        parities = [self.sum(*(out[cell] for cell in column)) for column in COLUMNS]
        return [*parities, *(out[cell] for cell in KECCAK.cells)]


class InPairs(InRegisters):
    """One state in 15 registers of two words: a column's rows 1 and 2, its rows 3 and 4, and its
    row 0 twice. Pi keeps each word in its half or moves it by one shuffle, so a round takes 79
    instructions in place of 90."""

    PAIRS = ((0, 0), (1, 2), (3, 4))

    def parities(self, pairs: Sequence[Sequence[Value]]) -> list[Value]:
        """Each in both halves."""
        sums = [self.sum(upper, lower) for _, upper, lower in zip(*pairs, strict=True)]
        swapped = [self.code.compute("vpshufd", each, immediate=0x4E) for each in sums]
        return [self.sum(*each) for each in zip(sums, swapped, pairs[0], strict=True)]

    def begin(self, state: State) -> list[Value]:
        def load(low: Cell, high: Cell) -> Value:
            if low == high:
                return self.code.compute("vmovddup", immediate=self.home(low))
            word = self.code.register(state[low])
            return self.code.compute("vmovhps", word, immediate=self.home(high))

        pairs = [list(map(load, ROWS[low], ROWS[high])) for low, high in self.PAIRS]
        return [*self.parities(pairs), *(pair for row in pairs for pair in row)]

    def rho_pi(self, words: dict[Cell, Value], cells: Sequence[Cell]) -> Value:
        """Both words come from one row, and so from the same half of their registers."""
        (low, left), (high, high_left) = map(KECCAK.rho_pi, cells)
        if left == high_left == 0:
            return words[low]
        name = "vpunpcklqdq" if low.y % 2 else "vpunpckhqdq"
        pair = self.code.compute(name, words[low], words[high])
        if low == high:
            return self.code.compute("rol", pair, immediate=left)
        return self.code.compute("vprolvq", pair, immediate=f"rho_{left}_{high_left}(%rip)")

    def tables(self) -> Iterator[str]:
        for low, high in self.PAIRS[1:]:
            for cells in zip(ROWS[low], ROWS[high], strict=True):
                lefts = [KECCAK.rho_pi(cell)[1] for cell in cells]
                yield from constants(f"rho_{lefts[0]}_{lefts[1]}", ".quad", lefts, 2)
        yield from super().tables()

    def round(
        self, carried: Sequence[Value], number: int, iota: Address, shape: Shape
    ) -> list[Value]:
        code = self.code
        words: dict[Cell, Value] = {}
        for x in range(5):
            terms = [carried[(x - 1) % 5], code.compute("rol", carried[(x + 1) % 5], immediate=1)]
            for index, rows in enumerate(self.PAIRS, start=1):
                word = self.sum(carried[5 * index + x], *terms)
                words |= {ROWS[y][x]: word for y in rows}
        out = {}
        for low, high in reversed(self.PAIRS):
            cells = list(zip(ROWS[low], ROWS[high], strict=True))
            out[low] = row = self.chi_row([self.rho_pi(words, each) for each in cells], 25)
            if low == 0:
                row[0] = code.commuting("xor", row[0], self.unit.broadcast(iota, 8))
            for pair, (first, second) in zip(row, cells, strict=True):
                if number == KECCAK.rounds - 1:
                    code.write(pair, self.home(first))
                    if first != second:
                        code.write(pair, self.home(second), "vmovhps")
        pairs = [out[low] for low, _ in self.PAIRS]
        return [*self.parities(pairs), *(pair for row in pairs for pair in row)]

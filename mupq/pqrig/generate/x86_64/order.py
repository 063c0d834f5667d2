"""Orders a block for a core that runs instructions out of order.

Such a core sees only so far ahead, and binds each instruction to a port as it arrives. It does best
when they arrive about as they can run. So this is a list schedule, on no more than ports and
latencies.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

from pqrig.generate.program import LOAD, STORE, Block, Op, Value
from pqrig.generate.x86_64.code import COPY, Address


@dataclass(frozen=True)
class Core:
    """By an instruction's name, or else by ""."""

    ports: Mapping[str, str]  # a letter for each, the least wanted first
    latencies: Mapping[str, int]

    def ports_of(self, op: Op) -> str:
        return "" if op.name in (COPY, LOAD, STORE) else self.ports.get(op.name, self.ports[""])

    def latency(self, op: Op) -> int:
        return self.latencies.get(op.name, self.latencies[""]) if self.ports_of(op) else 0


@dataclass(frozen=True)
class Ordering:
    core: Core
    reach: int  # how far an instruction may move up

    def apply(self, block: Block, registers: int, overwriting: frozenset[str]) -> Block:
        """Keeps within `registers`, if the block does."""
        return replace(block, ops=tuple(_Scheduler(self, block, registers, overwriting).run()))


def _predecessors(block: Block, overwriting: frozenset[str]) -> list[set[int]]:
    makers: dict[Value, int] = {}
    readers: dict[Value, set[int]] = defaultdict(set)
    accesses: dict[Address, int] = {}
    result = []
    for index, op in enumerate(block.ops):
        before = {makers[value] for value in op.operands if value in makers}
        before |= readers[op.operands[0]] if op.name in overwriting else set()
        if isinstance(op.immediate, Address):
            before.add(accesses.get(op.immediate, index))
            accesses[op.immediate] = index
        result.append(before - {index})
        for value in op.operands:
            readers[value].add(index)
        if op.result is not None:
            makers[op.result] = index
    return result


class _Scheduler:
    def __init__(
        self, ordering: Ordering, block: Block, registers: int, overwriting: frozenset[str]
    ) -> None:
        self.core, self.reach, self.registers = ordering.core, ordering.reach, registers
        self.ops, self.before = block.ops, _predecessors(block, overwriting)
        self.waiting = list(range(len(block.ops)))
        self.ready: dict[int, int] = {}  # when the result of each that has been placed is
        self.uses: dict[Value, int] = defaultdict(int)
        for value in (*block.outputs, *(value for op in block.ops for value in op.sources)):
            self.uses[value] += 1
        self.live = sum(value in self.uses for value in block.inputs)

    def run(self) -> list[Op]:
        cycle = 0
        while self.waiting:
            taken = ""
            while found := self.choose(cycle, taken):
                index, port = found
                taken += port
                self.waiting.remove(index)
                self.ready[index] = cycle + self.core.latency(self.ops[index])
                self.live += self.growth(index, self.uses)
            cycle += 1
        return [self.ops[index] for index in self.ready]

    def choose(self, cycle: int, taken: str) -> tuple[int, str] | None:
        """Those with the fewest ports to choose from go first."""
        choices = []
        for index in self.waiting[: self.reach]:
            ports = self.core.ports_of(self.ops[index])
            free = [port for port in ports if port not in taken] if ports else [""]
            if free and self.is_ready(index, cycle):
                choices.append((len(ports) or len(self.ops), index, free[0]))
        return next(((i, port) for _, i, port in sorted(choices) if self.fits(i)), None)

    def is_ready(self, index: int, cycle: int) -> bool:
        """A copy waits until its reader, which follows it, needs nothing else."""
        before = self.before[index]
        if self.ops[index].name == COPY:
            before = before | self.before[index + 1] - {index}
        return all(self.ready.get(each, cycle + 1) <= cycle for each in before)

    def growth(self, index: int, uses: dict[Value, int]) -> int:
        op = self.ops[index]
        for value in op.sources:
            uses[value] -= 1
        return (op.result is not None) - sum(uses[value] == 0 for value in op.sources)

    def fits(self, index: int) -> bool:
        """Whether those that it overtakes still have the registers."""
        if index == self.waiting[0]:
            return True
        order = [index, *self.waiting[: self.waiting.index(index)]]
        uses = {value: self.uses[value] for each in order for value in self.ops[each].sources}
        live = self.live
        for each in order:
            live += self.growth(each, uses)
            if live > self.registers:
                return False
        return True

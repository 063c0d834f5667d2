"""The in-order, dual-issue pipeline of the Cortex-M7.

Execution has three stages. The shifter, the address generators and the early ALU work in stage 0,
the late ALU in stage 1, and accumulation and store data in stage 2. An instruction issues once each
source will be ready by the stage that needs it, in the same cycle as the one before if they pair.
"""

from typing import Literal, NamedTuple

from pydantic import NonNegativeInt

from pqrig.sim.instruction import FLAGS, STORES, Branch, Kind, ThumbInstruction
from pqrig.sim.timing.pipeline import CoreData

_EARLY, _LATE, _LAST = 0, 1, 2


class Timing(CoreData):
    latency: NonNegativeInt
    """Cycles from issue until stage 0 of another instruction can use the result."""
    unit: str | None = None
    """Two instructions that name the same unit do not pair."""
    older_only: bool = False
    """Cannot be the second of a pair."""
    alone: NonNegativeInt = 0
    """If not 0, it pairs with nothing and blocks issue for this many cycles."""


class Penalties(CoreData):
    """Extra cycles. platforms/cores/cortex-m7.toml explains each."""

    taken_branch: NonNegativeInt
    mispredicted_branch: NonNegativeInt
    narrow_load_latency: NonNegativeInt
    unaligned_load: NonNegativeInt
    store_after_narrow_store: NonNegativeInt


class Older(NamedTuple):
    """The first instruction of a cycle, while the second slot is free."""

    unit: str | None
    shifter: bool
    early_shift: bool
    bank: int | None


class InFlight(NamedTuple):
    older: Older | None = None
    ready: tuple[tuple[int, int], ...] = ()
    """(register, cycles from the current one until stage 0 can use it), sorted, all above 0."""
    store_blocked: int = 0
    """Cycles from the current one until the store buffer takes another store."""


class DualIssue(CoreData):
    type: Literal["dual-issue"]
    cycles: dict[Kind, Timing]
    penalties: Penalties

    @property
    def start(self) -> InFlight:
        return InFlight()

    @property
    def predicts(self) -> bool:
        return True

    @property
    def banked(self) -> bool:
        return True

    def step(
        self, state: InFlight, instruction: ThumbInstruction, address: int | None = None
    ) -> tuple[InFlight, int]:
        kind, access = instruction.kind, instruction.access
        timing = self.cycles[kind]
        ready = dict(state.ready)
        shifter = bool(instruction.shifted) or instruction.shifted_constant or kind is Kind.BITFIELD
        if access and address is None:
            address = access.offset
        bank = address >> 2 & 1 if kind is Kind.LOAD and address is not None else None

        issue = _operands_ready(ready, instruction) if ready else 0
        if kind in STORES:
            issue = max(issue, state.store_blocked)
        older = state.older
        paired = issue == 0 and older is not None and _pairs(older, timing, shifter, bank)
        if not paired:
            issue = max(issue, 1)

        # An addition or a shift runs a stage early if it can.
        early = False
        if kind is Kind.ADD:
            early = not paired and not shifter
        elif kind is Kind.SHIFT:
            early = not (paired and older is not None and (older.shifter or older.early_shift))
        early = early and all(ready.get(r, 0) <= issue for r in instruction.reads)

        latency = timing.latency - early
        blocks = timing.alone
        store_blocked = state.store_blocked
        if access and address is not None:
            if kind is Kind.LOAD:
                if access.width < 4:
                    latency += self.penalties.narrow_load_latency
                if address % access.width:
                    blocks = 1 + self.penalties.unaligned_load
            elif kind is Kind.STORE:
                if access.width < 4 or address % 4:
                    store_blocked = issue + 1 + self.penalties.store_after_narrow_store
            else:
                # Two words move in a cycle; a store of several moves aligned pairs.
                skew = address >> 2 & 1 if kind is Kind.STORE_MULTIPLE else 0
                blocks = max(blocks, (access.count + skew + 1) // 2)
            if access.writeback is not None:
                ready[access.base] = issue + 1

        now = issue + max(blocks - 1, 0)
        for register in instruction.writes:
            ready[register] = now + (timing.latency if register == FLAGS else latency)
        first = None
        if not paired and not blocks:
            first = Older(timing.unit, shifter, early and kind is Kind.SHIFT, bank)
        return _after(now, first, ready, store_blocked), now

    def follow(
        self, state: InFlight, branch: Branch, target: ThumbInstruction | None, mispredicted: bool
    ) -> tuple[InFlight, int]:
        if target is None and not mispredicted:
            return state, 0
        penalties = self.penalties
        cycles = penalties.mispredicted_branch if mispredicted else penalties.taken_branch
        return _after(cycles, None, dict(state.ready), state.store_blocked), cycles


def _operands_ready(ready: dict[int, int], instruction: ThumbInstruction) -> int:
    """The first cycle in which the instruction could issue, counting from the current one."""
    kind = instruction.kind
    stage = _LAST if kind in STORES or kind is Kind.BRANCH else _LATE
    earliest = 0
    for register in instruction.reads:
        earliest = max(earliest, ready.get(register, 0) - stage)
    for register in instruction.accumulates:
        earliest = max(earliest, ready.get(register, 0) - _LAST)
    for register in instruction.shifted:
        earliest = max(earliest, ready.get(register, 0) - _EARLY)
    if instruction.access:
        for register in instruction.access.registers:
            earliest = max(earliest, ready.get(register, 0) - _EARLY)
    return earliest


def _pairs(older: Older, timing: Timing, shifter: bool, bank: int | None) -> bool:
    if timing.alone or timing.older_only:
        return False
    if timing.unit is not None and timing.unit == older.unit:
        return False
    if shifter and (older.shifter or older.early_shift):
        return False
    return bank is None or bank != older.bank


def _after(cycles: int, older: Older | None, ready: dict[int, int], store: int) -> InFlight:
    waiting = sorted((r, at - cycles) for r, at in ready.items() if at > cycles)
    return InFlight(older, tuple(waiting), max(store - cycles, 0))

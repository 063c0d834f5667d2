"""The simulator's timing models, as the scheduler sees them."""

from pqrig.generate.program import LOAD, LOOK_UP, STORE, Op, Value
from pqrig.generate.schedule import Goal
from pqrig.sim.instruction import Access, Kind, ThumbInstruction
from pqrig.sim.timing import load_core

_KINDS = {
    LOAD: Kind.LOAD,
    STORE: Kind.STORE,
    "ubfx": Kind.SHIFT,
    "add": Kind.ADD,
    "adr": Kind.ADD,
    "ror": Kind.SHIFT,
    "lsr": Kind.SHIFT,
    "and": Kind.ALU,
    "bic": Kind.ALU,
    "eor": Kind.ALU,
    "cmp": Kind.ALU,
}


def cortex_m4() -> Goal:
    """Also the M3's: their pipelines agree on these instructions.

    A run of loads takes an extra cycle unless a store follows it, so stores are worth saving.
    """
    credits = {LOAD: 30, STORE: -30}
    return Goal(load_core("cortex-m4").pipeline, _instruction, lambda op: credits.get(op.name, 0))


def cortex_m7() -> Goal:
    """Only one instruction of a pair can have a shifted operand, so those are worth doing early."""
    return Goal(load_core("cortex-m7").pipeline, _instruction, lambda op: 20 * bool(op.shift))


def _instruction(op: Op) -> ThumbInstruction:
    operands = tuple(map(_register, op.operands))
    if op.name == LOOK_UP:
        access = Access(operands[0], index=operands[1], scale=2)
        return ThumbInstruction(Kind.LOAD, writes=(_register(op.result),), access=access)
    plain = len(operands) - (op.shift is not None)
    return ThumbInstruction(
        _KINDS[op.name],
        writes=() if op.result is None else (_register(op.result),),
        reads=operands[:plain],
        shifted=operands[plain:],
        access=Access(_register(op.place.base), op.place.offset) if op.place else None,
    )


def _register(value: Value | None) -> int:
    return 0 if value is None else 1 + value

"""Prints instructions in Thumb-2's unified syntax."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from operator import or_

from pqrig.generate.allocate import Assignment, Worth
from pqrig.generate.program import LOAD, LOOK_UP, STORE, Block, Op

LOAD_CONSTANT = "ldr-constant"  # a load from flash, which is timed otherwise than one from RAM

_SP = 13
_ALWAYS_WIDE = ("sm", "pkh", "uadd", "usub")  # Clang takes no suffix on these.
_NAMES = [*(f"r{number}" for number in range(13)), "sp", "lr"]


def worth(block: Block) -> Worth:
    """Only r0 to r7 have 16-bit loads and stores."""
    moves = Counter(value for op in block.ops if op.place for value in (op.result, *op.sources))
    return lambda value, register: moves[value] * (register <= 7)


def lines(block: Block, assigned: Assignment, narrow: bool) -> Iterator[str]:
    """`narrow` allows 16-bit encodings, most of which set the flags."""
    ops = [replace(op, name=LOAD) if op.name == LOAD_CONSTANT else op for op in block.ops]
    compared = accumulate((op.name == "cmp" for op in ops), or_)
    shorts = [
        _narrow(op, assigned, flags_in_use) if narrow else None
        for op, flags_in_use in zip(ops, compared, strict=True)
    ]
    chosen = _shortened(ops, [short is not None for short in shorts])
    for index, (op, short) in enumerate(zip(ops, shorts, strict=True)):
        yield short if short and chosen >> index & 1 else _wide(op, assigned)


def _shortened(ops: list[Op], possible: list[bool]) -> int:
    """A mask of as many instructions as can have 16 bits with no stall, and end on a whole word.

    A 32-bit instruction that straddles two words takes two fetches. Such a load may not pipeline,
    and three such instructions in a row starve the decoder if they follow a load or its store.
    """
    # By whether the next instruction starts halfway into a word, and which straddler would stall.
    best: dict[tuple[bool, int], int] = {(False, 0): 0}
    for index, op in enumerate(ops):
        loads = op.name in (LOAD, LOOK_UP)
        slow = loads or (op.name == STORE and ops[index - 1].name == LOAD)
        following: dict[tuple[bool, int], int] = {}
        for (halfway, fuse), mask in best.items():
            choices = [(not halfway, 0, mask | 1 << index)] if possible[index] else []
            if not halfway or not (loads or fuse == 1):
                choices.append((halfway, max(fuse - 1, 0) * halfway, mask))
            for after, left, chosen in choices:
                key = after, left or 3 * slow
                following[key] = max(following.get(key, chosen), chosen, key=int.bit_count)
        best = following
    return max((mask for (halfway, _), mask in best.items() if not halfway), key=int.bit_count)


def _format(mnemonic: str, operands: list[str]) -> str:
    return f"    {mnemonic:<7} {', '.join(operands)}"


def _registers(op: Op, assigned: Assignment) -> list[int]:
    return [assigned[value] for value in (op.result, *op.operands) if value is not None]


def _base(op: Op, assigned: Assignment) -> int:
    return _SP if op.place is None or op.place.base is None else assigned[op.place.base]


def _operands(op: Op, assigned: Assignment) -> list[str]:
    operands = [_NAMES[register] for register in _registers(op, assigned)]
    if op.place is not None:
        operands.append(f"[{_NAMES[_base(op, assigned)]}, #{op.place.offset}]")
    if op.shift is not None:
        operands.append(f"{op.shift.kind} #{op.shift.amount}")
    if op.immediate is not None:
        operands.append(op.immediate if isinstance(op.immediate, str) else f"#{op.immediate}")
    return operands


def _wide(op: Op, assigned: Assignment) -> str:
    first, *others = operands = _operands(op, assigned)
    if op.name == LOOK_UP:
        return _format("ldr.w", [first, f"[{', '.join(others)}]"])
    return _format(op.name if op.name.startswith(_ALWAYS_WIDE) else f"{op.name}.w", operands)


def _narrow(op: Op, assigned: Assignment, flags_in_use: bool) -> str | None:
    registers, operands = _registers(op, assigned), _operands(op, assigned)
    if max(registers) > 7:
        return None
    if op.place is not None:
        base = _base(op, assigned)
        in_reach = base == _SP or (base <= 7 and op.place.offset <= 124)
        return _format(f"{op.name}.n", operands) if in_reach else None
    if flags_in_use or op.shift is not None or len(registers) != 3:
        return None
    if op.name == "add":
        return _format("adds.n", operands)
    if op.name in ("eor", "and", "bic") and registers[0] == registers[1]:
        return _format(f"{op.name}s.n", operands[1:])
    if op.name in ("eor", "and") and registers[0] == registers[2]:
        return _format(f"{op.name}s.n", operands[:2])
    return None

"""Expresses a block's data addresses in the values that registers have on entry to it.

Alignment and memory banks depend on an address's low three bits. The block hook can then supply
those by reading a few registers, where a hook on each access would be several times slower.
"""

from collections.abc import Mapping, Sequence

from pqrig.sim.instruction import Sum, ThumbInstruction

MODULUS = 8


def data_addresses(instructions: Sequence[ThumbInstruction]) -> list[Sum | None]:
    """For each instruction, its lowest data address modulo 8; None if unknown or absent."""
    values: dict[int, Sum | None] = {}
    addresses: list[Sum | None] = []
    for instruction in instructions:
        access, address = instruction.access, None
        changed: dict[int, Sum | None] = dict.fromkeys(instruction.writes)
        if instruction.result:
            changed[instruction.writes[0]] = _substituted(instruction.result, values)
        if access and access.literal:
            address = Sum((), ((instruction.address + 4 & ~3) + access.offset) % MODULUS)
        elif access:
            terms = [(access.base, 1)]
            if access.index is not None:
                terms.append((access.index, 1 << access.scale))
            address = _substituted(Sum(tuple(terms), access.offset), values)
            if access.writeback is not None:
                changed[access.base] = _substituted(Sum((terms[0],), access.writeback), values)
        addresses.append(address)
        values.update(dict.fromkeys(changed) if instruction.conditional else changed)
    return addresses


def evaluate(address: Sum | None, registers: Mapping[int, int]) -> int | None:
    """The address modulo 8, if `registers` has all that it depends on."""
    if address is None or any(register not in registers for register, _ in address.terms):
        return None
    return (address.constant + sum(registers[r] * f for r, f in address.terms)) % MODULUS


def _substituted(value: Sum, values: Mapping[int, Sum | None]) -> Sum | None:
    factors: dict[int, int] = {}
    constant = value.constant
    for register, factor in value.terms:
        if factor % MODULUS == 0:
            continue
        known = values.get(register, Sum(((register, 1),)))
        if known is None:
            return None
        constant += factor * known.constant
        for root, inner in known.terms:
            factors[root] = (factors.get(root, 0) + factor * inner) % MODULUS
    return Sum(tuple((r, f) for r, f in factors.items() if f), constant % MODULUS)

"""Follows secrets through A64 code. `flows` says what an instruction does to registers."""

import re

import capstone
from unicorn import arm64_const as a64

from pqrig.errors import JobFailure
from pqrig.sim.aarch64 import flows
from pqrig.sim.aarch64.flows import FLAGS, LINK, Operand, operands_in
from pqrig.sim.elf import Elf
from pqrig.sim.linux import LinuxProcess
from pqrig.sim.tracker import PUBLIC, Action, Effect, Tracker, mask

_ACCESS = re.compile(
    r"(ld|st)(?:(?P<ways>[1-4])(?P<repeats>r)?|(?:u|t|n|a|ap|l|ll|la)?(?P<exclusive>x)?u?"
    r"(?:r|p)(?P<signed>s)?(?P<size>[bhw])?)"
)
_SIZES = {"b": 1, "h": 2, "w": 4}
_BRANCH = re.compile(r"b(\..*|l?r?)|ret|[ct]bn?z")
_NO_EFFECT = re.compile(r"nop|hint|bti|(pac|aut)i[ab](sp|z)|xpaclri|yield|[di][sm]b|clrex|csdb|sb")
_BYTES_ZEROED = 64  # by `dc zva`, on Unicorn's cores


class A64Follower(Tracker):
    def __init__(self, process: LinuxProcess, elf: Elf) -> None:
        self._process, self._elf = process, elf
        self._decoder = capstone.Cs(capstone.CS_ARCH_ARM64, capstone.CS_MODE_ARM)
        super().__init__(process.uc, elf.symbols, [a64.UC_ARM64_REG_X0 + n for n in range(3)])

    def _describe(self, address: int) -> None:
        with self._process.ended_by_errors():
            found = next(self._decoder.disasm_lite(self._elf.read(address, 4), address), None)
            name, operands = found[2:] if found else ("an unknown instruction", "")
            if (effect := effect_of(name, operands) if found else None) is None:
                place = self._elf.symbols.describe(address)
                raise JobFailure(f"secrets cannot be followed through {name} {operands} in {place}")
            # A branch's target would only confuse.
            shown = re.sub(r"(, )?#\w+$", "", operands) if _BRANCH.fullmatch(name) else operands
            self._add(address, f"{name} {shown}".strip(), effect)


def effect_of(name: str, text: str) -> Effect | None:
    """None for atomics, SVE and whatever else is not understood."""
    operands = operands_in(text)
    registers = mask(each.register for each in operands)
    narrow = mask(each.register for each in operands if each.word)
    narrow &= ~mask(each.register for each in operands if not each.word)
    if re.search(r"\b(z\d+|za|p\d+)\b", text):
        return None
    if _NO_EFFECT.fullmatch(name):
        return Effect()
    if _BRANCH.fullmatch(name):
        tested = registers or mask([FLAGS] * ("." in name) + [LINK] * (name == "ret"))
        return Effect(deciding=tested, narrow=narrow, writes=mask([LINK] * (name in ("bl", "blr"))))
    if name == "svc":
        return Effect(writes=mask([0]))
    if name in ("prfm", "prfum") or (name == "dc" and not text.startswith("zva")):
        return Effect(addressing=registers, narrow=narrow)
    if name == "dc":
        zeros = Effect(action=Action.STORE, addressing=registers, base=_unicorn_id(text[5:]))
        zeros.width, zeros.count, zeros.data[:] = 1, _BYTES_ZEROED, [PUBLIC] * 64
        return zeros
    if re.match(r"ld|st|cas|swp", name):
        effect = _access(name, text)
    else:
        effect = flows.computation(name, text, operands)
    if effect is not None:
        effect.narrow = narrow
    return effect


def _access(name: str, text: str) -> Effect | None:
    if not (form := _ACCESS.fullmatch(name)):
        return None
    loads = form[1] == "ld"
    listed, _, place = text.rpartition(", [") if ", [" in text else (text, "", "")
    data = operands_in(listed)
    effect = Effect(action=Action.LOAD if loads else Action.STORE)
    if form["exclusive"] and not loads:
        effect.writes = mask([data.pop(0).register])
    if place:
        base, *rest = place.partition("]")[0].split(", ")
        effect.base, effect.addressing = (
            _unicorn_id(base),
            mask(o.register for o in operands_in(place)),
        )
        number = int(rest[-1].partition("#")[2] or "0", 0) if rest else 0
        if rest and not rest[0].startswith("#"):
            effect.index, effect.scale = _unicorn_id(rest[0]), number
        else:
            effect.offset = number
    else:
        effect.offset = int(text.rpartition("#")[2], 0)
    named = re.search(r"}\[(\w+)\]", listed)
    lane = int(named[1], 0) if named else None
    elements = _elements(data, int(form["ways"] or 0), bool(form["repeats"]), lane)
    effect.width = _SIZES.get(form["size"] or "", data[0].size)
    effect.count, effect.whole = len(elements), (1 << data[0].bytes) - 1
    for n, (register, index) in enumerate(elements):
        effect.data[n], effect.places[n] = register, index * effect.width
    if loads and lane is None:
        effect.writes = mask(each.register for each in data)
    if form["signed"] or form["repeats"]:
        effect.action = Action.SPREADING_LOAD
    return effect


def _elements(
    data: list[Operand], ways: int, repeats: bool, lane: int | None
) -> list[tuple[int, int]]:
    """The register and lane of each, in the order of memory."""
    if lane is not None or repeats or not ways:
        return [(each.register, lane or 0) for each in data]
    if ways == 1:
        return [(each.register, i) for each in data for i in range(each.count)]
    return [(each.register, i) for i in range(data[0].count) for each in data]


def _unicorn_id(name: str) -> int:
    """0 for the zero register. Only 32 bits of an address count, so w0 is x0."""
    name = name.upper().replace("W", "X")
    return 0 if name == "XZR" else int(getattr(a64, f"UC_ARM64_REG_{name}"))

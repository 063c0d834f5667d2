"""Runs one function of an ELF file, without startup code or a board."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pqrig import compat
from pqrig.sim import system
from pqrig.sim.bus import PAGE, Region
from pqrig.sim.elf import Elf, ElfError, read_elf
from pqrig.sim.machine import Microcontroller, Stop
from pqrig.sim.timing import CortexMCore, load_core, sequence_cycles

_VECTORS = Region("vectors", 0x60000000, PAGE, writable=False)
_SCRATCH = Region("scratch", 0x70000000, 8 << 20)
_RETURN = _VECTORS.base + 0x100
_BKPT = b"\x00\xbe"
_CALLEE_SAVED = (*(f"r{n}" for n in range(4, 12)), *(f"s{n}" for n in range(16, 32)))


class CallError(RuntimeError):
    """The function faulted, did not return, or broke the calling convention."""


@dataclass(frozen=True)
class CallResult:
    value: int
    """r0."""
    buffers: tuple[bytes, ...]
    """The arguments that were bytes, afterwards."""
    cycles: int
    """Modelled, from the function's first instruction until its return has completed."""
    instructions: int
    stack: int
    """Bytes, down to the lowest word that it changed."""


class Caller:
    """Calls the functions of one ELF file. Static data and the branch predictor carry over."""

    def __init__(self, elf: Path | Elf, core: str | CortexMCore) -> None:
        self._elf = read_elf(elf) if isinstance(elf, Path) else elf
        model = load_core(core) if isinstance(core, str) else core
        self.machine = Microcontroller(model, [_VECTORS, _SCRATCH, *_regions(self._elf)])
        self.machine.meter.symbols = self._elf.symbols
        bus = self.machine.bus
        for segment in self._elf.segments:
            bus.program(segment.address, segment.data.ljust(segment.size, b"\0"))
        bus.program(_RETURN, _BKPT)
        bus.program(_VECTORS.base, struct.pack("<I", _SCRATCH.base + _SCRATCH.size // 2))

    def __call__(
        self, function: str, arguments: Sequence[bytes | int] = (), max_cycles: int = 10**10
    ) -> CallResult:
        """An argument that is bytes is copied to an 8-aligned buffer, and passed as its address."""
        if function not in self._elf.symbols.addresses:
            raise ElfError(f"{self._elf.path} has no symbol '{function}'")
        machine, bus = self.machine, self.machine.bus
        machine.reset()
        machine.control.set_bits(system.CPACR, 0xF << 20)
        top = free = machine.read_register("sp")
        words, buffers = [], []
        for argument in arguments:
            if isinstance(argument, int):
                words.append(argument & system.WORD)
            else:
                bus.write(free, argument)
                words.append(free)
                buffers.append((free, len(argument)))
                free += (len(argument) + 7) & ~7
        sp = top - 4 * len(words[4:]) & ~7
        bus.write(_SCRATCH.base, b"\xa5" * (sp - _SCRATCH.base))
        bus.write(sp, struct.pack(f"<{len(words[4:])}I", *words[4:]))

        kept = {name: 0xC0DE0000 + i for i, name in enumerate(_CALLEE_SAVED)} | {"sp": sp}
        entry = {"xpsr": 1 << 24, "lr": _RETURN | 1, "pc": self._elf.symbols.addresses[function]}
        for name, value in (kept | entry | {f"r{i}": w for i, w in enumerate(words[:4])}).items():
            machine.write_register(name, value)
        cycles, instructions = machine.cycles, machine.instructions
        stop = machine.run(max_cycles)

        if machine.fault:
            raise CallError(machine.fault.describe(machine.symbols))
        pc = machine.read_register("pc")
        if stop is not Stop.BREAKPOINT or pc != _RETURN:
            raise CallError(f"{function} did not return; it is at {machine.symbols.describe(pc)}")
        if changed := [name for name in kept if machine.read_register(name) != kept[name]]:
            raise CallError(f"{function} did not preserve {', '.join(changed)}")
        used = len(bus.read(_SCRATCH.base, sp - _SCRATCH.base).lstrip(b"\xa5"))
        # The breakpoint is not the function's.
        breakpoint_cycles = sequence_cycles(machine.core.pipeline, machine.decode(_RETURN, 2))
        return CallResult(
            machine.read_register("r0"),
            tuple(bus.read(*buffer) for buffer in buffers),
            machine.cycles - cycles - breakpoint_cycles,
            machine.instructions - instructions - 1,
            (used + 3) & ~3,
        )


def call(
    elf: Path | Elf, function: str, arguments: Sequence[bytes | int], core: str | CortexMCore
) -> CallResult:
    """One call on a new machine."""
    return Caller(elf, core)(function, arguments)


def _regions(elf: Elf) -> list[Region]:
    """Whole pages around the segments, joined where they touch."""
    regions: list[Region] = []
    for segment in sorted(elf.segments, key=lambda segment: segment.address):
        start, writable = segment.address & -PAGE, segment.writable
        end = (segment.address + segment.size + PAGE) & -PAGE
        if regions and start <= regions[-1].base + regions[-1].size:
            last = regions.pop()
            start, end = last.base, max(end, last.base + last.size)
            writable = writable or last.writable
        regions.append(Region(f"segment at {start:#x}", start, end - start, writable))
    return regions


compat.add_former_names(__name__)

"""Follows the stack pointer, which also sees a frame that is reserved and never written.

It is read as each block is entered. That misses only a frame that is made and given up within one
block, so those places are found beforehand, and it is read there too.
"""

import ctypes
import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import capstone
import unicorn

from pqrig.instruction_sets import INSTRUCTION_SETS
from pqrig.sim import hooks
from pqrig.sim.elf import Elf

_WRITES = re.compile(r"v?(push|pop)|\S+ sp[,!]|.*\[sp(\], |.*\]!)")
_RAISES = re.compile(r"v?(pop|ld)|add\S* sp, (sp, )?#[^-]")
_LOWERS = re.compile(r"v?(push|st)|sub\S* sp, (sp, )?#[^-]")
_BRANCHES = re.compile(r"(bl?[xr]?|b\.\w+|[ct]bn?z|ret) ")


class _Watch(ctypes.Structure):
    _fields_ = (("lowest", ctypes.c_uint64), ("stack_pointer", ctypes.c_int32))


class StackWatch:
    """`depths` gains the bytes used between each call of hal_spraystack and of hal_checkstack."""

    def __init__(self, uc: Any, elf: Elf, arch: str) -> None:
        facts = INSTRUCTION_SETS[arch]
        family = facts.stack_pointer.split("_")[1].lower()
        register = getattr(import_module(f"unicorn.{family}_const"), facts.stack_pointer)
        modes = [(getattr(capstone, a), getattr(capstone, mode)) for a, mode in facts.decoders]
        self.depths: list[int] = []
        self._watch, self._top = _Watch(0, register), 0
        look = hooks.library(Path(__file__).with_suffix(".c")).look
        hooks.add(uc, unicorn.UC_HOOK_BLOCK, look, self._watch, 1, 0)
        for address in {each for mode in modes for each in _brief_frames(elf, mode)}:
            hooks.add(uc, unicorn.UC_HOOK_CODE, look, self._watch, address, address)
        for name, callback in (("hal_spraystack", self._start), ("hal_checkstack", self._stop)):
            if (start := elf.symbols.addresses.get(name)) is not None:
                uc.hook_add(unicorn.UC_HOOK_CODE, callback, begin=start, end=start)

    def _start(self, uc: Any, *_: object) -> None:
        self._watch.lowest = self._top = uc.reg_read(self._watch.stack_pointer)

    def _stop(self, *_: object) -> None:
        if self._top:
            self.depths.append(self._top - self._watch.lowest)
        self._top = 0


def _brief_frames(elf: Elf, mode: tuple[int, int]) -> Iterator[int]:
    """The instructions that may raise the stack pointer with no branch since it may have fallen."""
    decoder = capstone.Cs(*mode)
    decoder.skipdata = True
    for function in elf.symbols.functions:
        fallen = False
        code = elf.read(function.address, function.end - function.address)
        for address, _, name, operands in decoder.disasm_lite(code, function.address):
            text = f"{name} {operands}"
            if _WRITES.match(text):
                if fallen and not _LOWERS.match(text):
                    yield address
                fallen = not _RAISES.match(text)
            elif _BRANCHES.match(text):
                fallen = False

"""What gdb needs of a program in Unicorn: registers, memory, breakpoints and steps."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import unicorn

INTERRUPT, TRAP, SEGMENTATION_FAULT = 2, 5, 11  # gdb's numbers for these signals
_LANES = {"b": "uint8", "h": "uint16", "s": "uint32", "d": "uint64"}
_VECTOR = "".join(
    f'<vector id="{name}" type="{kind}" count="{128 // int(kind[4:])}"/>'
    for name, kind in _LANES.items()
)
_VECTOR += '<union id="lanes">'
_VECTOR += "".join(f'<field name="{name}" type="{name}"/>' for name in _LANES) + "</union>"


@dataclass(frozen=True)
class Register:
    """As a target description has it: appendix G of gdb's manual."""

    feature: str
    name: str
    number: int  # Unicorn's
    bits: int = 32
    type: str = "int"


class Debuggee(ABC):
    architecture: str
    registers: Sequence[Register]
    exit_status: int | None = None

    def __init__(self, uc: Any) -> None:
        self.uc = uc
        self._breakpoints: dict[int, int] = {}
        self._leaving: int | None = None  # the instruction that is to run before any stop
        self._trapped = self._stepping = False

    def description(self) -> str:
        text = f"<target><architecture>{self.architecture}</architecture>"
        for feature, own in groupby(self.registers, lambda each: each.feature):
            listed = (f'<reg name="{r.name}" bitsize="{r.bits}" type="{r.type}"/>' for r in own)
            text += f'<feature name="org.gnu.gdb.{feature}">{_VECTOR}{"".join(listed)}</feature>'
        return f"{text}</target>"

    def read(self, register: Register) -> bytes:
        value = int(self.uc.reg_read(register.number)) % (1 << register.bits)
        return value.to_bytes(register.bits // 8, "little")

    def write(self, register: Register, data: bytes) -> None:
        value = int.from_bytes(data, "little")
        if register.name == "pc":
            self.jump(value)
        else:
            self.uc.reg_write(register.number, value)

    def set_breakpoint(self, address: int, *, on: bool) -> None:
        if address in self._breakpoints:
            self.uc.hook_del(self._breakpoints.pop(address))
        if on:
            self._breakpoints[address] = self._watch(address, address)

    def resume(self, *, step: bool, interrupted: Callable[[], bool]) -> int | None:
        """Returns the signal that stopped it, if one did."""
        everywhere = self._watch(1, 0) if step else None
        self._stepping = step
        self._leaving, self._trapped, signal = self.pc, False, None
        if not step and self._leaving not in self._breakpoints:
            self._leaving = None
        self.uc.ctl_flush_tb()
        while not signal and self.exit_status is None and not interrupted():
            signal = self.run_a_while() or (TRAP if self._trapped else None)
        if everywhere is not None:
            self.uc.hook_del(everywhere)
        return signal

    def _watch(self, first: int, last: int) -> int:
        every = first > last
        return int(self.uc.hook_add(unicorn.UC_HOOK_CODE, self._reached, every, first, last))

    def _reached(self, _uc: Any, address: int, _size: int, every: bool) -> None:
        if not self.executing or every != self._stepping:
            return
        if address == self._leaving:
            self._leaving = None
        else:
            self._trapped = True
            self.pause()

    @property
    def executing(self) -> bool:
        """False in a hook that is called although the engine is stopping."""
        return True

    @property
    @abstractmethod
    def pc(self) -> int: ...

    @abstractmethod
    def jump(self, address: int) -> None: ...

    @abstractmethod
    def load(self, address: int, size: int) -> bytes: ...

    @abstractmethod
    def store(self, address: int, data: bytes) -> None: ...

    @abstractmethod
    def pause(self) -> None:
        """From a hook: stops before its instruction."""

    @abstractmethod
    def run_a_while(self) -> int | None:
        """Returns the signal of a fault. Sets `exit_status` if the program has ended."""


def general(feature: str, name: str, number: int, bits: int = 32) -> Register:
    kind = {"pc": "code_ptr", "sp": "data_ptr"}.get(name, "int")
    return Register(feature, name, number, bits, kind)

"""`python -m pqrig.sim.armv7a.process HOOKS IMAGE NAME=VALUE…` runs a static Linux executable with
that environment, on a processor that has an extension and counts its instructions."""

import ctypes
import mmap
import sys
from collections.abc import Sequence
from pathlib import Path

import unicorn

from pqrig.sim import hooks as native_hooks
from pqrig.sim.linux import PAGE, LinuxProcess

_METER_DESCRIPTOR = 1000


class Process(LinuxProcess):
    def __init__(self, hooks: Path, image: Path, environment: Sequence[str]) -> None:
        super().__init__("armv7a", image, [*environment, f"PQRIG_METER={_METER_DESCRIPTOR}"])
        self.meter = (ctypes.c_char * PAGE).from_buffer(mmap.mmap(-1, PAGE))
        self.blocks = ctypes.create_string_buffer(2 * len(self.code))
        self.hooks = ctypes.CDLL(str(hooks))
        self.hooks.attach(self.code, self.base, len(self.code), self.blocks, self.meter)
        native_hooks.add(self.uc, unicorn.UC_HOOK_BLOCK, self.hooks.entered, None, 1, 0)
        native_hooks.add(self.uc, unicorn.UC_HOOK_INSN_INVALID, self.hooks.undefined, None, 1, 0)

    def map_file(self, address: int, size: int, descriptor: int) -> None:
        if descriptor != _METER_DESCRIPTOR:
            return super().map_file(address, size, descriptor)
        access = unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE
        self.uc.mem_map_ptr(address, PAGE, access, ctypes.addressof(self.meter))


if __name__ == "__main__":
    sys.exit(Process(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]).run())

"""`python -m pqrig.sim.armv7a.process HOOKS IMAGE NAME=VALUE…` runs a static Linux executable with
that environment, on a processor that has an extension and counts its instructions."""

import ctypes
import sys
from collections.abc import Sequence
from pathlib import Path

import unicorn

from pqrig.sim import hooks as native_hooks
from pqrig.sim.count import count_instructions
from pqrig.sim.linux import LinuxProcess


class Process(LinuxProcess):
    def __init__(self, hooks: Path, image: Path, environment: Sequence[str]) -> None:
        super().__init__("armv7a", image, environment)
        self.counter, self.hooks = count_instructions(self), ctypes.CDLL(str(hooks))
        invalid = unicorn.UC_HOOK_INSN_INVALID
        native_hooks.add(self.uc, invalid, self.hooks.undefined, self.counter, 1, 0)


if __name__ == "__main__":
    sys.exit(Process(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]).run())

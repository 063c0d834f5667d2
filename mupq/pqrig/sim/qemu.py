"""Released plugins for QEMU's user-mode emulator. pqrig itself counts in Unicorn."""

from pathlib import Path

from pqrig.catalog import TREE
from pqrig.compat.qemu import COUNTING, METER_BYTES, flags
from pqrig.sim.native import shared_object

__all__ = ["COUNTING", "METER_BYTES", "plugin"]


def plugin(sources: tuple[Path, ...], qemu_major: int) -> Path:
    return shared_object(*flags(qemu_major), f"-I{TREE / 'platforms' / 'hal'}", *sources)

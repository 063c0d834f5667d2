"""Counts the instructions of a Linux process."""

import ctypes
from ctypes import POINTER, c_char, c_char_p, c_uint32
from pathlib import Path

import unicorn

from pqrig.sim import hooks
from pqrig.sim.linux import LinuxProcess

SOURCE = Path(__file__).with_suffix(".c")


class Counter(ctypes.Structure):
    _fields_ = (
        ("meter", POINTER(c_char)),
        ("bytes", c_char_p),
        ("blocks", POINTER(c_char)),
        *((name, c_uint32) for name in ("address", "size")),
    )


def count_instructions(process: LinuxProcess) -> Counter:
    """Keep what it returns for as long as the process runs."""
    blocks = ctypes.create_string_buffer(2 * len(process.code))
    counter = Counter(process.meter, process.code, blocks, process.base, len(process.code))
    hook = hooks.library(SOURCE)[f"count_{process.arch}"]
    hooks.add(process.uc, unicorn.UC_HOOK_BLOCK, hook, counter, 1, 0)
    return counter

"""Times the body of a loop in its steady state, without running it."""

import ctypes
from array import array
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from pqrig.sim import native
from pqrig.sim.aarch64.cores import CortexACore, Micro
from pqrig.sim.aarch64.syntax import A64Instruction

_REGISTERS = 8192  # as in loop.c


class Loop:
    def __init__(
        self, core: CortexACore, body: Sequence[A64Instruction], iterations: int = 8
    ) -> None:
        groups = [core.micros(instruction) for instruction in body]
        micros = [micro for group in groups for micro in group]
        if any(max(*micro.reads, *micro.writes) >= _REGISTERS for micro in micros):
            raise ValueError("the loop names too many registers")
        self._limits, self._iterations = core.limits, iterations
        self._micros = (Micro * len(micros))(*micros)
        self._starts = (ctypes.c_uint32 * (len(body) + 1))(*accumulate(map(len, groups), initial=0))
        self._time = native.library("-O3", Path(__file__).with_name("loop.c")).time_loop

    def cycles(self, order: "array[int] | None" = None) -> float:
        """For one pass through the instructions that `order` picks, or all of them."""
        address, count = (order := order or array("I", range(len(self._starts) - 1))).buffer_info()
        arguments = self._micros, self._starts, ctypes.c_void_p(address), count, self._iterations
        return int(self._time(ctypes.byref(self._limits), *arguments)) / self._iterations

"""Runs images as processes of this computer."""

import contextlib
import glob
import os
import subprocess
import time
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from pqrig import children, locks
from pqrig.build import Image
from pqrig.build.toolchain import default_compiler, target_macros
from pqrig.catalog.platforms import Platform
from pqrig.errors import InputError
from pqrig.instruction_sets import INSTRUCTION_SETS
from pqrig.plan.jobs import Machine
from pqrig.targets.base import Finding, Limits, Receiver, Target, TargetOptions
from pqrig.targets.process import run_process
from pqrig.targets.processor import FILES, Processor, findings

# These change the C library under a program.
_C_LIBRARY = ("LD_PRELOAD", "GLIBC_TUNABLES", "DYLD_INSERT_LIBRARIES")
_ARMV7 = ("-march=armv7-a", "-mfpu=vfpv3-d16")
_SPIN = ("/bin/sh", "-c", "while :; do :; done")
_SECONDS_TO_SPEED_UP = 0.2


class LocalTarget(Target):
    device = "this computer"
    times_this_computer = True
    concurrent = True

    def __init__(self, platform: Platform, options: TargetOptions) -> None:
        self.processor = _survey()
        allowed = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
        if options.cpu is not None and options.cpu not in allowed:
            raise InputError(
                f"--cpu {options.cpu}: this process can be pinned to the CPUs {allowed} only"
            )
        self.cpu = self.processor.fastest(allowed) if options.cpu is None else options.cpu
        found = (f"{name}={os.environ[name]}" for name in _C_LIBRARY if os.environ.get(name))
        machine = replace(self.processor.machine(platform, self.cpu), variant=" ".join(found))
        self.machine = _as_compiled(machine) if platform.facts.arch == "native" else machine

    def run(
        self, image: Image, limits: Limits, *, timed: bool = False, stdin: bytes = b""
    ) -> bytes:
        parameters = image.parameters.named()
        if timed:
            parameters = self.processor.counting_on(self.cpu, parameters)
        environment = {k: v for k, v in os.environ.items() if not k.startswith("PQRIG_")}
        environment |= {name: str(value) for name, value in parameters.items()}
        return run_process([str(image.path)], environment, Receiver(image, limits), stdin)

    def conditions(self) -> Mapping[str, str | int | None]:
        """A governor lowers the clock of an idle core, so it is read from a busy one."""
        if self.cpu is None or (self.processor.virtual and not self.machine.details["governor"]):
            return self.machine.details
        with locks.processor(alone=False), children.running(_SPIN) as spinner:
            os.sched_setaffinity(spinner.pid, [self.cpu])
            time.sleep(_SECONDS_TO_SPEED_UP)
            return _survey().machine(self.machine.platform, self.cpu).details

    def examine(self) -> Iterable[Finding]:
        return findings(self.machine)


def connect(platform: Platform, options: TargetOptions) -> Target:
    return LocalTarget(platform, options)


def _as_compiled(machine: Machine) -> Machine:
    """A 64-bit kernel may carry a 32-bit system, so the compiler says what programs are."""
    macros = target_macros(default_compiler(machine.platform.facts.toolchain))
    if not macros or machine.arch not in INSTRUCTION_SETS:
        return machine
    arch = next((name for name, each in INSTRUCTION_SETS.items() if each.macro in macros), "other")
    # Raspberry Pi OS builds for the first Pi's ARMv6, whatever the processor.
    too_old = arch == "armv7a" and int(macros["__ARM_ARCH"]) < 7
    return replace(machine, arch=arch, cflags=_ARMV7 * too_old)


def _survey() -> Processor:
    names, files = os.uname(), {}
    for path in ["/proc/cpuinfo", *(path for pattern in FILES for path in glob.glob(pattern))]:
        with contextlib.suppress(OSError):
            files[path] = Path(path).read_text(errors="replace").strip()
    cpuinfo = files.pop("/proc/cpuinfo", "")
    if names.sysname == "Darwin":
        asked = ["/usr/sbin/sysctl", "hw", "machdep.cpu", "kern.hv_vmm_present", "sysctl"]
        cpuinfo = subprocess.run(asked, capture_output=True, text=True, check=False).stdout
    return Processor(f"{names.sysname} {names.release} {names.machine}", cpuinfo, files)

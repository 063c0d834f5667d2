"""Runs Cortex-M images in `qemu-system-arm`, which counts their instructions."""

import os
import shutil
from collections.abc import Iterator

from pydantic import Field

from pqrig import packages
from pqrig.build import Image
from pqrig.catalog.manifest import Manifest, Name, validate
from pqrig.catalog.platforms import Platform
from pqrig.digests import file_digest
from pqrig.errors import JobFailure
from pqrig.plan.jobs import Machine
from pqrig.sim.elf import read_elf
from pqrig.targets.base import Finding, Limits, Receiver, Target, TargetOptions, tried
from pqrig.targets.cortex_m import memory_flags, reported_fault, require_room
from pqrig.targets.process import run_process

_PROGRAM = "qemu-system-arm"


class _Table(Manifest):
    kind: str
    machine: Name
    icount_shift: int = Field(ge=0, le=10)


class QemuSystemTarget(Target):
    concurrent = True

    def __init__(self, platform: Platform) -> None:
        facts = platform.facts
        self.table = validate(_Table, facts.target.model_dump(), platform.path, "target")
        self.machine = Machine(
            platform=platform,
            arch=facts.arch,
            core=facts.core,
            features=frozenset(facts.features),
            source="counted",
            cflags=(f"-DICOUNT_SHIFT={self.table.icount_shift}",),
            ldflags=memory_flags(platform),
        )

    def run(
        self, image: Image, limits: Limits, *, timed: bool = False, stdin: bytes = b""
    ) -> bytes:
        if not shutil.which(_PROGRAM):
            raise JobFailure(packages.missing(_PROGRAM))
        elf, receiver = read_elf(image.path), Receiver(image, limits)
        require_room(self.machine.platform, elf)
        command = [
            *(_PROGRAM, "-machine", self.table.machine, "-nodefaults", "-no-reboot"),
            *("-display", "none", "-serial", "stdio", "-kernel", str(image.path)),
            *("-icount", f"shift={self.table.icount_shift},align=off,sleep=off"),
        ]
        output = run_process(command, os.environ, receiver)
        if fault := reported_fault(output, elf.symbols):
            raise receiver.failure(f"had a {fault}")
        return output

    def identity(self) -> object:
        return file_digest(shutil.which(_PROGRAM) or "")

    def examine(self) -> Iterator[Finding]:
        yield tried("qemu", [_PROGRAM, "--version"])


def connect(platform: Platform, options: TargetOptions) -> Target:
    return QemuSystemTarget(platform)

"""Runs static Linux images under QEMU's user-mode emulator, and counts their instructions."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

from pqrig import sim
from pqrig.build import Image
from pqrig.catalog.manifest import Manifest, bad_key, validate
from pqrig.catalog.platforms import Platform
from pqrig.errors import JobFailure, PqrigError
from pqrig.instruction_sets import INSTRUCTION_SETS
from pqrig.plan.jobs import Machine
from pqrig.sim import qemu
from pqrig.targets import linux_process
from pqrig.targets.base import Finding, Limits, Receiver, StackFollower, Target, TargetOptions
from pqrig.targets.process import run_process

_EMULATORS = {name: each.emulator for name, each in INSTRUCTION_SETS.items() if each.emulator}


class _Settings(Manifest):
    kind: str
    cpu: str  # as QEMU's -cpu takes it


class Emulator:
    """QEMU, as one platform runs it."""

    def __init__(self, platform: Platform) -> None:
        if platform.facts.arch not in _EMULATORS:
            raise bad_key(platform.path, "arch", f"must be {' or '.join(_EMULATORS)} under QEMU")
        self.arch = platform.facts.arch
        self.name = _EMULATORS[self.arch]
        self.cpu = validate(
            _Settings, platform.facts.target.model_dump(), platform.path, "target"
        ).cpu

    @property
    def path(self) -> str:
        if not (found := shutil.which(self.name)):
            raise JobFailure(
                f"cannot find the program '{self.name}'. "
                "Install QEMU's user-mode emulator (Debian: apt install qemu-user)."
            )
        return found

    def plugin(self, sources: tuple[Path, ...]) -> Path:
        return qemu.plugin(sources, int(_version(self.path).partition(".")[0]))

    def run(
        self,
        image: Image,
        limits: Limits,
        stdin: bytes = b"",
        plugin: tuple[Path, ...] = (),
        descriptors: Mapping[str, int] | None = None,
    ) -> bytes:
        """`plugin` is its sources. It finds each of `descriptors` in the environment."""
        command = [self.path, "-cpu", self.cpu]
        with tempfile.TemporaryFile() as meter:
            inherited = dict(descriptors or {})
            if plugin:
                meter.truncate(qemu.METER_BYTES)
                inherited["PQRIG_METER"] = meter.fileno()
                command += ["-plugin", "file=" + str(self.plugin(plugin)).replace(",", ",,")]
            values = image.parameters.named() | inherited
            # The user's environment stays out, since QEMU_* and GLIBC_TUNABLES change counts.
            environment = {name: str(value) for name, value in values.items()}
            command.append(os.path.abspath(image.path))
            receiver = Receiver(image, limits)
            try:
                return run_process(command, environment, receiver, stdin, [*inherited.values()])
            except JobFailure as failure:
                if "unknown option 'plugin'" not in failure.log:
                    raise
                raise JobFailure(
                    f"{self.path} was built without plugins, so it cannot count. "
                    "Use a build that has them (Debian: qemu-user, not qemu-user-static)."
                ) from None

    def follow_stack(self, image: Image, limits: Limits) -> tuple[bytes, list[int]]:
        """In Unicorn, since a plugin cannot read registers. What fails there is painted here."""
        try:
            return linux_process.follow_stack("pqrig.sim.linux", [self.arch], image, limits)
        except JobFailure:
            return self.run(image, limits), []

    def identity(self) -> object:
        return sim.identity(), _version(self.path) if shutil.which(self.name) else None

    def examine(self) -> Iterator[Finding]:
        try:
            yield Finding("emulator", "ok", f"{self.name} {_version(self.path)}, -cpu {self.cpu}")
        except PqrigError as error:
            yield Finding("emulator", "error", str(error))


@cache
def _version(path: str) -> str:
    answer = subprocess.run([path, "-version"], capture_output=True, text=True, check=False)
    if not (found := re.search(r"version (\d+[\d.]*)", answer.stdout)):
        raise JobFailure(f"{path} does not behave like QEMU. {answer.stderr[:500]}")
    return found[1]


class QemuUserTarget(StackFollower):
    concurrent = True

    def __init__(self, platform: Platform) -> None:
        self.emulator = Emulator(platform)
        facts = platform.facts
        self.machine = Machine(
            platform, facts.arch, facts.core, frozenset(facts.features), source="counted"
        )

    def run(
        self, image: Image, limits: Limits, *, timed: bool = False, stdin: bytes = b""
    ) -> bytes:
        return self.emulator.run(image, limits, stdin, qemu.COUNTING if timed else ())

    def follow_stack(self, image: Image, limits: Limits) -> tuple[bytes, list[int]]:
        return self.emulator.follow_stack(image, limits)

    def identity(self) -> object:
        return self.emulator.identity()

    def examine(self) -> Iterator[Finding]:
        return self.emulator.examine()


def connect(platform: Platform, options: TargetOptions) -> Target:
    return QemuUserTarget(platform)

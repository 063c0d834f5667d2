"""Runs static Linux images on a simulated ARMv7-A with an instruction-set extension."""

from functools import partial
from pathlib import Path

from pqrig import sim
from pqrig.build import Image
from pqrig.catalog.manifest import Manifest, Name, bad_key, validate
from pqrig.catalog.platforms import Platform
from pqrig.digests import folder_digest
from pqrig.plan.jobs import Machine
from pqrig.sim.armv7a.extension import find_extension
from pqrig.sim.armv7a.process import Process
from pqrig.targets.base import Limits, Output, Ready, StackFollower, Target, TargetOptions
from pqrig.targets.linux_process import LinuxSimulation
from pqrig.targets.workers import in_worker


class _Settings(Manifest):
    kind: str
    extension: Name  # a folder of platforms/extensions, and the feature that backends ask for


class ExtendedTarget(StackFollower):
    concurrent = True

    def __init__(self, platform: Platform, options: TargetOptions) -> None:
        facts = platform.facts
        if facts.arch != "armv7a":
            raise bad_key(platform.path, "arch", "must be armv7a for this target")
        name = validate(_Settings, facts.target.model_dump(), platform.path, "target").extension
        self.extension = find_extension(name, [*map(Path, options.roots)])
        features = frozenset([*facts.features, name])
        cflags = (f"-DPQRIG_EXTENSION={name}",)
        self.machine = Machine(platform, facts.arch, facts.core, features, "counted", cflags=cflags)

    @property
    def _simulation(self) -> LinuxSimulation:
        return LinuxSimulation(partial(Process, self.extension.library))

    def run(
        self, image: Image, limits: Limits, *, timed: bool = False, stdin: bytes = b""
    ) -> bytes:
        return in_worker(self._simulation.run, image, limits, stdin)

    def follow_stack(self, image: Image, limits: Limits) -> tuple[bytes, list[int]]:
        return in_worker(self._simulation.follow_stack, image, limits)

    def debug(self, image: Image, port: int, ready: Ready, output: Output) -> None:
        self._simulation.debug(image, port, ready, output)

    def identity(self) -> object:
        return sim.identity(), folder_digest([self.extension.folder], "**/*.h")


def connect(platform: Platform, options: TargetOptions) -> Target:
    return ExtendedTarget(platform, options)

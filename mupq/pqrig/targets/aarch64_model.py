"""Runs AArch64 images under QEMU, and times them on a core's model."""

import re
import socket
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from pqrig.build import Image
from pqrig.catalog.manifest import bad_key
from pqrig.catalog.platforms import Platform
from pqrig.plan.jobs import Machine
from pqrig.sim.aarch64 import load_core
from pqrig.sim.aarch64.bound import throughput_bound
from pqrig.sim.aarch64.server import PLUGIN, Server, Stretch
from pqrig.sim.profile import NOT_THE_OPERATION, Cost, Profile
from pqrig.sim.timing import CoreError
from pqrig.targets.base import Finding, Limits, Profiler, StackFollower, Target, TargetOptions
from pqrig.targets.qemu_user import Emulator


class ModelTarget(Profiler, StackFollower):
    concurrent = True

    def __init__(self, platform: Platform) -> None:
        facts = platform.facts
        try:
            self.core = core = load_core(facts.core, facts.model, platform.path.parents[2:3])
        except CoreError as error:
            raise bad_key(platform.path, "core, model", str(error)) from None
        self.emulator = Emulator(platform)
        profile = f", {platform.name} profile" if facts.model else ""
        origin = f"{core.name} model {core.version}{profile}, {core.checked}"
        features = frozenset(facts.features)
        self.machine = Machine(platform, facts.arch, core.name, features, "modelled", origin)

    def run(
        self, image: Image, limits: Limits, *, timed: bool = False, stdin: bytes = b""
    ) -> bytes:
        if not timed:
            return self.emulator.run(image, limits, stdin)
        return self._time(image, limits, Server(self.core, image.path), stdin)

    def profile(self, image: Image, limits: Limits) -> tuple[bytes, dict[str, Profile]]:
        """One call of each operation. The counter's last readings are the operations' own."""
        image = replace(image, parameters=replace(image.parameters, calls=1))
        server = Server(self.core, image.path, profiling=True)
        output = self._time(image, limits, server)
        names = re.findall(r"^(?!overhead)(\w+) cycles:$", output.decode(errors="replace"), re.M)
        stretches = server.stretches[-2 * len(names) :: 2]
        return output, {n: self._profile(server, s) for n, s in zip(names, stretches, strict=False)}

    def follow_stack(self, image: Image, limits: Limits) -> tuple[bytes, list[int]]:
        return self.emulator.follow_stack(image, limits)

    def identity(self) -> object:
        return self.core, self.emulator.identity()

    def examine(self) -> Iterator[Finding]:
        yield from self.emulator.examine()
        yield Finding("model", "ok", f"{self.machine.origin}; its figures are modelled")

    def _time(self, image: Image, limits: Limits, server: Server, stdin: bytes = b"") -> bytes:
        ours, theirs = socket.socketpair()
        with ThreadPoolExecutor(1) as executor:
            serving = executor.submit(server.serve, ours)
            try:
                with theirs:
                    descriptors = {"PQRIG_MODEL": theirs.fileno()}
                    return self.emulator.run(image, limits, stdin, PLUGIN, descriptors)
            finally:
                serving.result()  # If the model gave up, that is why the program ended.

    def _profile(self, server: Server, stretch: Stretch) -> Profile:
        """Instructions overlap, so a block's cycles are all charged to its first."""
        symbols = server.elf.symbols

        def counts(*addresses: int) -> bool:
            return not any(symbols.name_at(each) in NOT_THE_OPERATION for each in addresses)

        own = Stretch([block for block in stretch.blocks if counts(block[0])])
        costs: dict[int, Cost] = defaultdict(Cost)
        for address, length, count, cycles in sorted(own.blocks):
            costs[address] = costs[address].plus(cycles, count * length)
        bound = throughput_bound(self.core, *server.demand(own))
        calls = [call for call in stretch.calls if counts(call.site, call.target)]
        return Profile(costs, calls, symbols, bound)


def connect(platform: Platform, options: TargetOptions) -> Target:
    return ModelTarget(platform)

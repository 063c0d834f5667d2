"""Runs static Linux images in Unicorn. The methods are for worker processes."""

import io
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pqrig.build import Image
from pqrig.errors import JobSkipped
from pqrig.sim.aarch64.secrets import A64Follower
from pqrig.sim.count import count_instructions
from pqrig.sim.elf import read_elf
from pqrig.sim.gdb.linux import LinuxDebuggee
from pqrig.sim.gdb.server import serve
from pqrig.sim.linux import LinuxProcess
from pqrig.sim.stack_depth import StackWatch
from pqrig.targets.base import Limits, Output, Ready, Receiver
from pqrig.targets.process import judge_status

_SECONDS_BETWEEN_TIMEOUT_CHECKS = 0.1
# Painting is slow here, and the stack pointer tells of anything deeper.
_PAINTED_BYTES = 1 << 17


@dataclass(frozen=True)
class LinuxSimulation:
    process: Callable[[Path, Sequence[str]], LinuxProcess]  # from an image and its environment

    def start(self, image: Image, **more: int) -> LinuxProcess:
        parameters = image.parameters.named() | more
        return self.process(image.path, [f"{k}={v}" for k, v in parameters.items()])

    def run(self, image: Image, limits: Limits, stdin: bytes) -> bytes:
        return finish(self.start(image), image, limits, stdin)

    def count(self, image: Image, limits: Limits, stdin: bytes) -> bytes:
        process = self.start(image)
        _counter = count_instructions(process)
        return finish(process, image, limits, stdin)

    def debug(self, image: Image, port: int, ready: Ready, output: Output) -> None:
        """This one runs in the caller's process."""
        process = self.start(image)
        process.receive, process.send = io.BytesIO().read, output
        serve(LinuxDebuggee(process), port, ready)

    def follow_stack(self, image: Image, limits: Limits) -> tuple[bytes, list[int]]:
        process = self.start(image, PQRIG_PAINTED_BYTES=_PAINTED_BYTES)
        watch = StackWatch(process.uc, read_elf(image.path), process.arch)
        return finish(process, image, limits), watch.depths

    def follow_secrets(self, image: Image, limits: Limits) -> tuple[bytes, list[str]]:
        process = self.start(image)
        if process.arch != "aarch64":
            raise JobSkipped(f"secrets cannot be followed through {process.arch} code")
        follower = A64Follower(process, read_elf(image.path))
        return finish(process, image, limits), list(map(str, follower.finish()))


def finish(process: LinuxProcess, image: Image, limits: Limits, stdin: bytes = b"") -> bytes:
    """Runs it to its end. It is never paused, since a block might then be counted twice."""
    receiver, ended = Receiver(image, limits), threading.Event()
    process.receive, process.send = io.BytesIO(stdin).read, receiver.feed

    def watch() -> None:
        while not ended.wait(_SECONDS_BETWEEN_TIMEOUT_CHECKS):
            with process.ended_by_errors():
                receiver.seconds_left()

    watchdog = threading.Thread(target=watch)
    watchdog.start()
    try:
        return judge_status(process.run(), receiver)
    finally:
        ended.set()
        watchdog.join()

"""Runs a static Linux image in Unicorn, through a module built on `pqrig.sim.linux`."""

import os
import sys
from collections.abc import Sequence
from dataclasses import replace

from pqrig.build import Image
from pqrig.targets.base import Limits, Receiver
from pqrig.targets.process import run_process


def run(
    module: str, arguments: Sequence[str], image: Image, limits: Limits, stdin: bytes = b""
) -> bytes:
    command = [sys.executable, "-P", "-m", module, *arguments, os.path.abspath(image.path)]
    command += [f"{name}={value}" for name, value in image.parameters.named().items()]
    path = os.pathsep.join(map(os.path.abspath, sys.path))
    return run_process(command, {**os.environ, "PYTHONPATH": path}, Receiver(image, limits), stdin)


def follow_stack(
    module: str, arguments: Sequence[str], image: Image, limits: Limits
) -> tuple[bytes, list[int]]:
    image = replace(image, parameters=replace(image.parameters, hal={"follow_stack": 1}))
    output, found, depths = run(module, arguments, image, limits).rpartition(b"\nstack depths:")
    if not found or b"\nERROR crashed" in output:
        receiver = Receiver(image, limits)
        receiver.feed(output + depths)
        raise receiver.failure("crashed in the simulator")
    return output, [int(each) for each in depths.split()]

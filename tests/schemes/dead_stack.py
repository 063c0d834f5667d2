"""What the operations on secrets leave on the stack. As a program, it says where:

python -m tests.schemes.dead_stack SELECT... [-p PLATFORM] [--cc CC] [-o LEVEL] [--cflags=FLAG]
"""

import argparse
import sys
from dataclasses import dataclass
from pathlib import Path

from pqrig.build import build_image
from pqrig.build.programs import Program
from pqrig.catalog import load_catalog
from pqrig.plan import Selection, plan_schemes
from pqrig.plan.jobs import BuildSettings
from pqrig.run.protocol import parse_report
from pqrig.targets import connect
from pqrig.targets.base import Limits

from . import key_material

DRIVER = Path(__file__).with_suffix(".c")
PAINT = bytes.fromhex("efbeadde")


@dataclass(frozen=True)
class Step:
    """The state after one operation. `stack` ends where the operation's first frame began."""

    name: str
    stack: bytes
    random: bytes
    key_random: bytes
    pk: bytes
    sk: bytes
    sm: bytes

    @property
    def depth(self):
        words = range(0, len(self.stack), 4)
        return len(self.stack) - next(at for at in words if self.stack[at : at + 4] != PAINT)


def run_steps(job, target, build_root, *, seed=1, signs=True):
    program = Program(
        "dead_stack", (DRIVER,), defines={"SEED": seed, "SIGNS": int(signs)}, any_hash=False
    )
    image = build_image(job, program, build_root)
    lines = list(parse_report(target.run(image, Limits(1800)), image).lines)
    found = {}
    for label, value in zip(lines[::2], lines[1::2], strict=True):
        if label == "operation:":
            fields = found[value] = {k: bytearray() for k in ("stack", "random", "pk", "sk", "sm")}
        else:
            fields[label[:-1]] += bytes.fromhex(value)
    key_random = bytes(found["keypair"]["random"])
    for fields in found.values() if "encaps" in found else ():
        fields["random"] = (
            fields["random"] or found["encaps"]["random"]
        )  # which decapsulating finds
    return [
        Step(name, key_random=key_random, **{k: bytes(v) for k, v in fields.items()})
        for name, fields in found.items()
    ]


def spans(step, offsets):
    """As depths below the caller."""
    groups = []
    for depth in sorted(len(step.stack) - at for at in offsets):
        if groups and depth - groups[-1][1] <= 128:
            groups[-1][1] = depth
        else:
            groups.append([depth, depth])
    return ", ".join(f"{first}-{last}" for first, last in groups)


def leftovers(job, steps):
    """A line for each secret that an operation left."""
    family = job.implementation.family
    return [
        f"{step.name} leaves {name} at depth {spans(step, offsets)} of {step.depth}"
        for step in steps
        for name, search in key_material.searches(family, job.scheme_name, step)
        if (offsets := search(step.stack))
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("select", nargs="+")
    parser.add_argument("-p", "--platform", default="host")
    parser.add_argument("-o", "--opt", default="speed")
    parser.add_argument("--cc")
    parser.add_argument("--cflags", action="append", default=[])
    parser.add_argument("--keypair-only", action="store_true")
    for hash_ in (hashes := ("keccak", "sha256", "sha512", "haraka")):
        parser.add_argument(f"--{hash_}")
    asked = parser.parse_args()
    catalog = load_catalog()
    target = connect(catalog.platform(asked.platform))
    settings = BuildSettings(opt=asked.opt, cc=asked.cc, cflags=tuple(asked.cflags))
    backends = {hash_: name for hash_ in hashes if (name := getattr(asked, hash_))}
    plan = plan_schemes(catalog, target.machine, Selection(asked.select, (), backends, settings))
    failed = not plan.jobs
    for job in plan.jobs:
        steps = run_steps(job, target, Path("build"), signs=not asked.keypair_only)
        lines = leftovers(job, steps)
        depths = ", ".join(f"{step.name} {step.depth}" for step in steps)
        print(f"{job.implementation.label} ({depths})", *lines or ["clean"], sep="\n  ")
        failed |= bool(lines)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())

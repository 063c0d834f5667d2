"""Constant time: under Valgrind on this computer, and in the simulator for Cortex-M and AArch64."""

import os
import re
import shutil
from dataclasses import replace

from pqrig.build import Image
from pqrig.build.programs import Program
from pqrig.catalog import PROGRAMS
from pqrig.check.subject import Candidate, with_flags
from pqrig.errors import JobFailure, JobSkipped
from pqrig.packages import install
from pqrig.plan.jobs import Job
from pqrig.run.protocol import parse_report
from pqrig.targets.base import Receiver, SecretFollower
from pqrig.targets.process import run_process

# Valgrind does not emulate these.
_BEYOND_VALGRIND = re.compile(r"avx512.*|sha_ni|vaes|vpclmulqdq|gfni|sha3|sha512|fcma")
_REPORT = re.compile(
    r"^==\d+== (Conditional jump|Use of uninit).*\n==\d+== +at \w+: (.*)", re.MULTILINE
)
_MOST_NAMED = 5


def constant_time(subject: Candidate) -> str:
    target = subject.target
    if not target.times_this_computer and not isinstance(target, SecretFollower):
        raise JobSkipped("secrets can be followed only on this computer and in the simulator")
    machine = target.machine
    if target.times_this_computer:
        if not shutil.which("valgrind"):
            raise JobSkipped(f"it needs Valgrind. {install('valgrind')}")
        beyond = {name for name in machine.features if _BEYOND_VALGRIND.fullmatch(name)}
        if needed := sorted(filter(_BEYOND_VALGRIND.fullmatch, subject.code.needs)):
            raise JobSkipped(f"not covered: Valgrind cannot run {', '.join(needed)}")
        machine = replace(machine, features=machine.features - beyond)
    jobs = subject.jobs(machine)
    for job in jobs[: 3 if jobs[0].kernel else None]:
        image = _image(subject, job)
        if isinstance(target, SecretFollower):
            output, leaks = target.follow_secrets(image, subject.limits)
        else:
            output, leaks = _under_valgrind(subject, image)
        if leaks:
            more = [f"and {len(leaks) - _MOST_NAMED} more"] * (len(leaks) > _MOST_NAMED)
            raise JobFailure("\n".join([*leaks[:_MOST_NAMED], *more]))
        parse_report(output, image)
    if jobs[0].kernel:
        return ""
    covered = _backends(jobs[0])
    missed = [name for name in _backends(subject.job) if name not in covered]
    gap = f"; not covered, as Valgrind cannot run them: {', '.join(missed)}" if missed else ""
    return f"with {', '.join(covered)}{gap}" if covered else ""


def _backends(job: Job) -> list[str]:
    return [f"{hash_}/{b.name}" for hash_, pair in job.backends.items() for b in pair.both]


def _image(subject: Candidate, job: Job) -> Image:
    """Signing by rejection takes other paths from one message to the next."""
    rejects = job.implementation and job.implementation.scheme.mean_operations
    program = Program(
        "secrets",
        (PROGRAMS / job.kind / "secrets.c",),
        (PROGRAMS / "check" / "secrets.c",),
        defines={"SIGNATURES": 4 if rejects else 1},
    )
    flag = "-gdwarf-4" if subject.target.times_this_computer else "-DPQRIG_SIMULATED"
    return subject.image(program, with_flags(job, "-DPQRIG_FOLLOW_SECRETS", flag))


def _under_valgrind(subject: Candidate, image: Image) -> tuple[bytes, list[str]]:
    command = [str(shutil.which("valgrind")), "--quiet", "--max-stackframe=16777216"]
    output = run_process([*command, str(image.path)], os.environ, Receiver(image, subject.limits))
    how = {"Conditional jump": "decides a branch", "Use of uninit": "is part of an address"}
    reports = _REPORT.findall(output.decode(errors="replace"))
    leaks = dict.fromkeys(f"a secret {how[kind]} in {place}" for kind, place in reports)
    return re.sub(rb"(?m)^==\d+==.*\n", b"", output), list(leaks)

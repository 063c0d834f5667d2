"""Constant time: under Valgrind on this computer, and in the simulator for Cortex-M and AArch64.

A compiler can make a branch or a division of source that has none, so each is tried at each level.
"""

import contextlib
import re
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from pqrig.build import Image, build_image
from pqrig.build.programs import Program, harness_program
from pqrig.build.toolchain import OPTIMISATION
from pqrig.catalog import PROGRAMS
from pqrig.catalog.backends import Backend
from pqrig.check import builds, translation, valgrind, vector_assembly
from pqrig.check.subject import Candidate, with_flags
from pqrig.errors import InputError, JobFailure, JobSkipped
from pqrig.packages import install
from pqrig.plan.jobs import Job
from pqrig.run.protocol import parse_report
from pqrig.targets.base import SecretFollower

_MOST_NAMED = 5
_MOST_KERNELS = 3
_MARKS = PROGRAMS / "check" / "marks.c"


def constant_time(subject: Candidate) -> str:
    jobs = _jobs(subject)
    gaps: dict[str, str] = {}  # with the first build that had each
    for name, settings in builds.each_build(subject):
        for job in _worth_running(jobs, settings.opt):
            try:
                for gap in _follow(subject, replace(job, settings=settings)):
                    gaps.setdefault(gap, name)
            except JobFailure as failure:
                how = " with portable intrinsics" * bool(translation.features(job))
                raise JobFailure(f"built by {name}{how}, {failure.reason}", failure.log) from None
    if gaps:
        named = _some([f"built by {name}, {gap}" for gap, name in gaps.items()])
        raise JobSkipped(f"no leak was found, but this is not covered: {named}")
    return "; ".join(_coverage(subject, jobs))


def _jobs(subject: Candidate) -> Sequence[Job]:
    """Those that Valgrind runs as they are, then the usual ones if they need translating."""
    target, machine = subject.target, subject.target.machine
    if isinstance(target, SecretFollower):
        if obstacle := machine.obstacle(subject.code):
            raise JobSkipped(f"it {obstacle}")
        return subject.jobs()[:_MOST_KERNELS]
    if not target.times_this_computer:
        raise JobSkipped("secrets can be followed only on this computer and in the simulator")
    if not shutil.which("valgrind"):
        raise JobSkipped(f"it needs Valgrind. {install('valgrind')}")
    beyond = _matching(valgrind.NOT_EMULATED, subject.code.needs)
    if needed := sorted(beyond - _matching(translation.TRANSLATED, beyond)):
        raise JobSkipped(f"not covered: Valgrind cannot run {', '.join(needed)}")
    if obstacle := replace(machine, features=machine.features | beyond).obstacle(subject.code):
        raise JobSkipped(f"it {obstacle}")
    emulated = machine.features - _matching(valgrind.NOT_EMULATED, machine.features)
    choices = [emulated]
    if not isinstance(subject.code, Backend):
        wanted = _matching(translation.TRANSLATED, {*machine.features, *_asked_for(subject)})
        choices = [emulated | wanted] if beyond else [emulated, emulated | wanted]
    jobs: dict[str, Job] = {}
    for features in choices:
        # The backends that were asked for may need the last choice.
        with contextlib.suppress(*[InputError] * (features is not choices[-1])):
            for job in subject.jobs(replace(machine, features=features))[:_MOST_KERNELS]:
                jobs.setdefault(job.label, job)
    if "avx2" not in emulated and any(map(_uses_simde, jobs.values())):
        raise JobSkipped("the portable intrinsics need a processor with AVX2")
    return list(jobs.values())


def _worth_running(jobs: Sequence[Job], level: str) -> Sequence[Job]:
    """Unoptimised, portable intrinsics take ten times as long, and no backend is inlined. So if
    only backends need them, those are left to their own check."""
    native = [job for job in jobs if not translation.features(job)]
    return native if native and level == "debug" else jobs


def _matching(pattern: re.Pattern[str], features: Iterable[str]) -> frozenset[str]:
    return frozenset(filter(pattern.fullmatch, features))


def _asked_for(subject: Candidate) -> set[str]:
    """The features of the backends that the options name."""
    shop = subject.workshop
    names = {h: re.split(r"[,+ ]", words) for h, words in shop.request.backends.items()}
    return {n for b in shop.catalog.backends if b.name in names.get(b.hash, ()) for n in b.needs}


def _uses_simde(job: Job) -> bool:
    return translation.uses_simde(translation.features(job))


def _follow(subject: Candidate, job: Job) -> list[str]:
    """Fails on a leak, and returns what could not be followed."""
    if isinstance(subject.target, SecretFollower):
        image = _image(subject, with_flags(job, "-DPQRIG_SIMULATED"), _secrets(job))
        output, leaks = subject.target.follow_secrets(image, subject.limits)
        return _judge(valgrind.Findings(output, leaks, []), image)
    job = with_flags(job, *valgrind.flags(job))
    if translation.features(job):
        return _follow_translated(subject, job)
    image = _image(subject, job, _secrets(job))
    return _judge(valgrind.follow_secrets(image, subject.limits), image)


def _follow_translated(subject: Candidate, original: Job) -> list[str]:
    job = with_flags(original, *translation.flags(original, subject.workshop.build_root))
    try:
        image = _image(subject, job, _secrets(job), *translation.SUPPORT)
    except JobFailure as failure:
        _image(subject, original, _secrets(job))  # fails if the code is to blame
        return [translation.obstacle(failure)]
    if gaps := _judge(valgrind.follow_secrets(image, subject.limits), image):
        return gaps
    if gaps := list(vector_assembly.gaps(original, subject.workshop.build_root)):
        return gaps
    test = _image(subject, job, harness_program("test", job.kind), *translation.SUPPORT)
    report = parse_report(subject.target.run(test, subject.limits), test)
    if job.known_answer and report.values["known answer"] != [job.known_answer]:
        raise JobFailure(f"{job.scheme_name} does not give its known answer")
    return []


def _judge(found: valgrind.Findings, image: Image) -> list[str]:
    if found.leaks:
        raise JobFailure(_some(found.leaks))
    if not found.gaps:
        parse_report(found.output, image)
    return found.gaps


def _some(lines: Sequence[str]) -> str:
    more = [f"and {len(lines) - _MOST_NAMED} more"] * (len(lines) > _MOST_NAMED)
    return "\n".join([*lines[:_MOST_NAMED], *more])


def _secrets(job: Job) -> Program:
    """Signing by rejection takes other paths from one message to the next."""
    rejects = job.implementation and job.implementation.scheme.mean_operations
    return Program(
        "secrets",
        (PROGRAMS / job.kind / "secrets.c",),
        (PROGRAMS / "check" / "secrets.c",),
        defines={"SIGNATURES": 4 if rejects else 1},
    )


def _image(subject: Candidate, job: Job, program: Program, *support: Path) -> Image:
    job = with_flags(job, "-DPQRIG_FOLLOW_SECRETS")
    program = replace(program, support=(*program.support, _MARKS, *support))
    try:
        return build_image(job, replace(program, any_hash=False), subject.workshop.build_root)
    except JobFailure as failure:
        if not failure.reason.startswith("linking"):
            raise
    # It may call a hash that it does not declare.
    return build_image(job, program, subject.workshop.build_root)


def _coverage(subject: Candidate, jobs: Sequence[Job]) -> list[str]:
    translated = [job for job in jobs if translation.features(job)]
    covered = _backends(job for job in jobs if job not in translated)
    parts = [f"with {', '.join(covered)}"] * bool(covered)
    if translated:
        parts.append(_how_translated(translated))
        read = dict.fromkeys(b.name for job in translated for b in vector_assembly.backends(job))
        parts += [f"the assembly of {', '.join(read)} keeps its data in vectors"] * bool(read)
    levels = ", ".join(OPTIMISATION[each] for each in builds.levels(subject))
    parts.append(f"built by {', '.join(builds.compilers(subject))} at {levels}")
    if translated and _worth_running(jobs, "debug") != jobs and "debug" in builds.levels(subject):
        parts.append(f"at {OPTIMISATION['debug']} without the portable intrinsics")
    if not translated and (missed := [b for b in _backends([subject.job]) if b not in covered]):
        parts.append(f"not covered, as Valgrind cannot run them: {', '.join(missed)}")
    if translated:
        parts.append("not covered: a leak that a compiler makes only when it has those features")
    if not isinstance(subject.target, SecretFollower) and not valgrind.sees_division(jobs[0]):
        parts.append("not covered: division")
    return parts


def _how_translated(jobs: Sequence[Job]) -> str:
    features = sorted({each for job in jobs for each in translation.features(job)})
    backends = ", ".join(_backends(jobs))
    checked = "give the known answer" if all(j.known_answer for j in jobs) else "pass the tests"
    how = f"as portable intrinsics in place of {', '.join(features)}, which {checked}"
    return f"with {backends} {how}" if backends else how


def _backends(jobs: Iterable[Job]) -> list[str]:
    pairs = (each for job in jobs if not job.kernel for each in job.backends.items())
    return list(dict.fromkeys(f"{hash_}/{b.name}" for hash_, pair in pairs for b in pair.both))

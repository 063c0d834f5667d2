"""Checks one job on its target, and then measures it."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from pqrig.build import Image, load_image
from pqrig.build.make import Built, Step, make
from pqrig.build.programs import Parameters, Program, lean_program
from pqrig.build.recipes import JobRecipes
from pqrig.catalog.platforms import Counter
from pqrig.errors import JobFailure, JobSkipped
from pqrig.plan.jobs import Job
from pqrig.run import linkage
from pqrig.run.identity import identity_steps, job_digest
from pqrig.run.procedure import Procedure, inputs_name, programs_parameters
from pqrig.run.protocol import Report, parse_report
from pqrig.run.samples import Series, Workload
from pqrig.run.sampling import MOST_BUDGETED_ROUNDS
from pqrig.run.sections import SECTIONS, Finding
from pqrig.run.sizes import size_steps
from pqrig.targets.base import DeviceLost, Limits, StackFollower, Target

__all__ = ["METRICS", "MOST_BUDGETED_ROUNDS", "Outcome", "Procedure", "Task"]

METRICS = ("speed", "stack", "hashing", "size")
_BYTES_PER_ROUND = 1024


@dataclass(frozen=True)
class Outcome:
    job: Job
    status: str  # passed, failed or skipped
    reason: str = ""
    log: str = ""
    series: tuple[Series, ...] = ()
    device_lost: bool = False  # the failure was the device's, and not the job's
    digest: str = ""  # of the job, if it was to be measured
    inputs: str = ""
    remarks: tuple[str, ...] = ()  # on its figures, or on one that it lacks
    workload: Workload | None = None

    @property
    def label(self) -> str:
        return self.job.label


class Task:
    """One job's way from its images to an outcome."""

    def __init__(self, job: Job, target: Target, procedure: Procedure, build_root: Path) -> None:
        self.job = job
        self.target = target
        self.procedure = procedure
        self.recipes = JobRecipes(job, build_root)
        self.facts = job.machine.platform.facts
        self.parameters = programs_parameters(job, procedure, self.counter)
        self.programs = {name: lean_program(name, job.driver) for name in self.parameters}
        if "stack" in self.programs:
            self.programs["stack"] = replace(self.programs["stack"], counts_heap=True)
        self.steps = self._steps()

    def _steps(self) -> dict[str, Step]:
        recipes, metrics = self.recipes, self.procedure.metrics
        steps = {n: recipes.image(p, self.parameters[n]) for n, p in self.programs.items()}
        if "size" in metrics or ("stack" in metrics and not self.job.kernel):
            speed = lean_program("speed", self.job.driver)
            steps |= size_steps(recipes, steps.get("speed") or recipes.image(speed, Parameters()))
        if "stack" in metrics and not isinstance(self.target, StackFollower):
            steps["calls"] = recipes.relocations()
        self.identity_steps = identity_steps(recipes) if metrics else []
        return steps

    def _become(self, job: Job, target: Target) -> None:
        self.job, self.target = job, target
        self.recipes = JobRecipes(job, self.recipes.build_root)
        self.steps = self._steps()

    @property
    def counter(self) -> Counter:
        usual = next(iter(self.job.machine.counters or self.facts.counters))
        return self.facts.counters[self.procedure.counter or usual]

    @property
    def timed(self) -> bool:
        return bool({"speed", "hashing"} & self.parameters.keys())

    @cached_property
    def built(self) -> Built:
        """What `steps` made. `build_tasks` sets this for many tasks at once."""
        while not self.accept(built := self._make(list(self.steps.values()))):
            pass
        return built

    def _make(self, goals: list[Step]) -> Built:
        return make(self.recipes.folder, goals, resolving=self.identity_steps)

    def accept(self, built: Built) -> bool:
        """False if the job calls hashes that it did not declare. It then has new steps to build."""
        for failure in filter(None, map(built.get, self.steps.values())):
            if more := linkage.undeclared_hashes(self.job, failure) - self.job.undeclared:
                self._become(replace(self.job, undeclared=self.job.undeclared | more), self.target)
                return False
        self.built = built
        return True

    @cached_property
    def digest(self) -> str:
        """Of the code that was built. Empty if nothing is to be measured."""
        built = self.built
        steps = self.identity_steps
        return job_digest(self.recipes, self.target, built, steps) if steps else ""

    def perform(self, build_failures: Mapping[Step, JobFailure]) -> Outcome:
        """Runs what `steps` have built. What does not fit is linked again for each fallback."""
        failure = next(filter(None, map(build_failures.get, self.steps.values())), None)
        if failure and not linkage.undeclared_hashes(self.job, failure) - self.job.undeclared:
            return Outcome(self.job, "failed", failure.reason, failure.log)
        digest = self.digest
        outcome = self._perform()
        skips = [outcome.reason]
        for target in self.target.fallbacks:
            if outcome.status != "skipped":
                break
            task = copy.copy(self)
            task._become(replace(self.job, machine=target.machine), target)
            outcome = task._perform()
            if outcome.reason != skips[0]:
                skips.append(f"with {target.machine.variant}, {outcome.reason}")
        if outcome.status == "skipped":
            # Each ends with the same advice.
            reason = "; ".join([*(each.partition(". ")[0] for each in skips[:-1]), skips[-1]])
            outcome = replace(outcome, reason=reason)
        return replace(outcome, digest=digest, inputs=inputs_name(self.job, self.procedure))

    def _perform(self) -> Outcome:
        try:
            self._require(list(self.steps.values()))
            findings: list[Finding] = [*linkage.unused_sources(self.recipes, self.built)]
            linkage.require_our_randomness(self.recipes, self.built)
            self.check()
            for name, section in SECTIONS.items():
                findings += section(self) if name in self.procedure.metrics else ()
        except JobFailure as failure:
            lost = isinstance(failure, DeviceLost)
            return Outcome(self.job, "failed", failure.reason, failure.log, device_lost=lost)
        except JobSkipped as skip:
            return Outcome(self.job, "skipped", str(skip))
        lacks_answer = not (self.job.known_answer or self.job.kernel or self.job.verifies_only)
        note = "no known answer: functional tests only" * lacks_answer
        remarks = tuple(each for each in findings if isinstance(each, str))
        workload = next((each for each in findings if isinstance(each, Workload)), None)
        return Outcome(
            self.job,
            "passed",
            note,
            series=self._series(findings),
            remarks=remarks,
            workload=workload,
        )

    def _series(self, findings: list[Finding]) -> tuple[Series, ...]:
        """Several programs report the lengths, which go last. Loading a key is not making one."""
        kept: dict[tuple[str, str, str], Series] = {}
        for each in findings:
            if isinstance(each, Series):
                kept.setdefault((each.operation, each.metric, each.unit), each)
        lengths = [each for each in kept.values() if each.is_length]
        others = (each for each in kept.values() if not each.is_length)
        return (
            *(e for e in others if not self.job.stored_key or e.operation != "keypair"),
            *lengths,
        )

    def _require(self, goals: list[Step]) -> None:
        """Builds any that are not built yet, from the same sources as the others."""
        if missing := [each for each in goals if each not in self.built.made]:
            more, known = self._make(missing), self.built.resolved
            if any(
                known[each].read.files != now.read.files
                for each, now in more.resolved.items()
                if each in known
            ):
                raise JobFailure("its sources changed in mid-run. Add --resume to measure them")
            self.built = self.built.joined(more)
        for each in goals:
            self.built.path(each)

    def check(self) -> None:
        (answer,) = self.run("test").values["known answer"]
        if self.job.known_answer not in (None, answer):
            raise JobFailure(
                f"wrong known answer: SHA-256 {answer}, expected {self.job.known_answer}"
            )

    def run(self, name: str, parameters: Parameters | None = None) -> Report:
        image, limits = self.loaded(name, parameters)
        return parse_report(
            self.target.run(image, limits, timed=name in ("speed", "hashing")), image
        )

    def run_stack(self, program: Program | None = None) -> tuple[Report, list[int]]:
        """With the stack pointer's depths, where the target can follow it."""
        image, limits = self.loaded("stack", program=program)
        if not isinstance(self.target, StackFollower):
            return parse_report(self.target.run(image, limits), image), []
        output, depths = self.target.follow_stack(image, limits)
        return parse_report(output, image), depths

    def loaded(
        self, name: str, parameters: Parameters | None = None, program: Program | None = None
    ) -> tuple[Image, Limits]:
        """One of its programs, or another in its place. Other parameters may cost a link."""
        usual = self.parameters.get(name)
        parameters = parameters or self.parameters[name]
        if program is None and usual and replace(parameters, hal=usual.hal) == usual:
            step = self.steps[name]
        else:
            step = self.recipes.image(program or self.programs[name], parameters)
        self._require([step])
        path = self.built.path(step)
        try:
            image = load_image(path, Program(name.partition("-")[0]), parameters)
        except (OSError, ValueError):
            raise JobFailure(f"{path} was removed during the run") from None
        rounds = parameters.iterations + parameters.warmup
        seconds = self.procedure.timeout or self.facts.method.timeout
        return image, Limits(seconds, Limits.output_bytes + _BYTES_PER_ROUND * rounds)

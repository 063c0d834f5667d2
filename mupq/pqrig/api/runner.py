"""Plans and performs a run's jobs in this process. A lab has such a runner at each station."""

from collections.abc import Collection, Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Protocol

from pqrig.api import performing
from pqrig.api.events import Progress
from pqrig.api.planning import Winners, plan
from pqrig.api.workspace import Workspace
from pqrig.digests import record_digest
from pqrig.errors import InputError
from pqrig.plan import plan_kernels, plan_schemes
from pqrig.plan.jobs import BuildSettings
from pqrig.request import Request
from pqrig.results.record import JobRecord, PlatformRecord
from pqrig.results.summary import Finished
from pqrig.run.counter import choose_counter
from pqrig.run.measure import Procedure, Task
from pqrig.run.schedule import run_task

Command = Literal["bench", "kernels"]


@dataclass(frozen=True)
class RunSpec:
    command: Command
    request: Request
    winners: Winners = field(default_factory=Winners)
    alias: str | None = None  # for the platform, where a lab has unlike devices of it

    def sections(self) -> tuple[str, ...]:
        """Raises InputError if nothing could be measured."""
        if self.request.iterations == 0:
            raise InputError("iterations 0: a measurement needs at least one")
        return self.request.sections(kernels=self.command == "kernels")


@dataclass(frozen=True)
class JobList:
    """What a run's record needs before any job has run."""

    platforms: dict[str, PlatformRecord]
    jobs: list[JobRecord]
    winners: Winners
    problems: list[str]


class Runner(Protocol):
    devices: list[str]  # that the caller must claim

    def job_list(self) -> JobList: ...

    def digests(self, labels: Sequence[str]) -> Mapping[str, Collection[str]]:
        """Builds these jobs. One has several digests if its stations have several compilers."""

    def perform(self, labels: Sequence[str]) -> Generator[Finished, None, None]: ...

    def close(self) -> None: ...


class LocalRunner:
    def __init__(self, spec: RunSpec, progress: Progress) -> None:
        self.spec, self.progress = spec, progress
        self.workspace = Workspace(spec.request, spec.alias)
        self.winners = Winners()
        self.winners.update(spec.winners)
        self.devices = sorted({t.device for t in self.workspace.targets.values() if t.device})

    @cached_property
    def tasks(self) -> dict[str, Task]:
        workspace, request = self.workspace, self.spec.request
        planner = plan_kernels if self.spec.command == "kernels" else plan_schemes
        jobs = plan(workspace, planner, winners=self.winners)
        settings = {job.machine.platform.name: job.settings for job in reversed(jobs)}
        procedures = {name: self._procedure(name, each) for name, each in settings.items()}
        return {
            job.label: Task(
                job, workspace.target(job), procedures[job.machine.platform.name], request.build
            )
            for job in jobs
        }

    def job_list(self) -> JobList:
        tasks = self.tasks.values()
        first = {task.job.machine.platform.name: task for task in reversed(tasks)}
        platforms = {n: _platform_record(first[n]) for n in self.workspace.targets if n in first}
        jobs = [self._job_record(task) for task in tasks]
        return JobList(platforms, jobs, self.winners, list(self.workspace.problems))

    def digests(self, labels: Sequence[str]) -> Mapping[str, Collection[str]]:
        performing.build([self.tasks[label] for label in labels], self.progress)
        return {label: [self.tasks[label].digest] for label in labels}

    def perform(self, labels: Sequence[str]) -> Generator[Finished, None, None]:
        tasks = [self.tasks[label] for label in labels]
        with closing(performing.run(tasks, self.progress)) as outcomes:
            yield from map(Finished.of, outcomes)

    def perform_one(self, label: str) -> Finished:
        """In this thread, beside any others."""
        performing.build([task := self.tasks[label]], self.progress)
        return Finished.of(run_task(task, task.built))

    def close(self) -> None:
        pass

    def _procedure(self, platform: str, settings: BuildSettings) -> Procedure:
        request, sections, counter = self.spec.request, self.spec.sections(), None
        if {"speed", "hashing"} & set(sections):
            target = self.workspace.targets[platform]
            counter = choose_counter(target, request.counter, settings, request.build)
        names = ("iterations", "keys", "budget", "seed", "timeout")
        return Procedure(sections, counter=counter, **{k: getattr(request, k) for k in names})

    def _job_record(self, task: Task) -> JobRecord:
        request = self.spec.request
        place = request.cpu, request.ssh, request.adb, request.simulate
        job = task.job
        asked = replace(job.settings, werror=False), job.message_bytes, job.kind
        procedure = record_digest(replace(task.procedure, timeout=None), asked, place)
        return JobRecord(
            label=task.job.label, flags=task.recipes.recorded_flags, procedure=procedure
        )


def _platform_record(task: Task) -> PlatformRecord:
    machine = task.job.machine
    return PlatformRecord(
        core=machine.core,
        arch=machine.arch,
        compiler=task.recipes.toolchain.version,
        counter=(machine.origin or task.counter.origin) if task.timed else "",
        unit=task.counter.unit if task.timed else "",
        clock_hz=task.facts.clock_hz,
    ).model_copy(update=task.target.conditions() if task.timed else machine.details)

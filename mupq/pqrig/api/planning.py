"""From a request to its jobs, on every platform and in every build."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from pqrig.api.workspace import Workspace
from pqrig.catalog import Catalog
from pqrig.catalog.manifest import Hash
from pqrig.digests import digest
from pqrig.errors import InputError, JobFailure, JobSkipped
from pqrig.plan import Plan, Selection, plan_kernels, plan_schemes
from pqrig.plan.jobs import BuildSettings, Job, Machine
from pqrig.plan.selection import matches
from pqrig.request import Build, Request
from pqrig.run import best
from pqrig.run.counter import choose_counter
from pqrig.run.measure import Procedure, Task
from pqrig.run.schedule import build_tasks, run_tasks
from pqrig.run.signed_messages import with_signatures
from pqrig.run.stored_key import with_key
from pqrig.targets.base import Target

log = logging.getLogger(__name__)
Planner = Callable[[Catalog, Machine, Selection], Plan]


@dataclass
class Winners:
    """What `best` has stood for. A run records them."""

    named: dict[str, str] = field(default_factory=dict)  # by hash and platform; a run keeps these
    contests: dict[str, str] = field(default_factory=dict)  # by a digest of the candidates

    def update(self, other: "Winners") -> None:
        self.named |= other.named
        self.contests |= other.contests


def selection(request: Request, build: Build, select: Sequence[str] | None = None) -> Selection:
    select = request.select if select is None else select
    return Selection(select, request.exclude, request.backends, build.settings, build.message_bytes)


def plan_either(catalog: Catalog, machine: Machine, request: Selection) -> Plan:
    """Kernels if the selection names nothing else, and otherwise schemes."""
    kernels = all(any(matches(k, each) for k in catalog.kernels) for each in request.select)
    schemes = any(matches(s, each) for s in catalog.schemes for each in request.select)
    return (plan_kernels if kernels and not schemes else plan_schemes)(catalog, machine, request)


def plan(
    workspace: Workspace,
    planner: Planner = plan_schemes,
    select: Sequence[str] | None = None,
    winners: Winners | None = None,
) -> list[Job]:
    """Raises InputError if there are none, unless the request asks for just what runs."""
    request, winners, jobs = workspace.request, winners or Winners(), list[Job]()
    for target in workspace.targets.values():
        for build in request.builds():
            backends = {
                hash_: _with_winners(words, workspace, target, hash_, build, winners)
                for hash_, words in request.backends.items()
            }
            chosen = replace(selection(request, build, select), backends=backends)
            found = planner(workspace.catalog, target.machine, chosen)
            excused = found.unavailable if request.what_runs else ()
            workspace.problems.report(each for each in found.problems if each not in excused)
            jobs += (_in_build(job, build) for job in found.jobs)
    if not jobs and (workspace.problems or not request.what_runs):
        raise InputError("nothing to run")
    for code in filter(None, (job.implementation for job in jobs)):
        if code.scheme.status == "withdrawn":
            name = code.scheme.name
            log.warning(f"warning: {name} has been withdrawn. Do not rely on it for security.")
        if code.warning:
            log.warning(f"warning: {code.label}: {code.warning}")
    distinct = {job.label: job for job in jobs}.values()
    return [each for job in distinct for each in _with_stored_inputs(job, workspace)]


def _with_stored_inputs(job: Job, workspace: Workspace) -> list[Job]:
    """Nothing, and a problem, if a verifier's signatures cannot be made."""
    request, catalog = workspace.request, workspace.catalog
    if not job.verifies_only:
        return [with_key(job, request.keys, catalog, request.build)]
    target, asked = workspace.target(job), request.iterations
    try:
        return [with_signatures(job, target, asked, request.seed, catalog, request.build)]
    except (JobFailure, JobSkipped) as error:
        workspace.problems.report([f"{job.label} has no signatures to verify: {error}"])
        return []


def _in_build(job: Job, build: Build) -> Job:
    """A kernel of a fixed length is one job, whatever lengths are asked for."""
    fixed = job.kernel and not job.kernel.facts.any_length
    choices = (each for each in build.choices if not (fixed and each.startswith("message_length=")))
    return replace(job, choices=tuple(choices))


def _with_winners(
    choice: str, workspace: Workspace, target: Target, hash_: Hash, build: Build, winners: Winners
) -> str:
    words = [word.strip() for word in choice.split(",")]
    builds = (each for each in build.choices if not each.startswith("message_length="))
    key = " ".join([hash_, *builds, "on", target.machine.platform.name])
    if "best" in words and key not in winners.named:
        winners.named[key] = _contest(workspace, target, hash_, build.settings, winners.contests)
        log.info(f"the best {key} is {winners.named[key]}")
    return ",".join(winners.named[key] if word == "best" else word for word in words)


def _contest(
    workspace: Workspace,
    target: Target,
    hash_: Hash,
    settings: BuildSettings,
    decided: dict[str, str],
) -> str:
    request = workspace.request
    counter = choose_counter(target, request.counter, settings, request.build)
    jobs = best.candidates(workspace.catalog, target.machine, hash_, settings)
    tasks = [
        Task(job, target, Procedure(("speed",), counter=counter), request.build) for job in jobs
    ]
    failures = build_tasks(tasks)
    if (name := digest(counter, [task.digest for task in tasks])) not in decided:
        outcomes = list(run_tasks(tasks, failures))
        for each in (each for each in outcomes if each.status == "failed"):
            log.warning(f"warning: {each.job.label} cannot be the best: {each.reason}")
        decided[name] = best.winners(outcomes)
    return decided[name]

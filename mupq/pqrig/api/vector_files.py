"""Runs files of test vectors on every implementation or backend that they are for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from pqrig.api import performing
from pqrig.api.events import Progress
from pqrig.api.planning import selection
from pqrig.api.workspace import Workspace
from pqrig.errors import InputError, Unavailable, unknown
from pqrig.plan import plan_kernels, plan_schemes
from pqrig.plan.jobs import Job
from pqrig.plan.selection import match_implementations
from pqrig.run.measure import Outcome, Procedure
from pqrig.targets.base import Target
from pqrig.vectors.cases import Algorithm, Case, Settled
from pqrig.vectors.formats import Context, read_cases
from pqrig.vectors.run import VectorTask
from pqrig.vectors.sources import find_sources


def run_vectors(
    paths: Sequence[Path],
    workspace: Workspace,
    progress: Progress,
    *,
    scheme: str | None,
    full: bool,
) -> list[Settled]:
    catalog, request = workspace.catalog, workspace.request
    if scheme and scheme not in catalog.schemes:
        raise unknown("scheme", scheme, catalog.schemes)
    sources = find_sources(paths)
    context = Context(catalog, sources, scheme, full)
    settled: list[Settled] = []
    cases: dict[Algorithm, list[Case]] = defaultdict(list)
    for source in sources:
        try:
            for each in read_cases(source, context):
                cases[each.subject].append(each) if isinstance(each, Case) else settled.append(each)
        except InputError as error:
            workspace.problems.report([str(error)])

    tasks, procedure = [], Procedure(timeout=request.timeout)
    for target in workspace.targets.values():
        for subject, own in cases.items():
            try:
                jobs = _jobs(workspace, target, subject)
            except Unavailable as absence:
                settled += [Settled(case.name, "skipped", str(absence)) for case in own]
                continue
            tasks += [VectorTask(job, target, procedure, request.build, own) for job in jobs]
    outcomes = {id(outcome.job): outcome for outcome in performing.run(tasks, progress)}
    settled += (each for task in tasks for each in _results(task, outcomes[id(task.job)]))
    if not workspace.problems and all(each.status == "skipped" for each in settled):
        workspace.problems.report(["no vector was run"])
    return settled


def _jobs(workspace: Workspace, target: Target, subject: Algorithm) -> Sequence[Job]:
    """Raises Unavailable if there is no code for the subject here."""
    catalog, chosen = workspace.catalog, workspace.request.select
    asked = selection(workspace.request, workspace.request.only_build())
    if subject.name not in (catalog.kernels if subject.kernel else catalog.schemes):
        raise Unavailable(f"pqrig has no {subject.name}")
    if subject.kernel:
        request = replace(asked, select=[subject.name], exclude=())
        plan = plan_kernels(catalog, target.machine, request)
        workspace.problems.report(plan.problems)
        return () if chosen else plan.jobs
    wanted = [
        f"{subject.name}/{each.name}" if "/" in selector else subject.name
        for selector in chosen or [subject.name]
        for each in match_implementations(catalog, selector)
        if each.scheme.name == subject.name and not target.machine.obstacle(each)
    ]
    if not wanted and not chosen:
        raise Unavailable(f"no {subject.name} runs on {target.machine.platform.name}")
    if not wanted:
        return ()
    plan = plan_schemes(catalog, target.machine, replace(asked, select=wanted))
    workspace.problems.report(plan.problems if plan.jobs or not asked.exclude else ())
    return plan.jobs


def _results(task: VectorTask, outcome: Outcome) -> Iterator[Settled]:
    """Cases that were never reached share the fate of their job."""
    label, judged = task.job.label, {each.name for each in task.settled}
    yield from (replace(each, name=f"{each.name}: {label}") for each in task.settled)
    for case in task.cases:
        if case.name not in judged:
            cause = outcome.reason.partition("\n")[0]
            yield Settled(f"{case.name}: {label}", outcome.status, cause)

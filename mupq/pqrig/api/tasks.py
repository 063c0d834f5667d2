"""The functions that `import pqrig` offers, but for `load`."""

import logging
from collections.abc import Mapping, Sequence
from typing import Unpack

from pqrig.api import gating, performing
from pqrig.api.events import Progress, listening, silent
from pqrig.api.keywords import JobOptions, MeasuringOptions, Names
from pqrig.api.measuring import measure
from pqrig.api.planning import plan
from pqrig.api.run import JobStatus, Run
from pqrig.api.runner import Command, RunSpec
from pqrig.api.workspace import Workspace
from pqrig.plan.jobs import Job
from pqrig.request import Request
from pqrig.results.read import StoredRun, read_run
from pqrig.run.measure import Procedure, Task
from pqrig.run.testvectors import TestVectorTask

log = logging.getLogger(__name__)
_TEST_ROUNDS = 3


def bench(
    *names: Names | Request, progress: Progress | None = None, **options: Unpack[MeasuringOptions]
) -> Run:
    """Checks each selected implementation, measures it, and stores a run.

    Each name is `SCHEME` or `SCHEME/IMPLEMENTATION`, with shell-style patterns; without one, each
    family's default selection. The keywords are the long options of `pqrig bench`, with `_` for
    `-`, and a list is an axis: `platform`, `keccak`, `sha256`, `sha512`, `haraka`, `opt`, `cc`,
    `cflags`, `message_length`. `metrics`, `iterations`, `seed`, `root` and `results` are the
    others that are most used. `progress` is called with each event of `pqrig.api.events`.

    Bad input raises `InputError`. A job that fails is a row of the run's `failures`.
    """
    return _measured("bench", _request(names, options), progress or silent)


def kernels(
    *names: Names | Request, progress: Progress | None = None, **options: Unpack[MeasuringOptions]
) -> Run:
    """As `bench`, for one call of each primitive, such as `keccak-f1600`, on each backend."""
    return _measured("kernels", _request(names, options), progress or silent)


def test(
    *names: Names | Request,
    testvectors: bool = False,
    progress: Progress | None = None,
    **options: Unpack[JobOptions],
) -> Run:
    """Runs the known answer and the functional tests of each selected implementation.

    `testvectors` also compares pqm4's test vectors with those of a portable build.
    """
    request = _request(names, options)
    rounds = _TEST_ROUNDS if request.iterations is None else request.iterations
    with listening(progress or silent) as notes:
        workspace = Workspace(request)
        procedure = Procedure(test_rounds=rounds, timeout=request.timeout)

        def task(job: Job) -> Task:
            common = job, workspace.target(job), procedure, request.build
            return TestVectorTask(*common, workspace.catalog) if testvectors else Task(*common)

        outcomes = list(performing.run(list(map(task, plan(workspace))), progress or silent))
    statuses = [JobStatus(each.label, each.status, each.reason) for each in outcomes]
    return Run((), sorted(statuses, key=lambda each: each.label), notes, workspace.problems)


test.__test__ = False  # type: ignore[attr-defined]  # pytest would take it for a test.


def gate(
    *names: Names | Request,
    rule: Names = (),
    progress: Progress | None = None,
    **options: Unpack[JobOptions],
) -> Run:
    """Applies the contribution rules of `pqrig check`: all of them, or those of `rule`.

    A name may also be `HASH/BACKEND`. Without `platform`, code for this computer's architecture
    runs here, and other code in a simulator.
    """
    with listening(progress or silent) as notes:
        workspace = Workspace(_request(names, options))
        rules = [rule] if isinstance(rule, str) else rule
        codes = gating.selected_code(workspace)
        verdicts = list(gating.apply_rules(workspace, codes, rules, progress or silent))
    statuses = [JobStatus(each.subject, each.status, each.detail, each.rule) for each in verdicts]
    return Run((), statuses, notes, workspace.problems)


def _request(select: Sequence[Names | Request], options: Mapping[str, object]) -> Request:
    """A whole Request may stand in place of the names."""
    given, names = dict[str, object](), list[object]()
    for each in select:
        if isinstance(each, Request):
            given |= each.given
        else:
            names += each if isinstance(each, list | tuple) else [each]
    return Request.of(**given | ({"select": names} if names else {}) | dict(options))


def _measured(command: Command, request: Request, progress: Progress) -> Run:
    with listening(progress) as notes:
        folder, problems = measure(RunSpec(command, request), progress)
        warn_of(stored := read_run(folder))
    return Run([stored], None, notes, problems)


def warn_of(run: StoredRun) -> None:
    """Logs what may be wrong with a run that has just been made."""
    jobs = run.record.jobs if run.record else []
    for job in jobs:
        for remark in filter(None, [job.warning, *job.remarks]):
            log.warning(f"warning: {job.label}: {remark}")
    if any(job.warning for job in jobs):
        log.warning("The machine is busy or its clock varies; `pqrig doctor` may know why.")

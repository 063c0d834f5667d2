"""A recorded run of `bench` or `kernels`: a new one, or an unfinished one that goes on."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path

from pqrig import locks
from pqrig.api.events import Progress
from pqrig.api.planning import Winners
from pqrig.api.runner import JobList, LocalRunner, Runner, RunSpec
from pqrig.errors import InputError
from pqrig.options import spell
from pqrig.request import STORED_NAMES, Request
from pqrig.results.record import FORMAT, Invocation, RunRecord, new_invocation, read_record
from pqrig.results.store import SUPERSEDED, RunWriter, new_run_folder, runs_under

log = logging.getLogger(__name__)

# Options that cannot change a figure, and so may differ when a run is resumed.
_INCIDENTAL = (
    *("resume", "wait", "results", "build", "timeout", "werror", "keep_going", "command_line"),
    *("uart", "probe", "ssh", "adb", "lab", "scheduler", "what_runs"),
)


def measure(spec: RunSpec, progress: Progress) -> tuple[Path, list[str]]:
    """Returns the run's folder, and the bad input that it went on without."""
    folder = None
    if spec.request.resume:
        folder, spec = _run_to_resume(spec)
    with opened(spec, progress) as runner:
        listed = runner.job_list()
        if not listed.jobs:
            raise InputError("nothing to run")
        if folder:
            _resume(folder, new_record(spec, listed), runner)
        else:
            folder = record_new(spec, listed, runner)
    return folder, list(listed.problems)


@contextmanager
def opened(spec: RunSpec, progress: Progress) -> Iterator[Runner]:
    """Its devices are claimed meanwhile."""
    request, runner = spec.request, _runner(spec, progress)
    with closing(runner), ExitStack() as held:
        for device in runner.devices:
            held.enter_context(locks.claim(device, wait=request.wait))
        yield runner


def _runner(spec: RunSpec, progress: Progress) -> Runner:
    spec.sections()
    if not spec.request.lab and not spec.request.scheduler:
        return LocalRunner(spec, progress)
    from pqrig.api.lab_runner import LabRunner

    return LabRunner(spec, progress)


def invocation(command: str, request: Request) -> Invocation:
    words = request.command_line or (command, *spell(request))
    return new_invocation(["pqrig", *words], request.root)


def new_record(spec: RunSpec, listed: JobList) -> RunRecord:
    winners = {"winners": listed.winners.named, "contests": listed.winners.contests}
    return RunRecord(
        **invocation(spec.command, spec.request).model_dump(),
        format=FORMAT,
        subcommand=spec.command,
        options=spec.request.stored() | {key: each for key, each in winners.items() if each},
        seed=spec.request.seed,
        platforms=listed.platforms,
        jobs=listed.jobs,
    )


def record_new(spec: RunSpec, listed: JobList, runner: Runner) -> Path:
    """Measures the listed jobs into a new folder."""
    folder = new_run_folder(spec.request.results)
    with _writing(folder):
        writer = RunWriter(folder, new_record(spec, listed))
        _perform([job.label for job in listed.jobs], runner, writer)
    return folder


def _writing(folder: Path) -> AbstractContextManager[None]:
    return locks.hold(folder, f"another pqrig run is writing {folder}", wait=False)


def _perform(labels: Sequence[str], runner: Runner, writer: RunWriter) -> None:
    try:
        with closing(runner.perform(labels)) as arriving:
            for finished in arriving:
                writer.add(finished)
    except KeyboardInterrupt:
        again = "Add --resume" if writer.record.command[1:2] != ["paper"] else "Run it again"
        log.warning(f"interrupted: finished jobs are kept in {writer.folder}. {again} to go on.")
        raise


def _run_to_resume(spec: RunSpec) -> tuple[Path, RunSpec]:
    """The newest unfinished run that agrees with every option given."""
    request, asked = spec.request, spec.request.stored()
    keys = [STORED_NAMES.get(name, name) for name in request.given if name not in _INCIDENTAL]
    for folder, record in runs_under(request.results):
        agrees = all(record.options.get(key) == asked[key] for key in keys)
        if record.subcommand == spec.command and record.unfinished and agrees:
            log.info(f"resuming {folder}")
            whole = Request.from_stored(record.options).but(**request.given)
            winners = Winners(dict(record.options.get("winners", {})))
            return folder, replace(spec, request=whole, winners=winners)
    raise InputError(
        f"nothing to resume: {request.results} holds no unfinished "
        f"`pqrig {spec.command}` run with these options"
    )


def _resume(folder: Path, now: RunRecord, runner: Runner) -> None:
    with _writing(folder):
        record = read_record(folder / "run.json")
        before = _conditions(record)
        for what, value in _conditions(now).items():
            if before.get(what) != value:
                raise InputError(f"cannot resume {folder}: {what} has changed. Start a new run.")
        record.resumed.append(
            Invocation(**{key: getattr(now, key) for key in Invocation.model_fields})
        )
        writer = RunWriter(folder, record)
        digests = runner.digests([job.label for job in record.jobs])
        passed = [job for job in record.jobs if job.status == "passed"]
        if changed := {job.label: job for job in passed if job.digest not in digests[job.label]}:
            for label, job in changed.items():
                why = "has changed" if job.digest else "has no digest, so it may have changed"
                log.warning(f"measuring again: {label} {why}")
            writer.supersede(changed)
            log.info(f"note: their earlier rows are in {folder / SUPERSEDED}")
        today = {job.label: job for job in now.jobs}
        record.jobs = [
            job if job.status == "passed" else today[job.label].model_copy(update={"log": job.log})
            for job in record.jobs
        ]
        _perform([job.label for job in record.jobs if job.status != "passed"], runner, writer)


def _conditions(record: RunRecord) -> dict[str, object]:
    return {"the list of jobs": sorted(job.label for job in record.jobs)} | {
        f"the {key} of {name}": getattr(platform, key)
        for name, platform in record.platforms.items()
        for key in ("core", "compiler", "counter")
    }

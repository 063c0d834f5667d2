"""Stored runs, by their folders or names."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from pqrig.api.events import Progress, listening, silent
from pqrig.api.keywords import PathName
from pqrig.api.run import Run
from pqrig.errors import InputError
from pqrig.results.read import StoredRun, read_run, runs_at
from pqrig.results.store import runs_under

log = logging.getLogger(__name__)


def load(
    *paths: PathName | Sequence[PathName],
    latest: bool = False,
    results: PathName | None = None,
    progress: Progress | None = None,
) -> Run:
    """Opens runs: their folders, their names under `results`, folders of runs, or CSV files.

    With no path it opens the newest run under `results`, by default `results/local`. With `latest`
    it keeps each job's newest figures, of all the runs. Otherwise runs are never pooled: the
    column `run` tells them apart.
    """
    named = [Path(p) for e in paths for p in (e if isinstance(e, list | tuple) else [e])]  # type: ignore[arg-type]
    with listening(progress or silent) as notes:
        stored = list(_read(named, Path(results or Path("results", "local")), every=latest))
        for run in stored if not latest else ():
            tell_of(run)
        run_ = Run(stored, latest=latest)
    run_.notes = tuple(notes)
    return run_


def tell_of(run: StoredRun) -> None:
    """Logs what its tables cannot show."""
    for job in run.record.jobs if run.record else ():
        if job.status != "passed":
            log.info(f"note: {run.name} has no figures for {job.label} ({job.status})")
        for remark in job.remarks:
            log.warning(f"warning: {job.label}: {remark}")


def _read(paths: Sequence[Path], results: Path, *, every: bool) -> Iterator[StoredRun]:
    paths = paths or [folder for folder, _ in runs_under(results)[: None if every else 1]]
    named = [p if p.exists() or not (results / p).exists() else results / p for p in paths]
    for path in named or [results]:
        if not named or not (found := list(runs_at(path))):
            raise InputError(f"{path} holds no run. `pqrig bench` makes one.")
        unreadable = []
        for each in found:
            try:
                yield read_run(each)
            except InputError as error:
                unreadable.append(error)
        if len(unreadable) == len(found):
            raise unreadable[0]
        for fault in unreadable:
            log.warning(f"warning: passing over {fault}")

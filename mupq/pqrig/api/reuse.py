"""Finds the jobs of a request among stored runs, by digest, and measures those that are not."""

import logging
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from pqrig.api.events import Progress
from pqrig.api.measuring import opened, record_new
from pqrig.api.planning import Winners
from pqrig.api.run import tally
from pqrig.api.runner import RunSpec
from pqrig.errors import InputError
from pqrig.results.columns import job_key
from pqrig.results.read import StoredRun, incomplete_jobs, read_run
from pqrig.results.record import JobRecord, RunRecord

log = logging.getLogger(__name__)
Earlier = Sequence[tuple[Path, RunRecord]]  # newest first


@dataclass(frozen=True)
class Completed:
    runs: list[StoredRun]  # each with just the rows that belong to the request
    problems: list[str]


def complete(spec: RunSpec, earlier: Earlier, progress: Progress, *, measure: bool) -> Completed:
    """Without `measure`, jobs that have no current figures are left out."""
    contests = {
        k: v for _, r in reversed(earlier) for k, v in r.options.get("contests", {}).items()
    }
    with opened(replace(spec, winners=Winners(contests=contests)), progress) as runner:
        listed = runner.job_list()
        wanted = {job.label: job.procedure for job in listed.jobs}
        found = list(_finished(earlier, wanted))
        digests = runner.digests(list(dict.fromkeys(job.label for _, job in found)))
        kept = {j.label: (r, j) for r, j in reversed(found) if j.digest in digests[j.label]}
        missing = [job for job in listed.jobs if job.label not in kept]
        for label in (job.label for job in missing if job.label in digests):
            verb = "measuring again" if measure else "leaving out, until --full measures it again"
            log.warning(f"{verb}: {label} has changed")
        if kept:
            names = shlex.join(spec.request.select)
            log.info(f"keeping {len(kept)} of {len(wanted)} jobs of {names}, which are unchanged")
        if (new := {job.label for job in missing}) and measure:
            run = read_run(record_new(spec, replace(listed, jobs=missing), runner))
            kept |= {job.label: (run, job) for job in (run.record.jobs if run.record else ())}
            counts = tally(job for label, (_, job) in kept.items() if label in new)
            log.info(f"{counts}; results are in {run.path}")
    in_order = [kept[label] for label in wanted if label in kept]
    return Completed(list(_narrowed(in_order)), list(listed.problems))


def _finished(
    earlier: Earlier, wanted: dict[str, str | None]
) -> Iterator[tuple[StoredRun, JobRecord]]:
    """The jobs of these names that were measured in the same way, and still have all their rows."""
    for folder, record in earlier:
        done = [job for job in record.jobs if job.status in ("passed", "skipped")]
        if jobs := [
            job for job in done if job.procedure and wanted.get(job.label) == job.procedure
        ]:
            try:
                run = read_run(folder)
            except InputError as error:
                log.warning(f"warning: passing over {error}")
                continue
            damaged = incomplete_jobs(run)
            yield from ((run, job) for job in jobs if job not in damaged)


def _narrowed(jobs: Sequence[tuple[StoredRun, JobRecord]]) -> Iterator[StoredRun]:
    """A run may come twice, so that tables keep the request's order whichever runs they draw on."""
    for _, neighbours in groupby(jobs, lambda each: each[0].path):
        runs, own = zip(*neighbours, strict=True)
        keys = {job.key for job in own}
        rows = (row for row in runs[0].rows if job_key(row) in keys)
        record = runs[0].record.model_copy(update={"jobs": list(own)})
        yield replace(runs[0].only(rows), record=record)

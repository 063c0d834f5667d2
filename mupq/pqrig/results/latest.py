"""Of several runs, each job's newest figures. Jobs are paired by name."""

import logging
from collections.abc import Sequence

from pqrig.results.columns import Row, job_name, naming_columns
from pqrig.results.frames import text_frame
from pqrig.results.read import StoredRun

log = logging.getLogger(__name__)
_OUTDATED = "of earlier code than the job's newest figures"


def newest_figures(runs: Sequence[StoredRun]) -> list[StoredRun]:
    """Oldest first, each with the rows that no later one replaces. Says where digests differ."""
    runs = sorted(runs, key=lambda run: run.record.started if run.record else "")
    rows = [row for run in runs for row in run.rows]
    frame = text_frame(
        rows, ["scheme", "operation", "metric", "unit", "source", "origin", "digest"]
    )
    # The same name in two publications is two jobs.
    frame["origin"] = frame["origin"].where(frame["source"] == "published", "")
    job = list(dict.fromkeys(["scheme", *naming_columns(rows), "origin"]))
    kept = ~frame.duplicated([*job, "operation", "metric", "unit", "source"], keep="last")
    newest = frame.groupby(job)["digest"].transform("last")
    outdated = (frame["digest"] != newest).tolist()
    for index in frame[outdated].drop_duplicates(job, keep="last").index if rows else ():
        then, now = (each[index] or "none" for each in (frame["digest"], newest))
        log.warning(f"note: the digest of {job_name(rows[index])} differs: {then}, then {now}")
    _warn_of_later_failures(runs)
    verdicts = iter(zip(rows, kept, outdated, strict=True))
    return [
        run.only(
            _marked(row) if old else row
            for row, keep, old in (next(verdicts) for _ in run.rows)
            if keep
        )
        for run in runs
    ]


def _marked(row: Row) -> Row:
    return {**row, "note": "; ".join(filter(None, [row.get("note"), _OUTDATED]))}


def _warn_of_later_failures(runs: Sequence[StoredRun]) -> None:
    jobs = [(run, job) for run in runs if run.record for job in run.record.jobs]
    passed = {job.label for _, job in jobs if job.status == "passed"}
    for run, job in {
        job.label: (run, job) for run, job in jobs if job.status != "pending"
    }.values():
        if job.status != "passed" and job.label in passed:
            log.warning(f"warning: {job.label} {job.status} in {run.name}; its figures are older")

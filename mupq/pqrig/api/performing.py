"""Builds and runs tasks, and reports how far it has come."""

from collections.abc import Generator, Sequence
from contextlib import closing

from pqrig.api.events import Advanced, JobEnded, Progress
from pqrig.results.summary import Finished
from pqrig.run.measure import Outcome, Task
from pqrig.run.schedule import build_tasks, run_tasks


def build(tasks: Sequence[Task], progress: Progress) -> None:
    """A task that has been built stays as it is, so its digest holds for what it will run."""
    waiting = [task for task in tasks if "built" not in vars(task)]
    build_tasks(waiting, lambda done, total: progress(Advanced("building", done, total)))


def run(tasks: Sequence[Task], progress: Progress) -> Generator[Outcome, None, None]:
    """Yields each outcome as it arrives, and reports it once the caller has dealt with it."""
    build(tasks, progress)
    failures = {s: task.built[s] for task in tasks for s in task.steps.values() if s in task.built}
    progress(Advanced("running", 0, len(tasks)))
    with closing(run_tasks(tasks, failures)) as arriving:
        for done, outcome in enumerate(arriving, start=1):
            yield outcome
            progress(ended(outcome, done, len(tasks)))


def ended(job: Outcome | Finished, done: int, total: int) -> JobEnded:
    return JobEnded(job.label, job.status, job.reason, job.log, done, total)

"""Builds all tasks at once, and then runs them: side by side unless they time real silicon."""

import functools
import threading
from collections.abc import Callable, Generator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed

from pqrig import locks
from pqrig.build.make import Step, core_count, make
from pqrig.errors import JobFailure
from pqrig.run.measure import Outcome, Task
from pqrig.stopping import stop_all, stop_on


def build_tasks(
    tasks: Sequence[Task], progress: Callable[[int, int], None] | None = None
) -> Mapping[Step, JobFailure]:
    """Returns the steps that failed."""
    waiting = list(tasks)
    while waiting:
        together = [task for task in waiting if task.recipes.folder == waiting[0].recipes.folder]
        goals = [each for task in together for each in task.steps.values()]
        named = [each for task in together for each in task.identity_steps]
        built = make(together[0].recipes.folder, goals, progress, named)
        done = {task for task in together if task.accept(built)}
        waiting = [task for task in waiting if task not in done]
    return {s: task.built[s] for task in tasks for s in task.steps.values() if s in task.built}


def _alone(task: Task) -> bool:
    return task.timed and task.target.times_this_computer


def run_task(task: Task, build_failures: Mapping[Step, JobFailure]) -> Outcome:
    with locks.processor(alone=_alone(task)):
        return task.perform(build_failures)


def run_tasks(
    tasks: Sequence[Task], build_failures: Mapping[Step, JobFailure]
) -> Generator[Outcome, None, None]:
    """Yields each outcome as it arrives. While the caller handles one, nothing is being timed."""

    perform = functools.partial(run_task, build_failures=build_failures)
    together = [task for task in tasks if task.target.concurrent and not _alone(task)]
    yield from (perform(task) for task in tasks if task not in together)
    stop = threading.Event()
    with ThreadPoolExecutor(core_count(), initializer=stop_on, initargs=(stop,)) as executor:
        try:
            for future in as_completed([executor.submit(perform, task) for task in together]):
                yield future.result()
        finally:
            executor.shutdown(wait=False, cancel_futures=True)
            stop_all(stop)

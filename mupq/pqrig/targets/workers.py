"""Runs functions in other Python processes, so that simulations use every core.

They are loky's, which neither forks a process that has threads nor runs the user's script again.
Each has an executor to itself, so one that is killed costs only the call that it was making.
"""

import atexit
import contextlib
import gc
import multiprocessing
import os
import re
import traceback
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from typing import Any, ParamSpec, TypeVar

from pqrig import children
from pqrig.errors import JobFailure, PqrigError
from pqrig.stopping import stoppable

P = ParamSpec("P")
T = TypeVar("T")


class _Worker:
    def __init__(self) -> None:
        from loky import ProcessPoolExecutor

        # A Dask worker is a daemon, which multiprocessing allows no children. Ours end with it.
        multiprocessing.current_process().daemon = False
        self.executor: Any = ProcessPoolExecutor(1, initializer=os.setpgid, initargs=(0, 0))
        self.group: int = self.executor.submit(os.getpid).result()
        children.adopt(self.group)

    def end(self) -> None:
        children.release(self.group)
        self.executor.shutdown(kill_workers=True)


_idle: list[_Worker] = []


def in_worker(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """The result of a call whose function and values can be pickled. Safe in any thread."""
    worker = _take()
    try:
        with stoppable(worker.group):
            result: T | PqrigError = worker.executor.submit(_call, function, args, kwargs).result()
    except BaseException as error:
        worker.end()
        if isinstance(error, BrokenExecutor):
            status = re.search(r"\((-?\d+)\)}", str(error))  # loky gives it only in words
            how = f"ended with status {status[1]}" if status else "was killed"
            raise JobFailure(f"the simulator's process {how}", str(error)) from None
        raise
    _idle.append(worker)
    if isinstance(result, PqrigError):
        raise result
    return result


def _take() -> _Worker:
    with contextlib.suppress(IndexError):
        return _idle.pop()
    return _Worker()


@atexit.register
def _end_idle() -> None:
    while _idle:
        _idle.pop().end()


def _call(function: Callable[..., T], args: Any, kwargs: Any) -> T | PqrigError:
    gc.collect()  # The last simulation's memory.
    try:
        return function(*args, **kwargs)
    except PqrigError as error:
        return error
    except Exception as error:
        return JobFailure(f"the simulator failed: {error!r}", traceback.format_exc())

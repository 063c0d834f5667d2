"""Runs functions in other Python processes, so that simulations use every core.

A worker takes one call at a time and is then reused. `multiprocessing` would either fork a process
that has threads, or run the user's script again in each child.
"""

import atexit
import contextlib
import gc
import os
import pickle
import subprocess
import sys
import traceback
from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

from pqrig import children
from pqrig.errors import JobFailure, PqrigError
from pqrig.targets.process import stoppable

P = ParamSpec("P")
T = TypeVar("T")

_idle: list["subprocess.Popen[bytes]"] = []


def in_worker(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """The result of a call whose function and values can be pickled. Safe in any thread."""
    worker = _take()
    assert worker.stdin and worker.stdout
    try:
        with stoppable(worker.pid):
            pickle.dump((function, args, kwargs), worker.stdin)
            worker.stdin.flush()
            result, error = pickle.load(worker.stdout)
    except (EOFError, BrokenPipeError, pickle.UnpicklingError):
        status = children.end(worker)
        raise JobFailure(f"the simulator's process ended with status {status}") from None
    except BaseException:
        children.end(worker)
        raise
    _idle.append(worker)
    if error:
        raise error
    return cast(T, result)


def _take() -> "subprocess.Popen[bytes]":
    with contextlib.suppress(IndexError):
        return _idle.pop()
    return children.start(
        [sys.executable, "-P", "-m", __name__],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    )


@atexit.register
def _end_idle() -> None:
    while _idle:
        children.end(_idle.pop())


def _serve() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    calls = os.fdopen(0, "rb")
    while calls.peek(1):
        function, args, kwargs = pickle.load(calls)
        try:
            reply = pickle.dumps((function(*args, **kwargs), None))
        except PqrigError as error:
            reply = pickle.dumps((None, error))
        except Exception as error:
            failure = JobFailure(f"the simulator failed: {error!r}", traceback.format_exc())
            reply = pickle.dumps((None, failure))
        replies.write(reply)
        replies.flush()
        gc.collect()


if __name__ == "__main__":
    with contextlib.suppress(BrokenPipeError):
        _serve()

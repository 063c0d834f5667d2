"""Stops the work of other threads, which a signal does not reach."""

import contextlib
import threading
from collections.abc import Iterator

from pqrig import children
from pqrig.errors import JobFailure

_running: dict[int, threading.Event | None] = {}  # process groups, and what stops their threads
_thread = threading.local()


@contextlib.contextmanager
def stoppable(group: int) -> Iterator[None]:
    """Meanwhile, `stop_all` ends this process group."""
    _running[group] = getattr(_thread, "stop", None)
    try:
        check_stopped()
        yield
    finally:
        del _running[group]


def stop_all(event: threading.Event | None = None) -> None:
    """Ends the processes that other threads are waiting for; with `event`, only those of the
    threads that `stop_on` it."""
    if event:
        event.set()
    for group, own in _running.copy().items():
        if event in (None, own):
            children.kill_group(group)


def stop_on(event: threading.Event) -> None:
    """Makes `check_stopped` fail in this thread once `event` is set."""
    _thread.stop = event


def check_stopped() -> None:
    """For a target that waits on something other than a process."""
    if hasattr(_thread, "stop") and _thread.stop.is_set():
        raise JobFailure("interrupted")

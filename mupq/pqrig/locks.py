"""Locks between pqrig processes, of any user. The system drops them when their holder dies."""

import fcntl
import logging
import os
import tempfile
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path

from pqrig.errors import InputError

log = logging.getLogger(__name__)
_thread = threading.local()


@contextmanager
def _opened(path: Path) -> Iterator[int]:
    """A file that this makes can be read by all, whatever the umask."""
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_CREAT | os.O_EXCL)
        os.fchmod(descriptor, 0o644)
    except (FileExistsError, IsADirectoryError):
        descriptor = os.open(path, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _take(descriptor: int, mode: int, holder: str, wait: bool) -> None:
    try:
        fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        if not wait:
            raise InputError(holder) from None
        if holder:
            log.info("waiting: %s", holder)
        fcntl.flock(descriptor, mode)


@contextmanager
def hold(path: Path, holder: str, *, shared: bool = False, wait: bool = True) -> Iterator[None]:
    """Locks a file or folder. `holder` says who else has it, for the notice or the refusal."""
    with _opened(path) as descriptor:
        _take(descriptor, fcntl.LOCK_SH if shared else fcntl.LOCK_EX, holder, wait)
        yield


def is_held(path: Path) -> bool:
    """Whether a living process has `hold` of this file, other than shared."""
    with suppress(FileNotFoundError), path.open("rb") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


@contextmanager
def _in_turn(name: str, holder: str, *, shared: bool, wait: bool) -> Iterator[None]:
    """`flock` lets a stream of sharers pass one who waits. So each comer holds a numbered ticket,
    and waits for the earlier ones that it cannot run beside."""
    lock = Path(tempfile.gettempdir(), f"pqrig-{name}.lock")
    queue = lock.with_suffix(".queue")
    with suppress(FileExistsError):
        queue.mkdir()
        queue.chmod(0o777)
    with ExitStack() as held:
        with _opened(queue) as counter:
            fcntl.flock(counter, fcntl.LOCK_EX)
            earlier = _living_tickets(queue)
            number = int(earlier[-1].name[:12]) + 1 if earlier else 0
            ticket = queue / f"{number:012}-{os.getpid()}-{os.urandom(4).hex()}"
            ticket = ticket.with_suffix(".shared" if shared else ".alone")
            held.enter_context(hold(ticket, holder))
            held.callback(ticket.unlink, missing_ok=True)
        for other in earlier:
            if not shared or other.suffix == ".alone":
                silent = wait and f"-{os.getpid()}-" in other.name
                with suppress(FileNotFoundError), other.open("rb") as file:
                    _take(file.fileno(), fcntl.LOCK_SH, "" if silent else holder, wait)
        # Earlier releases know only this file, and `compare` runs them.
        held.enter_context(hold(lock, holder, shared=shared, wait=wait))
        yield


def _living_tickets(queue: Path) -> list[Path]:
    living = []
    for ticket in sorted(queue.glob("[0-9]" * 12 + "-*")):
        if is_held(ticket):
            living.append(ticket)
        else:
            ticket.unlink(missing_ok=True)
    return living


@contextmanager
def processor(*, alone: bool) -> Iterator[None]:
    """Held `alone` while this computer's processor is timed, and shared by all other work.

    A thread that has it keeps it as it is, so a job can build in mid-run.
    """
    if getattr(_thread, "has_processor", False):
        yield
        return
    holder = "another pqrig command is " + ("using" if alone else "timing") + " this computer"
    with _in_turn("processor", holder, shared=not alone, wait=True):
        _thread.has_processor = True
        try:
            yield
        finally:
            _thread.has_processor = False


def claim(device: str, *, wait: bool) -> AbstractContextManager[None]:
    """Held for a whole benchmark run on a device, to keep a second one off it."""
    holder = f"another pqrig run is measuring on {device}"
    advice = "" if wait else ", and two at once would spoil both. Pass --wait to queue behind it."
    name = "".join(c if c.isalnum() else "-" for c in device)
    return _in_turn(f"device-{name}", holder + advice, shared=False, wait=wait)

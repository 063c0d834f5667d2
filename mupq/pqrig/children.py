"""Starts child processes so that none outlives pqrig, however it ends.

Each child leads a process group. One small shell holds the list of groups, and kills them when its
pipe from this process closes, which the system does even after `kill -9`.
"""

import contextlib
import os
import signal
import subprocess
import threading
from collections.abc import Iterator, Sequence
from functools import cache
from typing import IO, Any

_REAPER = """
trap '' HUP INT TERM
groups=' '
while read -r verb group; do
    case $verb:$groups in
    add:*) groups="$groups$group " ;;
    drop:*" $group "*) groups="${groups%% $group *} ${groups#* $group }" ;;
    esac
done
for group in $groups; do kill -s KILL -- "-$group"; done
"""
_telling = threading.Lock()
_reapers: list["subprocess.Popen[bytes]"] = []


@cache
def _reaper() -> IO[bytes]:
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(
        ["/bin/sh", "-c", _REAPER],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=quiet,
        stderr=quiet,
        cwd="/",
        start_new_session=True,
    )
    _reapers.append(process)
    assert process.stdin
    return process.stdin


def _tell(verb: str, group: int) -> None:
    with _telling, contextlib.suppress(BrokenPipeError):
        _reaper().write(f"{verb} {group}\n".encode())


def start(command: Sequence[str], **options: Any) -> "subprocess.Popen[Any]":
    """Takes the options of `Popen`. Call `end` when the child is no longer needed."""
    _tell("ready", 0)
    process = subprocess.Popen(command, process_group=0, **options)
    _tell("add", process.pid)
    return process


def adopt(group: int) -> None:
    """For a process group that a library has started. Call `release` to end it."""
    _tell("add", group)


def release(group: int) -> None:
    kill_group(group)
    _tell("drop", group)


def end(process: "subprocess.Popen[Any]") -> int:
    """Kills the child if it still runs, and whatever it has started. Returns its status."""
    with contextlib.suppress(BrokenPipeError), process:
        kill_group(process.pid)
    _tell("drop", process.pid)
    return process.wait()


def kill_group(group: int) -> None:
    # macOS answers EPERM for a group that holds only zombies.
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)


@contextlib.contextmanager
def running(command: Sequence[str], **options: Any) -> Iterator["subprocess.Popen[Any]"]:
    process = start(command, **options)
    try:
        yield process
    finally:
        end(process)


def run(
    command: Sequence[str], timeout: float | None = None, **options: Any
) -> "subprocess.CompletedProcess[Any]":
    """Like `subprocess.run` with no input, and both outputs captured."""
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with running(command, **(pipes | options)) as process:
        out, err = process.communicate(timeout=timeout)
    return subprocess.CompletedProcess(command, process.returncode, out, err)

"""Runs an image as a child process, directly or through a program that stands in for it."""

import contextlib
import os
import selectors
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence

from pqrig import children
from pqrig.stopping import check_stopped, stop_all, stop_on, stoppable
from pqrig.targets.base import ProgramCrashed, ProgramExited, Receiver

__all__ = ["check_stopped", "judge_status", "run_process", "stop_all", "stop_on", "stoppable"]


def run_process(
    command: Sequence[str],
    environment: Mapping[str, str],
    receiver: Receiver,
    stdin: bytes = b"",
    descriptors: Sequence[int] = (),
) -> bytes:
    """Returns the output of a process that ended by itself. A crash is a JobFailure."""
    with tempfile.TemporaryFile() if stdin else open(os.devnull, "r+b") as input_file:
        input_file.write(stdin)
        input_file.seek(0)
        try:
            process = children.start(
                command,
                env=environment,
                stdin=input_file,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                pass_fds=descriptors,
            )
        except OSError as error:
            raise receiver.failure(f"could not be started: {error}") from None
    try:
        with stoppable(process.pid):
            _drain(process, receiver)
    finally:
        children.end(process)
    return judge_status(process.returncode, receiver)


def judge_status(status: int, receiver: Receiver) -> bytes:
    """The output, unless the program crashed. A negative status is a signal's number."""
    if status < 0:
        number = -status
        name = signal.Signals(number).name if number in list(signal.Signals) else f"signal {number}"
        raise receiver.failure(f"crashed with {name} ({signal.strsignal(number)})", ProgramCrashed)
    # A program that reports a failure exits with 1, and its report says why.
    if status != 0 and b"\nERROR " not in receiver.output:
        raise receiver.failure(f"exited with status {status}", ProgramExited)
    return bytes(receiver.output)


def _drain(process: "subprocess.Popen[bytes]", receiver: Receiver) -> None:
    assert process.stdout
    with selectors.DefaultSelector() as selector:
        selector.register(process.stdout, selectors.EVENT_READ)
        while True:
            if selector.select(min(receiver.seconds_left(), 3600)):
                if not (data := os.read(process.stdout.fileno(), 1 << 16)):
                    break
                receiver.feed(data)
    while process.returncode is None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(receiver.seconds_left())

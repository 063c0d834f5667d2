"""A case: requests for a C driver, and what each reply must be."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

from pqrig import compat
from pqrig.catalog import PROGRAMS

DRIVERS = PROGRAMS / "vectors"


class DriverStatus(IntEnum):
    """`enum verdict` of vector.h."""

    DONE = 0
    REFUSED = 1
    UNSUPPORTED = 2
    INCONSISTENT = 3


@dataclass(frozen=True)
class DriverCall:
    operation: str
    fields: tuple[bytes | int, ...]
    room: int = 0  # bytes of working space that depend on the request, such as a message's


@dataclass(frozen=True)
class Reply:
    verdict: DriverStatus
    values: Mapping[str, bytes]


Judge = Callable[[Sequence[Reply]], str | None]  # says what is wrong with the replies, if anything


@dataclass(frozen=True)
class Trial:
    requests: tuple[DriverCall, ...]
    judge: Judge


@dataclass(frozen=True)
class Algorithm:
    """A scheme, on each of its implementations; or a kernel, on each backend that has it."""

    name: str
    driver: Path
    kernel: bool = False
    defines: tuple[tuple[str, int], ...] = ()  # for the driver


@dataclass(frozen=True)
class Case:
    name: str  # the file, and the place in it
    subject: Algorithm
    trial: Trial
    # True if it holds only for code that draws randomness as the published records do.
    exact: bool = False
    otherwise: Trial | None = None  # for other code; without it, the case is skipped there


@dataclass(frozen=True)
class Settled:
    """A case that needs no run to be skipped, or to fail."""

    name: str
    status: str
    reason: str


def expect(request: DriverCall, **values: bytes) -> Trial:
    """The request must succeed, with these values in its reply."""

    def judge(replies: Sequence[Reply]) -> str | None:
        (reply,) = replies
        if reply.verdict != DriverStatus.DONE:
            return f"{request.operation} was refused"
        for name, expected in values.items():
            if (found := reply.values.get(name, b"")) != expected:
                return _difference(name, found, expected)
        return None

    return Trial((request,), judge)


def expect_refusal(request: DriverCall) -> Trial:
    def judge(replies: Sequence[Reply]) -> str | None:
        refused = replies[0].verdict == DriverStatus.REFUSED
        return None if refused else f"{request.operation} succeeded, and should have been refused"

    return Trial((request,), judge)


def both(first: Trial, second: Trial) -> Trial:
    split = len(first.requests)
    return Trial(
        first.requests + second.requests,
        lambda replies: first.judge(replies[:split]) or second.judge(replies[split:]),
    )


def _difference(name: str, found: bytes, expected: bytes) -> str:
    if len(found) != len(expected):
        return f"{name} has {len(found)} bytes, expected {len(expected)}"
    at = next(i for i, (a, b) in enumerate(zip(found, expected, strict=True)) if a != b)
    shown = slice(at, at + 8)
    return f"{name} has {found[shown].hex()} at byte {at}, expected {expected[shown].hex()}"


compat.add_former_names(__name__)

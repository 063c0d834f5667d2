"""What a task tells its `progress` callback while it works."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(frozen=True)
class Notice:
    """A line for the user: a note, a warning, or bad input that the task goes on without."""

    text: str


@dataclass(frozen=True)
class Advanced:
    activity: str  # building or running
    done: int
    total: int


@dataclass(frozen=True)
class JobEnded:
    label: str
    status: str  # passed, failed or skipped
    reason: str
    log: str
    done: int
    total: int


@dataclass(frozen=True)
class RuleApplied:
    label: str
    rule: str
    status: str
    detail: str


Event = Notice | Advanced | JobEnded | RuleApplied
Progress = Callable[[Event], None]


def silent(event: Event) -> None:
    """The callback of one who does not listen."""


class _Relay(logging.Handler):
    def __init__(self, progress: Progress) -> None:
        super().__init__()
        self.progress = progress
        self.notes: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        if (text := record.getMessage()) not in self.notes:
            self.notes.append(text)
            self.progress(Notice(text))


@contextmanager
def listening(progress: Progress) -> Iterator[list[str]]:
    """Meanwhile each distinct line that pqrig logs goes to `progress`, and into the list."""
    logger, relay = logging.getLogger("pqrig"), _Relay(progress)
    level = logger.level
    logger.setLevel(logging.INFO)
    logger.addHandler(relay)
    try:
        yield relay.notes
    finally:
        logger.removeHandler(relay)
        logger.setLevel(level)

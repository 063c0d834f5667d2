"""The terminal's side of a command: progress and diagnostics, on standard error."""

import re
import sys
import time
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import click

from pqrig.api.events import Advanced, Event, JobEnded, Notice, RuleApplied

if TYPE_CHECKING:
    from rich.progress import Progress

    from pqrig.request import Request

_LOG_LINES = 24
_SECONDS_BETWEEN_LINES = 10


def say(message: str) -> None:
    click.echo(message.encode(errors="backslashreplace").decode(), file=sys.stderr)


class Console:
    """A `progress` callback. It draws only when it is called, so never while a program is timed."""

    def __init__(self, command_line: Sequence[str]) -> None:
        self.command_line = command_line
        self.announces = False
        self._said: set[str] = set()
        self._bar: Progress | None = None
        self._started = self._last_line = time.monotonic()
        self._activity = self._heading = ""

    def request(self, values: Mapping[str, Any]) -> "Request":
        """A command goes on without what it cannot do, and then exits with 2."""
        from pqrig.options import request_of

        self.announces = bool(values.get("pqm4_status"))
        return request_of(dict(values)).but(keep_going=True, command_line=self.command_line)

    def __call__(self, event: Event) -> None:
        match event:
            case Notice(text) if text not in self._said:
                self._said.add(text)
                say(text)
            case Advanced(activity, done, total):
                self._advance(activity, done, total)
            case JobEnded():
                self._job(event)
            case RuleApplied(label, rule, status, detail):
                if label != self._heading:
                    click.echo(label)
                self._heading = label
                detail = f": {detail}".replace("\n", "\n" + " " * 11) if detail else ""
                click.echo(f"  {status + ':':9}{rule}{detail}")

    def announce(self, label: str, status: str) -> None:
        """The line that pqm4's scripts print for an implementation."""
        if self.announces:
            name = re.split(r" \w+=| on ", label)[0].replace("/", " - ", 1)
            word = "SUCCESSFUL" if status == "passed" else status.upper()
            click.echo(f"{name} {word}", file=sys.stdout)

    def close(self) -> None:
        if self._bar:
            self._bar.stop()
        self._bar, self._activity = None, ""

    def _time_left(self, done: int, total: int) -> str:
        seconds = round((time.monotonic() - self._started) / done * (total - done))
        return f"{seconds // 60}:{seconds % 60:02} left"

    def _advance(self, activity: str, done: int, total: int) -> None:
        """A bar on a terminal, and occasional lines elsewhere."""
        if activity != self._activity or not done:
            self.close()
            self._activity, self._started = activity, time.monotonic()
            self._last_line = self._started
        if done >= total:
            self.close()
        elif done and sys.stderr.isatty():
            bar = self._bar = self._bar or _new_bar(activity)
            left = self._time_left(done, total)
            bar.update(bar.task_ids[0], completed=done, total=total, left=left, refresh=True)
        elif done and time.monotonic() - self._last_line > _SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            say(f"{activity}: {done}/{total}, {self._time_left(done, total)}")

    def _job(self, job: JobEnded) -> None:
        """One line for a job, and the cause if it did not pass."""
        self.announce(job.label, job.status)
        left = f", {self._time_left(job.done, job.total)}" if job.done < job.total else ""
        reason = f": {job.reason}" if job.reason else ""
        say(f"[{job.done}/{job.total}{left}] {job.status}: {job.label}{reason}")
        if "\n" not in job.reason:
            for line in _own_words(job.log)[:_LOG_LINES]:
                say(f"    {line[:200]}")
        self._last_line = time.monotonic()
        self._advance("running", job.done, job.total)


def _own_words(log: str) -> list[str]:
    """The lines of a program's output that are not the harness's, such as a failed assertion."""
    lines = ("".join(filter(str.isprintable, line)) for line in log.splitlines())
    return [
        line
        for line in lines
        if " " in line and not line.endswith(":") and not line.startswith("ERROR ")
    ]


def _new_bar(activity: str) -> "Progress":
    from rich import console, progress

    bar = progress.Progress(
        *(activity, progress.BarColumn(), progress.MofNCompleteColumn(), "{task.fields[left]}"),
        console=console.Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    )
    bar.add_task(activity, left="")
    bar.start()
    return bar

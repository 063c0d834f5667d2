"""The errors that users see. Each says what happened, to what, and what to do next."""

import difflib
from collections.abc import Iterable


class PqrigError(Exception):
    """Ends the command with `exit_status`."""

    exit_status = 1


class InputError(PqrigError):
    """Bad usage or input."""

    exit_status = 2


class Unavailable(InputError):
    """What was asked for exists, and cannot run on the platform."""


class JobFailure(PqrigError):
    """One job went wrong; the others go on. `log` holds the words of the tool or program."""

    def __init__(self, reason: str, log: str = "") -> None:
        super().__init__(reason, log)
        self.reason = reason
        self.log = log

    def __str__(self) -> str:
        return self.reason


class JobSkipped(PqrigError):
    """One job cannot run on its platform, through no fault of its own."""


def unknown(
    kind: str, name: str, known: Iterable[str], otherwise: str = "`pqrig list` shows what exists."
) -> InputError:
    """The error for a name that is not among `known`, with the nearest that is."""
    names = {candidate.lower(): candidate for candidate in sorted(known)}
    if nearest := difflib.get_close_matches(name.lower(), names, n=1):
        hint = f"Did you mean '{names[nearest[0]]}'?"
    elif 0 < len(names) <= 12:
        hint = f"Choose from: {', '.join(names.values())}."
    else:
        hint = otherwise
    return InputError(f"unknown {kind} '{name}'. {hint}")

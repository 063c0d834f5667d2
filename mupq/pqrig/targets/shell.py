"""A POSIX shell on another computer, through the system's `ssh` or `adb`."""

import os
import shlex
import shutil
import subprocess
from dataclasses import dataclass

from pqrig import children, packages
from pqrig.errors import InputError, PqrigError
from pqrig.targets.base import DeviceLost, TargetOptions

# Nothing may prompt, and a silent connection is given up after half a minute.
_SSH_OPTIONS = ("BatchMode=yes", "ConnectTimeout=15", "ServerAliveInterval=10", "LogLevel=ERROR")
_SECONDS_TO_ANSWER = 60


@dataclass(frozen=True)
class Shell:
    name: str
    prefix: tuple[str, ...]  # takes one more argument, a command line
    scratch: str  # a shell word for a folder from which programs can be run

    def command(self, script: str) -> list[str]:
        """The login shell there may be of any kind, so it is only asked to start `sh`."""
        return [*self.prefix, shlex.join(["sh", "-c", script])]

    def ask(self, script: str) -> str:
        """The output of a short script that ends with status 0."""
        try:
            answer = children.run(
                self.command(script), _SECONDS_TO_ANSWER, text=True, errors="replace"
            )
        except subprocess.TimeoutExpired:
            raise DeviceLost(f"{self.name} did not answer in {_SECONDS_TO_ANSWER} s") from None
        if answer.returncode:
            raise DeviceLost(f"cannot reach {self.name}: {answer.stderr.strip()[-500:]}")
        return str(answer.stdout)


def shell_of(options: TargetOptions) -> Shell | None:
    """PQRIG_SSH and PQRIG_ADB may hold a command to use in place of the plain program."""
    if options.ssh is not None and options.adb is not None:
        raise InputError("give --ssh or --adb, not both; a lab file can name several devices")
    if options.ssh is not None:
        flags = [f"-o{option}" for option in _SSH_OPTIONS]
        prefix = (*_program("ssh"), "-T", *flags, "--", options.ssh)
        return Shell(f"ssh {options.ssh}", prefix, '"${TMPDIR:-/tmp}"')
    if options.adb is not None:
        prefix = (*_program("adb"), "-s", options.adb, "shell", "-T")
        return Shell(f"adb {options.adb}", prefix, '"${TMPDIR:-/data/local/tmp}"')
    return None


def _program(name: str) -> list[str]:
    variable = f"PQRIG_{name.upper()}"
    try:
        words = shlex.split(os.environ.get(variable, "")) or [name]
    except ValueError as error:
        raise InputError(f"{variable}: {error}") from None
    if not shutil.which(words[0]):
        raise PqrigError(packages.missing(words[0], name))
    return words

"""The command line. Each module of `commands` is a command, imported only when it is run."""

import ast
import codecs
import importlib
import io
import os
import pkgutil
import signal
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import NoReturn

import click

from pqrig.api.events import listening
from pqrig.cli import commands
from pqrig.cli.console import Console, say
from pqrig.errors import PqrigError, unknown

_IN_ASCII = {"─": "-", "×": "x", "±": "+/-", "†": "^", "…": "...", "µ": "u"}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in self.list_commands(ctx):
            raise unknown("command", cmd_name, self.list_commands(ctx))
        command: click.Command = importlib.import_module(f"{commands.__name__}.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        def summary(name: str) -> str:
            source = Path(commands.__path__[0], f"{name}.py").read_text(encoding="utf-8")
            return ast.get_docstring(ast.parse(source)) or ""

        with formatter.section("Commands"):
            formatter.write_dl([(name, summary(name)) for name in self.list_commands(ctx)])


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pqrig")
def pqrig() -> None:
    """Benchmarks post-quantum signatures and KEMs, on any hash backend and platform.

    Exit status: 0 all good; 1 a job or check failed; 2 bad usage or input.
    """


def run(arguments: Sequence[str]) -> int:
    """Runs one command line and returns its exit status."""
    try:
        with closing(Console(arguments)) as console, listening(console):
            status = pqrig.main(list(arguments), "pqrig", standalone_mode=False, obj=console)
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except click.Abort:
        return 128 + signal.SIGINT
    except PqrigError as error:
        say(f"error: {error}")
        return error.exit_status
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        say(f"error: {place}{error.strerror or error}")
        return 1
    return status or 0


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    """For what the terminal's encoding lacks. A published figure keeps a mark."""
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start]
    return _IN_ASCII.get(lacking) or ascii(lacking)[1:-1], error.start + 1


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    # Idle threads of NumPy's BLAS would spin beside the timed program.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    codecs.register_error("pqrig", _stand_in)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="pqrig")
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    sys.exit(run(sys.argv[1:] if arguments is None else arguments))

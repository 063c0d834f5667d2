"""Serve gdb for one job, on a simulator or a board."""

from typing import Any

import click

from pqrig import options
from pqrig.api.debugging import debug
from pqrig.api.functions import Timing
from pqrig.api.workspace import Workspace
from pqrig.cli.console import Console, say
from pqrig.cli.endings import exit_status


@click.command("debug")
@click.argument("select", nargs=-1, required=True)
@options.jobs
@click.option("--call", metavar="CALL", help="SELECT are files, as for `pqrig time`.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="[default: a free one]")
@click.pass_obj
def command(console: Console, /, call: str | None, port: int, **given: Any) -> int:
    """Builds the test program of a scheme or kernel, holds it at its start, and prints the command
    that attaches gdb. It listens on loopback, and ends when gdb leaves.

    With `-o debug`, the code is not optimised.
    """
    request = console.request(given)
    workspace = Workspace(Timing.of(request, request.select, call, ()).request if call else request)

    def attach(line: str) -> None:
        say("Waiting for gdb. In another terminal:")
        click.echo(line)

    debug(workspace, port, attach, lambda data: click.echo(data, nl=False, err=True), console)
    return exit_status(workspace.problems)

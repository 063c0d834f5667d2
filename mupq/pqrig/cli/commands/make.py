"""Build pqm4's make targets; the Makefile calls this."""

from typing import Any

import click

from pqrig import options
from pqrig.api.pqm4_targets import make_targets
from pqrig.api.workspace import Workspace
from pqrig.cli.console import Console
from pqrig.cli.endings import exit_status


@click.command("make")
@click.argument("goals", nargs=-1, required=True, metavar="TARGET...")
@options.jobs
@click.option("-i", "--iterations", type=options.COUNT, default=1, metavar="N")
@click.option("--only", type=click.Path(), metavar="FOLDER", help="As IMPLEMENTATION_PATH.")
@click.pass_obj
def command(console: Console, /, goals: tuple[str, ...], only: str | None, **given: Any) -> int:
    """Builds each TARGET under the current folder, by pqm4's names.

    \b
    elf/NAME_PROGRAM.elf, bin/NAME_PROGRAM.bin and .hex, obj/libNAME.a, bin-host/NAME_testvectors
    SCHEME, SCHEME-bin, SCHEME-hex; all, tests, tests-bin, tests-hex, libs

    NAME is an implementation's path with `_` for `/`, such as crypto_sign_ml-dsa-44_m4.
    """
    workspace, failed = Workspace(console.request(given)), False
    for file, made in make_targets(goals, only, workspace):
        failed |= not made
        if made:
            click.echo(file)
    return exit_status(workspace.problems, failed=failed)

"""Show the schemes, backends, kernels or platforms."""

from typing import Any

import click

from pqrig import options
from pqrig.api.listing import listings
from pqrig.api.workspace import Workspace
from pqrig.cli.console import Console
from pqrig.cli.endings import exit_status
from pqrig.tables.formats.text import draw


@click.command("list")
@click.argument(
    "what",
    type=click.Choice(["schemes", "backends", "kernels", "platforms", "studies", "files"]),
    default="schemes",
)
@options.select
@options.places
@click.pass_obj
def command(console: Console, /, what: str, **given: Any) -> int:
    """Shows what exists, and what runs on the platform.

    `files SELECT` shows the files that a build takes, and those that each stands in for.
    """
    workspace = Workspace(console.request(given))
    click.echo("\n".join(map(draw, listings(what, workspace))), nl=False)
    return exit_status(workspace.problems)

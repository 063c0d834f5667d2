"""Check and time what a change affects, as a pull request's job does."""

from typing import Any

import click

from pqrig import options, tables
from pqrig.api.reviewing import review
from pqrig.cli.console import Console
from pqrig.cli.endings import exit_status


@click.command("review")
@click.argument("base", default="main")
@click.option("--format", "format_name", type=click.Choice(["text", "md"]), default="text")
@options.results
@options.build
@click.pass_obj
def command(console: Console, /, base: str, format_name: str, **given: Any) -> int:
    """Finds what has changed since the working tree left BASE, applies `pqrig check` to what that
    affects, and compares its modelled cycles before and after. A platform is checked itself.

    It exits with 1 if a rule or a job fails. A regression is shown, and left to the reviewers.
    """
    found = review(base, console.request(given))
    if found.tables:
        click.echo(tables.draw(found.tables, format_name, found.notes), nl=False)
    else:
        since = found.start[:7]
        click.echo(
            f"No implementation, backend or platform is affected by the changes since {since}."
        )
    return exit_status(found.problems, failed=found.failed)

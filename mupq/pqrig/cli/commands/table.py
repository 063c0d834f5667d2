"""Print runs as text, CSV, Markdown or LaTeX."""

from typing import Any

import click

from pqrig import tables
from pqrig.cli import viewing


@click.command("table")
@viewing.runs
@click.option(
    "-f",
    "--format",
    "format_name",
    type=click.Choice(tables.FORMATS),
    default="text",
    show_default=True,
)
@viewing.view
@click.option("--group", metavar="COLUMN", help="Its values head blocks of lines.")
@click.option("--show", metavar="PART,…", help="Of value, per-lane and ratio.")
@click.option("--scale", type=click.Choice(["1", "k", "M", "auto"]))
@click.option("--best", is_flag=True, help="Mark the least of each column, lane for lane.")
@click.option("--best-of", metavar="COLUMN,…", help="Or the least among these columns' values.")
@click.option("--caption", metavar="TEXT")
@click.option("--name", metavar="NAME", help="For LaTeX's label and macros.")
def command(format_name: str, **given: Any) -> int:
    """Prints the figures of each RUN: a run's folder or name, a folder of runs, or a CSV file.

    Without one, it prints the newest run under --results. Runs are never pooled.
    """
    given["best"] |= bool(given["best_of"])
    click.echo(viewing.loaded(given).table(viewing.view_of(given), format=format_name), nl=False)
    return 0

"""Store other people's results as a run of published figures."""

from pathlib import Path
from typing import Any

import click

from pqrig import options
from pqrig.api.importing import import_figures
from pqrig.cli.console import Console


@click.command("import")
@click.argument("paths", nargs=-1, required=True, metavar="FILE...", type=Path)
@click.option("--credit", metavar="TEXT", help="Who published them.  [default: the file's name]")
@click.option("-p", "--platform", metavar="NAME", help="The board that they were taken on.")
@click.option("--core", metavar="NAME", help="Its core, such as Cortex-M4.")
@options.results
@click.pass_obj
def command(
    console: Console,
    /,
    paths: tuple[Path, ...],
    credit: str | None,
    platform: str | None,
    core: str | None,
    **given: Any,
) -> int:
    """Reads each FILE into one new run under --results, and prints the run's folder.

    FILE is a benchmarks.csv or .md of pqm4 or pqm3, their benchmarks/ folder, or a run or CSV
    file of pqrig. It may have been through a spreadsheet.
    """
    click.echo(import_figures(paths, credit, platform, core, console.request(given)))
    return 0

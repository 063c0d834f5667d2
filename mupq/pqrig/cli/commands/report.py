"""Write runs as one HTML page."""

from pathlib import Path
from typing import Any

import click

from pqrig.cli import viewing
from pqrig.textfile import replace_file


@click.command("report")
@viewing.runs
@click.option("--output", type=Path, default="report.html", show_default=True, metavar="FILE")
def command(output: Path, **given: Any) -> int:
    """Writes the tables, plots, conditions and failures of each RUN, or of the newest, to a page
    that needs no other file and no network."""
    page = viewing.loaded(given).report(viewing.view_of(given))
    replace_file(output, page.encode(errors="xmlcharrefreplace"))
    click.echo(output)
    return 0

"""Draw runs as PDF, SVG or PNG."""

from pathlib import Path
from typing import Any

import click

from pqrig import plots
from pqrig.cli import viewing
from pqrig.errors import InputError
from pqrig.textfile import replace_file


@click.command("plot")
@click.argument("kind", type=click.Choice(plots.KINDS))
@viewing.runs
@viewing.view
@click.option(
    "--output", type=Path, metavar="FILE", help=".pdf, .svg or .png.  [default: KIND.pdf]"
)
def command(kind: plots.Kind, output: Path | None, **given: Any) -> int:
    """Draws the figures of each RUN, or of the newest, with a panel for each core, and prints
    the file's name.

    \b
    backends      time per lane of each backend
    speed-up      over --baseline
    hashing       the share of time in hash calls
    distribution  of signing times
    stack, size   signing time against stack, or against key and signature
    bars, lines   any --rows and --columns
    """
    output = output or Path(f"{kind}.pdf")
    if (form := output.suffix[1:].lower()) not in plots.FORMATS:
        raise InputError(f"--output {output}: the name must end in .pdf, .svg or .png")
    content = viewing.loaded(given).viewed(viewing.view_of(given))
    replace_file(output, plots.plot(content, kind, form))
    click.echo(output)
    return 0

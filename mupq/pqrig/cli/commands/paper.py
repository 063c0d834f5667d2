"""Run a study, and write its tables and figures."""

from pathlib import Path
from typing import Any

import click

from pqrig import options
from pqrig.api.papers import write_paper
from pqrig.api.run import Run
from pqrig.cli.console import Console
from pqrig.cli.endings import print_json, status_of


@click.command("paper")
@click.argument("name", metavar="NAME|FILE")
@click.option("--output", type=Path, metavar="FOLDER", help="[default: papers/NAME]")
@click.option("--full", is_flag=True, help="Also run the slowest jobs.")
@click.option("--again", is_flag=True, help="Measure anew, even what has been measured.")
@options.places
@options.lab
@options.compiler
@options.results
@options.json
@click.pass_obj
def command(
    console: Console, /, name: str, output: Path | None, as_json: bool, **given: Any
) -> int:
    """Runs those of a study's jobs that are new or have changed, and writes LaTeX, CSV, Markdown
    and plots. `pqrig list studies` shows ours.

    It runs on the study's own platforms, which are models, or on those of -p or --lab.
    """
    flags = {"full": given["full"], "again": given["again"]}
    paper = write_paper(name, console.request(given), output, console, **flags)
    run = Run(paper.runs, problems=paper.problems)
    if as_json:
        print_json(run, folder=paper.folder)
    else:
        click.echo(paper.folder / "paper.tex")
    return status_of(run) or int(bool(paper.failures))

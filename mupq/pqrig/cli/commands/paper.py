"""Run a study, and write its tables and figures."""

from pathlib import Path
from typing import Any

import click

from pqrig import options, tables
from pqrig.api import bundling
from pqrig.api.papers import write_paper
from pqrig.api.run import Run
from pqrig.bundles.agreement import tabulate
from pqrig.cli.console import Console, say
from pqrig.cli.endings import print_json, status_of


@click.command("paper")
@click.argument("name", metavar="NAME|FILE")
@click.option("--output", type=Path, metavar="FOLDER", help="[default: papers/NAME]")
@click.option("--full", is_flag=True, help="Also run the slowest jobs.")
@click.option("--again", is_flag=True, help="Measure anew, even what has been measured.")
@click.option("--bundle", type=Path, metavar="OUT.tar.gz", help="Also pack it for others.")
@click.option("--reproduce", is_flag=True, help="FILE is a bundle: build and run its code.")
@options.places
@options.lab
@options.compiler
@options.results
@options.json
@click.pass_obj
def command(
    console: Console, /, name: str, output: Path | None, bundle: Path | None, **given: Any
) -> int:
    """Runs those of a study's jobs that are new or have changed, and writes LaTeX, CSV, Markdown
    and plots. `pqrig list studies` shows ours.

    It runs on the study's own platforms, which are models, or on those of -p or --lab. With
    --reproduce it exits with 1 unless every figure of the bundle comes out the same.
    """
    request, figures = console.request(given), []
    if bundle and given["reproduce"]:
        raise click.UsageError("--bundle cannot go with --reproduce")
    if name.endswith(bundling.SUFFIXES) and not given["reproduce"]:
        raise click.UsageError(f"{name} is a bundle. Add --reproduce to build and run its code.")
    if bundle:
        bundling.require_bundle_name(bundle)
    if given["reproduce"]:
        found = bundling.reproduce(Path(name), request, output, console)
        paper, figures = found.paper, found.figures
    else:
        paper = write_paper(
            name, request, output, console, full=given["full"], again=given["again"]
        )
    run = Run(paper.runs, problems=paper.problems)
    if given["as_json"]:
        listed = [{**e.packed, "here": e.now, "verdict": e.verdict} for e in figures]
        print_json(run, folder=paper.folder, **({"figures": listed} if figures else {}))
    elif figures:
        click.echo(tables.draw([tabulate(figures)], "text"), nl=False)
    else:
        click.echo(paper.folder / "paper.tex")
    if bundle:
        bundling.write_bundle(paper, request, bundle, full=given["full"])
        say(f"wrote {bundle}")
    return status_of(run) or int(bool(paper.failures) or any(e.verdict != "same" for e in figures))

"""Show where a scheme's cycles go, on a simulated platform."""

import csv
import sys
from pathlib import Path
from typing import Any

import click

from pqrig import options
from pqrig.api.profiling import profile_jobs
from pqrig.api.workspace import Workspace
from pqrig.cli.console import Console
from pqrig.cli.endings import exit_status


@click.command("profile", context_settings={"default_map": {"platform": ["sim-cortex-m4"]}})
@click.argument("select", nargs=-1, required=True)
@options.jobs
@click.option(
    "--operation",
    "only",
    multiple=True,
    metavar="NAME",
    help="Only this one, such as sign; may repeat.",
)
@click.option("--top", type=options.COUNT, default=20, metavar="N", help="Rows of a text table.")
@click.option("-f", "--format", "format_name", type=click.Choice(["text", "csv"]), default="text")
@click.option(
    "--callgrind",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="Also write a file for KCachegrind for each operation, in this folder.",
)
@options.seed
@options.timeout
@click.pass_obj
def command(console: Console, /, format_name: str, folder: Path | None, **given: Any) -> int:
    """Prints the modelled cycles of one run of each operation, by function.

    SELECT names schemes or kernels. It is the first run that `pqrig bench` times from this seed.
    """
    workspace = Workspace(console.request(given))
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
    found, failed = profile_jobs(workspace, given["only"], console)
    for each in found:
        if format_name == "text":
            click.echo(each.text(given["top"]))
        if folder:
            each.write_callgrind(folder)
    if format_name == "csv" and (rows := [row for each in found for row in each.rows()]):
        writer = csv.DictWriter(sys.stdout, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    return exit_status(workspace.problems, failed=failed)

"""Compare two runs or two git revisions."""

from typing import Any

import click

from pqrig import options, tables
from pqrig.api.comparing import compare_named
from pqrig.cli.console import say
from pqrig.compare.show import tabulate


@click.command("compare", context_settings={"ignore_unknown_options": True})
@click.argument("before", metavar="A")
@click.argument("after", metavar="B")
@click.argument("arguments", nargs=-1, metavar="[SELECT]... [OPTIONS OF BENCH]")
@click.option("--format", "format_name", type=click.Choice(["text", "md"]), default="text")
@click.option(
    "--least-effect",
    type=click.FloatRange(0, 1000),
    metavar="PERCENT",
    help="A smaller change is no change.  [default: 5 if measured, else 0.5]",
)
@click.option("--all", "everything", is_flag=True, help="Show unchanged counts and sizes too.")
@click.option("--kernels", is_flag=True, help="For revisions: SELECT names kernels.")
@click.option(
    "--sittings",
    type=click.IntRange(1, 100),
    help="How often revisions are measured in turn on a processor.  [default: 3 to 12, as needed]",
)
@options.results
@options.build
def command(before: str, after: str, kernels: bool, **given: Any) -> int:
    """Prints B over A for each figure, and exits with 1 if B has a regression.

    A and B are each a run, or a git revision to measure now; `.` is the working tree.
    """
    asked = options.parse(options.kernels if kernels else options.bench, given["arguments"])
    request = options.request_of(asked | {key: given[key] for key in ("results", "build")})
    names, least = (before, after), given["least_effect"]
    found = compare_named(
        names, "kernels" if kernels else "bench", request, least, given["sittings"]
    )
    table = tabulate(found.comparison, names, everything=given["everything"])
    click.echo(tables.draw([table], given["format_name"], found.comparison.warnings), nl=False)
    for label in found.failed:
        say(f"failed in {after}: {label}")
    return int(bool(found.comparison.regressions or found.failed))

"""Measure one function in C or assembly."""

from typing import Any

import click

from pqrig import options
from pqrig.api.functions import Timing
from pqrig.api.tasks import kernels
from pqrig.cli.console import Console
from pqrig.cli.endings import show_measured


@click.command("time")
@click.argument("files", nargs=-1, required=True)
@click.option("--call", required=True, metavar="CALL", help="Such as 'ntt(int16_t[256], 3)'.")
@click.option(
    "--against",
    metavar="CALL",
    multiple=True,
    help="A reference, which must leave the same bytes. Ratios are to the first.",
)
@click.option("--listing", is_flag=True, help="On a model, each instruction's cycles and stalls.")
@options.calls
@click.pass_obj
def command(console: Console, /, listing: bool, as_json: bool, **given: Any) -> int:
    """Gives the cycles, stack and size of a function that FILES define.

    \b
    int16_t[256]          a buffer of seeded random values
    int16_t[256] % 3329   the same, reduced as C's % does
    3, (uint64_t)3, 0.5   that number
    zetas                 the address of a global
    int f(…)              --against also compares what it returns
    """
    if listing and as_json:
        raise click.UsageError("--listing is text, so it cannot go with --json")
    timing = Timing.of(console.request(given), given["files"], given["call"], given["against"])
    if listing:
        timing.modelled()
    run = kernels(timing.request, progress=console)
    passed = all(job.status == "passed" for job in run.statuses)
    for text in timing.listings() if listing and passed else ():
        click.echo(text)
    baseline = {"implementation": timing.names[1]} if timing.names[1:] and passed else {}
    return show_measured(run, as_json=as_json, baseline=baseline)

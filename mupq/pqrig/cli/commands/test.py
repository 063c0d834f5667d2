"""Run the known answers and functional tests."""

from typing import Any

import click

from pqrig import options
from pqrig.api.run import tally
from pqrig.api.tasks import test
from pqrig.cli.console import Console
from pqrig.cli.endings import print_json, status_of


@click.command("test")
@options.select
@options.jobs
@options.operations
@options.timeout
@click.option(
    "-i",
    "--iterations",
    type=click.IntRange(0, options.COUNT.max),
    metavar="N",
    help="Rounds after the known answer: in place, empty, detached, in turn.  [default: 3]",
)
@click.option(
    "--testvectors",
    is_flag=True,
    help="Also compare pqm4's test vectors with a portable host build.",
)
@options.results
@options.json
@click.pass_obj
def command(console: Console, /, testvectors: bool, as_json: bool, **given: Any) -> int:
    """Tests each selected implementation on the platform. It stores no results.

    SELECT is SCHEME or SCHEME/IMPLEMENTATION, with shell-style patterns. Without one, each family's
    default selection is tested; '*' tests everything.
    """
    run = test(console.request(given), testvectors=testvectors, progress=console)
    if as_json:
        print_json(run)
    else:
        for job in run.statuses:
            click.echo(f"{job.status}: {job.label}")
        click.echo(tally(run.statuses))
    return status_of(run)

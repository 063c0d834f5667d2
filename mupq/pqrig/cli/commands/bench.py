"""Measure speed, stack, hashing share and size."""

from typing import Any

import click

from pqrig import options
from pqrig.api.tasks import bench
from pqrig.cli.console import Console
from pqrig.cli.endings import show_measured


@click.command("bench")
@options.bench
@click.pass_obj
def command(console: Console, /, as_json: bool, **given: Any) -> int:
    """Checks each selected implementation, measures it, and writes a run under --results.

    SELECT is SCHEME or SCHEME/IMPLEMENTATION, with shell-style patterns. Without one, each family's
    default selection is measured.
    """
    return show_measured(bench(console.request(given), progress=console), as_json=as_json)

"""Measure primitives on every backend."""

from typing import Any

import click

from pqrig import options
from pqrig.api.answers import record_answers
from pqrig.api.tasks import kernels
from pqrig.cli.console import Console
from pqrig.cli.endings import show_measured


@click.command("kernels")
@options.kernels
@click.option("--record", is_flag=True, help="First write each missing `answer` to kernels.toml.")
@click.pass_obj
def command(console: Console, /, record: bool, as_json: bool, **given: Any) -> int:
    """Checks each kernel on each backend that runs on the platform, and measures one call.

    NAME may be a pattern; `pqrig list kernels` shows the names. Without one, all are measured.
    """
    if record:
        record_answers(console.request(given), console)
    return show_measured(kernels(console.request(given), progress=console), as_json=as_json)

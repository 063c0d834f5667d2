"""Check an instruction-set extension's Verilog, and estimate its area."""

from typing import Any

import click

from pqrig import options
from pqrig.api.hardware import measure_hardware
from pqrig.api.loading import load
from pqrig.cli.console import Console
from pqrig.cli.endings import show_measured


@click.command("hardware")
@options.hardware
@click.pass_obj
def command(console: Console, /, name: str, cases: int, as_json: bool, **given: Any) -> int:
    """Compares each functional unit with the simulator on random cases, with Icarus Verilog. Then
    it synthesizes them with Yosys, and stores their gate equivalents as a run."""
    folder = measure_hardware(name, cases, console.request(given))
    return show_measured(load(folder), as_json=as_json)

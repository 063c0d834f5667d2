"""Count how often fused multiply-add changes Falcon's expm_p63."""

import click

from pqrig import options
from pqrig.experiments.fused_exp import experiment


@click.command("fma")
@click.option("-i", "--iterations", type=options.COUNT, default=100_000, show_default=True)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
def command(iterations: int, seed: int) -> None:
    """Evaluates Falcon's polynomial for ccs exp(-x) in doubles, with each multiplication and
    addition fused and not, and counts the inputs on which the results differ.

    Nguyen and Gaj published 7% for their code. The share depends on the order of evaluation.
    """
    for each in experiment(iterations, seed):
        click.echo(
            f"{each.scheme}'s scheme: {each.changed:,} of {each.samples:,} results change "
            f"({each.changed / each.samples:.1%}, counted), by at most {each.largest_difference:#x}"
        )

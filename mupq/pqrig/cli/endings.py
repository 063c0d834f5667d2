"""What a command prints last, and its exit status."""

import json
from collections.abc import Mapping, Sequence

import click

from pqrig.api.run import Run, tally
from pqrig.cli.console import say


def exit_status(problems: Sequence[str], *, failed: bool = False) -> int:
    return 2 if problems else int(failed)


def status_of(run: Run) -> int:
    return exit_status(run.problems, failed=any(job.status == "failed" for job in run.statuses))


def print_json(run: Run, **more: object) -> None:
    jobs = [{k: v for k, v in vars(job).items() if k != "rule"} for job in run.statuses]
    whole = {"folder": run.folder, "jobs": jobs, "problems": run.problems} | more
    click.echo(json.dumps(whole, indent=1, default=str))


def show_measured(run: Run, *, as_json: bool, baseline: Mapping[str, str] | None = None) -> int:
    if as_json:
        print_json(run)
    else:
        click.echo(run.table(), nl=False)
        if baseline:
            click.echo(f"\n{run.table(baseline=baseline, caption='Ratio')}", nl=False)
    for job in run.statuses:
        if job.status == "failed":
            say(f"failed: {job.label}; see {job.log}")
    say(f"{tally(run.statuses)}; " * bool(run.statuses) + f"results are in {run.folder}")
    return status_of(run)

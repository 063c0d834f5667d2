"""Build every program, and run none."""

from typing import Any

import click

from pqrig import options
from pqrig.api.building import build_programs
from pqrig.api.run import JobStatus, tally
from pqrig.api.workspace import Workspace
from pqrig.cli.console import Console, say
from pqrig.cli.endings import exit_status


@click.command("build")
@options.select
@options.jobs
@click.option("-i", "--iterations", type=options.COUNT, metavar="N", help="Samples, for a board.")
@click.pass_obj
def command(console: Console, /, **given: Any) -> int:
    """Builds the test, testvectors, speed, stack and hashing programs, and prints their paths."""
    workspace, jobs = Workspace(console.request(given)), []
    for label, made in build_programs(workspace, console):
        jobs.append(JobStatus(label, "passed" if isinstance(made, list) else "failed"))
        console.announce(label, jobs[-1].status)
        if isinstance(made, list):
            click.echo("\n".join(map(str, made)))
        else:
            say(f"failed: {label}: {made}")
    say(tally(jobs))
    return exit_status(workspace.problems, failed=any(job.status == "failed" for job in jobs))

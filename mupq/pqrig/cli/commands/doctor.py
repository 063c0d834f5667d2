"""Check tools, counters and permissions."""

from typing import Any

import click

from pqrig import options
from pqrig.api.doctor import examine
from pqrig.api.workspace import Workspace
from pqrig.cli.console import Console
from pqrig.cli.endings import exit_status


@click.command("doctor")
@options.places
@options.compiler
@options.results
@click.pass_obj
def command(console: Console, /, **given: Any) -> int:
    """Checks what a benchmark on each platform needs, and says how to mend what is missing."""
    workspace = Workspace(console.request(given))
    findings = examine(workspace)
    for platform, finding in findings:
        subject = f"{platform} {finding.subject}".strip()
        click.echo(f"{finding.status:8}{subject}: {finding.detail}")
    return exit_status(workspace.problems, failed=any(f.status == "error" for _, f in findings))

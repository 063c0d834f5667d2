"""Build a library with the NIST API."""

from pathlib import Path
from typing import Any

import click

from pqrig import options
from pqrig.api.building import build_library
from pqrig.api.workspace import Workspace
from pqrig.cli.console import Console
from pqrig.cli.endings import exit_status


@click.command("lib")
@click.argument("select")
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    help="A .so, .dylib or .a.",
)
@options.jobs
@options.operations
@options.timeout
@click.pass_obj
def command(console: Console, /, output: Path, **given: Any) -> int:
    """Builds one scheme as a library with the unprefixed NIST API and the system's randomness.

    Without an implementation in SELECT, it takes the platform's fastest. The known answer is
    checked first, and so are a plain folder's detached calls.

    XMSS and LMS are stateful: signing updates the secret key. Store it before you release the
    signature, and never sign from a copy: two signatures with one index let anyone forge.
    """
    workspace = Workspace(console.request(given))
    return exit_status(workspace.problems) if build_library(output, workspace, console) else 1

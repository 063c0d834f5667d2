"""Run files or folders of test vectors."""

from collections import Counter
from pathlib import Path
from typing import Any

import click

from pqrig import options
from pqrig.api.run import JobStatus, tally
from pqrig.api.vector_files import run_vectors
from pqrig.api.workspace import Workspace
from pqrig.cli.console import Console, say
from pqrig.cli.endings import exit_status

_FAILURES_SHOWN = 20


@click.command("vectors")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=Path)
@click.option("--select", multiple=True, metavar="SELECT", help="Test only these; may repeat.")
@click.option("--scheme", metavar="NAME", help="The scheme of .rsp files that do not tell.")
@click.option("--full", is_flag=True, help="Also check digests of whole response files (slow).")
@options.jobs
@options.timeout
@click.pass_obj
def command(console: Console, /, paths: tuple[Path, ...], **given: Any) -> int:
    """Runs each case on every implementation of its scheme, or on every backend of its hash.

    Files are recognised by their content, gzipped or not: NIST's .rsp files and lists of their
    digests; ACVP's JSON, whole or as a prompt beside its expected results; and the vector files of
    XMSS, LMS, the hash functions, Keccak-f, its generator, Keyak v2 and Ketje v2. In a folder,
    other files count as skipped.
    """
    workspace = Workspace(console.request(given))
    cases = run_vectors(paths, workspace, console, scheme=given["scheme"], full=given["full"])
    for reason, count in Counter(e.reason for e in cases if e.status == "skipped").items():
        say(f"skipped {count}: {reason}")
    failures = [each for each in cases if each.status == "failed"]
    for each in failures[:_FAILURES_SHOWN]:
        say(f"failed: {each.name}: {each.reason}")
    if len(failures) > _FAILURES_SHOWN:
        say(f"and {len(failures) - _FAILURES_SHOWN} more failures")
    click.echo(tally([JobStatus(each.name, each.status) for each in cases]))
    return exit_status(workspace.problems, failed=bool(failures))

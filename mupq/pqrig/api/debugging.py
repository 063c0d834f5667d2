"""Holds one job's test program for gdb."""

import shlex
import shutil
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace

from pqrig import locks, packages
from pqrig.api import performing
from pqrig.api.events import Progress
from pqrig.api.planning import plan, plan_either
from pqrig.api.workspace import Workspace
from pqrig.build.toolchain import find_prefix
from pqrig.errors import InputError
from pqrig.plan.jobs import Job
from pqrig.run.measure import Procedure, Task
from pqrig.targets.base import Output

_TEST_ROUNDS = 3


def debug(
    workspace: Workspace,
    port: int,
    attach: Callable[[str], None],
    output: Output,
    progress: Progress,
) -> None:
    """Calls `attach` with the command that the user should run, and returns when gdb has left."""
    request, (job, *others) = workspace.request, plan(workspace, plan_either)
    if others:
        raise InputError(f"gdb takes one job, but this selects {job.label} and {others[0].label}")
    job = replace(job, settings=replace(job.settings, cflags=("-g", *job.settings.cflags)))
    target = workspace.target(job)
    task = Task(job, target, Procedure(test_rounds=_TEST_ROUNDS), request.build)
    performing.build([task], progress)
    image, _ = task.loaded("test")

    def ready(port: int) -> None:
        remote = f"target remote 127.0.0.1:{port}"
        program, advice = _gdb(job)
        attach(shlex.join([program, str(image.path), "-ex", remote]) + advice)

    with ExitStack() as held:
        if target.device and not target.times_this_computer:
            held.enter_context(locks.claim(target.device, wait=request.wait))
        target.debug(image, port, ready, output)


def _gdb(job: Job) -> tuple[str, str]:
    """Its name, and a comment if it is missing."""
    names = (find_prefix(job.machine.platform.facts.toolchain) + "gdb", "gdb-multiarch")
    if found := next(filter(shutil.which, names), None):
        return found, ""
    return "gdb", f"  # if that is built for Arm. {packages.install('gdb-multiarch')}"

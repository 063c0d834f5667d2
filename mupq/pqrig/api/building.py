"""Programs and libraries that are built for the user, and not to be measured."""

import logging
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from pqrig.api import performing
from pqrig.api.events import Progress
from pqrig.api.gating import check_setup
from pqrig.api.planning import plan
from pqrig.api.workspace import Workspace
from pqrig.build import build
from pqrig.build.make import Step
from pqrig.build.programs import Parameters, lean_program
from pqrig.build.recipes import library
from pqrig.check import RULES, judge
from pqrig.check.subject import Candidate
from pqrig.errors import InputError, JobFailure
from pqrig.run.measure import METRICS, Procedure, Task

log = logging.getLogger(__name__)
_STATE = "Store the updated key before you release the signature, and never sign from a copy."


class _AllPrograms(Task):
    def _steps(self) -> dict[str, Step]:
        self.programs["testvectors"] = lean_program("testvectors", self.job.kind)
        self.parameters["testvectors"], self.identity_steps = Parameters(), []
        return {n: self.recipes.image(p, self.parameters[n]) for n, p in self.programs.items()}


def build_programs(
    workspace: Workspace, progress: Progress
) -> Iterator[tuple[str, list[Path] | JobFailure]]:
    """Yields each job's label, with the paths of its programs or why it has none."""
    request = workspace.request
    procedure = Procedure(METRICS, iterations=request.iterations)
    tasks = [
        _AllPrograms(j, workspace.target(j), procedure, request.build) for j in plan(workspace)
    ]
    performing.build(tasks, progress)
    for task in tasks:
        failure = next(filter(None, map(task.built.get, task.steps.values())), None)
        yield (
            task.job.label,
            failure or [task.recipes.folder / s.target for s in task.steps.values()],
        )


def build_library(output: Path, workspace: Workspace, progress: Progress) -> bool:
    """False if the implementation did not give its known answer, or a call of it is faulty."""
    request = workspace.request
    if output.suffix not in (".so", ".dylib", ".a"):
        raise InputError(f"--output {output}: the name must end in .so, .dylib or .a")
    if not output.absolute().parent.is_dir():
        raise InputError(f"--output {output}: there is no folder {output.parent}")
    jobs = plan(workspace)
    job = max(jobs, key=lambda each: each.implementation.priority if each.implementation else 0)
    rivals = [
        other
        for other in jobs
        if other is not job
        and (other.scheme_name != job.scheme_name or other.implementation == job.implementation)
    ]
    if rivals:
        raise InputError(
            f"a library holds one build, but this selects {job.label} and {rivals[0].label}"
        )
    if job.verifies_only and (request.lto or job.machine.system == "darwin"):
        raise InputError("a library that only verifies needs ELF objects, without --lto")
    if job.implementation and job.implementation.scheme.stateful and not job.verifies_only:
        log.warning(f"warning: signing with {job.scheme_name} updates the secret key. {_STATE}")
    procedure = Procedure(timeout=request.timeout)
    task = Task(job, workspace.target(job), procedure, request.build)
    (outcome,) = performing.run([task], progress)
    if outcome.status != "passed" or not _verifies_detached(task, workspace):
        return False
    built = build(*library(task.job, request.build, shared=output.suffix != ".a"))
    # Replaced in one step, since a running program may have the old one mapped.
    draft = output.with_name(f".{output.name}.{os.getpid()}")
    try:
        shutil.copy(built, draft)
        draft.replace(output)
    finally:
        draft.unlink(missing_ok=True)
    log.info(f"wrote {output}")
    return True


def _verifies_detached(task: Task, workspace: Workspace) -> bool:
    """A plain folder's detached calls are exported too, and no known answer goes through them."""
    code = task.job.implementation
    if code is None or code.family or not RULES["detached"].is_for(code):
        return True
    verdict = judge(Candidate(code, task.target, check_setup(workspace)), "detached")
    if verdict.status == "failed":
        log.error(f"failed: {verdict.subject}: {verdict.detail}")
    return verdict.status != "failed"

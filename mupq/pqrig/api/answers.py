"""Records the answers of kernels that have none."""

import logging
from collections import defaultdict

import tomlkit

from pqrig.api import performing
from pqrig.api.events import Progress
from pqrig.api.planning import plan
from pqrig.api.workspace import Workspace
from pqrig.errors import PqrigError
from pqrig.plan import plan_kernels
from pqrig.request import Request
from pqrig.run.measure import Procedure, Task
from pqrig.textfile import read_text, replace_file

log = logging.getLogger(__name__)


def record_answers(request: Request, progress: Progress) -> None:
    """Only an answer that all of a kernel's jobs give. None is ever replaced."""
    workspace, procedure = Workspace(request), Procedure(timeout=request.timeout)
    jobs = [job for job in plan(workspace, plan_kernels) if not job.known_answer]
    tasks = [Task(job, workspace.target(job), procedure, request.build) for job in jobs]
    performing.build(tasks, progress)
    given: dict[str, dict[str, str]] = defaultdict(dict)
    for task in tasks:
        (answer,) = task.run("test").values["known answer"]
        given[task.job.scheme_name][answer] = task.job.label
    for name, answers in given.items():
        if len(answers) > 1:
            raise PqrigError(f"no answer was recorded: {' and '.join(answers.values())} disagree")
        path = workspace.catalog.kernels[name].manifest
        assert path
        document = tomlkit.parse(read_text(path, limit_mib=4))
        document["kernels"][name]["answer"] = next(iter(answers))
        replace_file(path.resolve(), tomlkit.dumps(document).encode())
        log.info(f"recorded the answer of {name} in {path}")

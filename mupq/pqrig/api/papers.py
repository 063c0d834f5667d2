"""Runs a study, and writes its tables and figures."""

import itertools
import logging
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pqrig import options
from pqrig.api.events import Progress
from pqrig.api.functions import NOT_IN_A_LAB, Timing
from pqrig.api.hardware import hardware_digest, measure_hardware
from pqrig.api.planning import selection
from pqrig.api.reuse import Completed, Earlier, complete
from pqrig.api.runner import Command, RunSpec
from pqrig.api.tasks import warn_of
from pqrig.api.workspace import Problems, Workspace
from pqrig.build.toolchain import find_toolchain
from pqrig.catalog.manifest import bad_key
from pqrig.errors import InputError, PqrigError
from pqrig.lab.file import read_lab
from pqrig.plan import plan_kernels, plan_schemes
from pqrig.plots import FORMATS
from pqrig.request import Access, Request
from pqrig.results.read import StoredRun, read_run
from pqrig.results.store import runs_under
from pqrig.studies import Jobs, Study, read_study
from pqrig.studies.write import files
from pqrig.tables.content import Content
from pqrig.textfile import replace_file

log = logging.getLogger(__name__)
_EVERYWHERE = ("root", "build", "werror", "keep_going", "command_line")
_ON_DEVICES = (*Access.model_fields, "without", "cc", "lab", "scheduler")


@dataclass(frozen=True)
class Paper:
    folder: Path
    runs: list[StoredRun]
    problems: list[str]
    failures: list[str]  # of whole groups of jobs, such as those for a board that is missing
    study: Study
    files: list[str]  # that were written into the folder


def write_paper(
    name: str, request: Request, output: Path | None, progress: Progress, *, full: bool, again: bool
) -> Paper:
    study, workspace = read_study(name), Workspace(request)
    _require_architecture(study, workspace)
    home = request.results / "studies" / study.name
    work = [
        (jobs, e.but(results=home))
        for jobs in study.facts.jobs
        for e in _requests(study, jobs, workspace)
    ]
    _validate(study, work, full=full)
    runs, problems, failures = [read_run(p) for p in study.published], Problems(request), []
    problems += workspace.problems
    for jobs, asked in work:
        measure = full or not jobs.full
        earlier = [] if again and measure else runs_under(home)
        try:
            done = _complete(jobs, asked, earlier, progress, measure=measure)
        except InputError as error:
            problems.report([str(error)])
        except PqrigError as error:
            if not request.keep_going:
                raise
            log.error(f"error: {error}")
            failures.append(str(error))
        else:
            runs += (replace(run, tags=jobs.tags) for run in done.runs)
            for run in done.runs:
                warn_of(run)
            problems += done.problems
    folder = output or Path("papers", study.name)
    written = _write(study, Content.of(runs), folder)
    return Paper(folder, runs, list(problems), failures, study, written)


def _command(jobs: Jobs) -> Command:
    return "bench" if jobs.command == "bench" else "kernels"


def _validate(study: Study, work: Sequence[tuple[Jobs, Request]], *, full: bool) -> None:
    """Raises InputError with every fault that shows without measuring. Of jobs that are left out,
    it warns."""
    faults = {
        str(bad_key(study.path, f"jobs.{study.facts.jobs.index(jobs)}", fault)): jobs
        for jobs, request in work
        if jobs.command != "hardware"
        for fault in _faults(jobs, request, study)
    }
    if fatal := [fault for fault, jobs in faults.items() if full or not jobs.full]:
        raise InputError("\n".join(fatal))
    for fault in faults:
        log.warning(f"warning: with --full, {fault}")


def _faults(jobs: Jobs, request: Request, study: Study) -> Iterator[str]:
    """A device that cannot be reached is no fault of the study's."""
    if request.lab or request.scheduler:  # The study's own platforms stand in for a lab's.
        request = Request.of(**{k: v for k, v in request.given.items() if k not in _ON_DEVICES})
        request = request.but(platform=jobs.platforms or study.facts.platforms)
    planner = plan_schemes if jobs.command == "bench" else plan_kernels
    unmeasured = {
        h: re.sub(r"(?<![^,\s])best(?![^,\s])", "default", w) for h, w in request.backends.items()
    }
    try:
        RunSpec(_command(jobs), request).sections()
        workspace = Workspace(request, report=False)
        for target, build in itertools.product(workspace.targets.values(), request.builds()):
            chosen = replace(selection(request, build), backends=unmeasured)
            found = planner(workspace.catalog, target.machine, chosen)
            if problems := [each for each in found.problems if each not in found.unavailable]:
                yield from (*workspace.catalog.problems, *problems)
            if build.settings.cc and found.jobs:
                try:
                    find_toolchain(target.machine, build.settings)
                except PqrigError as error:
                    yield str(error)
    except InputError as error:
        yield str(error)
    except PqrigError:
        return


def _complete(
    jobs: Jobs, request: Request, earlier: Earlier, progress: Progress, *, measure: bool
) -> Completed:
    if jobs.command == "hardware":
        given = options.parse(options.hardware, [*jobs.select, *shlex.split(jobs.options)])
        name, cases = given["name"], given["cases"]
        same = {"extension": name, "cases": cases, "digest": hardware_digest(name, request)}
        folders = [folder for folder, record in earlier if record.options == same]
        if not folders and measure:
            if any(record.options.get("extension") == name for _, record in earlier):
                log.warning(f"measuring again: the hardware of {name} has changed")
            folders = [measure_hardware(name, cases, request)]
        return Completed([read_run(folder) for folder in folders[:1]], [])
    if not measure and all(r.options.get("select") != list(request.select) for _, r in earlier):
        return Completed([], [])
    return complete(RunSpec(_command(jobs), request), earlier, progress, measure=measure)


def _requests(study: Study, jobs: Jobs, workspace: Workspace) -> Iterator[Request]:
    outer = workspace.request
    own = jobs.request().but(**{k: v for k, v in outer.given.items() if k in _EVERYWHERE})
    own = own.but(root=(*jobs.request().root, *outer.root), what_runs=True)
    if jobs.call:
        try:
            own = Timing.of(own, jobs.files, jobs.call, jobs.against).request
        except InputError as error:
            raise bad_key(study.path, f"jobs.{study.facts.jobs.index(jobs)}", str(error)) from None
    if jobs.command == "hardware":
        yield own
    elif jobs.anywhere:
        yield from (own.but(platform=(*own.platform, each)) for each in jobs.platforms or ["host"])
    else:
        platforms = _devices(study, workspace) or jobs.platforms or study.facts.platforms
        handed_on = {name: value for name, value in outer.given.items() if name in _ON_DEVICES}
        if jobs.call and (outer.lab or outer.scheduler):
            raise InputError(NOT_IN_A_LAB)
        yield own.but(**handed_on, platform=(*own.platform, *platforms))


def _devices(study: Study, workspace: Workspace) -> list[str]:
    """The platforms that the user has named, or those of the lab that suit the study."""
    request, arch = workspace.request, study.facts.arch
    if request.platform or not request.lab:
        return list(request.platform)
    present = dict.fromkeys(each.platform for each in read_lab(request.lab))
    suited = [
        name
        for name in present
        if arch == "any" or workspace.catalog.platform(name).facts.arch in (arch, "native")
    ]
    if not suited:
        raise InputError(f"{request.lab} has no board or device for {arch}")
    return suited


def _require_architecture(study: Study, workspace: Workspace) -> None:
    for name in workspace.request.platform if study.facts.arch != "any" else ():
        arch: str = workspace.catalog.platform(name).facts.arch
        arch = workspace.connect(name).machine.arch if arch == "native" else arch
        if arch != study.facts.arch:
            raise InputError(f"{study.name} is for {study.facts.arch}, and {name} is {arch}")


def _write(study: Study, content: Content, folder: Path) -> list[str]:
    """A table or figure that has no figures now must not stay as it was."""
    made = dict(files(study, content))
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in made.items():
        replace_file(folder / name, data)
    possible = [f"{each.name}.{end}" for each in study.facts.tables for end in ("tex", "csv")]
    possible += [f"{each.name}.{end}" for each in study.facts.figures for end in ("tex", *FORMATS)]
    for name in set(possible) - made.keys():
        (folder / name).unlink(missing_ok=True)
    return list(made)

"""Checks and times what a change affects, as a pull request's job does."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pqrig.api.comparing import measure_tree
from pqrig.api.events import silent
from pqrig.api.gating import apply_rules
from pqrig.api.platform_rules import check_platform
from pqrig.api.runner import Command
from pqrig.api.workspace import Workspace
from pqrig.catalog.backends import Backend
from pqrig.check import Verdict
from pqrig.check.subject import Code, name_of
from pqrig.compare import compare
from pqrig.compare.affected import affected, affected_platforms, changed_since
from pqrig.compare.revisions import Tree, commit_of, git, top_folder
from pqrig.compare.show import tabulate
from pqrig.request import Request
from pqrig.results.read import StoredRun
from pqrig.results.store import new_run_folder
from pqrig.tables.layout import Table

log = logging.getLogger(__name__)
# Code is timed on the first of these that can run it.
_MODELS = ("sim-cortex-m4", "sim-cortex-a72", "sim-cortex-x2")


@dataclass(frozen=True)
class Review:
    start: str  # the commit at which the working tree left its base
    tables: list[Table]  # none if nothing is affected
    notes: list[str]
    failed: bool
    problems: list[str]


def review(base: str, request: Request) -> Review:
    start = git("merge-base", commit_of(base), "HEAD").decode().strip()
    workspace = Workspace(request.but(root=top_folder()))
    changed = changed_since(start)
    codes = affected(workspace.catalog, changed)
    boards = affected_platforms(workspace.catalog, changed)
    if not codes and not boards:
        return Review(start, [], [], False, workspace.problems)
    log.info(f"checking {', '.join([*boards, *map(name_of, codes)])}")
    verdicts = [each for name in boards for each in check_platform(name, workspace)]
    verdicts += apply_rules(workspace, codes, (), silent)
    if not codes:
        failed = any(each.status == "failed" for each in verdicts)
        shown = [_summary(verdicts), *_exceptions(verdicts)]
        return Review(start, shown, [], failed, workspace.problems)
    trees = Tree.of(start, request.build), Tree.of(".", request.build)
    folder = new_run_folder(request.results / "reviews")
    runs: tuple[list[StoredRun], list[StoredRun]] = [], []
    notes, failures = [], []
    for code in codes:
        if (timing := _timing(workspace, code)) is None:
            notes.append(f"no model runs {name_of(code)}; time it with `pqrig compare {base} .`")
            continue
        log.info(f"timing {name_of(code)}")
        for tree, side, name in zip(trees, runs, ("before", "after"), strict=True):
            asked = timing[1].but(build=request.build, results=folder / name)
            run, complaint = measure_tree(tree, timing[0], asked)
            side += [run] if run else []
        failures += [complaint] if complaint else []
    shown = [_summary(verdicts), *_exceptions(verdicts)]
    if runs[1]:
        comparison = compare(*runs)
        shown.append(tabulate(comparison, ("before", "after"), everything=False))
        notes += comparison.warnings
    failed = bool(failures) or any(each.status == "failed" for each in verdicts)
    return Review(start, shown, [*failures, *notes], failed, workspace.problems)


def _timing(workspace: Workspace, code: Code) -> tuple[Command, Request] | None:
    """What times it beside the model's own choice of its kind."""
    catalog, machines = workspace.catalog, (workspace.connect(name).machine for name in _MODELS)
    if (machine := next((each for each in machines if not each.obstacle(code)), None)) is None:
        return None
    request = Request.of(platform=machine.platform.name)
    if isinstance(code, Backend):
        kernel = next(n for n, each in catalog.kernels.items() if each.facts.hash == code.hash)
        kin = [b for b in catalog.backends if b.hash == code.hash and not machine.obstacle(b)]
        rival = max(kin, key=lambda each: each.priority)
        return "kernels", request.but(select=kernel, **{code.hash: [rival.name, code.name]})
    same = [each for each in catalog.implementations if each.scheme.name == code.scheme.name]
    other = max((e for e in same if not machine.obstacle(e)), key=lambda each: each.priority)
    rounds = 5 if code.scheme.mean_operations else 1
    select = other.label, code.label
    return "bench", request.but(select=select, iterations=rounds, keys=1, nohashing=True)


def _summary(verdicts: Sequence[Verdict]) -> Table:
    statuses = ("passed", "failed", "skipped")
    lines = tuple(
        (name, *(str(sum((v.subject, v.status) == (name, s) for v in verdicts)) for s in statuses))
        for name in dict.fromkeys(each.subject for each in verdicts)
    )
    return Table("Rules", ("checked", *statuses), lines, 1, ())


def _exceptions(verdicts: Sequence[Verdict]) -> Iterator[Table]:
    for status in ("failed", "skipped"):
        if lines := tuple((v.subject, v.rule, v.detail) for v in verdicts if v.status == status):
            yield Table(status.capitalize(), ("checked", "rule", "why"), lines, 3, ())

"""The rules of the gate, applied on every core."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import Event

from pqrig import locks
from pqrig.api.events import Progress, RuleApplied
from pqrig.api.planning import selection
from pqrig.api.workspace import Workspace
from pqrig.build.make import core_count
from pqrig.check import RULES, Verdict, judge
from pqrig.check.subject import Candidate, CheckSetup, Code, name_of, select_code, subjects
from pqrig.errors import InputError, unknown
from pqrig.stopping import stop_all, stop_on


def selected_code(workspace: Workspace) -> list[Code]:
    catalog, request = workspace.catalog, workspace.request
    if not request.select:
        raise InputError("name what to check: SCHEME, SCHEME/IMPLEMENTATION or HASH/BACKEND")
    unwanted = {name_of(code) for each in request.exclude for code in select_code(catalog, each)}
    chosen = [code for each in request.select for code in select_code(catalog, each)]
    return [code for code in chosen if name_of(code) not in unwanted]


def check_setup(workspace: Workspace) -> CheckSetup:
    """Of several compilers or levels, the rules that take one take the first."""
    request = workspace.request
    chosen = selection(
        request, request.but(cc=request.cc[:1], opt=request.opt[:1]).only_build(), []
    )
    return CheckSetup(
        workspace.catalog,
        cache(workspace.connect),
        chosen,
        request.build,
        request.timeout,
        request.cc,
        request.opt,
    )


def apply_rules(
    workspace: Workspace, codes: Sequence[Code], rules: Sequence[str], progress: Progress
) -> Iterator[Verdict]:
    """In order; all the rules if none is named. A board runs one program at a time."""
    for name in set(rules) - RULES.keys():
        raise unknown("rule", name, RULES, f"Choose from: {', '.join(RULES)}.")
    request, stop = workspace.request, Event()
    setup = check_setup(workspace)
    work = [
        (candidate, rule)
        for code in codes
        for candidate in subjects(code, setup, request.platform)
        for rule in rules or RULES
        if RULES[rule].is_for(code)
    ]

    def apply(item: tuple[Candidate, str]) -> Verdict:
        with locks.processor(alone=False):
            return judge(*item)

    threads = core_count() if all(each.target.concurrent for each, _ in work) else 1
    with ThreadPoolExecutor(threads, initializer=stop_on, initargs=(stop,)) as executor:
        try:
            for verdict in executor.map(apply, work):
                progress(RuleApplied(verdict.subject, verdict.rule, verdict.status, verdict.detail))
                yield verdict
        finally:
            executor.shutdown(wait=False, cancel_futures=True)
            stop_all(stop)

"""What exists, and what runs on a platform. The first line of a listing is its headings."""

import os
from collections.abc import Iterator
from pathlib import Path

from pqrig.api.planning import plan
from pqrig.api.workspace import Workspace
from pqrig.catalog import TREE, Catalog
from pqrig.catalog.manifest import HASHES, HEADER_SUFFIXES, SOURCE_SUFFIXES
from pqrig.errors import InputError
from pqrig.plan.backends import BackendChooser
from pqrig.plan.jobs import Job, Machine
from pqrig.tables.layout import Table

Lines = Iterator[tuple[str, ...]]


def listings(what: str, workspace: Workspace) -> list[Table]:
    catalog, select = workspace.catalog, workspace.request.select
    if bool(select) != (what == "files"):
        raise InputError("`pqrig list files`, and no other listing, takes SCHEME/IMPLEMENTATION")
    found: list[tuple[str, Lines]]
    if what == "files":
        found = [(job.label, _files(job)) for job in plan(workspace)]
    elif what in ("schemes", "backends"):
        lister = _schemes if what == "schemes" else _backends
        found = [("", lister(catalog, target.machine)) for target in workspace.targets.values()]
    elif what == "studies":
        found = [("", _studies())]
    else:
        found = [("", _kernels(catalog) if what == "kernels" else _platforms(catalog))]
    return [Table(title, first, tuple(rest), len(first), ()) for title, (first, *rest) in found]


def _files(job: Job) -> Lines:
    """By the rule in docs/architecture.md: of the files of one name, a build takes the first."""
    code = job.implementation
    assert code
    yield "file", "of", "in place of"
    suffixes = (*SOURCE_SUFFIXES, *HEADER_SUFFIXES)
    offered = [
        p for each in code.folders for p in sorted(each.glob("[!.]*")) if p.suffix in suffixes
    ]
    headers = {path.name: path for path in reversed(offered) if path.suffix in HEADER_SUFFIXES}
    taken = [*code.sources, *(path for path in offered if headers.get(path.name) == path)]
    for path in taken:
        hidden = [_short(each) for each in offered if each.name == path.name and each not in taken]
        yield _short(path), code.label, ", ".join(hidden)
    if left := [_short(p) for p in offered if p.name not in {each.name for each in taken}]:
        yield "(left out)", code.label, ", ".join(left)
    for hash_, pair in job.backends.items():
        for backend in pair.both:
            yield from ((_short(path), f"{hash_}/{backend.name}", "") for path in backend.sources)


def _short(path: Path) -> str:
    path = Path(os.path.normpath(path))
    return str(path.relative_to(TREE) if path.is_relative_to(TREE) else path)


def _availability(obstacle: str | None, default: bool) -> str:
    return f"unavailable: {obstacle}" if obstacle else "default" if default else "available"


def _schemes(catalog: Catalog, machine: Machine) -> Lines:
    yield "scheme", "implementation", "status", "hashes", "known answer", machine.platform.name
    for each in catalog.implementations:
        scheme = each.scheme
        yield (
            *(scheme.name, each.name, scheme.status, " ".join(sorted(each.hashes))),
            scheme.answer_source if scheme.first_record else "no",
            _availability(machine.obstacle(each), scheme.default and each.default),
        )


def _backends(catalog: Catalog, machine: Machine) -> Lines:
    yield "hash", "backend", "lanes", machine.platform.name, "summary"
    for hash_ in HASHES:
        chooser = BackendChooser(catalog, machine, hash_)
        defaults = chooser.default().both if chooser.available else ()
        for each in chooser.known:
            availability = _availability(machine.obstacle(each), each in defaults)
            yield hash_, each.name, str(each.lanes), availability, each.summary


def _kernels(catalog: Catalog) -> Lines:
    yield "kernel", "runs on", "summary"
    for name, each in catalog.kernels.items():
        yield name, str(each.facts.hash or each.facts.scheme), each.facts.summary


def _platforms(catalog: Catalog) -> Lines:
    yield "platform", "architecture", "target", "summary"
    for name, each in catalog.platforms.items():
        yield name, each.facts.arch, each.facts.target.kind, each.facts.summary


def _studies() -> Lines:
    from pqrig.studies import read_study, shipped

    yield "study", "title"
    for name in shipped():
        yield name, read_study(name).facts.title

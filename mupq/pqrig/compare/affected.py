"""What a set of changed files can affect."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from pqrig.catalog import Catalog
from pqrig.catalog.backends import HASH_FOLDERS, Backend
from pqrig.catalog.schemes import Implementation
from pqrig.compare.revisions import git, top_folder
from pqrig.kinds import SCHEME_KINDS

_SHARED = ("common", "mupq/programs", "mupq/pqm4", "mupq/pqrig/build", "platforms")


def changed_since(commit: str) -> list[Path]:
    """In the working tree, committed or not."""
    top = top_folder()
    names = git("-C", str(top), "diff", "-z", "--name-only", "--no-renames", commit, "--")
    names += git("-C", str(top), "ls-files", "-z", "--others", "--exclude-standard")
    return [top / os.fsdecode(name) for name in names.split(b"\0") if name]


def affected(catalog: Catalog, changed: Iterable[Path]) -> list[Implementation | Backend]:
    """A change to what all schemes share stands for each family's main implementation."""
    found: list[Implementation | Backend] = []
    for path in (e for e in changed if e.suffix != ".md" and not affected_platforms(catalog, [e])):
        backends = [b for b in catalog.backends if _near(path, b) and not b.displaces]
        folders = (path.parent, *path.parent.glob("*/api.h"))
        codes = [each for each in catalog.implementations if _uses(each, path, folders)]
        if not backends and not codes and any(_is_shared(path, root) for root in catalog.roots):
            portable = [e for e in catalog.implementations if e.family and e.arch == "any"]
            ranked = sorted(portable, key=lambda each: each.priority)
            main = {each.family: each.name for each in ranked}
            codes = [each for each in portable if main.get(each.family) == each.name]
        found += [*backends, *examples(codes)]
    return [each for index, each in enumerate(found) if each not in found[:index]]


def affected_platforms(catalog: Catalog, changed: Iterable[Path]) -> list[str]:
    """Those whose own folders hold a change."""
    paths = [each for each in changed if each.suffix != ".md"]
    return [
        name
        for name, each in catalog.platforms.items()
        if any(path.is_relative_to(each.path.parent) for path in paths)
    ]


def _near(path: Path, backend: Backend) -> bool:
    """In its folder, or beside it in that of its architecture."""
    homes = {Path(home).name for home in HASH_FOLDERS}
    beside = backend.folder.parent == path.parent and path.parent.name not in homes
    return beside or path.is_relative_to(backend.folder)


def _uses(code: Implementation, path: Path, folders: Sequence[Path]) -> bool:
    if not code.family:
        return code.folder / "api.h" in folders or any(map(path.is_relative_to, code.include))
    replaced = path.suffix == ".c" and path.exists() and path not in code.sources
    return path.parent in (*code.include, *code.borrowed) and not replaced


def _is_shared(path: Path, root: Path) -> bool:
    within = any(path.is_relative_to(root / folder) for folder in (*_SHARED, *HASH_FOLDERS))
    return within or path.parent in (root / kind for kind in SCHEME_KINDS)


def examples(codes: Sequence[Implementation]) -> list[Implementation]:
    """Of a family's many sets, one for each choice of hashes: a default one, and the quickest."""
    chosen: dict[object, Implementation] = {}
    for code in sorted(codes, key=lambda e: (not e.scheme.default, "128f" not in e.scheme.name)):
        chosen.setdefault(
            (code.family or code.label, code.name, min(code.hashes, default="")), code
        )
    return list(chosen.values())

"""A plain folder whose manifest stands for a source tree from elsewhere."""

import glob
import os
from collections import defaultdict
from pathlib import Path

from pqrig.catalog import Catalog
from pqrig.errors import InputError
from pqrig.kinds import SchemeKind
from pqrig.scaffold import Scaffold, as_toml, two_names
from pqrig.scaffold.survey import Survey, listed


def draft(catalog: Catalog, label: str, tree: Path, root: Path, kind: SchemeKind) -> Scaffold:
    """`kind` counts only if the tree does not tell. Without a slash, the name is `upstream`."""
    scheme, name = two_names(label if "/" in label else f"{label}/upstream", "SCHEME/NAME")
    label, tree = f"{scheme}/{name}", tree.resolve()
    if any(each.label == label for each in catalog.implementations):
        raise InputError(f"{label} exists. Choose another name.")
    if not tree.is_dir():
        raise InputError(f"--from {tree} is not a folder")
    survey, known = Survey(tree, scheme), catalog.schemes.get(scheme)
    kind, prefix, context = survey.api() or (kind, "", False)
    folder = Path(known.kind if known else kind.name, label)
    manifest: dict[str, object] = {
        "tree": os.path.relpath(tree, root.resolve() / folder),
        "sources": _patterns(survey),
        "include": list(map(str, survey.include)),
        "defines": [],
    }
    files, doubts = {}, survey.doubts
    if survey.header:
        manifest["header"] = str(survey.header)
        manifest |= {"prefix": prefix} if prefix else {}
        manifest |= {"context": True} if context else {}
    else:
        adapter = Path(__file__).with_name("adapters") / f"{folder.parts[0]}.h"
        files["api.h"] = adapter.read_bytes()
        doubts.append("no header declares NIST's API, so fill in the adapter, api.h")
    if answers := survey.answers():
        manifest["answers"] = str(answers)
    elif known and known.first_record:
        doubts.append(f"it must give {scheme}'s known answer. If it cannot, add: answers = false")
    else:
        doubts.append("no .rsp file was found, so it gets the functional tests only")
    by_reason = defaultdict(list)
    for path, reason in survey.left_out.items():
        by_reason[reason].append(path)
    doubts += [f"left out, for {why}: {listed(paths)}" for why, paths in by_reason.items()]
    if settings := survey.settings():
        doubts.append(f"its own build may define these, and `defines` is empty: {listed(settings)}")
    files["implementation.toml"] = as_toml(manifest)
    return Scaffold(folder, files, (f"pqrig test {label}", f"pqrig bench {label}"), tuple(doubts))


def _patterns(survey: Survey) -> list[str]:
    folders = dict.fromkeys(path.parent for path in survey.sources)
    unwanted = (p for p in survey.left_out if p.parent in folders and p.suffix == ".c")
    return [
        *(str(Path(glob.escape(str(folder)), "*.c")) for folder in folders),
        *(f"!{glob.escape(str(path))}" for path in unwanted),
    ]

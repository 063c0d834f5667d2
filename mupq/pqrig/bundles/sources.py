"""Which of the author's files a study rests on, and how they are laid out in a bundle.

They keep their places relative to each other, under `sources/`. A path that would not lead to its
copy is rewritten there. What lies in pqrig's own tree goes under `checkout/`.
"""

import os
import re
import shlex
import shutil
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import tomlkit

from pqrig.bundles.archive import require_room
from pqrig.catalog import TREE, Catalog, checkout, load_catalog
from pqrig.errors import InputError
from pqrig.results.columns import Row
from pqrig.studies import Study, shipped
from pqrig.textfile import read_text

SOURCES, CHECKOUT = "sources", "checkout"
_INCLUDED = re.compile(rb'(?:#\s*include|\.include|\.incbin)\s*"([^"\n\0]+)"')


def roots_of(study: Study, outer: Sequence[Path] = ()) -> list[Path]:
    own = (root for jobs in study.facts.jobs for root in jobs.request().root)
    return list(dict.fromkeys([*own, *outer]))


def gather(
    study: Study, rows: Sequence[Row], outer: Sequence[Path], left_out: Collection[Path]
) -> tuple[str, dict[str, bytes]]:
    """The study's name in the bundle, and each file. `outer` are the roots of the command line."""
    roots = [root for root in roots_of(study, outer) if root != TREE]
    catalogs = [load_catalog([*jobs.request().root, *outer]) for jobs in study.facts.jobs]
    places = {place for catalog in catalogs for place in _used(catalog, rows)}
    named = [Path(file) for jobs in study.facts.jobs for file in jobs.files]
    own = {file for place in places for file in _files(place, left_out)}
    ours = {file for file in own if _is_ours(file, roots)}
    theirs = _with_includes([*(own - ours), *named], {file.parent for file in named})
    theirs |= {Path(os.path.abspath(each)) for each in study.published if not _is_ours(each, roots)}
    theirs |= {study.path} - set(shipped().values())
    sizes = [file.stat().st_size for file in theirs]
    require_room(len(sizes), sum(sizes), "what the study rests on")
    top = Path(os.path.commonpath([*roots, *(f.parent for f in theirs)] or [study.path.parent]))
    home = study.path if study.path in theirs else top / study.path.name

    files = {f"{CHECKOUT}/{file.relative_to(TREE)}": file.read_bytes() for file in ours}
    for file in theirs:
        data = _manifest(file) if file.name == "implementation.toml" else file.read_bytes()
        files[f"{SOURCES}/{file.relative_to(top)}"] = data
    files |= {f"{SOURCES}/{root.relative_to(top) / '.root'}": b"" for root in roots}
    name = f"{SOURCES}/{home.relative_to(top)}"
    return name, files | {name: _study(study, home.parent, outer)}


def _is_ours(file: Path, roots: Sequence[Path]) -> bool:
    folders = ("crypto_sign", "crypto_kem", "keccak", "common", "platforms", "results/published")
    inside = any(file.is_relative_to(TREE / folder) for folder in folders)
    return inside and not any(map(file.is_relative_to, roots))


def _used(catalog: Catalog, rows: Sequence[Row]) -> Iterator[Path]:
    """The folders and files of what the rows name."""
    words = {word for row in rows for cell in row.values() for word in (cell, *cell.split("+"))}
    kernels = [each for name, each in catalog.kernels.items() if name in words]
    for code in catalog.implementations:
        hosted = any(
            k.facts.scheme and k.facts.scheme.split("/")[0] == code.scheme.name for k in kernels
        )
        if code.name in words and (code.scheme.name in words or hosted):
            yield from (code.folder, *code.sources, *code.include, *code.borrowed)
            yield from filter(None, [code.tree, code.header])
            yield from (file for file in code.folder.parent.iterdir() if file.is_file())
            yield from (code.root / "mk").glob("*.mk") if code.root else ()
    for backend in (each for each in catalog.backends if each.name in words):
        yield from (backend.folder, *backend.sources)
    for kernel in (each for each in kernels if not each.source.is_relative_to(TREE / "mupq")):
        yield kernel.source
        yield from (file for file in kernel.source.parent.iterdir() if file.is_file())
    for root in catalog.roots[1:]:
        yield root / "platforms"
        yield from (
            root / name for name in ("mk", "common", "mupq/common") if checkout.is_checkout(root)
        )
    yield from (each.path.parent for name, each in catalog.platforms.items() if name in words)


def _files(place: Path, left_out: Collection[Path]) -> Iterator[Path]:
    """A link counts as what it leads to. Hidden files stay out."""
    if place.is_file():
        yield Path(os.path.abspath(place))
    for folder, below, names in os.walk(os.path.abspath(place)):
        below[:] = [n for n in below if n[0] != "." and Path(folder, n) not in left_out]
        found = (Path(folder, name) for name in names if name[0] != ".")
        yield from (file for file in found if file.is_file() and file not in left_out)


def _with_includes(files: Iterable[Path], folders: Collection[Path]) -> set[Path]:
    found, waiting = set[Path](), list(files)
    while waiting:
        if (file := waiting.pop()) not in found:
            found.add(file)
            for name in map(os.fsdecode, _INCLUDED.findall(file.read_bytes())):
                near = (Path(os.path.abspath(each / name)) for each in (file.parent, *folders))
                waiting += (
                    each for each in near if os.path.isfile(each) and not os.path.isabs(name)
                )
    return found


def _manifest(file: Path) -> bytes:
    document = tomlkit.parse(read_text(file, limit_mib=4))
    if tree := document.get("tree"):
        found = (file.parent / Path(tree).expanduser()).resolve()
        if found != Path(os.path.abspath(file.parent / tree)) or os.path.isabs(tree):
            document["tree"] = os.path.relpath(found, file.parent)
    return tomlkit.dumps(document).encode()


def _study(study: Study, home: Path, outer: Sequence[Path]) -> bytes:
    document = tomlkit.parse(read_text(study.path, limit_mib=4))

    def put(table: dict[str, object], key: str, values: list[str]) -> None:
        if values and table.get(key) not in (values, *values[: len(values) == 1]):
            table[key] = values

    def relative(paths: Iterable[Path | str]) -> list[str]:
        return [os.path.relpath(each, home) for each in dict.fromkeys(paths) if each != TREE]

    for table, jobs in zip(document.get("jobs", []), study.facts.jobs, strict=True):
        words = shlex.split(jobs.options)
        kept = [
            b for a, b in pairwise(["", *words]) if a != "--root" and b.split("=")[0] != "--root"
        ]
        if kept != words:
            table["options"] = shlex.join(kept)
        table.pop("build", None)
        put(table, "root", relative([*jobs.request().root, *outer]))
        put(table, "files", relative(jobs.files))
    published = (p.name if _is_ours(p, ()) else relative([p])[0] for p in study.published)
    put(document, "published", list(published))
    return tomlkit.dumps(document).encode()


def require_inside(study: Study, folder: Path) -> None:
    """Refuses an unpacked bundle whose study or manifests name a file that is not its own."""

    def require(paths: Iterable[Path]) -> None:
        for path in paths:
            if not any(map(path.resolve().is_relative_to, (folder, TREE))):
                raise InputError(f"the bundle's study needs {path.resolve()}, which is outside it")

    requests = [jobs.request() for jobs in study.facts.jobs]
    require([*study.published, *roots_of(study)])
    require(Path(file) for jobs in study.facts.jobs for file in jobs.files)
    require(each.given[key] for each in requests for key in ("lab", "build") if key in each.given)
    for catalog in (load_catalog(roots) for roots in {each.root for each in requests}):
        for code in catalog.implementations:
            require([*code.sources, *code.include, *filter(None, [code.tree, code.header])])
        require(source for each in catalog.backends for source in each.sources)
        require(each.source for each in catalog.kernels.values())


def additions(folder: Path) -> list[Path]:
    """A root of the folders that the author's pqrig had and this one lacks, if there are any."""
    theirs, root = folder / CHECKOUT, folder / "added"
    for place in sorted(theirs.glob("**/")):
        name = place.relative_to(theirs)
        if not (TREE / name).exists() and (TREE / name).parent.exists():
            shutil.copytree(place, root / name)
    return [root] * root.exists()

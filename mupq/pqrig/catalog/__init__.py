"""Finds what exists, by folder: schemes, implementations, backends, kernels and platforms."""

import glob
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from pqrig.catalog import checkout
from pqrig.catalog.backends import HASH_FOLDERS, Backend, read_backends
from pqrig.catalog.families import Family, read_family
from pqrig.catalog.kernels import Kernel, read_kernels
from pqrig.catalog.misspelt import misspelt_manifests
from pqrig.catalog.plain import describe, read_plain_folder
from pqrig.catalog.platforms import Platform, read_platform
from pqrig.catalog.pqclean_meta import Meta, read_meta
from pqrig.catalog.schemes import Implementation, Scheme
from pqrig.catalog.trees import read_trees
from pqrig.errors import InputError, unknown

_PACKAGE = Path(__file__).resolve().parent.parent
# pqrig's own C folders: package data in a wheel, or else the checkout.
TREE = _PACKAGE / "tree" if (_PACKAGE / "tree").is_dir() else _PACKAGE.parent.parent
PROGRAMS = TREE / "mupq" / "programs"

T = TypeVar("T")


@dataclass(frozen=True)
class Catalog:
    roots: tuple[Path, ...]
    implementations: tuple[Implementation, ...]
    backends: tuple[Backend, ...]
    kernels: Mapping[str, Kernel]
    platforms: Mapping[str, Platform]
    problems: tuple[str, ...]  # one for each manifest that had to be left out

    @property
    def schemes(self) -> dict[str, Scheme]:
        return {each.scheme.name: each.scheme for each in self.implementations}

    @property
    def empty_roots(self) -> list[Path]:
        """Those of the user's in which nothing was found."""
        places = [each.folder for each in self.implementations]
        places += [p for root in self.roots for p in root.glob("crypto_sign/*/sets.toml")]
        places += [each.folder for each in self.backends]
        places += [each.source for each in self.kernels.values()]
        places += [each.path for each in self.platforms.values()]
        return [r for r in self.roots[1:] if not any(p.is_relative_to(r) for p in places)]

    def platform(self, name: str) -> Platform:
        if name not in self.platforms:
            raise unknown("platform", name, self.platforms)
        return self.platforms[name]


def load_catalog(user_roots: Iterable[Path] = ()) -> Catalog:
    """Reads pqrig's own tree and then the user's. A bad manifest costs only its own entries."""
    roots = tuple(dict.fromkeys([TREE, *(root.resolve() for root in user_roots)]))
    for root in roots:
        if not root.is_dir():
            raise InputError(f"--root {root} is not a folder")
    finder = _Finder(roots)
    implementations, backends = finder.implementations(), finder.backends()
    kernels, platforms = finder.kernels(), finder.platforms()
    for root, folder in itertools.product(roots, [*finder.kinds, *HASH_FOLDERS, "platforms"]):
        finder.problems += misspelt_manifests(root / folder)
    # A kernel's source may lie among those of an implementation, and is none of them.
    drivers = {kernel.source for kernel in kernels.values()}
    implementations = tuple(
        each
        if drivers.isdisjoint(each.sources)
        else replace(each, sources=tuple(s for s in each.sources if s not in drivers))
        for each in implementations
    )
    return Catalog(roots, implementations, backends, kernels, platforms, tuple(finder.problems))


class _Finder:
    def __init__(self, roots: Sequence[Path]) -> None:
        self.roots = roots
        self.problems: list[str] = []
        # A kind of scheme exists where the harness has programs for it.
        self.kinds = sorted(folder.name for folder in PROGRAMS.glob("crypto_*"))

    def find(self, folders: Iterable[str], pattern: str) -> list[Path]:
        places = [root / folder for root in self.roots for folder in folders]
        return [path for place in places for path in sorted(place.glob(pattern))]

    @contextmanager
    def noting_problems(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.problems.append(str(error))
        except OSError as error:
            self.problems.append(f"cannot read {error.filename}: {error.strerror}")

    @staticmethod
    def add(found: dict[str, tuple[T, Path]], name: str, entry: T, path: Path) -> None:
        if name in found:
            raise InputError(f"{path}: {name} is already defined by {found[name][1]}. Rename one.")
        found[name] = entry, path

    def implementations(self) -> tuple[Implementation, ...]:
        found: dict[str, tuple[Implementation, Path]] = {}
        families: dict[str, Family] = {}
        trees: list[Path] = []
        for path in self.find(self.kinds, "*/family.toml"):
            with self.noting_problems():
                family = read_family(path)
                for sets in self.find(self.kinds, f"{glob.escape(path.parent.name)}/sets.toml"):
                    with self.noting_problems():
                        family = family.with_sets_of(sets)
                families[path.parent.name] = family
                for each in list(family.own_implementations()):
                    self.add(found, each.label, each, path)
        for path in self.find(self.kinds, "*/sets.toml"):
            if path.parent.name not in families:
                self.problems.append(f"{path}: sets of one's own belong in crypto_sign/sphincs")
        for path in self.find(self.kinds, "*/*/implementation.toml"):
            with self.noting_problems():
                if (name := path.parent.parent.name) not in families:
                    if any(self.find(self.kinds, f"{glob.escape(name)}/family.toml")):
                        raise InputError(f"{path}: no root has a valid {name}/family.toml")
                    trees.append(path)
                    continue
                for each in list(families[name].read_implementation(path)):
                    self.add(found, each.label, each, path)
        known = {each.scheme.name: each.scheme for each, _ in found.values()}
        for root in self.roots:
            own = [path for path in trees if path.parents[3] == root]
            for each in (*self.plain_folders(root, known), *self.trees(own, root, known)):
                if each.label in found:
                    each = replace(each, name=str(each.qualified_name))
                with self.noting_problems():
                    self.add(found, each.label, each, each.folder)
        return tuple(each for each, _ in found.values())

    def plain_folders(self, root: Path, known: Mapping[str, Scheme]) -> list[Implementation]:
        """A `META.yml` gives its answers to every folder of that scheme in the same root."""
        folders = [
            api.parent
            for place, kind in itertools.product(checkout.places(root), self.kinds)
            for api in sorted((place / kind).glob("*/*/api.h"))
            if not api.with_name("implementation.toml").exists()
            and not api.parent.with_name("family.toml").exists()
            and not api.is_dir()
        ]
        schemes: dict[str, Scheme] = {}
        metas: dict[Path, Meta | None] = {}
        for parent in dict.fromkeys(folder.parent for folder in folders):
            name = parent.name
            schemes.setdefault(name, known.get(name) or Scheme(name, kind=parent.parent.name))
            with self.noting_problems():
                if schemes[name].kind != parent.parent.name:
                    raise InputError(f"{parent}: {schemes[name].kind} has this name. Rename one.")
                metas[parent] = meta = read_meta(parent)
                schemes[name] = describe(schemes[name], meta) if meta else schemes[name]
        found = []
        for folder in (each for each in folders if each.parent in metas):
            with self.noting_problems():
                scheme = schemes[folder.parent.name]
                found.append(read_plain_folder(folder, root, scheme, metas[folder.parent]))
        return found

    def trees(
        self, manifests: Iterable[Path], root: Path, known: Mapping[str, Scheme]
    ) -> Iterator[Implementation]:
        for path in manifests:
            found, folder, kind = [], path.parent, path.parents[2].name
            with self.noting_problems():
                meta = read_meta(folder.parent)
                for tree in read_trees(path):
                    scheme = known.get(tree.scheme) or Scheme(tree.scheme, kind=kind)
                    if scheme.kind != kind:
                        raise InputError(f"{path}: {scheme.kind} has the name {scheme.name}")
                    if meta and scheme.name == folder.parent.name:
                        scheme = describe(scheme, meta)
                    found.append(read_plain_folder(folder, root, scheme, meta, tree))
            yield from found

    def backends(self) -> tuple[Backend, ...]:
        found: dict[str, tuple[Backend, Path]] = {}
        for folder, hashes in HASH_FOLDERS.items():
            for path in self.find([folder], "**/backend.toml"):
                with self.noting_problems():
                    for each in list(read_backends(path, hashes)):
                        for other, where in found.values():
                            same = (other.hash, other.name) == (each.hash, each.name)
                            if (
                                same
                                and other.arch != each.arch
                                and "any" in (other.arch, each.arch)
                            ):
                                raise InputError(f"{path}: {where} has taken the name {each.name}")
                        self.add(found, f"{each.hash} {each.name} ({each.arch})", each, path)
        # Of several checkouts, the first lends its hashes.
        for root in list(filter(checkout.is_checkout, self.roots))[:1]:
            with self.noting_problems():
                for each in checkout.upstream_backends(root, TREE / "common" / "upstream"):
                    self.add(found, f"{each.hash} {each.name} ({each.arch})", each, root)
        return tuple(each for each, _ in found.values())

    def kernels(self) -> dict[str, Kernel]:
        found: dict[str, tuple[Kernel, Path]] = {}
        within = [f"{place}/{kind}" for place in checkout.SUBMODULES for kind in self.kinds]
        folders = dict.fromkeys(["keccak", "common", *self.kinds, *within])
        for path in self.find(folders, "**/kernels.toml"):
            with self.noting_problems():
                for each in list(read_kernels(path)):
                    self.add(found, each.name, each, path)
        return {name: each for name, (each, _) in found.items()}

    def platforms(self) -> dict[str, Platform]:
        found: dict[str, tuple[Platform, Path]] = {}
        for path in self.find(["platforms"], "*/platform.toml"):
            with self.noting_problems():
                self.add(found, path.parent.name, read_platform(path, self.roots), path)
        return {name: each for name, (each, _) in found.items()}

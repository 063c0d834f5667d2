"""Families: one source tree, and a `family.toml` that expands to its parameter sets."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Literal

from pydantic import Field

from pqrig import compat
from pqrig.catalog import own_sets
from pqrig.catalog.manifest import (
    Arch,
    Defines,
    Digest,
    Hash,
    M,
    Manifest,
    Name,
    bad_key,
    locate,
    read_toml,
    sources_in,
    validate,
)
from pqrig.catalog.misspelt import require_no_misspelt_code
from pqrig.catalog.schemes import Implementation, RepresentativeSet, Scheme
from pqrig.errors import InputError

# Where known answers come from: others' files, another implementation, or this one.
AnswerSource = Literal["published", "independent", "own"]


class _Traits(Manifest):
    """What a table, an axis value or a rule gives to each scheme that it covers."""

    defines: Defines = Field(default_factory=dict)
    hashes: list[Hash] = Field(default_factory=list)
    keys: int | None = Field(default=None, ge=0)


class _AxisValue(_Traits):
    formerly: list[str] = Field(default_factory=list)


class _SchemeTable(_Traits):
    name: str
    status: Literal["standard", "superseded", "withdrawn", ""] = ""
    axes: dict[str, Literal["all"] | list[str]] = Field(default_factory=dict)
    without: list[dict[str, list[str]]] = Field(default_factory=list)  # points left out


class _Rule(_Traits):
    when: dict[str, list[str]]


class ImplementationManifest(Manifest):
    summary: str
    arch: Arch = "any"
    needs: list[Name] = Field(default_factory=list)
    defines: Defines = Field(default_factory=dict)
    cflags: list[str] = Field(default_factory=list)
    priority: int = 0
    uses: list[Name] = Field(default_factory=list)  # further folders of the family
    borrows: list[str] = Field(default_factory=list)  # sources, or folders of headers, elsewhere
    replaces: list[str] = Field(default_factory=list)
    schemes: list[str] = Field(default_factory=lambda: ["*"])
    batched: bool = True
    default: bool = True
    warning: str | None = None


class FamilyManifest(Manifest):
    summary: str
    default: list[str] = Field(default_factory=list)
    prefixes: list[str] = Field(default_factory=list)
    starter: str | None = None  # the file that `pqrig new` copies
    borrows: list[str] = Field(default_factory=list)
    shares: str | None = None  # a folder of the family's shape, whose files other families use too
    stateful: bool = False
    answers: AnswerSource = "own"
    reproduces_records: bool = True
    expands_keys: bool | str = False  # or the file of the family's that does it
    most_lanes: int | None = Field(default=None, ge=1)
    cflags: list[str] = Field(default_factory=list)
    headline: dict[str, Literal["mean", "median"]] = Field(default_factory=dict)
    rounds: int | None = Field(default=None, ge=1)
    implementations: dict[Name, ImplementationManifest] = Field(default_factory=dict)
    schemes: list[_SchemeTable] = Field(min_length=1)
    axes: dict[str, dict[str, _AxisValue]] = Field(default_factory=dict)
    rules: list[_Rule] = Field(default_factory=list)


class _KnownAnswer(Manifest):
    first_record: Digest
    full_rsp: Digest | None = None
    header: str | None = None
    source: AnswerSource | None = None


class _Representative(Manifest):
    seed: int = Field(ge=0, lt=2**64)
    message_bytes: int = Field(ge=0)
    attempts: list[int] = Field(min_length=3)


@dataclass(frozen=True)
class _ParameterSet:
    scheme: Scheme
    defines: Mapping[str, str]
    hashes: frozenset[Hash]


@dataclass(frozen=True)
class Family:
    folder: Path
    manifest: FamilyManifest
    sets: tuple[_ParameterSet, ...]

    def with_sets_of(self, path: Path) -> "Family":
        """With those of a root's `sets.toml` after its own."""
        if self.folder.name != own_sets.FAMILY:
            raise InputError(f"{path}: only {own_sets.FAMILY} takes sets of one's own")
        sets = [_ParameterSet(s, e.defines, e.hashes) for s, e in own_sets.read_own_sets(path)]
        if taken := {each.scheme.name for each in sets} & {each.scheme.name for each in self.sets}:
            raise bad_key(path, f"sets.{min(taken)}", "another set has this name")
        return replace(self, sets=(*self.sets, *sets))

    def own_implementations(self) -> Iterator[Implementation]:
        """Those that are tables of `family.toml`."""
        for name, given in self.manifest.implementations.items():
            yield from self._implement(name, given, self.folder / "family.toml")

    def read_implementation(self, path: Path) -> Iterator[Implementation]:
        """Those of one `implementation.toml`."""
        given = validate(ImplementationManifest, read_toml(path), path)
        yield from self._implement(path.parent.name, given, path)

    @property
    def _shared(self) -> Path | None:
        name, path = self.manifest.shares, self.folder / "family.toml"
        return locate(name, [self.folder], path, "shares").resolve() if name else None

    def _borrowed(self, name: str, path: Path) -> list[Path]:
        found = compat.places_now((self.folder / name).resolve())
        return found or [locate(name, [self.folder], path, "borrows").resolve()]

    def _implement(
        self, name: str, given: ImplementationManifest, path: Path
    ) -> Iterator[Implementation]:
        """Of the files with one name it takes the first: its own, then those of `uses`, the
        family's, those that it borrows, and those that the family shares."""
        shared = self._shared
        homes = [self.folder, *filter(None, [shared])]
        for used in given.uses:
            locate(used, homes, path, "uses")
        own = [path.parent.name] * (path.parent.parent == self.folder)
        named = (home / each for each in (*own, *given.uses) for home in homes)
        folders = tuple(dict.fromkeys([path.parent, *filter(Path.exists, named), self.folder]))
        if path.parent != self.folder:
            require_no_misspelt_code(path.parent, [*folders[1:], *homes[1:]])
        replaced = {locate(file, homes, path, "replaces") for file in given.replaces}
        names = (*given.borrows, *self.manifest.borrows)
        borrowed = [*(each for name in names for each in self._borrowed(name, path)), *homes[1:]]
        offered = [source for folder in folders for source in sources_in(folder)]
        offered += [*filter(Path.is_file, borrowed), *(sources_in(shared) if shared else ())]
        first = {source.name: source for source in reversed(offered)}
        sources = tuple(sorted(set(first.values()) - replaced, key=lambda source: source.name))
        covered = [s for s in self.sets if _matches(s.scheme.name, given.schemes)]
        if not covered:
            raise bad_key(path, "schemes", "matches no scheme of the family")
        expands = self.manifest.expands_keys
        for parameters in covered:
            yield Implementation(
                scheme=parameters.scheme,
                name=name,
                summary=given.summary,
                folder=path.parent,
                sources=sources,
                include=folders,
                borrowed=tuple(dict.fromkeys(s.parent if s.is_file() else s for s in borrowed)),
                hashes=parameters.hashes,
                family=self.folder.name,
                batched=given.batched,
                most_lanes=self.manifest.most_lanes,
                prefixes=tuple(self.manifest.prefixes),
                arch=given.arch,
                needs=frozenset(given.needs),
                defines={**parameters.defines, **given.defines},
                cflags=(*self.manifest.cflags, *given.cflags),
                priority=given.priority,
                default=given.default,
                warning=given.warning,
                reproduces_records=self.manifest.reproduces_records,
                expands_keys=expands
                if isinstance(expands, bool)
                else self.folder / expands in sources,
                shared=shared,
            )


def read_family(path: Path) -> Family:
    family = validate(FamilyManifest, read_toml(path), path)
    for index, rule in enumerate(family.rules):
        _axis_values(family, rule.when, path, f"rules.{index}.when")
    answers_path = path.with_name("known_answers.toml")
    answers = _by_scheme(_KnownAnswer, answers_path)
    typical = _by_scheme(_Representative, path.with_name("representative.toml"))
    sets = []
    for index, table in enumerate(family.schemes):
        axes = _axis_values(family, table.axes, path, f"schemes.{index}.axes")
        for values in itertools.product(*axes.values()):
            point = dict(zip(axes, values, strict=True))
            if not any(_lies_in(point, each) for each in table.without):
                sets.append(_parameter_set(family, table, point, answers, typical, path))
    for file, named in ((answers_path.name, answers), ("representative.toml", typical)):
        if strays := named.keys() - {s.scheme.name for s in sets}:
            raise bad_key(path.with_name(file), min(strays), "the family has no such scheme")
    return Family(path.parent, family, tuple(sets))


def _by_scheme(model: type[M], path: Path) -> dict[str, M]:
    tables = read_toml(path) if path.exists() else {}
    return {name: validate(model, table, path, name) for name, table in tables.items()}


def _lies_in(point: Mapping[str, str], region: Mapping[str, list[str]]) -> bool:
    return all(point.get(axis) in values for axis, values in region.items())


def _matches(name: str, patterns: list[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def _axis_values(
    family: FamilyManifest, wanted: Mapping[str, str | list[str]], path: Path, key: str
) -> dict[str, list[str]]:
    axes = {}
    for axis, values in wanted.items():
        if axis not in family.axes:
            raise bad_key(path, f"{key}.{axis}", f"there is no table [axes.{axis}]")
        axes[axis] = list(family.axes[axis] if values == "all" else values)
        if strays := set(axes[axis]) - family.axes[axis].keys():
            raise bad_key(path, f"{key}.{axis}", f"[axes.{axis}] has no value '{min(strays)}'")
    return axes


def _parameter_set(
    family: FamilyManifest,
    table: _SchemeTable,
    point: Mapping[str, str],
    answers: Mapping[str, _KnownAnswer],
    typical: Mapping[str, _Representative],
    path: Path,
) -> _ParameterSet:
    def spell(values: Mapping[str, str]) -> str:
        name = table.name
        for axis, value in values.items():
            name = name.replace(f"{{{axis}}}", value)
        return name

    name = spell(point)
    if "{" in name or "/" in name:
        raise bad_key(path, "schemes.name", f"'{table.name}' holds '/' or an axis that it lacks")
    values = {axis: family.axes[axis][value] for axis, value in point.items()}
    rules = [r for r in family.rules if _lies_in(point, r.when)]
    traits: list[_Traits] = [table, *values.values(), *rules]
    answer, chosen = answers.get(name), typical.get(name)
    scheme = Scheme(
        name=name,
        kind=path.parent.parent.name,
        status=table.status,
        default=_matches(name, family.default) and table.status != "withdrawn",
        former_names=frozenset(
            spell({**point, axis: old}) for axis, value in values.items() for old in value.formerly
        ),
        mean_operations=frozenset(op for op, kind in family.headline.items() if kind == "mean"),
        rounds=family.rounds,
        stateful=family.stateful,
        keys=next((each.keys for each in traits if each.keys is not None), None),
        first_record=answer.first_record if answer else None,
        full_rsp=answer.full_rsp if answer else None,
        rsp_header=answer.header if answer else None,
        answer_source=(answer and answer.source) or family.answers,
        declares_headline=bool(family.headline),
        representative=(
            RepresentativeSet(chosen.seed, chosen.message_bytes, tuple(chosen.attempts))
            if chosen
            else None
        ),
    )
    return _ParameterSet(
        scheme,
        defines={key: value for trait in traits for key, value in trait.defines.items()},
        hashes=frozenset(hash_ for trait in traits for hash_ in trait.hashes),
    )

"""A plain folder's `implementation.toml`, which stands for sources that may lie elsewhere."""

import gzip
import hashlib
import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from pqrig.catalog.manifest import (
    SOURCE_SUFFIXES,
    Arch,
    Defines,
    Identifier,
    Manifest,
    Name,
    bad_key,
    locate,
    read_toml,
    sources_in,
    validate,
)
from pqrig.catalog.schemes import Scheme
from pqrig.textfile import decode_text

_RECORDS = {
    "crypto_sign": ("count", "seed", "mlen", "msg", "pk", "sk", "smlen", "sm"),
    "crypto_kem": ("count", "seed", "pk", "sk", "ct", "ss"),
}
# The first bytes of NIST's generator, seeded with 0 to 47.
_FIRST_SEED = "061550234D158C5EC95595FE04EF7A25"
_RECORD_BYTES = 64 << 20


def _as_table(defines: object) -> object:
    if not isinstance(defines, list) or not all(isinstance(each, str) for each in defines):
        return defines
    parts = (each.removeprefix("-D").partition("=") for each in defines)
    return {name: value if equals else "1" for name, equals, value in parts}


class _Choices(Manifest):
    """What a set may say. Its lists add to the manifest's, and its other keys replace them."""

    sources: list[str] = Field(default_factory=list)
    include: list[str] = Field(default_factory=list)
    defines: Annotated[Defines, BeforeValidator(_as_table)] = Field(default_factory=dict)
    cflags: list[str] = Field(default_factory=list)
    header: str | None = None
    prefix: Identifier | Literal[""] | None = None
    answers: str | Literal[False] | None = None


class TreeManifest(_Choices):
    summary: str = ""
    tree: str = "."
    arch: Arch | None = None
    needs: list[str] = Field(default_factory=list)
    context: bool = False  # its calls take a context and its length before the key
    sets: dict[Name, _Choices] = Field(default_factory=dict)


@dataclass(frozen=True)
class Tree:
    """One parameter set of a manifest, with its files found."""

    manifest: TreeManifest
    folder: Path
    scheme: str
    sources: tuple[Path, ...]
    include: tuple[Path, ...]
    defines: dict[str, str]
    cflags: tuple[str, ...]
    header: Path
    prefix: str | None
    answers: Path | Literal[False] | None

    def describe(self, scheme: Scheme) -> Scheme:
        """The scheme with the tree's own known answer, if it names one."""
        if self.answers is None:
            return scheme
        answer = first_record(self.answers, scheme.kind) if self.answers else None
        if answer == scheme.first_record:
            return scheme
        scheme = replace(scheme, full_rsp=None, rsp_header=None, representative=None)
        return replace(scheme, first_record=answer, answer_source="its tree's")


def read_trees(path: Path) -> Iterator[Tree]:
    manifest, home = validate(TreeManifest, read_toml(path), path), path.parent
    folder = (home / Path(manifest.tree).expanduser()).resolve()
    if not folder.is_dir():
        raise bad_key(path, "tree", f"there is no folder {folder}")
    for name, own in (manifest.sets or {home.parent.name: _Choices()}).items():
        both = manifest.model_copy(update=own.model_dump(exclude_unset=True))
        listed = [*own.include, *manifest.include]
        include = [home, *(locate(each, [folder], path, "include") for each in listed), folder]
        sources = _sources(folder, [*manifest.sources, *own.sources], path)
        answers = both.answers
        adapters = sources_in(home) if folder != home else ()
        yield Tree(
            manifest,
            folder,
            name,
            tuple(dict.fromkeys([*adapters, *sources])),
            tuple(dict.fromkeys(include)),
            manifest.defines | own.defines,
            (*manifest.cflags, *own.cflags),
            locate(both.header or "api.h", include, path, "header"),
            both.prefix,
            locate(answers, [folder, home], path, "answers")
            if isinstance(answers, str)
            else answers,
        )


def _sources(folder: Path, patterns: Sequence[str], path: Path) -> list[Path]:
    """Without a pattern that adds, those directly in the folder. One that finds none is a slip."""
    found: dict[bool, list[Path]] = {True: [], False: []}
    for pattern in patterns:
        try:
            matched = sorted(folder.glob(re.sub(r"\*\*/?$", "**/*", pattern.removeprefix("!"))))
        except (ValueError, IndexError, NotImplementedError):
            raise bad_key(path, "sources", f"'{pattern}' is no pattern within the tree") from None
        files = [f for each in matched for f in (sources_in(each) if each.is_dir() else [each])]
        files = [f for f in files if f.suffix in SOURCE_SUFFIXES and not f.name.startswith(".")]
        if not files:
            raise bad_key(path, "sources", f"'{pattern}' matches no C or assembly in {folder}")
        found[not pattern.startswith("!")] += files
    return [each for each in found[True] or sources_in(folder) if each not in found[False]]


def first_record(path: Path, kind: str) -> str:
    """The SHA-256 of a response file's first record, written as NIST's generator writes it."""
    fields: dict[str, str] = {}
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            start = b""
            while start.count(b"count") < 2 and len(start) < _RECORD_BYTES:
                if not (more := file.read(max(1 << 16, len(start)))):
                    break
                start += more
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise bad_key(path, "answers", f"not a whole gzip file: {error}") from None
    for name, value in re.findall(r"(?m)^ *(\w+) *= *(\w*)", decode_text(start, path)):
        fields.setdefault(name.lower(), value.upper())
    if absent := [name for name in _RECORDS[kind] if not fields.get(name)]:
        raise bad_key(path, "its first record", f"it has no value for {', '.join(absent)}")
    if not fields["seed"].startswith(_FIRST_SEED):
        raise bad_key(path, "seed", "not the first seed of NIST's generator, which pqrig uses")
    record = "".join(f"{name} = {fields[name]}\n" for name in _RECORDS[kind])
    return hashlib.sha256(record.encode()).hexdigest()

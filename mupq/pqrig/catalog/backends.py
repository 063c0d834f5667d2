"""Hash backends: a folder with a `backend.toml`."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from pqrig.catalog.manifest import (
    Arch,
    Defines,
    Hash,
    Manifest,
    Name,
    bad_key,
    locate,
    read_toml,
    sources_in,
    validate,
)

# Where each hash keeps its library and its backends.
HASH_FOLDERS: Mapping[str, tuple[Hash, ...]] = {
    "keccak": ("keccak",),
    "common/sha2": ("sha256", "sha512"),
    "common/haraka": ("haraka",),
}
FULL_ROUNDS = 24
Width = Literal[200, 400, 800, 1600]


class BackendManifest(Manifest):
    summary: str
    hash: Hash | None = None
    arch: Arch = "any"
    needs: list[Name] = Field(default_factory=list)
    lanes: int = Field(default=1, ge=1, le=32)
    symbol: str
    rounds: list[Literal[12, 24]] | None = None
    any_rounds: str | None = None  # the symbol of keccak_p.h for each of `widths`
    widths: list[Width] = Field(default_factory=list)
    layout: Literal["interleaved", "sequential", "paired", "bit-interleaved"] = "interleaved"
    riding: bool = False
    inline: str | None = None
    sources: list[str] | None = None
    cflags: list[str] = Field(default_factory=list)
    defines: Defines = Field(default_factory=dict)
    priority: int = 0
    priorities: dict[Literal["zen5"], int] = Field(default_factory=dict)


class _Variants(Manifest):
    variants: dict[Name, dict[str, Any]]


@dataclass(frozen=True)
class Backend:
    name: str
    hash: Hash
    summary: str
    folder: Path
    arch: str
    needs: frozenset[str]
    lanes: int
    layout: str
    symbol: str
    reduced_symbols: Mapping[int, str]  # by round count
    inline: str | None
    sources: tuple[Path, ...]
    cflags: tuple[str, ...]
    defines: Mapping[str, str]
    priority: int
    # By file of the hash libraries: the functions that it defines in their place; () for all.
    displaces: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    width_symbols: Mapping[int, str] = field(default_factory=dict)  # with any round count
    priorities: Mapping[str, int] = field(default_factory=dict)  # by microarchitecture
    riding: bool = False  # a lone hash is better off in a spare lane than on the serial backend


def read_backends(path: Path, hashes: tuple[Hash, ...]) -> Iterator[Backend]:
    """The backends of one manifest, which lies in the folder of `hashes`."""
    data = read_toml(path)
    variants = validate(_Variants, {"variants": data.pop("variants", {})}, path).variants
    if not variants and re.search(r"[+,]|^(all|best|default)$", path.parent.name):
        raise bad_key(
            path, "name", "a backend's folder cannot be all, best or default, or hold '+' or ','"
        )
    for name, overrides in (variants or {path.parent.name: {}}).items():
        within = f"variants.{name}" if variants else ""
        yield _backend(
            name, validate(BackendManifest, data | overrides, path, within), path, hashes
        )


def _backend(name: str, given: BackendManifest, path: Path, hashes: tuple[Hash, ...]) -> Backend:
    hash_ = given.hash or (hashes[0] if len(hashes) == 1 else None)
    if hash_ is None or hash_ not in hashes:
        raise bad_key(path, "hash", f"must be {' or '.join(hashes)} in this folder")
    if hash_ != "keccak" and given.rounds is not None:
        raise bad_key(path, "rounds", "only Keccak has round counts")
    if hash_ != "keccak" and given.layout in ("bit-interleaved", "paired"):
        raise bad_key(path, "layout", f"only Keccak can be {given.layout}")
    rounds = [FULL_ROUNDS] if given.rounds is None else given.rounds
    if FULL_ROUNDS not in rounds:
        raise bad_key(path, "rounds", f"must include {FULL_ROUNDS}")
    template = given.symbol.replace("{lanes}", str(given.lanes))
    symbols: dict[int, str] = {count: template.replace("{rounds}", str(count)) for count in rounds}
    if len(set(symbols.values())) < len(symbols):
        raise bad_key(path, "symbol", "needs {rounds} to tell the round counts apart")
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", symbols[FULL_ROUNDS]):
        raise bad_key(path, "symbol", f"'{given.symbol}' is no C identifier")

    widths: dict[int, str] = {
        n: (given.any_rounds or "").replace("{width}", str(n)) for n in given.widths
    }
    if not all(each.isidentifier() and each.isascii() for each in widths.values()):
        raise bad_key(path, "any_rounds", "must give a C identifier for each of `widths`")
    if widths and (hash_ != "keccak" or given.lanes != 1):
        raise bad_key(path, "widths", "only a serial Keccak has them")

    folder = path.parent
    if given.inline is not None:
        locate(given.inline, [folder], path, "inline")
    if given.sources is None:
        sources = sources_in(folder)
    else:
        sources = tuple(locate(source, [folder], path, "sources") for source in given.sources)
    if not sources:
        raise bad_key(path, "sources", "the backend has no .c, .s or .S file")
    return Backend(
        name=name,
        hash=hash_,
        summary=given.summary,
        folder=folder,
        arch=given.arch,
        needs=frozenset(given.needs),
        lanes=given.lanes,
        layout=given.layout,
        symbol=symbols.pop(FULL_ROUNDS),
        reduced_symbols=symbols,
        inline=given.inline,
        sources=sources,
        cflags=tuple(given.cflags),
        defines=given.defines,
        priority=given.priority,
        width_symbols=widths,
        riding=given.riding,
        priorities={str(design): value for design, value in given.priorities.items()},
    )

"""Schemes and their implementations, whether from a family or from a plain folder."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from pqrig.catalog.manifest import Hash

NOT_STANDARD = "not standard"  # the status of a root's own parameter set


@dataclass(frozen=True)
class RepresentativeSet:
    """The first rounds from one seed, under one key, whose signing is typical of the long run."""

    seed: int
    message_bytes: int
    attempts: tuple[int, ...]  # of each round's signature


@dataclass(frozen=True)
class Scheme:
    name: str
    kind: str  # the top-level folder, such as crypto_sign
    status: str = ""
    default: bool = False  # measured when nothing is selected
    former_names: frozenset[str] = frozenset()
    mean_operations: frozenset[str] = frozenset()  # headlined by their mean
    stateful: bool = False  # signing updates the secret key
    keys: int | None = None  # to make in a benchmark, if fewer than one a round
    rounds: int | None = None  # in place of a time budget, so that all sign the same messages
    first_record: str | None = None  # SHA-256 of the first NIST record
    full_rsp: str | None = None  # SHA-256 of the whole response file, which starts with:
    rsp_header: str | None = None
    answer_random: str = "nist"  # the source in common/random that those records draw from
    pqclean_vectors: str | None = None  # SHA-256 of PQClean's test vectors
    answer_source: str = "own"  # of `first_record`: published, independent, own, or a file's
    declares_headline: bool = False  # or else `mean_operations` are found by measuring
    representative: RepresentativeSet | None = None


@dataclass(frozen=True)
class Implementation:
    scheme: Scheme
    name: str
    summary: str
    folder: Path
    sources: tuple[Path, ...]
    include: tuple[Path, ...]
    hashes: frozenset[Hash]
    family: str | None = None  # None for a plain folder
    batched: bool = True  # False if it calls the serial hash API alone
    most_lanes: int | None = None  # that it can fill; a wider backend is not its default
    namespace: str = ""
    borrowed: tuple[Path, ...] = ()  # other families' folders that it includes from
    prefixes: tuple[str, ...] = ()  # of a family's own symbols
    arch: str = "any"
    needs: frozenset[str] = frozenset()
    defines: Mapping[str, str] = field(default_factory=dict)
    cflags: tuple[str, ...] = ()
    priority: int = 0
    default: bool = True  # False if it must be asked for by name
    warning: str | None = None
    # False if it draws keys and signatures in a way of its own, which its specification allows.
    reproduces_records: bool = True
    expands_keys: bool = False  # True if it has the expanded-key calls of sign_api.h
    root: Path | None = None  # of a plain folder
    layers: tuple[str, ...] = ()  # the sources in mupq/pqm4 that a plain folder calls
    own_hashes: bool = False  # True if a plain folder holds a Keccak or SHA-2 of its own
    shared: Path | None = None  # the folder that its family shares with others; it is borrowed last
    tree: Path | None = None  # where a plain folder's manifest says that its sources are,
    header: Path | None = None  # and what declares their API
    takes_context: bool = False  # True if that API has FIPS 204's context arguments

    @property
    def folders(self) -> tuple[Path, ...]:
        """Those whose files stand in for each other. Of several with one name, the first counts."""
        shared = (
            each for each in self.borrowed if self.shared and each.is_relative_to(self.shared)
        )
        return *self.include, *shared

    @property
    def label(self) -> str:
        return f"{self.scheme.name}/{self.name}"

    @property
    def qualified_name(self) -> str | None:
        """`FOLDER@ROOT` always selects a plain folder, and is its name where FOLDER was taken."""
        return f"{self.folder.name}@{self.root.name}" if self.root else None

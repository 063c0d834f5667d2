"""The peers and contests of mupq/peers/, and the instruction sets that they compete on."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import Field

from pqrig.catalog.manifest import Manifest, Name, read_toml, validate

FOLDER = Path(__file__).resolve().parents[2] / "peers"
TierName = Literal["native", "avx2"]


@dataclass(frozen=True)
class Tier:
    """`march` is the peers' target, and `options` choose our backends for it."""

    name: TierName
    march: str
    options: tuple[str, ...] = ()


TIERS = (
    Tier("native", "native"),
    Tier(
        "avx2",
        "haswell",
        ("--without=avx512*", "--without=sha*"),
    ),
)


class Crate(Manifest):
    """A crate whose C is compiled with the peer's peer.c. Paths are within the crate."""

    name: Name
    version: str
    include: str
    folder: str
    sources: list[str]  # patterns in `folder`
    defines: list[str] = Field(default_factory=list)
    variants: dict[Name, list[str]] = Field(default_factory=dict)  # more builds, by their defines


class Peer(Manifest):
    """A folder with peer.toml, and a Cargo.toml, or a peer.c for conda packages or `crate`."""

    summary: str
    tools: list[Name]
    tiers: list[TierName] = Field(default_factory=lambda: [tier.name for tier in TIERS])
    compiles_c: list[Name] = Field(
        default_factory=list
    )  # the crates to rebuild with each C compiler
    conda: list[str] = Field(default_factory=list)
    libraries: list[Name] = Field(default_factory=list)
    crate: Crate | None = None


class Contest(Manifest):
    """Schemes that do the same work. Signatures are cross-verified within each scheme."""

    schemes: list[Name]
    kind: Literal["sign", "kem", "verifiers"] = "sign"  # verifiers all take our signatures
    rivals: list[Name] = Field(default_factory=list)  # further schemes that only peers have
    # Ours, where the fastest would not do.
    implementation: dict[TierName, Name] = Field(default_factory=dict)
    same_secret_keys: bool = True  # false where the specification leaves their format open
    expanded: bool = False  # whether there is a second contest, from cached keys


class _Contests(Manifest):
    contest: list[Contest]


def peers() -> dict[str, Peer]:
    paths = sorted(FOLDER.glob("*/peer.toml"))
    return {path.parent.name: validate(Peer, read_toml(path), path) for path in paths}


def contests() -> list[Contest]:
    paths = sorted(FOLDER.glob("contests/*.toml"))
    return [each for path in paths for each in validate(_Contests, read_toml(path), path).contest]

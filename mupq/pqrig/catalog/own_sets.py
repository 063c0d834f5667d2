"""A root's own parameter sets of SPHINCS+, from its `crypto_sign/sphincs/sets.toml`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pydantic import Field

from pqrig.catalog.manifest import Hash, Manifest, Name, bad_key, read_toml, validate
from pqrig.catalog.schemes import NOT_STANDARD, Scheme

FAMILY = "sphincs"
_TALLEST = 30  # so that the leaves of a tree, or of all of FORS, have 32-bit numbers


class OwnSet(Manifest):
    """The names are those of FIPS 205, Table 2, but for w, which is 2 to the power lg_w."""

    hash: Literal["shake", "sha2"]
    n: Literal[16, 24, 32]
    h: int = Field(ge=1)
    d: int = Field(ge=1, le=64)
    a: int = Field(ge=1, le=_TALLEST)
    k: int = Field(ge=1, le=255)
    w: Literal[4, 8, 16, 32, 64, 128, 256] = 16

    def fault(self) -> tuple[str, str] | None:
        """The key that breaks a limit, and how."""
        height = self.h // self.d
        limits = {
            "d": (self.h % self.d == 0, "must divide h"),
            "h": (
                height <= _TALLEST and self.h - height <= 64,
                f"h / d must be at most {_TALLEST}, and h - h / d at most 64",
            ),
            "k": (self.k << self.a <= 1 << 31, "k times 2^a must be at most 2^31"),
        }
        return next(((key, text) for key, (kept, text) in limits.items() if not kept), None)

    @property
    def defines(self) -> dict[str, str]:
        values = {f"SPX_{key.upper()}": value for key, value in self if key != "hash"}
        values |= {"SPX_FIPS205": 1, "SPX_ROBUST": 0, f"SPX_{self.hash.upper()}": 1}
        return {key: str(value) for key, value in values.items()}

    @property
    def hashes(self) -> frozenset[Hash]:
        if self.hash == "shake":
            return frozenset({"keccak"})
        return frozenset({"sha256"} if self.n == 16 else {"sha256", "sha512"})


class _SetsFile(Manifest):
    sets: dict[Name, OwnSet]


def read_own_sets(path: Path) -> Iterator[tuple[Scheme, OwnSet]]:
    for name, own in validate(_SetsFile, read_toml(path), path).sets.items():
        if fault := own.fault():
            raise bad_key(path, f"sets.{name}.{fault[0]}", fault[1])
        kind = path.parent.parent.name
        yield Scheme(name, kind, status=NOT_STANDARD, declares_headline=True), own

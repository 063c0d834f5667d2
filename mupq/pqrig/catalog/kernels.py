"""Kernels: primitives that are timed on their own, declared by a `kernels.toml` beside their C."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pydantic import Field

from pqrig.catalog.backends import Backend, Width
from pqrig.catalog.manifest import (
    Defines,
    Digest,
    Hash,
    Manifest,
    Name,
    bad_key,
    locate,
    read_toml,
    validate,
)
from pqrig.model_errors import CodeKind


class KernelManifest(Manifest):
    summary: str
    source: str
    hash: Hash | None = None  # runs on every backend of this hash,
    scheme: str | None = None  # or on every implementation of this scheme
    left_out: list[str] = Field(default_factory=list, alias="except")  # but those that match
    rounds: int | None = None  # only on backends that offer this reduced round count
    serial: bool = False  # only on backends of one lane
    one_input: bool = False  # the lanes share one, so its figures are not for each lane
    width: Width | None = None  # only on Keccak backends that list it
    per_round: int | None = Field(default=None, ge=1)  # a call's rounds, for a figure per round
    defines: Defines = Field(default_factory=dict)
    input_bytes: int = Field(ge=1)
    output_bytes: int = Field(ge=1)
    any_length: bool = False
    expands: bool = False  # its time per byte is per byte of output
    answer: Digest | None = None  # `pqrig kernels --record` writes it
    checked: str = "nothing"  # what its rows say, if it has no answer
    entry: str = "kernel_call"  # its size is that of the code which this symbol reaches
    code: CodeKind | None = Field(default=None, strict=False)  # by default, that of its hash


class _KernelFile(Manifest):
    kernels: dict[Name, KernelManifest]


@dataclass(frozen=True)
class Kernel:
    name: str
    source: Path
    facts: KernelManifest
    manifest: Path | None = None

    @property
    def code(self) -> CodeKind | None:
        """Which of a model's errors holds for it. None if nothing says what it is."""
        if self.facts.code or not self.facts.hash:
            return self.facts.code
        return CodeKind.KECCAK if self.facts.hash == "keccak" else CodeKind.SYMMETRIC

    def runs_on(self, backend: Backend) -> bool:
        return (
            self.facts.rounds in (None, *backend.reduced_symbols)
            and self.facts.width in (None, *backend.width_symbols)
            and not (self.facts.serial and backend.lanes > 1)
        )


def read_kernels(path: Path) -> Iterator[Kernel]:
    for name, facts in validate(_KernelFile, read_toml(path), path).kernels.items():
        if (facts.hash is None) == (facts.scheme is None):
            raise bad_key(path, f"kernels.{name}", "needs either `hash` or `scheme`")
        source = locate(facts.source, [path.parent], path, f"kernels.{name}.source")
        yield Kernel(name, source, facts, path)

"""The C programs that can be linked against a job, and what they are told."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from pqrig.catalog import PROGRAMS, TREE


@dataclass(frozen=True)
class Program:
    """Linked with the job's code, the HAL and `report.c`."""

    name: str
    sources: tuple[Path, ...] = ()  # compiled like the scheme, so they can include its api.h
    support: tuple[Path, ...] = ()  # compiled once for all jobs
    random: str | None = None  # a source in common/random, or None if it brings its own
    defines: Mapping[str, object] = field(default_factory=dict)  # for `sources`
    profile_hashing: bool = False
    any_hash: bool = True  # False if it calls none but through the job's code
    counts_heap: bool = False  # it is linked with heap.c in front of the allocators


@dataclass(frozen=True)
class Parameters:
    """`struct parameters` of image.h, and whatever the platform's HAL asks for."""

    seed: int = 0
    iterations: int = 1
    warmup: int = 0
    keys: int = 2**32 - 1
    calls: int = 1
    hal: Mapping[str, int] = field(default_factory=dict)
    message_set: int = 0

    def named(self) -> dict[str, int]:
        """By the names that C knows them by."""
        values = asdict(self)
        values |= values.pop("hal")
        return {f"PQRIG_{name.upper()}": value for name, value in values.items()}


def harness_program(name: str, kind: str) -> Program:
    """`test`, `testvectors`, `speed`, `stack` or `hashing`, for one kind of job."""

    def files(*names: str) -> tuple[Path, ...]:
        return tuple(PROGRAMS / f"{each}.c" for each in names)

    if name == "testvectors":
        return Program(name, files(f"{kind}/testvectors"), random="surf")
    if name == "test":
        sources = files(f"{kind}/test", f"{kind}/subject")
        support = files("rounds") if kind == "verifier" else files("answer", "guard")
        return Program(name, sources, support, random="seeded" if kind == "verifier" else "nist")
    support = files(name, "rounds", "stopwatch", "guard", *["workload"] * (name == "speed"))
    subject = files(f"{kind}/subject")
    return Program(name, subject, support, "seeded", {}, name == "hashing")


def lean_program(name: str, kind: str) -> Program:
    """The same, without the hashes that its job is not known to call."""
    return replace(harness_program(name, kind), any_hash=False)


def random_source(name: str) -> Path:
    """One that needs a hash lies with pqm4's interfaces, above the hash libraries."""
    path = TREE / "common" / "random" / f"{name}.c"
    return path if path.exists() else TREE / "mupq" / "pqm4" / path.name


COUNTER_PROBE = Program("counter", support=(PROGRAMS / "counter.c", PROGRAMS / "stopwatch.c"))

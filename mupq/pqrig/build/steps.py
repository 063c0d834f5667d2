"""A step makes one file with one command."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from pqrig.digests import digest


@dataclass(frozen=True)
class Compilation:
    """A step that compiles one source, taken apart so that it can be preprocessed first."""

    cc: tuple[str, ...]  # with every flag
    source: Path
    after: str = ""  # what the shell then does to the object


@dataclass(frozen=True)
class Step:
    """Makes one file. The shell `command` runs in the build folder and writes to "$out".

    It may also write "${out%.tmp}.SUFFIX" for each of SIDE_FILES.
    """

    target: str  # relative to the build folder, and safe in Make and in the shell
    description: str = field(compare=False)
    command: str = field(compare=False)
    inputs: tuple["Step", ...] = field(default=(), compare=False)
    files: tuple[Path, ...] = field(default=(), compare=False)  # read, and no step's target
    salt: str = field(default="", compare=False)  # what else decides its output
    compilation: Compilation | None = field(default=None, compare=False)


SIDE_FILES = (".id", ".map", ".su")


def step(
    pattern: str,
    description: str,
    command: str,
    inputs: Iterable[Step] = (),
    files: Iterable[Path] = (),
    salt: str = "",
    compilation: Compilation | None = None,
) -> Step:
    """A step whose target is `pattern` with the command's digest in place of `{}`."""
    folder, _, name = pattern.partition("/")
    name = re.sub(r"[^A-Za-z0-9_.-]", "_", name.replace("{}", digest(command, salt)))
    target = f"{folder}/{name}"
    return Step(target, description, command, tuple(inputs), tuple(files), salt, compilation)


def in_order(goals: Iterable[Step]) -> list[Step]:
    """The goals and all that they are made from, each once and after its inputs."""
    seen: set[Step] = set()

    def visit(steps: Iterable[Step]) -> Iterator[Step]:
        for each in steps:
            if each not in seen:
                seen.add(each)
                yield from visit(each.inputs)
                yield each

    return list(visit(goals))

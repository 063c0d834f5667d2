"""Reads the `config.mk` that pqm4 includes for an implementation, without running Make."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pqrig.errors import InputError
from pqrig.textfile import read_text

_ASSIGNMENT = re.compile(r"(?P<targets>[^:=]+):\s*(?P<variable>\w+)\s*\+=(?P<value>[^$]*)")
_CURDIR = re.compile(r"\$[({](CURDIR|SRCDIR|PWD)[)}]")
_PATH_FLAG = re.compile(r"(-I|-iquote|-isystem|-idirafter|-include|-imacros)(.*)")


@dataclass(frozen=True)
class Fragment:
    flags: tuple[str, ...]
    ignored: tuple[str, ...]  # the lines that say anything else, each after its file's name
    include: tuple[Path, ...] = ()


def read_fragments(folder: Path, root: Path) -> Fragment:
    """Understands `elf/NAME_%.elf: CPPFLAGS += ...`, and the same for CFLAGS."""
    name = "_".join(folder.relative_to(root).parts)
    # A folder that was copied out of a submodule still has its old place in its patterns.
    names = [prefix + "_".join(folder.parts[-3:]) for prefix in ("", "mupq_", "mupq_pqclean_")]
    flags: list[str] = []
    ignored: list[str] = []
    for path in (folder / "config.mk", root / "mk" / f"{name}.mk"):
        text = read_text(path, limit_mib=1) if path.is_file() else ""
        for line in re.sub(r"\\\r?\n", " ", text).splitlines():
            if not (line := line.partition("#")[0].strip()):
                continue
            found = _ASSIGNMENT.fullmatch(_CURDIR.sub(".", line))
            if (
                found
                and found["variable"] in ("CPPFLAGS", "CFLAGS")
                and any(_covers(p, each) for p in found["targets"].split() for each in names)
            ):
                try:
                    flags += _anchored(shlex.split(found["value"]), [root, folder])
                except ValueError as error:
                    raise InputError(f"{path}: {error}: {line}") from None
            else:
                ignored.append(f"{path.name}: {line}")
    folders = {f: Path(f[2:]) for f in flags if f.startswith("-I/") and Path(f[2:]).is_dir()}
    others = tuple(flag for flag in flags if flag not in folders)
    return Fragment(others, tuple(ignored), tuple(folders.values()))


def _anchored(words: list[str], places: Sequence[Path]) -> Iterator[str]:
    """Make runs in the root, and we do not. A path that is not there may mean the folder."""
    rest = iter(words)
    for word in rest:
        if flag := _PATH_FLAG.fullmatch(word):
            name = flag[2] or next(rest, "")
            paths = [place / name for place in places if (place / name).exists()]
            word = f"{flag[1]}{paths[0].resolve() if paths else name}"
        yield word


def _covers(pattern: str, name: str) -> bool:
    """Whether a Make pattern matches all of the implementation's programs."""
    expression = ".+".join(map(re.escape, pattern.split("%", 1)))
    return all(re.fullmatch(expression, f"elf/{name}_{each}.elf") for each in ("test", "speed"))

"""Finds what a compilation reads, by running the preprocessor.

An object is known by the text that reaches the compiler proper, so configurations that differ only
in macros and include paths that it never meets share it. The answer is kept, and holds until one of
the files changes or a new one could be found in its place.
"""

import hashlib
import json
import os
import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

from pqrig import children
from pqrig.build.steps import Compilation
from pqrig.digests import SETTLED_NS, digest, file_digest

_SEARCH_FLAG = re.compile(r"(?:-Wa,)?(?:-I|-iquote|-isystem|-idirafter)(.*)", re.DOTALL)
_ASSEMBLER_INCLUDE = re.compile(rb'\.inc(?:lude|bin)\s+\\?"([^"\\\n\0]+)')
_WORKING_DIRECTORY = re.compile(rb'^# 1 ".*//"$', re.MULTILINE)


@dataclass(frozen=True)
class Scan:
    text: str  # the digest of the preprocessor's output
    files: dict[str, str]  # the digest of each that is read, in order
    folders: dict[str, str]  # the digest of the names in each that is searched

    def to_json(self) -> str:
        return json.dumps(asdict(self))


class Snapshot:
    """The files and folders as they are now, each looked at once."""

    def __init__(self, folder: Path) -> None:
        self.file = cache(lambda name: file_digest(os.path.join(folder, name)))
        self.names = cache(lambda name: _names_digest(os.path.join(folder, name)))

    def holds(self, scan: Scan) -> bool:
        return all(self.file(name) == found for name, found in scan.files.items()) and all(
            self.names(name) == found for name, found in scan.folders.items()
        )


def _names_digest(folder: str) -> str:
    try:
        return digest(sorted(name for name in os.listdir(folder) if not name.startswith(".")))
    except OSError:
        return ""


def compiler_words(cc: Sequence[str]) -> list[str]:
    """Without those that speak to the preprocessor alone."""
    return [word for word in cc if not (word.startswith(("-I", "-D")) and word[2:])]


def scan(compilation: Compilation, folder: Path, scratch: Path) -> Scan | None:
    """None if the source cannot be preprocessed. `scratch` is a file that may be written."""
    found = None
    while True:
        started, earlier = time.time_ns(), found
        found = _scan(compilation, folder, scratch)
        if found is None or found == earlier or _settled(found, folder, started):
            return found


def _settled(found: Scan, folder: Path, started: int) -> bool:
    """Whether no file can have changed between the preprocessor's reading and ours."""
    # Those that pqrig writes into the build folder never change.
    outside = (name for name in found.files if os.path.isabs(name) or name.startswith(".."))
    try:
        return all(os.stat(folder / name).st_ctime_ns < started - SETTLED_NS for name in outside)
    except OSError:
        return False


def _scan(compilation: Compilation, folder: Path, scratch: Path) -> Scan | None:
    source = str(compilation.source)
    if compilation.source.suffix == ".s" and "assembler-with-cpp" not in " ".join(compilation.cc):
        if not compilation.source.is_file():
            return None
        text, read = compilation.source.read_bytes(), [source]
    else:
        asked = [*compilation.cc, "-E", "-MD", "-MT", "object", "-MF", str(scratch), source]
        answer = children.run(asked, cwd=folder)
        if answer.returncode or not scratch.exists():
            return None
        text, read = _WORKING_DIRECTORY.sub(b"", answer.stdout, 1), _dependencies(scratch)
    searched = [*_search_path(compilation.cc), str(compilation.source.parent)]
    read += _assembler_includes(text, searched, folder)
    # An include of a/b.h also looks into the `a` of every other folder on the path.
    parents = dict.fromkeys(map(os.path.dirname, read))
    below = {p[len(s) + 1 :] for p in parents for s in searched if p.startswith(f"{s}/")}
    folders = [*searched, *(f"{s}/{name}" for s in searched for name in sorted(below)), *parents]
    now = Snapshot(folder)
    return Scan(
        hashlib.sha256(text).hexdigest(),
        {name: now.file(name) for name in read},
        {name: now.names(name) for name in folders},
    )


def _dependencies(path: Path) -> list[str]:
    text = os.fsdecode(path.read_bytes()).replace("\\\n", " ").partition(": ")[2]
    words = re.findall(r"(?:\\ |\S)+", text)
    return [re.sub(r"\\([ #])", r"\1", word).replace("$$", "$") for word in words]


def _search_path(cc: Sequence[str]) -> Iterator[str]:
    for word, following in zip(cc, [*cc[1:], ""], strict=True):
        if flag := _SEARCH_FLAG.fullmatch(word):
            yield flag[1] or following


def _assembler_includes(text: bytes, searched: Sequence[str], folder: Path) -> list[str]:
    """The files that `.include` and `.incbin` may read, which no dependency list names."""
    found: list[str] = []
    waiting = [text]
    while waiting:
        for name in map(os.fsdecode, _ASSEMBLER_INCLUDE.findall(waiting.pop())):
            for path in (os.path.join(place, name) for place in searched):
                if path not in found and (folder / path).is_file():
                    found.append(path)
                    waiting.append((folder / path).read_bytes())
    return found

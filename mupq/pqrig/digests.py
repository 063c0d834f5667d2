"""Digests of contents, which do not depend on where a file lies or when it was written."""

import dataclasses
import hashlib
import os
import time
from collections.abc import Iterable, Mapping, Set
from pathlib import Path

from pydantic import BaseModel

# Some file systems keep times to two seconds. A younger file may yet change with no sign of it.
SETTLED_NS = 2 * 10**9

Signature = tuple[int, ...]
_known: dict[str, tuple[Signature, str]] = {}


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def file_digest(path: str | Path) -> str:
    """Empty if there is no such file."""
    name = os.fspath(path)
    try:
        status = os.stat(name)
        signature = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        if (known := _known.get(name)) and known[0] == signature:
            return known[1]
        settled = status.st_ctime_ns < time.time_ns() - SETTLED_NS
        with open(name, "rb") as file:
            found = hashlib.file_digest(file, "sha256").hexdigest()[:32]
    except OSError:
        return ""
    if settled:
        _known[name] = signature, found
    return found


def folder_digest(folders: Iterable[Path], pattern: str = "**/[!.]*") -> str:
    """Of the files that match in each folder, and their names there."""
    return digest(
        [
            (path.relative_to(folder).as_posix(), file_digest(path))
            for folder in folders
            for path in sorted(folder.glob(pattern))
            if path.suffix != ".pyc" and path.is_file()
        ]
    )


def record_digest(*records: object) -> str:
    """Of the values in records, at any depth. A path counts by its last name alone."""
    return digest(_plain(records))


def _plain(value: object) -> object:
    if isinstance(value, BaseModel):
        return _plain(dict(value))
    if dataclasses.is_dataclass(value):
        return _plain({f.name: getattr(value, f.name) for f in dataclasses.fields(value)})
    if isinstance(value, Mapping):
        return sorted((str(key), _plain(each)) for key, each in value.items())
    if isinstance(value, Set):
        return sorted(map(str, value))
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return value.name if isinstance(value, Path) else value

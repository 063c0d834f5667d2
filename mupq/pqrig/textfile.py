"""Reads a text file however an editor or a spreadsheet has saved it."""

import contextlib
import io
import json
import os
import threading
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from pqrig.errors import InputError

_MIB_IN_MEMORY = 8


def read_text(path: Path, limit_mib: int) -> str:
    """The file's text with `\\n` line ends, from UTF-8, UTF-16 or else Windows-1252."""
    try:
        _check_size(path, path.stat().st_size, limit_mib)
        with path.open("rb") as file:
            data = read_at_most(file, limit_mib)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    _check_size(path, len(data), limit_mib)
    return decode_text(data, path)


def read_at_most(file: io.BufferedIOBase, limit_mib: int) -> bytes:
    """A little more than the limit if the file is larger. One `read` would reserve it all."""
    return b"".join(islice(iter(lambda: file.read(1 << 20), b""), limit_mib + 1))


def decode_text(data: bytes, path: Path) -> str:
    from bs4.dammit import UnicodeDammit

    text = UnicodeDammit(data, [json.detect_encoding(data), "cp1252"]).unicode_markup
    if text is None or "\0" in text:
        raise InputError(f"{path} is not text. Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_lines(path: Path, limit_mib: int, first_bytes: int | None = None) -> Iterator[str]:
    """The lines of `read_text`, or of its `first_bytes`, without holding a large file in memory.
    UTF-16 cannot be cut at a line's end, and is held."""
    size = path.stat().st_size if path.is_file() else 0
    if first_bytes is None and (size <= _MIB_IN_MEMORY << 20 or _is_wide(path)):
        yield from io.StringIO(read_text(path, min(limit_mib, 256)))
        return
    _check_size(path, size, limit_mib)
    left = size if first_bytes is None else first_bytes
    with path.open("rb") as file:
        while piece := (file.read(1 << 18) + file.readline())[:left]:
            left -= len(piece)
            yield from io.StringIO(decode_text(piece, path))


def _is_wide(path: Path) -> bool:
    with path.open("rb") as file:
        return b"\0" in file.read(256)


def _check_size(path: Path, size: int, limit_mib: int) -> None:
    if size > limit_mib << 20:
        raise InputError(f"{path} is over the limit of {limit_mib} MiB for such a file")


def replace_file(path: Path, data: bytes) -> None:
    """In one step, so that a full disk leaves the old file as it was."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.{threading.get_ident()}")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()

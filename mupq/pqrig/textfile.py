"""Reads a text file however an editor or a spreadsheet has saved it."""

import codecs
import contextlib
import io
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
    for encoding in _encodings(data):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise InputError(f"{path} is not text. Save it as UTF-8.")


def read_lines(path: Path, limit_mib: int, first_bytes: int | None = None) -> Iterator[str]:
    """The lines of `read_text`, without holding a large file in memory. With `first_bytes`, only
    those of that much of a file in UTF-8."""
    if first_bytes is not None:
        with path.open("rb") as raw:
            for line in raw:
                if (first_bytes := first_bytes - len(line)) < 0:
                    break
                yield line.decode(errors="replace")
        return
    size = path.stat().st_size if path.is_file() else 0
    if size <= _MIB_IN_MEMORY << 20:
        yield from io.StringIO(read_text(path, min(limit_mib, 256)))
        return
    _check_size(path, size, limit_mib)
    with path.open("rb") as file:
        start = file.read(4)
    encoding = next((each for each in _encodings(start) if _decodes(path, each)), None)
    if encoding is None:
        raise InputError(f"{path} is not text. Save it as UTF-8.")
    with path.open(encoding=encoding) as lines:
        yield from lines


def _decodes(path: Path, encoding: str) -> bool:
    with path.open(encoding=encoding, newline="") as file:
        try:
            return not any("\0" in piece for piece in iter(lambda: file.read(1 << 20), ""))
        except UnicodeDecodeError:
            return False


def _check_size(path: Path, size: int, limit_mib: int) -> None:
    if size > limit_mib << 20:
        raise InputError(f"{path} is over the limit of {limit_mib} MiB for such a file")


def _encodings(data: bytes) -> tuple[str, ...]:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return ("utf-16",)
    if b"\0" in data[:2]:
        return ("utf-16-be" if data[0] == 0 else "utf-16-le",)
    return ("utf-8-sig", "cp1252")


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

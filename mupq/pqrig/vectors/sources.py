"""Finds and opens vector files, and reads the two syntaxes that most of them have."""

import gzip
import json
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from pqrig.errors import InputError
from pqrig.textfile import decode_text, read_at_most

LIMIT_MIB = 512
_ASSIGNMENT = re.compile(r"(\w+)\s*=\s*(.*)")


@dataclass(frozen=True)
class Fields:
    """One record's values, by names in any letter case. Errors name the place."""

    place: str
    values: Mapping[str, Any]

    @cached_property
    def _folded(self) -> dict[str, Any]:
        return {key.lower(): value for key, value in self.values.items() if value is not None}

    def __contains__(self, key: str) -> bool:
        return key.lower() in self._folded

    def get(self, key: str, default: Any = None) -> Any:
        value = self._folded.get(key.lower(), default)
        if value is None:
            raise self.error(key, "is missing")
        return value

    def text(self, key: str, default: str | None = None) -> str:
        return str(self.get(key, default)).strip()

    def hex(self, key: str, default: str | None = None) -> bytes:
        try:
            # One of liboqs's files has a stray quotation mark.
            return bytes.fromhex(str.strip(self.get(key, default), '"'))
        except (TypeError, ValueError):
            raise self.error(key, "is not whole bytes of hexadecimal") from None

    def number(self, key: str, default: int | None = None) -> int:
        if not re.fullmatch(r"[0-9]{1,9}", text := str(self.get(key, default)).strip()):
            raise self.error(key, "is not a whole number below 10^9")
        return int(text)

    def flag(self, key: str, default: bool | None = None) -> bool:
        if (text := str(self.get(key, default)).strip().lower()) not in ("true", "false"):
            raise self.error(key, "is neither true nor false")
        return text == "true"

    def error(self, key: str, problem: str) -> InputError:
        return InputError(f"{self.place}: `{key}` {problem}")


@dataclass(frozen=True)
class Source:
    path: Path
    named: bool = True  # False if it was only found in a folder

    @cached_property
    def text(self) -> str:
        try:
            with self.path.open("rb") as file:
                packed = file.peek(2)[:2] == b"\x1f\x8b"
                data = read_at_most(gzip.GzipFile(fileobj=file) if packed else file, LIMIT_MIB)
        except (OSError, EOFError, zlib.error) as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"cannot read {self.path}: {cause}") from None
        if len(data) > LIMIT_MIB << 20:
            raise InputError(f"{self.path} is over the limit of {LIMIT_MIB} MiB. Split it.")
        try:
            return decode_text(data, self.path)
        except InputError:
            return ""

    @cached_property
    def json(self) -> Any:
        """The parsed document, or None if the file does not start as one."""
        if not re.match(r'\s*(\{|\[\s*[{\]"])', self.text):
            return None
        try:
            return json.loads(self.text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{self.path} is not valid JSON: {error}") from None

    @cached_property
    def comments(self) -> list[str]:
        return [each.strip() for each in re.findall(r"(?m)^\s*#(.*)", self.text[:4096])]

    def has_keys(self, *keys: str) -> bool:
        """Whether there are `key = ` lines for all of these."""
        return all(re.search(rf"(?mi)^[ \t]*{key}[ \t]*=", self.text) for key in keys)

    def records(self, first_key: str) -> Iterator[Fields]:
        """The groups of `name = value` lines that each start with `first_key`."""
        start, values = 0, dict[str, str]()
        for number, line in enumerate(map(str.strip, self.text.split("\n")), 1):
            if not line or line[0] in "#[":
                continue
            if not (match := _ASSIGNMENT.fullmatch(line)):
                raise InputError(f"{self.path}, line {number}: expected `name = value`")
            key = match[1].lower()
            if key == first_key.lower() and values:
                yield Fields(f"{self.path}, line {start}", values)
                values = {}
            if key in values:
                raise InputError(f"{self.path}, line {number}: `{key}` is twice in one record")
            start = start if values else number
            values[key] = match[2]
        if values:
            yield Fields(f"{self.path}, line {start}", values)


def find_sources(paths: Sequence[Path]) -> list[Source]:
    found: dict[Path, Source] = {}
    for path in paths:
        if not path.exists():
            raise InputError(f"{path} does not exist")
        if not path.is_dir():
            found[path.resolve()] = Source(path)
            continue
        for each in sorted(path.rglob("*")):
            hidden = any(part.startswith(".") for part in each.relative_to(path).parts)
            if each.is_file() and not hidden and each.suffix.lower() != ".md":
                found.setdefault(each.resolve(), Source(each, named=False))
    return list(found.values())

"""Reads a program's report: pqm4's line protocol, with the image's identity and a checksum."""

import itertools
import re
import zlib
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pqrig.build import Image
from pqrig.errors import JobFailure

_START = re.compile(rb"={5,}\nimage id:\n(\d{1,10})\n")
_END = re.compile(rb"^checksum:\n(\d{1,10})\n#$", re.MULTILINE)
_ERROR = re.compile(rb"^ERROR (.*)", re.MULTILINE)
_PIECE_BYTES, _LONG_BYTES = 1 << 20, 16 << 20


@dataclass(frozen=True)
class Report:
    lines: Sequence[str]  # between the identity and the checksum

    @cached_property
    def values(self) -> dict[str, list[str]]:
        """What followed each `label:` line, in order."""
        values = defaultdict(list)
        for label, following in self._labelled():
            values[label].append(following)
        return dict(values)

    @cached_property
    def _numbers(self) -> dict[str, "array[int]"]:
        numbers: dict[str, array[int]] = defaultdict(lambda: array("Q"))
        for label, following in self._labelled():
            known = numbers[label]
            if following.isdecimal() and len(following) <= 20 and int(following) < 1 << 64:
                known.append(int(following))
        return dict(numbers)

    def _labelled(self) -> Iterator[tuple[str, str]]:
        pairs = itertools.pairwise(self.lines)
        return ((line[:-1], following) for line, following in pairs if line.endswith(":"))

    def numbers(self, label: str) -> list[int]:
        return list(self._numbers.get(label, ()))

    def subjects(self, quantity: str) -> list[str]:
        """The first words of the labels whose other words are `quantity`."""
        parts = (label.partition(" ") for label in self._numbers)
        return [subject for subject, _, rest in parts if rest == quantity]

    @property
    def labels(self) -> list[str]:
        return list(self._numbers)


class _Lines(Sequence[str]):
    """Those of a long report, which would take ten times its size as strings."""

    def __init__(self, output: bytes, start: int, end: int) -> None:
        self._output, self._start, self._end = output, start, end

    def __iter__(self) -> Iterator[str]:
        start = self._start
        while start < self._end:
            end = self._output.find(b"\n", start + _PIECE_BYTES, self._end) + 1 or self._end
            yield from self._output[start:end].decode(errors="replace").splitlines()
            start = end

    def __len__(self) -> int:
        return self._output.count(b"\n", self._start, self._end)

    def __getitem__(self, index: Any) -> Any:
        return tuple(self)[index]


def parse_report(output: bytes, image: Image) -> Report:
    """Raises JobFailure unless the output holds this image's whole report, with no error in it."""

    def failure(reason: str) -> JobFailure:
        return JobFailure(reason, output[-(1 << 16) :].decode(errors="replace"))

    program = f"the {image.program} program"
    starts = list(_START.finditer(output))
    if not starts:
        raise failure(f"{program} sent no start marker")
    # What precedes the last start is noise, an earlier image, or this one before a reset.
    start = starts[-1]
    if int(start[1]) != image.id:
        raise failure(f"the output is from another image than {program} that was built")
    end = _END.search(output, start.end())
    if end is None:
        last = re.search(rb"\nERROR (.{1,300})\s*\Z", output)
        cause = f": {last[1].decode(errors='replace')}" if last else ""
        raise failure(f"{program} stopped before the end of its report{cause}")
    covered = memoryview(output)[output.index(b"\n", start.start()) + 1 : end.start()]
    if zlib.crc32(covered) != int(end[1]):
        raise failure(
            f"the report of {program} fails its checksum: "
            "it was corrupted on the way, or the implementation prints into it"
        )
    if error := _ERROR.search(output, start.end(), end.start()):
        raise failure(error[1].decode(errors="replace"))
    lines = _Lines(output, start.end(), end.start())
    return Report(tuple(lines) if len(output) < _LONG_BYTES else lines)

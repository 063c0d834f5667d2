"""The Keccak team's files of intermediate values: each input of Keccak-f, and its output."""

import re
from collections.abc import Iterator

from pqrig.vectors import widths
from pqrig.vectors.cases import Case, DriverCall, Settled, expect
from pqrig.vectors.formats import Context
from pqrig.vectors.sources import Fields, Source

_STATE = re.compile(r"(Input of|State after) permutation:[ \t\r]*\n(.*)")


def recognises(source: Source) -> bool:
    return "State after permutation:" in source.text and "Input of permutation:" in source.text


def read(source: Source, context: Context) -> Iterator[Case | Settled]:
    found = list(_STATE.finditer(source.text))
    for number, first in enumerate(range(0, len(found), 2), 1):
        states = {match[1]: match[2] for match in found[first : first + 2]}
        fields = Fields(f"{source.path}, permutation {number}", states)
        before, after = fields.hex("Input of"), fields.hex("State after")
        if (width := 8 * len(before)) not in widths.WIDTHS:
            yield Settled(fields.place, "skipped", f"pqrig has no Keccak-f[{width}]")
            continue
        request = DriverCall("permute", (before, 16 + 2 * (width // 200).bit_length()))
        yield Case(fields.place, widths.permutation(width), expect(request, output=after))

"""`Len`, `Msg` and a digest: the Keccak team's ShortMsgKAT files, and NIST's CAVP files."""

import re
from collections.abc import Iterator

from pqrig.errors import InputError
from pqrig.vectors import widths
from pqrig.vectors.cases import Case, DriverCall, Settled, expect
from pqrig.vectors.formats import Context
from pqrig.vectors.hashes import Sponge, hash_case
from pqrig.vectors.sources import Source

_FUNCTION = re.compile(r"SHA3-\d+|SHAKE-?\d+|SHA-\d+(/\d+)?", re.I)
_PLAIN_KECCAK = re.compile(r"Keccak\[r=(\d+), ?c=(\d+)\]")


def recognises(source: Source) -> bool:
    return source.has_keys("Len", "Msg")


def read(source: Source, context: Context) -> Iterator[Case | Settled]:
    heading = " ".join(source.comments)
    function, plain = _FUNCTION.search(heading), _PLAIN_KECCAK.search(heading)
    if not function and not plain:
        raise InputError(f"{source.path} has no `#` line that names its hash function")
    for fields in source.records("Len"):
        bits = fields.number("Len")
        message = fields.hex("Msg")[: bits // 8]
        output = fields.hex(next((key for key in ("Squeezed", "Output") if key in fields), "MD"))
        if bits % 8:
            yield Settled(fields.place, "skipped", "pqrig hashes whole bytes only")
        elif len(message) != bits // 8 or not output:
            yield Settled(fields.place, "failed", "its message is cut short, or its output empty")
        elif function:
            yield hash_case(fields.place, function[0], message, output)
        elif plain:
            yield _plain_keccak(fields.place, int(plain[1]), int(plain[2]), message, output)


def _plain_keccak(
    name: str, rate: int, capacity: int, message: bytes, output: bytes
) -> Case | Settled:
    if rate + capacity not in widths.WIDTHS or rate % 8 or not rate or not capacity:
        return Settled(name, "skipped", f"pqrig has no Keccak[r={rate}, c={capacity}]")
    if rate + capacity < 1600:
        request = DriverCall("sponge", (rate // 8, message, len(output)), len(output))
        return Case(name, widths.permutation(rate + capacity), expect(request, output=output))
    return Sponge(rate // 8, 0x01).case(name, message, output)

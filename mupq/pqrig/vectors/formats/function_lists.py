"""JSON lists of `function` with its input and output: RFC 9861's vectors, and Haraka's."""

from collections.abc import Iterator
from typing import Any

from pqrig.vectors.cases import DRIVERS, Algorithm, Case, DriverCall, Settled, expect
from pqrig.vectors.formats import Context
from pqrig.vectors.hashes import Sponge, hash_case
from pqrig.vectors.sources import Fields, Source

_TURBOSHAKE_RATES = {"turboshake128": 168, "turboshake256": 136}
_KANGAROOS = {"kt128": 128, "kt256": 256}
_PATTERN = bytes(range(0xFB))  # RFC 9861, section 5


def _entries(source: Source) -> list[Any]:
    entries = source.json.get("vectors") if isinstance(source.json, dict) else source.json
    return entries if isinstance(entries, list) else []


def recognises(source: Source) -> bool:
    return any(isinstance(each, dict) and "function" in each for each in _entries(source))


def read(source: Source, context: Context) -> Iterator[Case | Settled]:
    for n, entry in enumerate(_entries(source), 1):
        fields = Fields(f"{source.path}, vector {n}", entry if isinstance(entry, dict) else {})
        function = fields.text("function")
        if rate := _TURBOSHAKE_RATES.get(function.lower()):
            yield _turboshake(fields, rate)
        elif function.lower() in _KANGAROOS:
            yield _kangarootwelve(fields, function.lower())
        elif "input" in fields:
            yield hash_case(fields.place, function, fields.hex("input"), fields.hex("output"))
        else:
            yield Settled(fields.place, "skipped", f"pqrig has no {function}")


def _string(fields: Fields, key: str) -> tuple[bytes, int]:
    """A pattern, and the length that it is repeated or cut to."""
    given = fields.get(key)
    string = Fields(f"{fields.place}, {key}", given if isinstance(given, dict) else {})
    if "ptn" in string:
        return _PATTERN, string.number("ptn")
    return string.hex("hex"), len(string.hex("hex"))


def _output(fields: Fields) -> tuple[int, bytes]:
    """How many bytes come before those that are given, and these."""
    tail = fields.hex("outputTail")
    if not 0 < len(tail) <= fields.number("outputLength"):
        raise fields.error("outputTail", "is empty, or longer than the output")
    return fields.number("outputLength") - len(tail), tail


def _turboshake(fields: Fields, rate: int) -> Case:
    if not 1 <= fields.number("D") <= 0x7F:
        raise fields.error("D", "must be from 1 to 127")
    (skipped, tail), (pattern, length) = _output(fields), _string(fields, "M")
    return Sponge(rate, fields.number("D"), 12).case(fields.place, pattern, tail, length, skipped)


def _kangarootwelve(fields: Fields, name: str) -> Case:
    skipped, tail = _output(fields)
    strings = *_string(fields, "M"), *_string(fields, "C")
    call = DriverCall(name, (_KANGAROOS[name], *strings, skipped, len(tail)))
    subject = Algorithm("kt128", DRIVERS / "kangarootwelve.c", kernel=True)
    return Case(fields.place, subject, expect(call, output=tail))

"""The response files of NIST's PQCgenKAT_sign and PQCgenKAT_kem."""

from collections.abc import Iterator

from pqrig.errors import InputError
from pqrig.kinds import KEM, SIGNATURE
from pqrig.vectors.cases import Case, Settled
from pqrig.vectors.formats import Context
from pqrig.vectors.kems import KemRecord, kem
from pqrig.vectors.nist_inputs import nist_inputs
from pqrig.vectors.signatures import SEED_BYTES, Record, scheme
from pqrig.vectors.sources import Fields, Source


def recognises(source: Source) -> bool:
    # liboqs's stateful files have the same names, with one key ahead of all records.
    ours = source.has_keys("count", "seed", "pk", "sk")
    ours = ours and (source.has_keys("mlen", "msg") or source.has_keys("ct", "ss"))
    return ours and "count" in next(source.records("count"))


def read(source: Source, context: Context) -> Iterator[Case | Settled]:
    signs = source.has_keys("mlen", "msg")
    records = [(f, _record(f) if signs else _kem_record(f)) for f in source.records("count")]
    name = _identify(source, records[0][1], context)
    known = context.catalog.schemes.get(name or "")
    if known and known.kind != (kind := (SIGNATURE if signs else KEM).name):
        raise InputError(f"{source.path} is for a scheme of {kind}, and {name} is not one")
    for fields, record in records:
        if name is None:
            # Only the first record of NIST's own seeds can be compared with a manifest.
            status = "failed" if record is records[0][1] else "skipped"
            reason = f"its first record is not the known answer of any {source.comments[0]} set"
            yield Settled(fields.place, status, f"{reason}; name one with --scheme for details")
        elif isinstance(record, Record) and not _lengths_agree(fields, record):
            yield Settled(fields.place, "failed", "mlen or smlen is not the length of its value")
        else:
            subject = scheme(name) if signs else kem(name)
            yield Case(fields.place, subject, record.reproduced(), True, record.honoured())


def _lengths_agree(fields: Fields, record: Record) -> bool:
    return (fields.number("mlen"), fields.number("smlen")) == (len(record.msg), len(record.sm))


def _values(fields: Fields, *names: str) -> list[bytes]:
    """The seed, the keys, and these."""
    seed, *others = map(fields.hex, ("seed", "pk", "sk", *names))
    if len(seed) != SEED_BYTES:
        raise fields.error("seed", f"must have {SEED_BYTES} bytes")
    if not all(others):
        complaint = "or a key is empty. Is this the request file, not the response?"
        raise fields.error(names[0], complaint)
    return [seed, *others]


def _kem_record(fields: Fields) -> KemRecord:
    return KemRecord(fields.number("count"), *_values(fields, "ct", "ss"))


def _record(fields: Fields) -> Record:
    (seed, pk, sk, sm), msg = _values(fields, "sm"), fields.hex("msg")
    # NIST's generator writes the empty message as 00.
    empty = fields.number("mlen") == 0 and msg == b"\0"
    return Record(fields.number("count"), seed, b"" if empty else msg, pk, sk, sm)


def _identify(source: Source, first: Record | KemRecord, context: Context) -> str | None:
    """The scheme; or None if the header is a family's and no set of it has this first record."""
    schemes = context.catalog.schemes
    header = source.comments[0].lower() if source.comments else ""
    kin = [s.name for s in schemes.values() if (s.rsp_header or "").lower() == f"# {header}"]
    by_path = [name for name in kin or schemes if name in str(source.path).lower()]
    digest = first.digest
    clues = [
        *filter(None, [context.scheme]),
        *(each.name for each in schemes.values() if each.first_record == digest),
        *([header] if header in schemes else kin if len(kin) == 1 else []),
        *(sorted(by_path, key=len, reverse=True) if kin or not header else []),
    ]
    if clues:
        return clues[0]
    if header and not kin:
        return header
    if kin and first.seed == nist_inputs()[0][0]:
        return None
    raise InputError(f"{source.path} does not say which scheme it is for. Give --scheme.")

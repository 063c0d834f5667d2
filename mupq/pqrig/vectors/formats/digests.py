"""JSON that gives, for each scheme, the SHA-256 of its first NIST record and of its whole file."""

import hashlib
from collections.abc import Iterator, Sequence

from pqrig.kinds import KEM
from pqrig.vectors.cases import Case, DriverStatus, Reply, Settled, Trial
from pqrig.vectors.formats import Context
from pqrig.vectors.kems import KemRecord, kem, record_call
from pqrig.vectors.nist_inputs import RECORDS, kem_seeds, nist_inputs
from pqrig.vectors.signatures import Record, record_request, scheme
from pqrig.vectors.sources import Fields, Source


def recognises(source: Source) -> bool:
    entries = source.json.values() if isinstance(source.json, dict) else ()
    return any(isinstance(each, dict) and "sha256_first_record" in each for each in entries)


def read(source: Source, context: Context) -> Iterator[Case | Settled]:
    for name, entry in source.json.items():
        fields = Fields(f"{source.path}, {name}", entry if isinstance(entry, dict) else {})
        known = context.catalog.schemes.get(name.lower())
        is_kem = known is not None and known.kind == KEM.name
        subject = kem(name.lower()) if is_kem else scheme(name.lower())
        first = _trial(1, fields.hex("sha256_first_record"), "", "", is_kem)
        yield Case(f"{fields.place}, first record", subject, first, exact=True)
        if "sha256_full_rsp" not in fields:
            continue
        whole = _trial(
            RECORDS, fields.hex("sha256_full_rsp"), fields.text("header") + "\n\n", "\n", is_kem
        )
        if context.whole_files:
            yield Case(f"{fields.place}, whole file", subject, whole, exact=True)
        else:
            yield Settled(fields.place, "skipped", f"digests of {RECORDS} records need --full")


def _trial(count: int, expected: bytes, header: str, separator: str, is_kem: bool) -> Trial:
    inputs = [(seed, b"") for seed in kem_seeds()] if is_kem else nist_inputs()
    inputs = inputs[:count]

    def judge(replies: Sequence[Reply]) -> str | None:
        digest = hashlib.sha256(header.encode())
        for n, ((seed, message), reply) in enumerate(zip(inputs, replies, strict=True)):
            if reply.verdict != DriverStatus.DONE:
                return f"record {n} was refused"
            got = reply.values
            record = (
                KemRecord(n, seed, got["pk"], got["sk"], got["ct"], got["ss"])
                if is_kem
                else Record(n, seed, message, got["pk"], got["sk"], got["sm"])
            )
            digest.update((record.text + separator).encode())
        wrong = digest.digest() != expected
        return f"SHA-256 {digest.hexdigest()}, expected {expected.hex()}" if wrong else None

    return Trial(tuple(record_call(e[0]) if is_kem else record_request(*e) for e in inputs), judge)

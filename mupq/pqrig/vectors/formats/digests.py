"""JSON that gives, for each scheme, the SHA-256 of its first NIST record and of its whole file."""

import hashlib
from collections.abc import Iterator, Sequence

from pqrig.vectors.cases import Case, DriverStatus, Reply, Settled, Trial
from pqrig.vectors.formats import Context
from pqrig.vectors.nist_inputs import RECORDS, nist_inputs
from pqrig.vectors.signatures import Record, record_request, scheme
from pqrig.vectors.sources import Fields, Source


def recognises(source: Source) -> bool:
    entries = source.json.values() if isinstance(source.json, dict) else ()
    return any(isinstance(each, dict) and "sha256_first_record" in each for each in entries)


def read(source: Source, context: Context) -> Iterator[Case | Settled]:
    for name, entry in source.json.items():
        fields = Fields(f"{source.path}, {name}", entry if isinstance(entry, dict) else {})
        subject = scheme(name.lower())
        first = _trial(1, fields.hex("sha256_first_record"), "", "")
        yield Case(f"{fields.place}, first record", subject, first, exact=True)
        if "sha256_full_rsp" not in fields:
            continue
        whole = _trial(RECORDS, fields.hex("sha256_full_rsp"), fields.text("header") + "\n\n", "\n")
        if context.whole_files:
            yield Case(f"{fields.place}, whole file", subject, whole, exact=True)
        else:
            yield Settled(fields.place, "skipped", f"digests of {RECORDS} records need --full")


def _trial(count: int, expected: bytes, header: str, separator: str) -> Trial:
    inputs = nist_inputs()[:count]

    def judge(replies: Sequence[Reply]) -> str | None:
        digest = hashlib.sha256(header.encode())
        for n, ((seed, message), reply) in enumerate(zip(inputs, replies, strict=True)):
            if reply.verdict != DriverStatus.DONE:
                return f"record {n} was refused"
            record = Record(n, seed, message, *(reply.values[key] for key in ("pk", "sk", "sm")))
            digest.update((record.text + separator).encode())
        wrong = digest.digest() != expected
        return f"SHA-256 {digest.hexdigest()}, expected {expected.hex()}" if wrong else None

    return Trial(tuple(record_request(*each) for each in inputs), judge)

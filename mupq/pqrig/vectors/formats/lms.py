"""LMS and HSS signatures to verify: Botan's .vec files, and liboqs's files of one signature."""

import re
from collections.abc import Iterator

from pqrig.vectors.cases import Case, Settled
from pqrig.vectors.formats import Context
from pqrig.vectors.lms import set_name, verification
from pqrig.vectors.signatures import scheme
from pqrig.vectors.sources import Source

_BOTAN, _LIBOQS = ("PublicKey", "Msg", "Signature"), ("pk", "msg", "sm")


def _keys(source: Source) -> tuple[str, str, str] | None:
    others = any(map(source.has_keys, ("Params", "count", "sk")))
    return next((keys for keys in (_BOTAN, _LIBOQS) if not others and source.has_keys(*keys)), None)


def recognises(source: Source) -> bool:
    return _keys(source) is not None


def read(source: Source, context: Context) -> Iterator[Case | Settled]:
    keys = _keys(source) or _BOTAN
    first = re.findall(rf"(?mi)^\s*({'|'.join(keys)})\s*=", source.text)[0]
    for test in source.records(first):
        pk, message, signature = map(test.hex, keys)
        if name := context.scheme or set_name(pk, signature):
            yield Case(test.place, scheme(name), verification(pk, message, signature))
        else:
            yield Settled(test.place, "failed", "its type codes are not those of an LMS or HSS set")

"""XMSS vectors: Botan's .vec files, and liboqs's response files for stateful schemes."""

import re
from collections.abc import Iterator

from pqrig.errors import InputError
from pqrig.vectors.cases import Case, DriverCall, Settled, Trial, both, expect
from pqrig.vectors.formats import Context
from pqrig.vectors.signatures import scheme
from pqrig.vectors.sources import Fields, Source

_OID_BYTES = 4
_FURTHEST_INDEX = 4096  # a key gets there by signing


def _is_botans(source: Source) -> bool:
    return bool(re.search(r"(?mi)^\s*Params\s*=\s*(XMSS-)?SHA\w+_\d+_\d+\s*$", source.text))


def recognises(source: Source) -> bool:
    stateful = source.has_keys("pk", "sk", "sm", "remain", "max")
    return _is_botans(source) or (stateful and "count" not in next(source.records("count")))


def read(source: Source, context: Context) -> Iterator[Case | Settled]:
    if _is_botans(source):
        yield from map(_botans, source.records("Params"))
        return
    key, *records = source.records("count")
    name = context.scheme or source.path.name.lower().partition(".")[0]
    if not name.startswith("xmss"):
        raise InputError(f"{source.path} does not say which scheme it is for. Give --scheme.")
    pk, sk, known = key.hex("pk"), key.hex("sk"), context.catalog.schemes.get(name)
    for index, record in enumerate(records):
        message, signature = record.hex("msg"), record.hex("sm")
        trial = _verification(pk, message, signature)
        # The seeds are around the root, which the public key has too.
        n, root = (len(pk) - _OID_BYTES) // 2, sk.find(pk[_OID_BYTES:])
        if known and ((known.keys or 0) > 1 or context.whole_files) and root >= 2 * n:
            seed = sk[root - 2 * n : root] + pk[-n:]
            trial = both(trial, _signing(seed, index, message, pk=pk, signature=signature))
        yield Case(record.place, scheme(name), trial)


def _botans(test: Fields) -> Case | Settled:
    subject = scheme("xmss-" + test.text("Params").lower().removeprefix("xmss-"))
    if "SecretSeed" in test:
        seed = b"".join(map(test.hex, ("SecretSeed", "SecretPrf", "PublicSeed")))
        request = DriverCall("seed-keypair", (seed,))
        return Case(test.place, subject, expect(request, pk=test.hex("PublicKey")))
    message, signature = test.hex("Msg"), test.hex("Signature")
    if "PrivateKey" not in test:
        return Case(test.place, subject, _verification(test.hex("PublicKey"), message, signature))
    # The public key, a 4-byte index, the PRF key, the secret seed, and one byte.
    key = test.hex("PrivateKey")
    n = (len(key) - 9) // 4
    pk, rest = key[: _OID_BYTES + 2 * n], key[_OID_BYTES + 2 * n :]
    if (index := int.from_bytes(rest[:4])) > _FURTHEST_INDEX:
        return Settled(test.place, "skipped", f"its index is beyond {_FURTHEST_INDEX}")
    seed = rest[4 + n : 4 + 2 * n] + rest[4 : 4 + n] + pk[-n:]
    return Case(test.place, subject, _signing(seed, index, message, pk=pk, signature=signature))


def _verification(pk: bytes, message: bytes, signature: bytes) -> Trial:
    return expect(DriverCall("open", (pk, signature + message), len(message)), msg=message)


def _signing(seed: bytes, index: int, message: bytes, **expected: bytes) -> Trial:
    return expect(DriverCall("sign-at", (seed, index, message), len(message)), **expected)

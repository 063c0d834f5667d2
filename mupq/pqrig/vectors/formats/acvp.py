"""ACVP's JSON for ML-DSA, ML-KEM, SLH-DSA, LMS, SHA-2, SHA-3 and SHAKE."""

import hashlib
from collections.abc import Iterator, Sequence

from pqrig.vectors.acvp_documents import joined_tests, vector_set
from pqrig.vectors.cases import Case, DriverCall, Reply, Settled, Trial, expect, expect_refusal
from pqrig.vectors.formats import Context
from pqrig.vectors.hashes import hash_case, is_hash
from pqrig.vectors.kems import kem_test
from pqrig.vectors.lms import lms_test
from pqrig.vectors.signatures import scheme
from pqrig.vectors.sources import Fields, Source

PURE, PREHASH, INTERNAL, EXTERNAL_MU = range(4)  # enum sign_interface
_PREHASHES = (  # enum prehash, from 1
    *("SHA2-256", "SHA2-384", "SHA2-512", "SHA2-224", "SHA2-512/224", "SHA2-512/256"),
    *("SHA3-224", "SHA3-256", "SHA3-384", "SHA3-512", "SHAKE-128", "SHAKE-256"),
)


def recognises(source: Source) -> bool:
    return vector_set(source) is not None


def read(source: Source, context: Context) -> Iterator[Case | Settled]:
    algorithm = str((vector_set(source) or {}).get("algorithm", ""))
    readers = {"": _signature_test, "ML-DSA": _signature_test, "SLH-DSA": _signature_test}
    readers |= {"ML-KEM": kem_test, "LMS": lms_test}
    reader = _hash_test if is_hash(algorithm) else readers.get(algorithm.upper())
    if reader is None:
        yield Settled(str(source.path), "skipped", f"pqrig has no {algorithm}")
        return
    yield from map(reader, joined_tests(source, context.sources))


def _hash_test(test: Fields) -> Case | Settled:
    if test.text("testType").upper() not in ("AFT", "VOT"):
        return Settled(test.place, "skipped", "Monte Carlo and large-data tests are not run")
    bits = test.number("len")
    if bits % 8 or test.number("outLen", 0) % 8:
        return Settled(test.place, "skipped", "pqrig hashes whole bytes only")
    message = test.hex("msg")[: bits // 8]
    return hash_case(test.place, test.text("algorithm"), message, test.hex("md"))


def _signature_test(test: Fields) -> Case:
    usual = "sigVer" if "testPassed" in test else "sigGen" if "deterministic" in test else "keyGen"
    trials = {"keygen": _key_generation, "siggen": _signing, "sigver": _verification}
    if (mode := test.text("mode", usual).lower()) not in trials:
        raise test.error("mode", "must be keyGen, sigGen or sigVer")
    return Case(test.place, scheme(test.text("parameterSet").lower()), trials[mode](test))


def _key_generation(test: Fields) -> Trial:
    parts = ["seed"] if "seed" in test else ["skSeed", "skPrf", "pkSeed"]
    request = DriverCall("seed-keypair", (b"".join(map(test.hex, parts)),))
    return expect(request, pk=test.hex("pk"), sk=test.hex("sk"))


def _message(test: Fields) -> tuple[bytes | int, ...]:
    """The message, interface, pre-hash and context."""
    if test.flag("externalMu", False):
        return test.hex("mu"), EXTERNAL_MU, 0, b""
    # The editions of 2024 have no `signatureInterface`, and test the internal one.
    usual = "external" if "context" in test else "internal"
    if test.text("signatureInterface", usual).lower() == "internal":
        return test.hex("message"), INTERNAL, 0, b""
    if test.text("preHash", "pure").lower() != "prehash":
        return test.hex("message"), PURE, 0, test.hex("context", "")
    if (name := test.text("hashAlg").upper()) not in _PREHASHES:
        raise test.error("hashAlg", f"must be one of {', '.join(_PREHASHES)}")
    return test.hex("message"), PREHASH, _PREHASHES.index(name) + 1, test.hex("context", "")


def _signing(test: Fields) -> Trial:
    randomness = b""
    if not test.flag("deterministic"):
        key = "rnd" if "rnd" in test else "additionalRandomness"
        # 32 bytes for ML-DSA; n, a quarter of the secret key, for SLH-DSA.
        slh_dsa = test.text("parameterSet").upper().startswith("SLH")
        if len(randomness := test.hex(key)) != (len(test.hex("sk")) // 4 if slh_dsa else 32):
            raise test.error(key, "has the wrong length")
    sk, seed = (b"", test.hex("seed")) if "seed" in test else (test.hex("sk"), b"")
    request = DriverCall("sign", (sk, *_message(test), seed, randomness))
    if "signatureSha256" not in test:
        return expect(request, signature=test.hex("signature"))
    digest = test.hex("signatureSha256")
    whole = expect(request, **({"signature": test.hex("signature")} if "signature" in test else {}))

    def judge(replies: Sequence[Reply]) -> str | None:
        found = hashlib.sha256(replies[0].values.get("signature", b"")).digest()
        wrong = f"the signature's SHA-256 is {found.hex()}, expected {digest.hex()}"
        return whole.judge(replies) or (wrong if found != digest else None)

    return Trial((request,), judge)


def _verification(test: Fields) -> Trial:
    request = DriverCall("verify", (test.hex("pk"), *_message(test), test.hex("signature")))
    return expect(request) if test.flag("testPassed") else expect_refusal(request)

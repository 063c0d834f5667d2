"""Calls for the driver of KEMs, from NIST's records and from ACVP's tests."""

import hashlib
from dataclasses import dataclass

from pqrig.vectors.cases import DRIVERS, Algorithm, Case, DriverCall, Trial, expect, expect_refusal
from pqrig.vectors.sources import Fields

_KEY_CHECKS = {
    "encapsulationkeycheck": ("use-public-key", "ek"),
    "decapsulationkeycheck": ("use-secret-key", "dk"),
}


def kem(name: str) -> Algorithm:
    return Algorithm(name, DRIVERS / "crypto_kem.c")


@dataclass(frozen=True)
class KemRecord:
    """One record of a response file of NIST's PQCgenKAT_kem."""

    count: int
    seed: bytes
    pk: bytes
    sk: bytes
    ct: bytes
    ss: bytes

    @property
    def text(self) -> str:
        values = (f"{k} = {v.hex().upper()}\n" for k, v in vars(self).items() if k != "count")
        return f"count = {self.count}\n{''.join(values)}"

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()

    def reproduced(self) -> Trial:
        made = {"pk": self.pk, "sk": self.sk, "ct": self.ct, "ss": self.ss}
        return expect(record_call(self.seed), **made, received=self.ss)

    def honoured(self) -> Trial:
        """Its ciphertext gives its secret."""
        return expect(DriverCall("decapsulate", (self.sk, self.ct)), received=self.ss)


def record_call(seed: bytes) -> DriverCall:
    return DriverCall("record", (seed,))


def kem_test(test: Fields) -> Case:
    """One of ACVP's tests for ML-KEM."""
    return Case(test.place, kem(test.text("parameterSet").lower()), _trial(test))


def _trial(test: Fields) -> Trial:
    if test.text("mode", "encapDecap" if "function" in test else "keyGen").lower() == "keygen":
        call = DriverCall("seed-keypair", (test.hex("d") + test.hex("z"),))
        return expect(call, pk=test.hex("ek"), sk=test.hex("dk"))
    function = test.text("function").lower()
    if function == "encapsulation":
        call = DriverCall("encapsulate", (test.hex("ek"), test.hex("m")))
        return expect(call, ct=test.hex("c"), ss=test.hex("k"))
    if function == "decapsulation":
        call = DriverCall("decapsulate", (test.hex("dk"), test.hex("c")))
        return expect(call, received=test.hex("k"))
    if function not in _KEY_CHECKS:
        raise test.error("function", "must be encapsulation, decapsulation, or a key check of one")
    operation, key = _KEY_CHECKS[function]
    call = DriverCall(operation, (test.hex(key),))
    return expect(call) if test.flag("testPassed") else expect_refusal(call)

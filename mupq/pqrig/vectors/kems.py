"""Calls for the driver of KEMs, and NIST's record format."""

import hashlib
from dataclasses import dataclass

from pqrig.vectors.cases import DRIVERS, Algorithm, DriverCall, Trial, expect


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

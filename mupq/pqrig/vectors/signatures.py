"""Requests for the driver of signature schemes, and NIST's record format."""

import hashlib
from dataclasses import dataclass

from pqrig.vectors.cases import DRIVERS, Algorithm, DriverCall, Trial, both, expect

SEED_BYTES = 48


def scheme(name: str) -> Algorithm:
    return Algorithm(name, DRIVERS / "crypto_sign.c")


@dataclass(frozen=True)
class Record:
    """One record of a NIST response file."""

    count: int
    seed: bytes
    msg: bytes
    pk: bytes
    sk: bytes
    sm: bytes

    @property
    def text(self) -> str:
        lines = {"count": self.count, "seed": self.seed, "mlen": len(self.msg), "msg": self.msg}
        lines |= {"pk": self.pk, "sk": self.sk, "smlen": len(self.sm), "sm": self.sm}
        return "".join(
            f"{name} = {value.hex().upper() if isinstance(value, bytes) else value}\n"
            for name, value in lines.items()
        )

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()

    def reproduced(self) -> Trial:
        request = record_request(self.seed, self.msg)
        return expect(request, pk=self.pk, sk=self.sk, sm=self.sm, msg=self.msg)

    def honoured(self) -> Trial:
        """Its signature opens, and so does a new one from its secret key."""
        opening = DriverCall("open", (self.pk, self.sm), room=len(self.msg))
        signing = DriverCall(
            "sign-and-open", (self.seed, self.pk, self.sk, self.msg), len(self.msg)
        )
        return both(expect(opening, msg=self.msg), expect(signing, msg=self.msg))


def record_request(seed: bytes, message: bytes) -> DriverCall:
    return DriverCall("record", (seed, message), room=len(message))

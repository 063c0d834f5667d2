"""Cases for the drivers of the hash functions, by the names that vector files give them."""

import re
from dataclasses import dataclass

from pqrig.vectors.cases import DRIVERS, Algorithm, Case, DriverCall, Settled, expect

_KECCAK = Algorithm("shake128", DRIVERS / "keccak.c", kernel=True)
# The driver's operation, and the kernel whose backends compute it.
_DIGESTS = {
    "sha224": ("sha224", "sha256"),
    "sha256": ("sha256", "sha256"),
    "sha384": ("sha384", "sha512"),
    "sha512": ("sha512", "sha512"),
    "sha512224": ("sha512_224", "sha512"),
    "sha512256": ("sha512_256", "sha512"),
    "haraka256v2": ("haraka256", "haraka256"),
    "haraka512v2": ("haraka512", "haraka512"),
}


@dataclass(frozen=True)
class Sponge:
    """`keccak_function` of keccak_function.h."""

    rate: int
    domain: int
    rounds: int = 24
    digest_bytes: int | None = None  # None if the output has any length

    def case(
        self, name: str, message: bytes, output: bytes, length: int | None = None, skipped: int = 0
    ) -> Case:
        """With a `length`, `message` is repeated or cut to it. `output` follows `skipped` bytes."""
        sizes = len(message) if length is None else length, skipped
        fields = self.rate, self.domain, self.rounds, message, *sizes
        request = DriverCall("sponge", (*fields, self.digest_bytes or len(output)))
        return Case(name, _KECCAK, expect(request, output=output))


SPONGES = {f"sha3{n}": Sponge(200 - n // 4, 0x06, 24, n // 8) for n in (224, 256, 384, 512)}
SPONGES |= {f"shake{n}": Sponge(200 - n // 4, 0x1F) for n in (128, 256)}


def _key(function: str) -> str:
    return re.sub(r"[^a-z0-9]", "", function.lower().replace("sha2-", "sha"))


def is_hash(function: str) -> bool:
    return _key(function) in SPONGES.keys() | _DIGESTS.keys()


def hash_case(name: str, function: str, message: bytes, output: bytes) -> Case | Settled:
    if not is_hash(function):
        return Settled(name, "skipped", f"pqrig has no {function}")
    if not output:
        return Settled(name, "failed", "its expected output is empty")
    if sponge := SPONGES.get(_key(function)):
        return sponge.case(name, message, output)
    operation, kernel = _DIGESTS[_key(function)]
    subject = Algorithm(kernel, DRIVERS / "digest.c", kernel=True)
    return Case(name, subject, expect(DriverCall(operation, (message,)), output=output))

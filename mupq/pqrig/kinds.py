"""The kinds of scheme. Each has a top-level folder, and programs in mupq/programs, of its name."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SchemeKind:
    name: str
    word: str  # as `pqrig new --kind` spells it
    title: str  # of its part of pqm4's tables
    operations: tuple[str, ...]
    plotted: str  # the operation that plots of one time show: the one that uses the secret key
    output: str  # the metric of the length that is sent with each use


KEM = SchemeKind(
    "crypto_kem",
    "kem",
    "Key Encapsulation Schemes",
    ("keypair", "encaps", "decaps"),
    "decaps",
    "ciphertext",
)
SIGNATURE = SchemeKind(
    "crypto_sign", "sign", "Signature Schemes", ("keypair", "sign", "verify"), "sign", "signature"
)
SCHEME_KINDS = {each.name: each for each in (KEM, SIGNATURE)}

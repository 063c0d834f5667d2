"""LMS and HSS: the set that a signature's type codes name, and ACVP's tests. See docs/lms.md."""

from pqrig.vectors.cases import Case, DriverCall, Trial, expect, expect_refusal
from pqrig.vectors.signatures import scheme
from pqrig.vectors.sources import Fields

_FUNCTIONS = (("sha256", 32), ("sha256", 24), ("shake", 32), ("shake", 24))
_TREES = {5 * f + 5 + i: (f, 5 + 5 * i) for f in range(4) for i in range(5)}
_WIDTHS = {4 * f + 1 + i: (f, 1 << i) for f in range(4) for i in range(4)}
_KEY_HEAD_BYTES = 24  # two type codes and I


def _chains(n: int, w: int) -> int:
    digits = 8 * n // w
    return digits - (-(digits * ((1 << w) - 1)).bit_length() // w)


def set_name(pk: bytes, signature: bytes) -> str | None:
    """An HSS key names its top level, and the signature holds the keys of the others."""
    hss = len(pk) % 8 == 4
    levels, rest = (int.from_bytes(pk[:4]), signature[4:]) if hss else (1, b"")
    key, shapes, functions = pk[4 * hss :], "", set()
    for _ in range(min(levels, 9)):
        tree, ots = _TREES.get(int.from_bytes(key[:4])), _WIDTHS.get(int.from_bytes(key[4:8]))
        if not tree or not ots:
            return None
        functions |= {tree[0], ots[0]}
        (name, n), h, w = _FUNCTIONS[tree[0]], tree[1], ots[1]
        shapes += f"_h{h}_w{w}"
        key = rest[12 + (1 + _chains(n, w) + h) * n :]
        rest = key[_KEY_HEAD_BYTES + n :]
    return f"{'hss' if hss else 'lms'}-{name}_m{n}{shapes}" if len(functions) == 1 else None


def verification(pk: bytes, message: bytes, signature: bytes, *, valid: bool = True) -> Trial:
    call = DriverCall("verify-detached", (pk, message, signature))
    return expect(call) if valid else expect_refusal(call)


def lms_test(test: Fields) -> Case:
    """One of ACVP's. Those of signing give no secret key, so their signatures are verified."""
    tree, width = test.text("lmsMode"), test.text("lmOtsMode").rpartition("_")[2]
    subject = scheme(f"{tree}_{width}".lower().replace("_", "-", 1))
    pk = test.hex("publicKey")
    if "signature" not in test:
        call = DriverCall("seed-keypair", (test.hex("seed") + test.hex("i"),))
        return Case(test.place, subject, expect(call, pk=pk))
    valid = test.flag("testPassed", True)
    trial = verification(pk, test.hex("message"), test.hex("signature"), valid=valid)
    return Case(test.place, subject, trial)

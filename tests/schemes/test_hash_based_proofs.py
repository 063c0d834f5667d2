"""The encodings of SLH-DSA and XMSS against their standards. A step of 1 tries every address."""

from pathlib import Path

import pytest

HERE = Path(__file__).parent
# Each length, each shape of FORS in both orders of bits, and each hash.
EVERY = [
    *("slh-dsa-sha2-128f", "slh-dsa-shake-128s", "slh-dsa-sha2-192s", "slh-dsa-shake-192f"),
    *("slh-dsa-sha2-256f", "slh-dsa-shake-256s", "sphincs-shake-128f-simple"),
    *("sphincs-sha2-128s-robust", "sphincs-haraka-192f-robust", "sphincs-haraka-192s-simple"),
    *("sphincs-haraka-256f-simple", "sphincs-haraka-256s-simple"),
    *("xmssmt-sha2_20-4_256", "xmssmt-shake256_20-4_192", "xmssmt-sha2_20-4_512"),
]


@pytest.mark.parametrize(
    ("scheme", "step"),
    [
        ("xmssmt-sha2_20-4_256", 1021),
        *(pytest.param(each, 1, marks=pytest.mark.full) for each in EVERY),
    ],
)
def test_digits_indices_and_addresses_are_the_standard_s(run_c, scheme, step):
    source = HERE / f"{'xmss' if scheme.startswith('xmss') else 'sphincs'}_encodings.c"
    assert run_c(source, scheme, defines={"STEP": step}) == b"proved\n"

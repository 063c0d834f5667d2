"""Unlike hashes together, in the lanes of one batch."""

import hashlib
import random
from pathlib import Path

import pytest

from pqrig.catalog import load_catalog

ROOT = Path(__file__).with_name("root")
CATALOG = load_catalog([ROOT])
XOFS = {168: hashlib.shake_128, 136: hashlib.shake_256}


def calls_taken(run_c, keccak, streams):
    """Each stream is a rate, its words of input and its blocks of output. All must be right."""
    lines = "".join(f"{rate} {words} {blocks}\n" for rate, words, blocks in streams)
    options = {"backends": {"keccak": keccak}, "catalog": CATALOG, "stdin": lines.encode()}
    *outputs, calls = run_c(Path(__file__).with_name("pool.c"), "all-hashes", **options).split()
    assert [each.decode() for each in outputs] == [
        XOFS[rate](bytes((n + i) % 256 for i in range(8 * words))).hexdigest(rate * blocks)
        for n, (rate, words, blocks) in enumerate(streams)
    ]
    return int(calls)


@pytest.mark.parametrize(("keccak", "lanes"), [("paired-x5", 5), ("bits-x2", 2)])
def test_streams_of_any_shape_are_right_and_leave_no_lane_idle(run_c, keccak, lanes):
    draw = random.Random(1)
    for count in (1, 2, 7, 23, 60):
        shapes = [
            (draw.choice([*XOFS]), draw.randrange(60), draw.randint(1, 8)) for _ in range(count)
        ]
        calls_taken(run_c, keccak, shapes)
    # Verification's: a public key, a matrix and a challenge, in 10, 16 times 5, and 1 blocks.
    verifying = [(136, 164, 1), *[(168, 4, 5)] * 16, (136, 4, 1)]
    assert calls_taken(run_c, keccak, verifying) == -(-91 // lanes)


@pytest.mark.parametrize(
    "keccak", ["bits-x2", pytest.param("sequential-x3+bits-x1", marks=pytest.mark.full)]
)
def test_ml_dsa_lets_hashes_ride_in_any_layout(pqrig, keccak):
    assert next(b for b in CATALOG.backends if keccak.startswith(b.name)).riding
    result = pqrig("test", "ml-dsa-44/portable", "-i0", "--root", ROOT, "--keccak", keccak)
    assert result.status == 0, result.err

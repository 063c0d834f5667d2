"""Falcon's and Hawk's scalar reductions, roundings and encodings, proved by exhaustion."""

import re
from decimal import Decimal, localcontext
from pathlib import Path

import pytest

from pqrig.catalog import TREE

HERE = Path(__file__).parent


def full(*values):
    return pytest.param(*values, marks=pytest.mark.full)


def inputs_tried(output):
    assert b"false" not in output, output.decode()
    return {name: int(count) for name, count in map(str.split, output.decode().splitlines())}


@pytest.mark.parametrize(
    ("select", "platform", "stride"),
    [
        ("falcon-512/portable", "host", 1021),
        full("falcon-1024/avx2", "host", 1),
        full("falcon-512/emulated", "host", 61),
        full("falcon-1024/neon", "qemu-aarch64", 1021),
    ],
)
def test_falcon_computes_what_the_specification_defines(run_c, select, platform, stride):
    output = run_c(HERE / "falcon_scalars.c", select, platform=platform, defines={"STRIDE": stride})
    tried, n = inputs_tried(output), 1024 if "1024" in select else 512
    assert tried["montgomery"] == tried["integer"] == len(range(0, 2**32, stride))
    assert tried["reciprocal"] == tried["integer"]
    assert tried["times"] == n * 2**16
    assert tried.get("vector") == (n * 2**16 if select.endswith(("avx2", "neon")) else None)
    assert tried["signature"] == 8 * 2 * 2304


@pytest.mark.full
@pytest.mark.parametrize("n", [512, 1024])
def test_hawk_computes_what_its_page_defines(run_c, n):
    tried = inputs_tried(run_c(HERE / "hawk_scalars.c", f"hawk-{n}/portable"))
    assert tried["ones"] == 2**16
    assert tried["public"] > 2**17


def test_the_base_samplers_table_is_the_half_gaussian_to_72_bits():
    source = (TREE / "crypto_sign/falcon/sampler_constants.h").read_text()
    table = [int(high + low, 16) for high, low in re.findall(r"\{0x(\w+), 0x(\w{4})\}", source)]
    with localcontext(prec=60):
        weights = [(-z * z / (2 * Decimal("1.8205") ** 2)).exp() for z in range(19)]
        masses = [int(2**72 * each / sum(weights)) for each in weights]
    assert table == [sum(masses[z:]) for z in range(1, 19)]

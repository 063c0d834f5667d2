"""Dilithium and ML-DSA: known answers, FIPS 204's options, and malformed input."""

import csv
import hashlib
import io

import pytest
from dilithium_py import ml_dsa
from hypothesis import given, settings
from hypothesis import strategies as st

from arm_programs import needs_toolchain

HINTS_AT, OMEGA = 2420 - 84, 80


@pytest.mark.parametrize(
    "name",
    [
        "ml-dsa-44",
        pytest.param("ml-dsa-65", marks=pytest.mark.full),
        pytest.param("dilithium5", marks=pytest.mark.full),
    ],
)
def test_every_implementation_gives_the_known_answers(passes, name):
    assert passes(name) >= 2


def test_every_lane_count_gives_the_known_answer(passes):
    assert passes("ml-dsa-44/portable", "--keccak=all", "-i0") >= 4


@needs_toolchain
def test_the_cortex_m_implementations_give_the_known_answer(passes):
    assert passes("ml-dsa-44/m4*", "-p", "sim-cortex-m4", "-i0") == 2
    assert passes("ml-dsa-44/portable", "-p", "sim-cortex-m3", "-i0") == 1


@needs_toolchain
def test_the_low_stack_build_signs_in_under_8_kib(pqrig):
    off = ("--nospeed", "--nohashing", "--nosize")
    assert pqrig("bench", "ml-dsa-44/m4-low-stack", "-p", "sim-cortex-m4", *off).status == 0
    rows = csv.DictReader(io.StringIO(pqrig("table", "-f", "csv").out))
    assert max(int(row["max"]) for row in rows if row["metric"] == "stack") < 8192


@pytest.mark.parametrize(
    "select",
    [
        *(pytest.param(name, marks=pytest.mark.full) for name in ("ml-dsa-44", "ml-dsa-65")),
        "ml-dsa-44/low-stack",
    ],
)
def test_an_independent_library_makes_the_same_keys_and_signatures(scheme, select):
    ours, theirs = scheme(select), getattr(ml_dsa, "ML_DSA_" + select[7:9])
    for i in range(8):
        pk, sk = ours.keypair(bytes([i]) * 32)
        assert (pk, sk) == theirs.key_derive(bytes([i]) * 32)
        signature = ours.sign(sk, b"text", context=b"c" * 36 * i, deterministic=True)
        assert signature == theirs.sign(sk, b"text", ctx=b"c" * 36 * i, deterministic=True)
        assert theirs.verify(pk, b"", ours.sign(sk, b""))


def test_an_external_mu_stands_for_the_key_and_the_message(scheme):
    ours = scheme("ml-dsa-44")
    pk, sk = ours.keypair()
    mu = hashlib.shake_256(hashlib.shake_256(pk).digest(64) + b"\0\0text").digest(64)
    assert ours.verify(pk, b"text", ours.sign(sk, mu, interface="mu"))
    assert ours.verify(pk, mu, ours.sign(sk, b"text"), interface="mu")
    assert ours.sign(sk, mu[:63], interface="mu") is None


@pytest.fixture(scope="module", params=["ml-dsa-44", "ml-dsa-44/low-stack"])
def signed(scheme, request):
    ours = scheme(request.param)
    pk, sk = ours.keypair(bytes(32))
    return ours, pk, sk, ours.sign(sk, b"", deterministic=True)


def test_only_the_one_encoding_of_the_hints_is_accepted(signed):
    ours, pk, _, signature = signed
    hints, ends = signature[HINTS_AT:][:OMEGA], signature[-4:]
    assert ends[0] >= 2
    assert ends[-1] < OMEGA
    for other in (
        hints[1:2] + hints[:1] + hints[2:] + ends,
        hints[:1] + hints[:-1] + bytes(end + 1 for end in ends),
        hints[:-1] + b"\1" + ends,
        hints + ends[:-1] + b"\xff",
        hints + ends[1:2] + ends[:1] + ends[2:],
    ):
        assert not ours.verify(pk, b"", signature[:HINTS_AT] + other)
    assert ours.verify(pk, b"", signature)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.integers(0, 2419) | st.integers(HINTS_AT, 2419), st.integers(1, 255))
def test_a_signature_with_any_byte_changed_is_rejected(signed, at, change):
    ours, pk, _, signature = signed
    assert not ours.verify(
        pk, b"", signature[:at] + bytes([signature[at] ^ change]) + signature[at + 1 :]
    )


def test_a_secret_key_out_of_range_is_refused(signed):
    ours, _, sk, _ = signed
    for at in (128, 128 + 8 * 96 - 1):
        assert ours.sign(sk[:at] + b"\xff" + sk[at + 1 :], b"") is None


@pytest.mark.full
@pytest.mark.parametrize("options", [["-p", "host"], ["-p", "sim-cortex-m4", "--select", "*/m4*"]])
def test_every_implementation_passes_every_published_vector(pqrig, shared, options):
    folders = [shared / "vectors" / name for name in ("ml-dsa", "dilithium-r3.1")]
    result = pqrig("vectors", *folders, "--full", *options)
    assert result.status == 0
    assert result.out.endswith("0 failed, 0 skipped\n")


@pytest.mark.full
def test_every_implementation_signs_the_same_4000_messages_for_a_mean(pqrig):
    off = ("--nostack", "--nohashing", "--nosize")
    assert pqrig("bench", "ml-dsa-44/portable", "ml-dsa-44/low-stack", *off).status == 0
    rows = csv.DictReader(io.StringIO(pqrig("table", "-f", "csv").out))
    signing = [row for row in rows if (row["operation"], row["metric"]) == ("sign", "speed")]
    assert [(row["n"], row["statistic"]) for row in signing] == [("4000", "mean")] * 2
    assert all(float(row["ci_low"]) < float(row["mean"]) < float(row["ci_high"]) for row in signing)

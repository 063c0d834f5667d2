"""Hawk, and what the harness does with a withdrawn scheme."""

import pytest

from pqrig.plan import Selection, plan_schemes


@pytest.mark.parametrize(
    "select", ["hawk-512/emulated", pytest.param("hawk-1024/portable", marks=pytest.mark.full)]
)
def test_the_published_signatures_verify_and_their_keys_sign(pqrig, shared, select):
    path = shared / f"vectors/hawk-v1.0/{select.split('/')[0]}.first25.rsp.gz"
    assert pqrig("vectors", path, "--select", select).out == "25 passed, 0 failed, 0 skipped\n"


@pytest.mark.full
def test_no_signature_with_one_bit_changed_is_accepted(scheme):
    hawk = scheme("hawk-512")
    pk, sk = hawk.keypair()
    signature = hawk.sign(sk, b"text")
    number, length = int.from_bytes(signature), len(signature)
    assert hawk.verify(pk, b"text", signature)
    for bit in range(8 * length):
        assert not hawk.verify(pk, b"text", (number ^ 1 << bit).to_bytes(length))


@pytest.mark.full
def test_neon_gives_the_authors_first_record(passes):
    assert passes("hawk-1024/neon", "-p", "qemu-aarch64") == 1


def test_its_default_keccak_is_no_wider_than_its_four_streams(catalog, host):
    (job, *_) = plan_schemes(catalog, host.machine, Selection(select=("hawk-512",))).jobs
    assert job.backends["keccak"].batched.lanes <= 4


def test_a_withdrawn_scheme_runs_only_when_it_is_named(catalog, host):
    names = {job.scheme_name for job in plan_schemes(catalog, host.machine, Selection()).jobs}
    assert "falcon-512" in names
    assert "hawk-512" not in names


def test_a_withdrawn_scheme_is_marked_in_every_table(pqrig):
    speed_alone = ("--nostack", "--nohashing", "--nosize")
    assert "withdrawn" in pqrig("bench", "hawk-512/portable", "-i", 2, *speed_alone).out
    for form in ("text", "csv", "md", "latex", "pqm4-md"):
        assert "withdrawn" in pqrig("table", "--format", form).out, form
    assert "withdrawn" in pqrig("table", "--rows", "scheme", "--columns", "operation").out


@pytest.mark.full
def test_a_library_of_a_withdrawn_scheme_comes_with_a_warning(pqrig):
    assert "withdrawn" in pqrig("lib", "hawk-512", "--output", "hawk.a").err

"""Kernels have independent known answers, and one row for each backend."""

import hashlib
import json

import pytest

from harness.kernel_oracles import HARAKA_ORACLES, ORACLES, answer, haraka, keccak_p


def test_the_oracles_permutation_is_that_of_shake():
    padded = (b"\x1f" + bytes(166) + b"\x80").ljust(200, b"\0")
    assert keccak_p(padded, 24)[:168] == hashlib.shake_128().digest(168)


@pytest.mark.parametrize("name", ORACLES)
def test_a_kernels_answer_is_that_of_an_independent_implementation(catalog, name):
    facts = catalog.kernels[name].facts
    assert facts.answer == answer(ORACLES[name], facts.input_bytes)


def test_harakas_answers_follow_from_its_published_constants(catalog, shared):
    published = json.loads((shared / "vectors/haraka/haraka-v2.json").read_text())
    constants = [bytes.fromhex(constant) for constant in published["roundConstants"]]
    for vector in published["vectors"]:
        assert haraka(bytes.fromhex(vector["input"]), constants).hex() == vector["output"]
    for name, oracle in HARAKA_ORACLES.items():
        facts = catalog.kernels[name].facts
        assert facts.answer == answer(lambda x, f=oracle: f(x, constants), facts.input_bytes)


def kernels(tree, *arguments):
    return tree.command("kernels", "-i", "1", "--results", tree.results, *arguments)


@pytest.mark.full
def test_every_hash_kernel_passes_on_three_lanes(tree):
    choices = [f"--{hash_}=portable-x3" for hash_ in ("keccak", "sha256", "sha512", "haraka")]
    names = [*ORACLES, *HARAKA_ORACLES]
    assert kernels(tree, *names, *choices, "--nostack", "--nosize").status == 0
    rows = [row for row in tree.rows(metric="speed") if "/" not in row["unit"]]
    assert [row["scheme"] for row in rows] == names
    assert {(r["implementation"], r["lanes"], r["operation"]) for r in rows} == {
        ("portable-x3", "3", "call")
    }


def test_time_per_byte_counts_every_lane(tree):
    assert kernels(tree, "shake128", "--keccak=portable-x3", "--message-length=100").status == 0
    call, byte = (float(row["median"]) for row in tree.rows(metric="speed", message_bytes="100"))
    assert byte == pytest.approx(call / 300, abs=1e-3)
    assert {row["metric"] for row in tree.rows()} == {"speed", "stack", "heap", "text"}


def test_an_expansion_is_timed_per_byte_of_output(tree):
    arguments = ("shake128-expand", "--keccak=portable-x3", "--nostack", "--nosize")
    assert kernels(tree, *arguments).status == 0
    call, byte = (float(row["median"]) for row in tree.rows(metric="speed"))
    assert byte == pytest.approx(call / (3 * 8192), abs=1e-3)


def test_a_family_adds_a_kernel_with_a_manifest_beside_its_c(tree):
    digest = answer(lambda data: bytes([data[0] + 16]), 1)
    tree.write(
        "crypto_sign/sphincs/kernels/kernels.toml",
        f'[kernels.add-n]\nsummary = "x"\nsource = "add.c"\nscheme = "slh-dsa-shake-128f"\n'
        f'input_bytes = 1\noutput_bytes = 1\nanswer = "{digest}"',
    )
    tree.write(
        "crypto_sign/sphincs/kernels/add.c",
        """#include "kernel.h"
        const unsigned kernel_lanes = 1;
        static uint8_t x;
        void kernel_load(unsigned lane, const uint8_t *in, size_t n) { x = in[lane * n]; }
        int kernel_call(void) { x += SPX_N; return 0; }
        void kernel_store(unsigned lane, uint8_t out[1]) { out[lane] = x; }""",
    )
    assert kernels(tree, "add-n", "--keccak=portable").status == 0
    assert tree.measured() == {"batched"}


@pytest.mark.full
def test_every_kernel_passes_on_every_backend(tree, catalog, host):
    assert kernels(tree).status == 0
    rows = tree.rows(scheme="keccak-f1600", metric="speed")
    runnable = (b for b in catalog.backends if b.hash == "keccak" and not host.machine.obstacle(b))
    assert [row["implementation"] for row in rows] == [backend.name for backend in runnable]

"""Scaffolds work at once, and never overwrite."""

import re

import pytest

import pqrig as library


@pytest.mark.parametrize("label", ["ml-dsa-44/mine", "falcon-512/mine"])
def test_an_implementation_of_a_family_gives_the_known_answer(tree, label):
    assert tree.command("new", "implementation", label).status == 0
    assert tree.command("test", label, "-i", "0", "-o", "debug").status == 0


@pytest.mark.parametrize(
    ("hash_", "kernel"),
    [("keccak", "keccak-*"), ("sha512", "sha512-compress"), ("haraka", "haraka512")],
)
def test_a_backend_gives_the_known_answer(tree, hash_, kernel):
    assert tree.command("new", "backend", f"{hash_}/my-own").status == 0
    result = tree.command("kernels", kernel, f"--{hash_}=my-own", "-i1", "--nostack", "--nosize")
    assert result.status == 0, result.err
    result = tree.command("check", f"{hash_}/my-own", "--rule", "namespace")
    assert result.status == 0, result.out


def test_a_board_runs(tree):
    tree.toy()
    assert tree.command("new", "board", "desk", "--like", "sim-cortex-m4").status == 0
    assert tree.command("test", "toy", "-p", "desk", "--keccak", "lazy-3of4").status == 0


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("implementation", "ml-dsa-44/portable"), "exists"),
        (("implementation", "ml-dsa-44/../x"), "cannot be a name"),
        (("implementation", "mine"), "SCHEME/NAME"),
        (("backend", "kecak/mine"), "Did you mean 'keccak'?"),
        (("backend", "keccak/best"), "is taken"),
        (("board", "host"), "exists"),
    ],
)
def test_a_bad_name_writes_nothing(tree, arguments, words):
    result = tree.command("new", *arguments)
    assert (result.status, list(tree.root.iterdir())) == (2, [])
    assert words in result.err


@pytest.mark.full
def test_a_new_kem_passes_the_gate_and_is_a_kind_like_any_other(tree, tmp_path):
    assert tree.command("new", "implementation", "mine/ref", "--kind", "kem").status == 0
    checked = tree.command("check", "mine", "--keccak", "portable")
    assert checked.status == 0, checked.out
    run = library.bench("mine", root=tree.root, iterations=3, keccak="portable", nohashing=True)
    assert re.search(r"Size\n.* ciphertext \[bytes\]", run.table())
    (axes,) = run.plot("size").axes
    assert (axes.get_xlabel(), axes.get_ylabel()[:6]) == (
        "public key and ciphertext [bytes]",
        "decaps",
    )
    assert axes.lines[0].get_xdata()[0] == 544 + 640

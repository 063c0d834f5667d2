"""Comparisons of revisions, and the pull request's job."""

import subprocess

import pytest

from pqrig.catalog import TREE
from pqrig.compare.affected import affected

M4 = ("-p", "sim-cortex-m4", "--keccak", "lazy-3of4")


@pytest.fixture
def repository(tree, monkeypatch):
    """The user's tree, with a toy in its first commit."""
    monkeypatch.chdir(tree.root)
    tree.toy()
    tree.write(".gitignore", "results/\n")
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init", "-qb", "main"], ["add", "."], [*identity, "commit", "-qm", "first"]):
        subprocess.run(["git", *command], check=True)
    return tree


def test_one_percent_is_caught_between_revisions_on_the_simulator(repository, pqrig):
    # Signing takes about 21,000 cycles.
    slower = '#define AFTER_SIGN __asm__ volatile(".rept 210\\nnop\\n.endr")'
    repository.write("crypto_sign/toy/ref/hooks.h", slower)
    result = pqrig(
        "compare", "main", ".", "toy", *M4, "--nosize", "--nostack", "--nohashing", "-i1"
    )
    assert result.status == 1, result.err
    verdicts = {
        w[2]: (float(w[-3]), w[-1]) for w in map(str.split, result.out.splitlines()) if "speed" in w
    }
    assert verdicts["sign"] == (pytest.approx(1.01, abs=0.003), "regression")
    assert verdicts["verify"][1] == "same"


@pytest.mark.full
def test_review_checks_and_times_what_changed(repository, pqrig):
    assert "No implementation, backend or platform is affected" in pqrig("review").out
    repository.write("crypto_sign/toy/ref/hooks.h", "#define AFTER_SIGN sm[0] ^= m == sm")
    result = pqrig("review", "--format", "md")
    assert result.status == 1
    assert "| toy/ref on host | in-place | signing in place lost" in result.out
    assert "| toy | ref | sign | speed | cycles | \\~" in result.out


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("crypto_sign/dilithium/m4/levels.S", {"ml-dsa-44/m4", "ml-dsa-44/m4-low-stack"}),
        ("keccak/aarch64/scalar/permutation.S", {"scalar"}),
        ("crypto_sign/falcon/neon-fcmla/fft.c", {"falcon-512/neon-fcmla"}),
        (
            "crypto_sign/ntru/avx2/ntt_vector.h",
            {"falcon-512/avx2", "falcon-512/avx2-fma", "hawk-512/avx2"},
        ),
        ("docs/boards.md", set()),
    ],
)
def test_a_change_affects_what_is_built_from_it(catalog, path, expected):
    assert {getattr(e, "label", e.name) for e in affected(catalog, [TREE / path])} == expected


def test_a_change_to_the_sponge_affects_every_family(catalog):
    found = {each.family for each in affected(catalog, [TREE / "keccak/keccak_sponge.h"])}
    assert found >= {"dilithium", "falcon", "sphincs"}


def test_review_of_a_new_board_checks_the_board(repository, pqrig):
    board = (TREE / "platforms/nucleo-l476rg/platform.toml").read_text()
    repository.write("platforms/mine/platform.toml", board.replace("stm32l4x.cfg", "stm32l4y.cfg"))
    result = pqrig("review")
    assert result.status == 1, result.err
    assert "OpenOCD cannot read target/stm32l4y.cfg" in result.out
    assert "falcon" not in result.out + result.err

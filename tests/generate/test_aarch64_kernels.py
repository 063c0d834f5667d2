"""The AArch64 backends and implementations, under QEMU."""

import csv
import re
import subprocess
from collections import Counter
from dataclasses import replace

import pytest

from pqrig.catalog import TREE
from pqrig.generate.aarch64 import tune
from pqrig.generate.aarch64.arrangements import annealer, stored
from pqrig.generate.aarch64.keccak import Scalar, describe
from pqrig.generate.aarch64.tune import Timer
from pqrig.generate.aarch64.variants import VARIANTS
from pqrig.generate.anneal import Arrangement
from pqrig.generate.doubts import doubts
from pqrig.sim.aarch64 import load_core

QEMU = ("-p", "qemu-aarch64")
KERNELS = TREE / "keccak" / "aarch64"
DOUBTS = TREE / "mupq" / "pqrig" / "generate" / "doubts"


def counts(pqrig, tmp_path, *arguments):
    result = pqrig("kernels", *arguments, *QEMU, "--nostack", "--nosize", "--results", tmp_path)
    assert result.status == 0, result.err
    with max(tmp_path.glob("*/summary.csv")).open() as table:
        rows = list(csv.DictReader(table))
    per_call = (row for row in rows if row["unit"] == "instructions")
    return {(row["scheme"], row["implementation"]): float(row["median"]) for row in per_call}


@pytest.mark.full
@pytest.mark.parametrize("permutation", ["keccak-f1600", "keccak-p1600-12"])
def test_every_backend_gives_the_known_answers(pqrig, tmp_path, permutation):
    keccaks = ",".join([*VARIANTS, "intrinsics-x2"])
    found = counts(
        *(pqrig, tmp_path, permutation, "sha*-compress", "haraka*-permute"),
        *("--keccak", keccaks),
        *("--sha256", "neon-x4,sha2-x1,sha2-x4", "--sha512", "neon-x2,sha512-x1,sha512-x2"),
        *("--haraka", "aes-x1,aes-x4"),
    )
    assert len(found) == len(VARIANTS) + 1 + 3 + 3 + 2 * 2
    assert found[permutation, "scalar"] <= 2750


@pytest.mark.full
def test_the_compiler_does_not_vectorise_the_serial_baselines(pqrig, tmp_path):
    backends = ("--sha256", "portable,portable-x4", "--keccak", "portable,portable-x2")
    found = counts(pqrig, tmp_path, "sha256-compress", "keccak-f1600", *backends)
    assert found["sha256-compress", "portable-x4"] > 3.7 * found["sha256-compress", "portable"]
    assert found["keccak-f1600", "portable-x2"] > 1.8 * found["keccak-f1600", "portable"]


def test_where_x18_is_reserved_it_is_left_alone(pqrig, tmp_path):
    chosen = ("--keccak", "scalar,scalar-a72,scalar-neon-x5", "--cflags", "-DRESERVE_X18")
    assert counts(pqrig, tmp_path, "keccak-f1600", *chosen)["keccak-f1600", "scalar"] <= 2800


@pytest.mark.parametrize("name", VARIANTS)
def test_it_assembles_for_mach_o_without_x18(name, tmp_path):
    symbols = ["-DBACKEND_SYMBOL=f", "-DBACKEND_SYMBOL_12=g"]
    command = ["clang", "--target=arm64-apple-macos12", "-march=armv8.2-a+sha3", *symbols, "-c"]
    subprocess.run([*command, KERNELS / name / "permutation.S", "-o", tmp_path / "f.o"], check=True)
    assert b"_f_9_to_2\0" in (tmp_path / "f.o").read_bytes()
    text = subprocess.run(
        [*command, "-E", KERNELS / name / "permutation.S"], capture_output=True, check=True
    )
    assert b"x18" not in text.stdout


@pytest.mark.parametrize(("name", "most"), [("neon-x2", 160), ("sha3-x2", 66)])
def test_a_round_has_no_more_arithmetic_than_the_papers(name, most):
    loop = (KERNELS / name / "permutation.S").read_text().partition("\n1:")[2].partition(".endm")[0]
    assert len(re.findall(r"^ +\w+ +v\d", loop, re.MULTILINE)) <= most


def test_the_scalar_loop_neither_moves_nor_spills_the_state():
    ops = Counter(op.name for op in describe(VARIANTS["scalar"].design).block.ops)
    assert ops == {"eor": 76, "bic": 25, "ldr": 2, "add": 1, "str": 1}


def test_an_arrangement_that_overwrites_a_live_value_is_refused():
    body = describe(VARIANTS["scalar"].design)
    good = stored("scalar", body)
    assert annealer(body).allows(good)
    first = body.block.ops[good.order[0]].result
    assert not annealer(body).allows(Arrangement(good.order, good.registers | {first: 24}))
    assert not annealer(body).allows(Arrangement(good.order[::-1], good.registers))


@pytest.mark.parametrize(("name", "slots"), [("scalar-a72", 119), ("scalar-neon-a72-x4", 540)])
def test_under_every_doubt_the_a72s_loops_nearly_fill_its_three_slots(name, slots):
    body = describe(VARIANTS[name].design)
    order = stored(name, body).order
    for profile in [{}, *doubts("cortex-a72").values()]:
        assert 0.99 * slots / 3 <= Timer(body, "a72", True, profile)(order) <= 1.04 * slots / 3


@pytest.mark.parametrize("path", sorted(DOUBTS.glob("cortex-[ax]*.toml")), ids=lambda p: p.stem)
def test_each_doubt_changes_its_model(path):
    for profile in doubts(path.stem).values():
        assert load_core(path.stem, profile) != load_core(path.stem, {"name": path.stem})


def test_the_tuner_improves_a_schedule_under_a_doubt(monkeypatch):
    body = describe(VARIANTS["scalar"].design)
    start = stored("scalar", body)
    doubt = {"timings": {"shifted_logic": {"latency": 3}}}
    doubted = Timer(body, "a78", True, doubt)

    def tuned(given):
        monkeypatch.setattr(tune, "doubts", lambda core: given)
        found = tune.tune(replace(VARIANTS["scalar"], cores={"a78": 1}), start, 0.1, 600, 0)
        assert annealer(body).allows(found)
        return doubted(found.order)

    assert tuned({"slow-shifter": doubt}) < tuned({})


def test_parities_cannot_be_ahead_of_words_with_rotations_pending():
    with pytest.raises(ValueError, match="up to 3 lazy words"):
        Scalar(lazy=4, ahead=1)


@pytest.mark.parametrize(
    "arguments",
    [
        ("ml-dsa-44/neon", "--keccak", "scalar-neon-x5"),
        pytest.param(("falcon-512/neon",), marks=pytest.mark.full),
        ("sphincs-shake-128f-robust", "--keccak", "scalar-neon-sha3-x3"),
        pytest.param(("slh-dsa-sha2-128f", "--sha256", "sha2-x4"), marks=pytest.mark.full),
    ],
)
def test_a_sample_of_the_schemes_gives_the_known_answers(passes, arguments):
    assert passes(*arguments, *QEMU, "-i", "0") == 1


@pytest.mark.full
def test_every_scheme_gives_the_known_answers(passes):
    assert passes("ml-dsa-*/neon", "dilithium?/neon", "falcon-*/neon*", *QEMU, "-i", "1") == 18
    every = [f"--{name}=all" for name in ("keccak", "sha256", "haraka")]
    assert passes("sphincs-*-128f-*", "ml-dsa-44/neon", *every, *QEMU, "-i", "0") > 70
    assert passes("slh-dsa-*-[12][59]?f", *QEMU, "-i", "0") == 4
    assert passes("slh-dsa-sha2-192f", "--sha512=all", *QEMU, "-i", "0") >= 7


@pytest.mark.parametrize("core", ["a55", "a72", "a78", "x1"])
def test_a_core_is_offered_nothing_that_it_lacks(pqrig, core):
    result = pqrig("test", "ml-dsa-44", "-p", f"sim-cortex-{core}", "--keccak", "sha3-x2")
    assert result.status == 2
    assert "needs sha3" in result.err
    assert "needs fcma" in pqrig("test", "falcon-512/neon-fcmla", "-p", f"sim-cortex-{core}").err

"""The transforms' known answers come from their definitions, and all implementations meet them."""

import subprocess

import pytest

from arm_programs import needs_toolchain
from harness.kernel_oracles import answer
from pqrig.build import build
from pqrig.build.recipes import JobRecipes
from pqrig.plan import Selection, plan_schemes
from pqrig.targets import connect
from schemes import lattice_oracles


def test_the_answers_follow_from_the_definitions(catalog):
    oracles = lattice_oracles.dilithium_kernels() | lattice_oracles.ml_kem_kernels()
    oracles |= lattice_oracles.falcon_kernels(512) | lattice_oracles.falcon_kernels(1024)
    for name, oracle in oracles.items():
        facts = catalog.kernels[name].facts
        assert facts.answer == answer(oracle, facts.input_bytes), name


@pytest.mark.full
@pytest.mark.parametrize("platform", ["host", pytest.param("sim-cortex-m4", marks=needs_toolchain)])
def test_every_implementation_gives_them(pqrig, platform):
    names = ("ml-dsa-*ntt", "ml-dsa-44-matrix", "ml-kem-*", "falcon-*")
    result = pqrig("kernels", *names, "-p", platform, "-i1", "--nostack", "--nosize")
    assert result.status == 0, result.err


@needs_toolchain
@pytest.mark.parametrize(
    "select",
    [
        *("ml-dsa-44/portable", "ml-dsa-44/low-stack", "falcon-512/emulated"),
        pytest.param("ml-kem-768/portable", marks=pytest.mark.full),
        pytest.param("ml-kem-1024/low-stack", marks=pytest.mark.full),
    ],
)
def test_the_cortex_m3_gets_no_instruction_whose_time_varies(catalog, build_root, select):
    machine = connect(catalog.platform("sim-cortex-m3")).machine
    recipes = JobRecipes(plan_schemes(catalog, machine, Selection([select])).jobs[0], build_root)
    path = build(recipes.folder, recipes.archive("scheme", recipes.scheme_objects()))
    listing = subprocess.check_output(["arm-none-eabi-objdump", "-dr", path], text=True)
    culprits = {
        function.partition("<")[2].partition(">")[0]
        for function in listing.split("\n\n")
        if any(word in function for word in ("mull", "mlal", "div\t", "__aeabi_"))
    }
    # These divide lengths, which are public.
    public = {"falcon_fft", "falcon_inverse_fft", "falcon_solve", "norm_at", "mlk_expand"}
    assert culprits <= public | {"falcon_big_bezout"}

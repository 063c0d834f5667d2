"""The encodings, the simulator, the Verilog, and a user's own extension."""

import csv
import io
import shutil
import subprocess

import pytest
from capstone import CS_ARCH_ARM, CS_MODE_ARM, CS_MODE_V8, Cs

from extension.test_permutations import SIMULATOR, counted
from pqrig.catalog import TREE
from pqrig.sim.armv7a.extension import find_extension

verilog = pytest.mark.skipif(
    not all(map(shutil.which, ["iverilog", "yosys"])), reason="Icarus or Yosys is not installed"
)


def assemble(folder, line):
    (folder / "a.S").write_text(
        f'#include "extension_macros.inc"\n#include "instructions.h"\n{line}\n'
    )
    includes = [f"-I{TREE / each}" for each in ("common", "platforms/extensions/keccak-isa")]
    command = ["arm-linux-gnueabihf-gcc", "-marm", *includes, "-c", "a.S"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        return done.stderr
    subprocess.run(["arm-linux-gnueabihf-objcopy", "-Obinary", "a.o"], cwd=folder, check=True)
    return int.from_bytes((folder / "a.o").read_bytes(), "little")


def test_the_macros_give_the_documented_encoding(tmp_path):
    assert (
        assemble(tmp_path, "kxorr64 d6, d14, d20, #12") == 0b11111111_0111_01100_00110_01110_10100
    )


@pytest.mark.parametrize(
    "line",
    [
        "kxorr64 d0, d1, d2, #25",
        "chi1.u64 q16, q0, q0",
        "rl1x.u64 s0, d0, d0",
        "chi3.u32 s0, d0, d0, #1",
    ],
)
def test_a_wrong_operand_does_not_assemble(tmp_path, line):
    assert "Error" in assemble(tmp_path, line)


def test_no_encoding_is_one_of_arms():
    decoder = Cs(CS_ARCH_ARM, CS_MODE_ARM | CS_MODE_V8)
    words = (word.to_bytes(4, "little") for word in range(0xFF000000, 1 << 32, 1009))
    assert not any(list(decoder.disasm_lite(word, 0)) for word in words)


def test_the_papers_listing_of_chi_finishes_a_plane():
    extension = find_extension("keccak-isa", ())
    forms = {form.mnemonic: form for form in extension.forms}
    b = [pow(7, 100 + i, 2**64) for i in range(5)]
    q0, q1, q10 = b[0] | b[1] << 64, b[2] | b[3] << 64, b[4] | b[0] << 64
    listing = [("chi1.u64", q0, q1), ("chi1.u64", q1, q10), ("chi2.u64", q10, q0)]
    plane = sum(
        extension.evaluate(forms[f], n, m) << 128 * i for i, (f, n, m) in enumerate(listing)
    )
    assert plane == sum((b[x] ^ ~b[(x + 1) % 5] & b[(x + 2) % 5]) << 64 * x for x in range(5))


def test_it_counts_plain_code_as_qemu_does(pqrig):
    arguments = ("instructions", "sha3-256", "--keccak=portable,neon")
    assert counted(pqrig, *arguments, *SIMULATOR) == counted(pqrig, *arguments, "-p", "qemu-armv7")


def test_a_scheme_gives_its_known_answer_on_the_extension(passes):
    assert passes("ml-dsa-44/portable", *SIMULATOR, "--keccak=keccak-isa") == 1


def test_a_plain_processor_names_the_extension_that_it_lacks(pqrig, tmp_path):
    assert (
        pqrig("kernels", "keccak-f200", *SIMULATOR, "--keccak=keccak-isa", "--build=b").status == 0
    )
    (image,) = (tmp_path / "b").glob("*/images/*-test-*.elf")
    done = subprocess.run(["qemu-arm", "-cpu", "cortex-a15", image], capture_output=True, text=True)
    assert done.returncode == 1
    assert "lacks the extension keccak-isa" in done.stdout
    result = pqrig("kernels", "keccak-f200", "-p", "qemu-armv7", "--keccak=keccak-isa")
    assert result.status == 2
    assert "needs keccak-isa" in result.err


def test_a_users_extension_is_a_folder(pqrig, copied, tmp_path):
    (copied / "instructions.h").write_text("INSTRUCTION(15, add3.u64, add3, d, d, d, 4)\n")
    (copied / "semantics.h").write_text(
        "SEMANTICS(add3) { return (operand){.d = {n.d[0] + m.d[0] + immediate}}; }\n"
    )
    files = {
        "platforms/sim-mine/platform.toml": (
            'extends = "sim-armv7-keccak/platform.toml"\ntarget.extension = "mine"\n'
        ),
        "keccak/adder/backend.toml": 'summary = "x"\nsymbol = "adder"\nneeds = ["mine", "neon"]\n',
        "keccak/adder/adder.S": f"""#include "extension_macros.inc"
            #include "{copied}/instructions.h"
            .global adder
            .type adder, %function
            adder: vldr d0, [r0]
            add3.u64 d1, d0, d0, #3
            vmov r1, r2, d1
            vmov r3, r2, d0
            sub r1, r1, r3, lsl #1
            cmp r1, #3
            bxne lr
            .inst 0xff000000
            """,
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    # Only a right sum reaches the last instruction, which this extension lacks.
    result = pqrig("kernels", "keccak-f1600", "-p", "sim-mine", "--keccak=adder", "--root=.")
    assert result.status == 1
    assert "adder.S:12: Invalid instruction" in result.err


@verilog
@pytest.mark.parametrize("cases", [1000, pytest.param(100_000, marks=pytest.mark.full)])
def test_the_verilog_agrees_with_the_simulator_and_has_an_area(pqrig, cases):
    result = pqrig("hardware", "keccak-isa", "--cases", cases)
    assert (result.status, result.err.count("passed: ")) == (0, 12)
    rows = csv_rows(pqrig("table", "--format", "csv").out)
    # For each of 32 bits, an XOR of 10 transistors, and an inverter and a NOR of 6 together.
    assert rows["chi3"] == 32 * (10 + 6) / 4


def csv_rows(text):
    return {row["scheme"]: float(row["median"]) for row in csv.DictReader(io.StringIO(text))}


@verilog
def test_a_unit_that_differs_from_the_simulator_fails(pqrig, copied):
    units = copied / "units.v"
    units.write_text(units.read_text().replace("? m[63]", "? m[62]"))
    result = pqrig("hardware", "mine", "--root=.", "--cases=100")
    assert result.status == 1
    assert "rl1x.u64 disagrees" in result.err

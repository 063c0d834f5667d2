"""Source trees that were not written for pqrig."""

import shutil

import pytest

from harness.conftest import TOY

M4 = ("-p", "sim-cortex-m4")
THEIR_API = """#include <stddef.h>
#include <stdint.h>
#define THEIR_CRYPTO_PUBLICKEYBYTES (8 * LEVEL)
#define THEIR_CRYPTO_SECRETKEYBYTES 24
#define THEIR_CRYPTO_BYTES 40
int THEIR_crypto_sign_keypair(uint8_t *pk, uint8_t *sk);
int THEIR_crypto_sign(uint8_t *, size_t *, const uint8_t *, size_t, const uint8_t *);
int THEIR_crypto_sign_open(uint8_t *, size_t *, const uint8_t *, size_t, const uint8_t *);
"""
MANIFEST = """tree = "../../../../their tree"
sources = ["src/*", "!src/*_x86.S", "!src/main.c"]
include = ["include"]
header = "their.h"
prefix = "THEIR_"
"""


@pytest.fixture
def upstream(tree):
    """The toy under other names, with a `main` and assembly for another processor."""
    code = (TOY / "sign.c").read_text().replace('"api.h"', '"their.h"')
    code = code.replace("CRYPTO_", "THEIR_CRYPTO_").replace("int crypto_", "int THEIR_crypto_")
    files = {
        "src/sign.c": code,
        "src/main.c": "int main(void) { return 0; }\n",
        "src/rounds_x86.S": "vpxor %ymm0, %ymm0, %ymm0\n",
        "include/their.h": "#ifndef LEVEL\n#define LEVEL 2\n#endif\n" + THEIR_API,
        "include/hooks.h": "",
    }
    for name, text in files.items():
        (path := tree.root.parent / "their tree" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return tree.root.parent / "their tree"


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_sets_share_a_manifest_and_the_tree_stays_as_it_was(tree, upstream):
    sets = "[sets]\ntheir-2.defines = ['LEVEL=2']\ntheir-3.defines = ['LEVEL=3']\n"
    tree.write("crypto_sign/their/ref/implementation.toml", MANIFEST + sets)
    before = contents(upstream)
    result = tree.bench("their-*", *M4)
    assert result.status == 0, result.err
    sizes = {row["scheme"]: row["median"] for row in tree.rows(metric="public_key")}
    assert sizes == {"their-2": "16", "their-3": "24"}
    assert contents(upstream) == before


def test_a_drafted_manifest_passes(tree, upstream):
    drafted = tree.command("new", "implementation", "their/ref", "--from", upstream)
    assert drafted.status == 0, drafted.err
    assert "main.c" in drafted.out + drafted.err
    assert (
        len((tree.root / "crypto_sign/their/ref/implementation.toml").read_text().split("\n")) < 15
    )
    result = tree.command("test", "their", *M4, "-i1")
    assert (result.status, result.out.count("passed: ")) == (0, 1), result.err


def test_an_answer_from_the_trees_own_file_is_held_to(tree, upstream):
    record = "count = 0\r\nseed = 061550234D158C5EC95595FE04EF7A25\r\nmlen = 1\r\nsmlen = 1\r\n"
    (upstream / "kat.rsp").write_text(record + "msg = 00\npk = 00\nsk = 00\nsm = 00\n")
    tree.write("crypto_sign/their/ref/implementation.toml", MANIFEST + 'answers = "kat.rsp"')
    result = tree.command("test", "their", "-i1")
    assert result.status == 1
    assert "known answer" in result.err


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("their tree", "no tree", "there is no folder"),
        ("src/main.c", "src/mian.c", "'!src/mian.c' matches no C or assembly"),
        ("their.h", "thier.h", "thier.h"),
        ("prefix", "prefxi", "prefxi: unknown key"),
    ],
)
def test_a_slip_in_the_manifest_is_named(tree, upstream, old, new, message):
    tree.write("crypto_sign/their/ref/implementation.toml", MANIFEST.replace(old, new))
    result = tree.command("test", "their")
    assert result.status == 2
    assert message in result.err


def test_config_mk_may_use_relative_paths_and_curdir(tree):
    folder = tree.toy(hooks='#include "one.h"\n#include "two.h"')
    tree.write("crypto_sign/toy/ref/near/one.h", "")
    tree.write("far/two.h", "")
    (folder / "config.mk").write_text(
        "elf/crypto_sign_toy_ref_%.elf: CPPFLAGS += -Icrypto_sign/toy/ref/near -I$(CURDIR)/far\n"
    )
    result = tree.command("test", "toy", "-i0")
    assert result.status == 0, result.err


@pytest.mark.parametrize(
    ("call", "status", "message"),
    [
        ('if (!sm) exit(3); assert(sm); printf("%d bytes\\n", (int)mlen)', 0, ""),
        ("assert(mlen == 1234567)", 1, "mlen == 1234567"),
        ("exit(3)", 1, "exit or abort was called"),
    ],
)
def test_the_c_library_works_on_bare_metal(tree, call, status, message):
    tree.toy(hooks=f"#include <assert.h>\n#define AFTER_SIGN {call}")
    result = tree.command("test", "toy", *M4, "-i1")
    assert result.status == status, result.err
    assert message in result.err


def test_a_root_without_schemes_says_so(tree):
    shutil.copytree(TOY, tree.root / "toy")
    result = tree.command("test", "toy")
    assert result.status == 2
    assert "crypto_sign" in result.err


def test_a_kernel_in_a_plain_folder_gets_its_answer_recorded(tree):
    folder = tree.toy()
    (folder / "twice.c").write_text("void twice(unsigned char *x) { x[0] *= 2; }\n")
    tree.write(
        "crypto_sign/toy/kernel.c",
        '#include "kernel.h"\nvoid twice(uint8_t *);\nstatic uint8_t x;\n'
        "const unsigned kernel_lanes = 1;\n"
        "void kernel_load(unsigned l, const uint8_t *in, size_t n) { (void)l, (void)n, x = *in; }\n"
        "int kernel_call(void) { twice(&x); return 0; }\n"
        "void kernel_store(unsigned l, uint8_t out[KERNEL_OUTPUT_BYTES]) { (void)l, *out = x; }\n",
    )
    manifest = tree.write(
        "crypto_sign/toy/kernels.toml",
        '[kernels.twice] # mine\nsummary = ""\nsource = "kernel.c"\nscheme = "toy"\n'
        "input_bytes = 1\noutput_bytes = 1\n",
    )
    result = tree.command("kernels", "twice", *M4, "--record")
    assert result.status == 0, result.err
    assert "# mine" in manifest.read_text()
    (folder / "twice.c").write_text("void twice(unsigned char *x) { x[0] *= 3; }\n")
    result = tree.command("kernels", "twice", *M4, "--record")
    assert result.status == 1
    assert "known answer" in result.err

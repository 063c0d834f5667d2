"""`constant-time` on AVX-512 and SHA-NI code, which it builds from portable intrinsics."""

import shutil
from pathlib import Path

import pytest

from gate.test_rules import ONE_BUILD, TABLE, caught
from pqrig.catalog import TREE
from pqrig.check.vector_assembly import unproved

full = pytest.mark.full
AVX512 = ["avx512f", "avx512vl", "avx512bw"]
SHA_NI = ["sha_ni"]
KEY = "const __m512i x = _mm512_broadcast_i64x4(_mm256_loadu_si256((const void *)sk))"
ABOVE = "_mm512_cmpgt_epu32_mask(x, _mm512_set1_epi32(3329))"
HASHED = "_mm_cvtsi128_si32(_mm_sha256rnds2_epu32(x, x, _mm_loadu_si128((const void *)sk)))"


@pytest.fixture(autouse=True)
def _x86(host):
    if "avx2" not in host.machine.features:
        pytest.skip("the portable intrinsics need AVX2")


def check(tree, needs, body, *options, head=""):
    hooks = f"""#include <immintrin.h>
#ifdef {"__SHA__" if needs == SHA_NI else "__AVX512F__"}
{TABLE} {head}
static __attribute__((noinline)) void planted(const uint8_t *sk) {{ {body}; }}
#define AFTER_SIGN planted(sk)
#endif"""
    manifest = f'summary = "x"\narch = "x86_64"\nneeds = {needs}\n'
    (tree.toy(hooks=hooks) / "implementation.toml").write_text(manifest)
    rule = ("--rule", "constant-time", "--keccak", "portable")
    return tree.command("check", "toy", *rule, *(options or ONE_BUILD))


@pytest.mark.parametrize(
    ("needs", "body", "words"),
    [
        (AVX512, f"{KEY}; if ({ABOVE}) table[0] = 1", "decides a branch in planted"),
        pytest.param(
            AVX512,
            f"{KEY}; volatile __m512i y = _mm512_i32gather_epi32("
            "_mm512_srli_epi32(x, 26), (const void *)table, 1); (void)y",
            "is part of an address in planted",
            marks=full,
        ),
        pytest.param(
            AVX512,
            f"{KEY}; _mm512_mask_compressstoreu_epi32((void *)table, {ABOVE}, x)",
            "in planted",
            marks=full,
        ),
        (
            SHA_NI,
            f"const __m128i x = {{0}}; table[{HASHED} & 255] = 1",
            "is part of an address in planted",
        ),
    ],
    ids=["branch", "gather", "compress", "sha-ni"],
)
def test_a_leak_behind_the_features_macro_is_caught(tree, needs, body, words):
    result = check(tree, needs, body)
    caught(result, "constant-time", words)
    assert "with portable intrinsics" in result.out


@full
def test_a_secret_mask_is_no_leak_with_any_compiler_or_level(tree):
    body = f"""{KEY}; __m512i y = _mm512_mask_sub_epi32(x, {ABOVE}, x, _mm512_set1_epi32(3329));
    y = _mm512_mask_rol_epi64(y, _mm512_test_epi64_mask(x, y), _mm512_min_epu64(x, y), 3);
    table[0] = _mm512_reduce_add_epi32(_mm512_permutexvar_epi32(y, x))"""
    result = check(tree, AVX512, body, "-p", "host")
    assert "passed:  constant-time" in result.out, result.out
    assert "as portable intrinsics in place of avx512bw, avx512f, avx512vl" in result.out
    assert "not covered: a leak that a compiler makes only when" in result.out


@full
@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.parametrize(
    ("body", "words"),
    [
        ('(void)sk; __asm__ volatile("vpxord %zmm0, %zmm0, %zmm0")', "an instruction in planted"),
        ('__m512i x = _mm512_set1_epi8(*sk); __asm__ volatile("" : "+v"(x))', "PQRIG_TRANSLATED"),
        (
            f"{KEY}; volatile __m512 y = _mm512_rcp14_ps((__m512)x); (void)y",
            "has a portable _mm512_rcp14_ps",
        ),
        (
            f"{KEY}; volatile __m512i y = _mm512_maskz_compress_epi32({ABOVE}, x); (void)y",
            "SIMDe's _mm512_maskz_compress_epi32 is not constant-time",
        ),
    ],
    ids=["assembly", "register", "missing", "branching"],
)
def test_what_cannot_be_translated_does_not_pass(tree, body, words, cc):
    result = check(tree, AVX512, body, "--cc", cc, "-o", "speed")
    assert "0 passed, 0 failed, 1 skipped" in result.out, result.out
    assert words in result.out


@full
def test_code_that_does_not_compile_at_all_fails(tree):
    caught(check(tree, AVX512, "undeclared = *sk"), "constant-time", "undeclared")


@full
def test_a_translated_build_must_give_the_known_answer(tree):
    folder = tree.root / "common/sha2/wrong"
    shutil.copytree(TREE / "common/sha2/x86_64/sha256-shani", folder)
    for path in folder.iterdir():
        text = path.read_text().replace("variants.shani", "variants.wrong")
        path.write_text(text.replace("_mm_sha256msg1_epu32", "_mm_sha256msg2_epu32"))
    result = tree.command("check", "sha256/wrong-x1", "--rule", "constant-time", *ONE_BUILD)
    caught(result, "constant-time", "does not give its known answer")


@pytest.mark.parametrize(
    "text",
    [
        "vmovq %xmm0,%rax",
        "vpextrd $0x1,%xmm0,%ecx",
        "mov 0x8(%rdi),%rax",
        "cmp (%rdi),%rdx",
        "pop %rax",
        "vptest %ymm0,%ymm1",
        "vpcmpeqd %zmm0,%zmm1,%k1",
        "kmovw (%rdi),%k1",
        "vpgatherdd (%rdi,%zmm1,4),%zmm0{%k1}",
        "vpscatterdd %zmm0,(%rdi,%zmm1,4){%k1}",
        "vpmaskmovd (%rdi),%ymm1,%ymm0",
        "vdivpd %zmm0,%zmm1,%zmm2",
        "jmp *%rax",
    ],
)
def test_reading_assembly_finds_each_way_out_of_the_vectors(text):
    sound = ["vpternlogq $0x96,%zmm0,%zmm1,%zmm2", "vmovq  %xmm3,0x8(%rdi)", "add    $0x10,%rsi"]
    listing = "".join(f"  4:\t{each}\n" for each in [*sound, text, "jne    0 <f>", "ret"])
    (found,) = unproved(f"0000000000000000 <f>:\n{listing}")
    assert f"f, where `{text}`" in found


def test_a_leak_in_assembly_that_is_hidden_from_valgrind_does_not_pass(tree):
    shutil.copytree(TREE / "keccak/x86_64/avx512-x1", folder := tree.root / "keccak/leaky/mine")
    shutil.copy(TREE / "keccak/x86_64/translated.c", folder.parent)
    source = folder / "permutation.S"
    source.write_text(source.read_text().replace("1:\n", "1:\n    vmovq %xmm0, %rax\n"))
    result = tree.command("check", "keccak/mine", "--rule", "constant-time", *ONE_BUILD)
    assert "0 passed, 0 failed, 1 skipped" in result.out, result.out + result.err
    assert "middle_rounds, where `vmovq %xmm0,%rax`" in result.out


@full
def test_the_stand_ins_compute_what_the_manual_says(tree):
    head = Path(__file__).with_name("stand_ins.c").read_text()
    needs = [*AVX512, "avx512ifma", "vaes"]
    result = check(tree, needs, "(void)sk; try_stand_ins()", "-o", "O1", head=f"\n{head}")
    assert "passed:  constant-time" in result.out, result.out


@full
@pytest.mark.parametrize(
    "scheme",
    [
        "slh-dsa-shake-128f --keccak avx512-x8",
        "slh-dsa-sha2-192f --sha256 avx512-x16 --sha512 avx512-x8",
        "slh-dsa-sha2-128f --sha256 shani-x4",
    ],
)
def test_the_routines_that_backends_inline_are_covered_on_any_processor(pqrig, scheme):
    result = pqrig("check", *scheme.split(), "--rule", "constant-time", *ONE_BUILD)
    assert "1 passed, 0 failed, 0 skipped" in result.out, result.out
    assert scheme.split()[-1] in result.out.partition("as portable intrinsics")[0]

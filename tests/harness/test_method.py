"""The figures mean what they say. No test here depends on how fast anything runs."""

import hashlib
import statistics
import subprocess
import zlib
from pathlib import Path

import pytest

from pqrig.build import Image, build_image
from pqrig.build.programs import Parameters, harness_program
from pqrig.catalog import load_catalog
from pqrig.errors import JobFailure
from pqrig.plan import Selection, plan_schemes
from pqrig.results.statistics import interval
from pqrig.results.summary import instability
from pqrig.run.measure import Outcome
from pqrig.run.protocol import parse_report
from pqrig.run.samples import Series
from pqrig.targets import connect
from pqrig.targets.base import Limits

# Each reading of this counter costs 7 ticks, and a toy can spend more.
STEPPING_COUNTER = """#include "hal.h"
uint64_t ticks = 1ull << 40;
void counter_open(void) {}
uint64_t hal_get_time(void) { return ticks += STEP; }
uint64_t hal_get_instructions(void) { return 2 * ticks; }
const char *hal_counter_fault(void) { return 0; }
"""
BOARD = """summary = "Like a board: it has no input"
arch = "native"
hal = ["hal/posix.c", "counter.c"]
target = { kind = "local" }
toolchain = { cc = "cc", ldflags = ["-pthread"], defines = { PQRIG_SMALL_RAM = 1 } }
counters.steps = { unit = "cycles", origin = "a test" }
"""
SPEND = '#include "hash_profile.h"\n#include <stdint.h>\nextern uint64_t ticks;\n'


def stepping_platform(tree, step=7):
    tree.write("platforms/steps/counter.c", STEPPING_COUNTER.replace("STEP", str(step)))
    tree.write("platforms/steps/platform.toml", BOARD)


def medians(tree, **wanted):
    return {row["operation"]: float(row["median"]) for row in tree.rows(**wanted)}


def test_the_counters_overhead_is_subtracted_from_time_and_hashing_share(tree):
    stepping_platform(tree)
    spend = "ticks += 1000; for (int i = 0; i < 30; i++) { PROFILE_HASH(); ticks += 100; }"
    tree.toy(hooks=f"{SPEND}#define AFTER_SIGN {spend}\n#define AFTER_KEYPAIR ticks += 5ull << 32")
    assert tree.bench("toy", "-p", "steps", metrics=("speed", "hashing")).status == 0
    assert medians(tree, metric="speed") == {"keypair": 5 << 32, "sign": 4000, "verify": 0}
    assert medians(tree, metric="instructions", source="counted")["sign"] == 8000
    assert medians(tree, metric="hashing")["sign"] == 75


@pytest.mark.parametrize(("step", "cause"), [(0, "it reads zero"), (-1, "it ran backwards")])
def test_a_dead_or_backward_counter_gives_no_number(tree, step, cause):
    stepping_platform(tree, step)
    tree.toy()
    result = tree.bench("toy", "-p", "steps")
    assert result.status == 1
    assert cause in result.err
    assert tree.rows() == []


def test_inputs_vary_by_round_and_seed_but_not_by_implementation(tree):
    stepping_platform(tree)
    spend = f"{SPEND}#define AFTER_SIGN ticks += sk[0] << 16 | m[0] << 8 | m[mlen - 1]\n"
    tree.toy("frugal", spend)
    tree.toy("greedy", spend + "#define AFTER_KEYPAIR uint8_t more[99]; randombytes(more, 99)")

    def inputs(*arguments):
        assert tree.bench("toy", "-p", "steps", "-i", "6", *arguments).status == 0
        rows = tree.rows("samples.csv", operation="sign", metric="speed")
        values = [int(row["value"]) for row in rows]
        assert values[:6] == values[6:]
        return values[:6]

    first = inputs()
    assert len({value >> 16 for value in first}) > 3
    assert len({value & 0xFFFF for value in first}) == 6
    assert inputs() == first
    assert inputs("--seed", str(2**64 - 1)) != first
    assert tree.record()["seed"] == 2**64 - 1
    assert len({value >> 16 for value in inputs("--keys", "1")}) == 1


def test_a_platform_without_input_has_its_parameters_compiled_in(tree, build_root):
    stepping_platform(tree)
    tree.toy()
    catalog = load_catalog([tree.root])
    machine = connect(catalog.platform("steps")).machine
    (job,) = plan_schemes(catalog, machine, Selection(["toy"])).jobs
    program = harness_program("speed", job.kind)
    images = [build_image(job, program, build_root, Parameters(iterations=n)) for n in (2, 3)]
    assert images[0].id != images[1].id
    output = subprocess.run([images[1].path], env={}, capture_output=True).stdout
    assert len(parse_report(output, images[1]).numbers("sign cycles")) == 3


@pytest.mark.parametrize(("arguments", "length"), [([], 59), (["--message-length", "1000"], 1000)])
def test_the_message_has_the_length_that_is_recorded(tree, arguments, length):
    stepping_platform(tree)
    tree.toy(hooks=f"{SPEND}#define AFTER_SIGN ticks += mlen")
    assert tree.bench("toy", "-p", "steps", *arguments).status == 0
    assert medians(tree, metric="speed", message_bytes=str(length))["sign"] == length


def test_stack_sizes_and_lengths_are_the_real_ones(tree):
    hooks = """
    static __attribute__((noipa)) void dig(void) { volatile char a[50000]; a[0] = 1; (void)a[0]; }
    static volatile char zeroed[3000], filled[2000] = {1};
    #define AFTER_SIGN dig(); zeroed[0] = filled[0]
    """
    tree.toy(hooks=hooks)
    assert tree.bench("toy", metrics=("stack", "size")).status == 0
    stack = medians(tree, metric="stack")
    assert 50_000 <= stack["sign"] < 50_500
    assert 200 <= stack["verify"] < 2000
    sizes = {row["metric"]: int(row["max"]) for row in tree.rows() if row["metric"] != "stack"}
    assert 100 < sizes.pop("text") < 3000
    assert (sizes.pop("heap"), sizes.pop("ram")) == (0, stack["verify"] + 5000)
    assert sizes == {"data": 2000, "bss": 3000, "public_key": 16, "secret_key": 24, "signature": 32}


def test_timed_programs_are_pinned_to_one_core(tree):
    check = "cpu_set_t s; sched_getaffinity(0, sizeof s, &s); if (mlen == 59 && CPU_COUNT(&s) != 1)"
    tree.toy(hooks=f"#include <sched.h>\n#define AFTER_SIGN {check} return -1")
    (tree.root / "crypto_sign/toy/ref/sign.c").write_text(
        "#define _GNU_SOURCE\n" + (Path(__file__).with_name("toy") / "sign.c").read_text()
    )
    assert tree.bench("toy").status == 0


def test_without_a_count_a_budget_chooses_one(tree):
    tree.toy("quick")
    tree.toy("slow", "#define AFTER_SIGN usleep(50000)")
    assert tree.bench("toy", "--budget", "0.5").status == 0
    counts = {row["implementation"]: int(row["n"]) for row in tree.rows(metric="speed")}
    assert 5 <= counts["slow"] <= 10 < counts["quick"]


def test_the_timeout_is_for_one_round_and_not_for_all(tree):
    tree.toy(hooks="#define AFTER_SIGN usleep(50000)")
    assert tree.bench("toy", "-i", "50", "--timeout", "2").status == 0


def test_unstable_samples_earn_a_warning():
    def warning(values, statistic="median"):
        series = Series("sign", "speed", "ns", "measured", "", values, statistic)
        return instability(Outcome(None, "passed", series=(series,)))

    assert "sign 100%" in warning((50, 50, 100, 150, 150))
    assert warning((100, 101, 99, 100, 900)) is None
    assert warning((50, 50, 100, 150, 150), "mean") is None


def test_intervals_agree_with_theory():
    values = [statistics.NormalDist(1000, 100).inv_cdf((i + 0.5) / 400) for i in range(400)]
    reach = 1.96 * 100 / 400**0.5
    for statistic, factor in (("mean", 1), ("median", 1.253)):
        expected = 1000 - factor * reach, 1000 + factor * reach
        assert interval(values, statistic) == pytest.approx(expected, abs=1.5)


def wire(body, image=42):
    covered = f"image id:\n{image}\n{body}".encode()
    return b"=" * 26 + b"\n" + covered + f"checksum:\n{zlib.crc32(covered)}\n#\n".encode()


IMAGE = Image(Path(), 42, "speed", Parameters())
GOOD = wire("sign cycles:\n1234\n+\n")


def test_noise_and_an_earlier_images_output_are_passed_over():
    output = b"\xff\0#" + wire("sign cycles:\n9\n", image=41) + b"==" + GOOD
    assert parse_report(output, IMAGE).numbers("sign cycles") == [1234]


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        (GOOD.replace(b"1234", b"1284"), "fails its checksum"),
        (wire("sign cycles:\n1234\n", image=41), "another image"),
        (GOOD[:-9], "stopped before the end"),
        (GOOD[30:], "no start marker"),
    ],
)
def test_a_damaged_report_is_refused(output, cause):
    with pytest.raises(JobFailure, match=cause):
        parse_report(output, IMAGE)


def test_test_vectors_come_from_pqm4s_stream(tree, host, build_root):
    tree.toy()
    (job,) = plan_schemes(load_catalog([tree.root]), host.machine, Selection(["toy"])).jobs
    image = build_image(job, harness_program("testvectors", job.kind), build_root)
    pk, sk, *rest = (x for x in parse_report(host.run(image, Limits(60)), image).lines if x != "+")
    assert sk.startswith("934d60b35624d740b30a7f227af2ae7c")
    assert pk == hashlib.shake_256(bytes.fromhex(sk)).hexdigest(16)
    assert len(rest) == 34

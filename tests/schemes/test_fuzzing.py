"""Fuzzes the decoders with libFuzzer, for PQRIG_FUZZ_SECONDS each."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from pqrig.build import build_image
from pqrig.build.programs import Program
from pqrig.plan import Selection, plan_schemes
from pqrig.plan.jobs import BuildSettings

FLAGS = ("-O1", "-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all")


@pytest.mark.full
@pytest.mark.skipif(not shutil.which("clang"), reason="clang is not installed")
@pytest.mark.parametrize(
    "select",
    [
        *("ml-dsa-44/avx2", "ml-dsa-65/portable", "dilithium5/low-stack"),
        *("falcon-512/avx2", "falcon-padded-512/emulated", "falcon-1024/portable"),
        *("hawk-512/avx2", "hawk-1024/portable", "xmssmt-sha2_20-4_192"),
    ],
)
def test_no_edit_of_a_key_or_signature_crashes_or_is_accepted(
    catalog, host, build_root, tmp_path, select
):
    request = Selection([select], settings=BuildSettings(cc="clang", cflags=FLAGS))
    if not (jobs := plan_schemes(catalog, host.machine, request).jobs):
        pytest.skip(f"{select} does not run on this processor")
    program = Program("fuzz", (Path(__file__).with_name("fuzz_decoders.c"),), random="seeded")
    command = [
        build_image(jobs[0], program, build_root).path,
        f"-max_total_time={os.environ.get('PQRIG_FUZZ_SECONDS', '20')}",
        "-seed=1",
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stderr[-4000:]

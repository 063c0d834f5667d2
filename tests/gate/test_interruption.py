"""A signal ends `pqrig check` at once, whatever its threads are waiting for."""

import signal
import subprocess
import sys
import time

STALLING = """#!/bin/sh
case " $* " in *" -c "*sign.c*) touch '{0}/reached'; sleep 600 ;; esac
exec gcc "$@"
"""


def test_a_signal_does_not_wait_for_the_compiler(tree, tmp_path):
    tree.toy()
    (compiler := tmp_path / "stalling-gcc").write_text(STALLING.format(tmp_path))
    compiler.chmod(0o755)
    options = ["--rule", "answers", "--rule", "heap", "--cc", compiler, "--root", tree.root]
    command = [sys.executable, "-m", "pqrig", "check", "toy/ref", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            while not (tmp_path / "reached").exists():
                assert process.poll() is None
                time.sleep(0.02)
            process.send_signal(signal.SIGTERM)
            out, _ = process.communicate(timeout=120)
        finally:
            process.kill()
    assert process.returncode != 0
    assert "failed" not in out

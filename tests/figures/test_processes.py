"""What pqrig leaves behind, and how it waits, when things go wrong around it."""

import os
import re
import signal
import stat
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import pytest

from pqrig import locks

FOREVER = "#define AFTER_SIGN for (volatile int i = 0;; i++) {}"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


def until(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def status(pid):
    """The fields of /proc/PID/stat after the name; none for a process that has ended."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return []
    return fields * (fields[0] != "Z")


def descendants(pid):
    living = {int(p.name): status(p.name) for p in Path("/proc").glob("[0-9]*")}
    own = [each for each, fields in living.items() if fields and int(fields[1]) == pid]
    return [*own, *(each for child in own for each in descendants(child))]


def spinning(pid):
    """Its descendants, once one that is no compiler has run for a second and a half."""
    found = descendants(pid)
    return found * any(int((status(each) or [0] * 12)[11]) > 150 for each in found)


@linux_only
@pytest.mark.parametrize(
    "platform",
    ["host", *(pytest.param(n, marks=pytest.mark.full) for n in ("sim-cortex-m4", "qemu-aarch64"))],
)
def test_no_child_outlives_a_killed_pqrig(tree, platform):
    tree.toy(hooks=FOREVER)
    with tree.start_bench("toy", "-p", platform, "--keccak", "portable") as process:
        children = until(lambda: spinning(process.pid))
        process.kill()
        try:
            until(lambda: not any(map(status, children)))
        finally:
            for each in filter(status, children):
                os.kill(each, signal.SIGKILL)


def test_one_who_waits_to_time_is_not_passed_by_later_sharers():
    order, queue = [], Path(tempfile.gettempdir(), "pqrig-processor.queue")

    def take(name, alone):
        with locks.processor(alone=alone):
            order.append(name)

    threads = [threading.Thread(target=take, args=e) for e in (("timer", True), ("later", False))]
    with locks.processor(alone=False):
        for number, thread in enumerate(threads, start=2):
            thread.start()
            until(lambda n=number: order or len(list(queue.glob("0*"))) == n)
    for thread in threads:
        thread.join()
    assert order == ["timer", "later"]


def test_a_lone_check_does_not_say_that_it_waits(tree):
    tree.toy()
    assert (
        "waiting"
        not in tree.command(
            "check", "toy", "--rule", "changes", "--rule", "sizes", "--rule", "canaries"
        ).err
    )


def test_lock_files_are_open_to_other_users_under_any_umask(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    previous = os.umask(0o077)
    try:
        with locks.processor(alone=True), locks.claim("a board", wait=False):
            modes = [path.stat().st_mode for path in tmp_path.rglob("*")]
    finally:
        os.umask(previous)
    assert len(modes) >= 2
    assert all(mode & stat.S_IROTH for mode in modes)


def test_a_full_build_disk_is_named(tree, tmp_path):
    """A limit on the size of files stands in for the disk."""
    tree.toy()
    command = [sys.executable, "-m", "pqrig", "test", "toy", "--root", tree.root, "--build", "b"]
    script = "trap '' XFSZ; ulimit -f 4; exec \"$@\""
    answer = subprocess.run(["sh", "-c", script, "sh", *command], capture_output=True, text=True)
    assert answer.returncode != 0
    assert re.search(f"cannot write .*{tmp_path / 'b'}.*: File too large", answer.stderr)


def test_reading_a_small_vector_file_reserves_little(tmp_path):
    import tracemalloc

    from pqrig.vectors.sources import Source

    (tmp_path / "a.rsp").write_text("count = 0\n")
    tracemalloc.start()
    try:
        assert Source(tmp_path / "a.rsp").text == "count = 0\n"
        assert tracemalloc.get_traced_memory()[1] < 20 << 20
    finally:
        tracemalloc.stop()


@pytest.mark.full
@linux_only
@pytest.mark.parametrize("count", [200_000, 1_000_000])
def test_many_samples_take_little_memory(tree, count):
    tree.toy()
    with tree.start_bench("toy", "-i", str(count)) as process:
        _, ended, usage = os.wait4(process.pid, 0)
    assert (ended, tree.rows(operation="sign")[0]["n"]) == (0, str(count))
    assert usage.ru_maxrss < 500 << 10

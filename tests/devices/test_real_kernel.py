"""The hardware path of perf_events, on a real arm64 kernel whose PMU is QEMU's."""

import fcntl
import shlex
import time

import pytest

from devices.guest import booted, download
from harness.conftest import tree

__all__ = ["tree"]
pytestmark = pytest.mark.full
ROOT, USER = (("-p", "aarch64-linux", "--ssh", f"{name}@guest") for name in ("root", "user"))
ON_CPU = "int sched_getcpu(void);\n#define AFTER_SIGN if (timed && sched_getcpu() != %d) abort()"


@pytest.fixture(scope="module")
def machine(build_root, tmp_path_factory):
    packages = build_root / "arm64-packages"
    packages.mkdir(parents=True, exist_ok=True)
    with (packages / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        download(packages)
    with booted(packages, tmp_path_factory.mktemp("guest")) as guest:
        yield guest


@pytest.fixture
def guest(machine, monkeypatch):
    monkeypatch.setenv("PQRIG_SSH", shlex.join(machine.client))
    assert machine.run("echo 3 >/proc/sys/kernel/perf_event_paranoid").returncode == 0
    return machine


def counters(tree):
    return {(row["unit"], row["origin"].split(",")[0]) for row in tree.rows(metric="speed")}


def test_root_gets_cycles_which_are_said_to_be_an_emulators(tree, guest):
    tree.toy()
    tree.toy("slow", "#define AFTER_SIGN for (volatile int i = 0; i < 3000000; i++) {}")
    result = tree.bench("toy", *ROOT)
    assert result.status == 0, result.err
    assert counters(tree) == {("cycles", "perf_events cycles")}
    signs = {r["implementation"]: r for r in tree.rows(operation="sign", metric="speed")}
    assert float(signs["slow"]["min"]) > 3 * float(signs["ref"]["min"]) > 0
    assert signs["ref"]["core"] == "cortex-a72"
    assert "under a hypervisor or an emulator" in signs["ref"]["note"]


def test_a_user_gets_the_clock_until_the_remedy_is_followed(tree, guest):
    tree.toy()
    result = tree.bench("toy", *USER)
    assert (result.status, counters(tree)) == (0, {("ns", "clock_gettime")}), result.err
    assert "Permission denied" in result.err
    assert "perf_event_paranoid=2" in result.err
    assert tree.bench("toy", *USER, "--counter", "perf").status == 1
    guest.run("echo 2 >/proc/sys/kernel/perf_event_paranoid")
    assert tree.bench("toy", *USER).status == 0
    assert counters(tree) == {("cycles", "perf_events cycles")}


@pytest.mark.parametrize("cpu", [0, 1])
def test_timed_programs_run_on_the_chosen_cpu(tree, guest, cpu):
    for each in (0, 1):
        tree.toy(f"on{each}", f'#define timed getenv("PQRIG_PERF")\n{ON_CPU % each}')
    assert tree.bench("toy", *ROOT, "--cpu", cpu).status == 1
    assert tree.measured() == {f"on{cpu}"}
    assert tree.record()["platforms"]["aarch64-linux"]["cpu"] == cpu
    assert "only CPUs [0, 1]" in tree.bench("toy", *ROOT, "--cpu", "2").err


def test_a_lost_connection_leaves_nothing_running_and_the_run_can_be_resumed(tree, guest):
    tree.toy("first")
    tree.toy("second", '#define AFTER_SIGN while (!access("/tmp/wait", F_OK)) creat("/tmp/in", 0)')
    hooks = tree.root / "crypto_sign/toy/second/hooks.h"
    hooks.write_text("#include <fcntl.h>\n#include <unistd.h>\n" + hooks.read_text())
    guest.run("rm -f /tmp/in; touch /tmp/wait")
    process = tree.start_bench("toy", *ROOT)
    while process.poll() is None and guest.run("test -e /tmp/in").returncode:
        time.sleep(0.2)
    guest.run("kill -9 $(pidof dropbear | tr ' ' '\\n' | grep -vx 1)")
    _, errors = process.communicate(timeout=120)
    assert (process.returncode, "lost the connection to ssh root@guest" in errors) == (1, True)
    assert tree.measured() == {"first"}
    assert guest.run("pidof image; ls -d /tmp/pqrig-*").stdout == ""
    guest.run("rm /tmp/wait")
    assert tree.bench("toy", *ROOT, "--resume").status == 0
    assert tree.measured() == {"first", "second"}

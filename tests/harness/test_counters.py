"""perf_events, through a software event, and through system calls that answer as a PMU's would."""

import os
from pathlib import Path

import pytest

from figures.test_processes import descendants, linux_only
from pqrig.targets import local
from pqrig.targets.processor import Processor

PLATFORM = """extends = "host/platform.toml"
hal = ["hal/posix.c", "hal/posix_counter.c", "kernel.c"]
toolchain.ldflags = ["-pthread", "-Wl,--wrap=syscall,--wrap=read"]
"""
KERNEL = """#include <errno.h>
#include <linux/perf_event.h>
#include <stdint.h>
#include <sys/syscall.h>
long __wrap_syscall(long number, struct perf_event_attr *a, int pid, int cpu) {
    int user_cycles = number == SYS_perf_event_open && a->type == PERF_TYPE_HARDWARE &&
        a->config == PERF_COUNT_HW_CPU_CYCLES && !a->exclude_user &&
        !a->disabled && a->read_format == 3 && pid == 0 && cpu == -1;
    errno = user_cycles ? (%(errno)s) : EINVAL;
    return errno ? -1 : 99;
}
long __wrap_read(int fd, uint64_t *out, unsigned long size) {
    static uint64_t n;
    n++, out[0] = %(value)s, out[1] = 10 * n, out[2] = %(running)s;
    return fd == 99 && size == 24 ? %(length)s : -1;
}
"""
WORKING = {
    "errno": "a->exclude_kernel ? 0 : EACCES",
    "value": "5 * n",
    "running": "10 * n",
    "length": "24",
}


def pmu(tree, **behaviour):
    tree.toy()
    tree.write("platforms/pmu/platform.toml", PLATFORM)
    tree.write("platforms/pmu/kernel.c", KERNEL % (WORKING | behaviour))


def units(tree):
    return {(row["unit"], row["origin"]) for row in tree.rows(metric="speed")}


def test_a_software_event_runs_the_real_perf_events_path(tree):
    tree.toy(hooks="#define AFTER_SIGN for (volatile int i = 0; i < 100000; i++) {}")
    result = tree.bench("toy", "--counter", "task-clock")
    if "perf_event_open failed" in result.err:
        assert (result.status, "perf_event_paranoid" in result.err) == (1, True)
        pytest.skip("perf_event_open is not permitted here")
    assert result.status == 0
    assert units(tree) == {("ns", "perf_events task-clock")}
    assert float(tree.rows(operation="sign", metric="speed")[0]["min"]) > 0


def test_a_working_pmu_gives_user_mode_cycles(tree):
    pmu(tree)
    assert tree.bench("toy", "-p", "pmu").status == 0
    assert units(tree) == {("cycles", "perf_events cycles, user mode")}


@pytest.mark.parametrize("counter", ["auto", "perf"])
@pytest.mark.parametrize(
    ("errno", "modes"),
    [
        ("a->exclude_kernel || a->exclude_hv ? EOPNOTSUPP : 0", "user and kernel mode"),  # an A9
        ("a->exclude_guest ? 0 : EOPNOTSUPP", "user mode"),  # Apple's
    ],
)
def test_a_pmu_that_refuses_the_usual_exclusions_says_what_it_counted(tree, errno, modes, counter):
    pmu(tree, errno=errno)
    assert tree.bench("toy", "-p", "pmu", "--counter", counter).status == 0
    assert units(tree) == {("cycles", f"perf_events cycles, {modes}")}


def test_without_a_pmu_times_are_in_ns_and_that_is_said_once(tree):
    pmu(tree, errno="ENOENT")
    tree.toy("second")
    result = tree.bench("toy", "-p", "pmu")
    assert result.status == 0
    assert result.err.count("times are in ns") == 1
    assert units(tree) == {("ns", "clock_gettime, monotonic")}
    assert "cycles" not in result.out


@pytest.mark.parametrize(
    ("behaviour", "cause"),
    [
        ({"errno": "EACCES"}, "Permission denied"),
        ({"value": "0"}, "it reads zero"),
        ({"running": "6 * n"}, "multiplexed"),
        ({"length": "0"}, "multiplexed"),
    ],
)
def test_perf_that_is_asked_for_and_fails_is_an_error(tree, behaviour, cause):
    pmu(tree, **behaviour)
    result = tree.bench("toy", "-p", "pmu", "--counter", "perf")
    assert (result.status, result.out) == (1, "")
    assert cause in result.err
    assert "perf_event_paranoid" in result.err


def test_multiplexing_that_starts_in_mid_run_fails_the_job(tree):
    pmu(tree, running="n < 45 ? 10 * n : 440")
    result = tree.bench("toy", "-p", "pmu")
    assert result.status == 1
    assert "failed: toy/ref" in result.err
    assert "multiplexed" in result.err
    assert tree.rows() == []


def test_the_doctor_says_how_to_mend_a_denied_counter(tree):
    pmu(tree, errno="EACCES")
    result = tree.command("doctor", "-p", "pmu")
    assert result.status == 0
    assert "sysctl kernel.perf_event_paranoid=2" in result.out
    assert "setprop security.perf_harden 0" in result.out
    assert "ok      pmu counter clock" in result.out


@linux_only
def test_the_clock_is_read_under_load_and_a_hypervisors_cycles_say_so(tree, monkeypatch):
    def survey():
        commands = (Path(f"/proc/{pid}/cmdline").read_bytes() for pid in descendants(os.getpid()))
        khz = "2400000" if any(b"while :" in each for each in commands) else "600000"
        files = {"scaling_cur_freq": khz, "scaling_governor": "ondemand"}
        folder = f"/sys/devices/system/cpu/cpu{max(os.sched_getaffinity(0))}/cpufreq"
        system = f"Linux 6 {os.uname().machine}"
        return Processor(
            system, "flags : hypervisor", {f"{folder}/{k}": v for k, v in files.items()}
        )

    monkeypatch.setattr(local, "_survey", survey)
    pmu(tree)
    result = tree.bench("toy", "-p", "pmu")
    assert tree.record()["platforms"]["pmu"]["clock_mhz"] == "2400"
    assert "under a hypervisor or an emulator" in result.out

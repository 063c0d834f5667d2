"""Runs across virtual boards, in one process and on a real Dask cluster on loopback."""

import os
import signal
import subprocess
import sys
import threading
from collections import Counter
from contextlib import ExitStack

import pytest

from boards.conftest import openocd
from devices.phone import free_port
from figures.test_processes import FOREVER, linux_only, spinning, until
from harness.conftest import tree
from pqrig import InputError, Request, locks
from pqrig.api import station
from pqrig.api.runner import RunSpec
from pqrig.lab.sites import Here
from pqrig.targets.serial_port import open_port, read_report
from virtual_board import PLATFORM, VirtualBoard

__all__ = ["openocd", "tree"]
JOBS = [f"ref{n}" for n in range(5)]


@pytest.fixture
def boards(tree, tmp_path, openocd):
    """Three of one platform, with a lab file for them."""
    tree.write("platforms/desk/platform.toml", PLATFORM)
    for name in JOBS:
        tree.toy(name)
    with ExitStack() as stack:
        found = {name: stack.enter_context(VirtualBoard(tmp_path / name)) for name in "abc"}
        tables = (
            f"[boards.{name}]\nplatform = 'desk'\nuart = '{board.port}'\nprobe = '{board.probe}'\n"
            for name, board in found.items()
        )
        (tmp_path / "lab.toml").write_text("".join(tables))
        yield found


def on_first_line(board, action):
    def wire(line):
        board.wire = lambda line: line
        action()
        return line

    board.wire = wire


def assert_each_job_once(tree, platforms):
    assert {job["status"] for job in tree.record()["jobs"]} == {"passed"}
    rows = tree.rows("samples.csv", operation="sign", metric="speed")
    counts = Counter((row["platform"], row["implementation"]) for row in rows)
    assert counts == {(platform, name): 3 for platform in platforms for name in JOBS}


@pytest.fixture
def cluster(tmp_path, build_root):
    """Returns the scheduler's address, a way to start a worker, and the scheduler's process."""
    port, processes = free_port(), []
    shared = {"PQRIG_BUILD": str(build_root)}
    loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, *loopback]
        with (tmp_path / "dask.log").open("a") as log:
            processes.append(subprocess.Popen(command, env=os.environ | shared, stderr=log))
        return processes[-1]

    def worker(resources):
        return start("worker", address, "--no-nanny", "--nthreads", "3", "--resources", resources)

    address = f"tcp://127.0.0.1:{port}"
    yield address, worker, start("scheduler", "--port", str(port))
    for process in processes:
        process.kill()
        process.wait()


@pytest.mark.full
def test_a_lost_board_and_a_killed_worker_lose_no_job(tree, boards, cluster):
    from distributed import Client

    address, worker, _ = cluster
    _, doomed = worker("a=1 b=1"), worker("c=1")
    with Client(address, timeout=60) as client:
        client.wait_for_workers(2, timeout=60)
    on_first_line(boards["b"], boards["b"].unplug)
    on_first_line(boards["c"], doomed.kill)
    places = ("--lab", "lab.toml", "--scheduler", address, "-p", "desk", "-p", "sim-cortex-m4")
    result = tree.bench("toy", "--keccak", "lazy-3of4", *places)
    assert result.status == 0, result.err
    assert "going on without b" in result.err
    assert "going on without c: no worker serves c" in result.err
    assert_each_job_once(tree, ["desk", "sim-cortex-m4"])


@pytest.mark.full
def test_boards_work_at_once_and_a_second_run_is_kept_off(tree, boards):
    with locks.claim(f"the probe {boards['b'].probe}", wait=False):
        result = tree.bench("toy", "--lab", "lab.toml")
    assert result.status == 2
    assert "another pqrig run is measuring" in result.err

    meeting = threading.Barrier(3)
    for board in boards.values():
        on_first_line(board, lambda: meeting.wait(timeout=60))
    result = tree.bench("toy", "--keccak", "lazy-3of4", "--lab", "lab.toml")
    assert result.status == 0, result.err
    assert not meeting.broken
    assert_each_job_once(tree, ["desk"])
    assert tree.record()["platforms"]["desk"]["stations"] == ["a", "b", "c"]


def test_an_interrupted_lab_stops_waiting_for_its_boards():
    here, started = Here(), threading.Event()
    board, line = os.openpty()

    def listen():
        with open_port(os.ttyname(line), 38400) as port:
            started.set()
            read_report(port, image=None, receiver=None, wiring="the wires")

    listening = here.executor(station=None).submit(listen)
    assert started.wait(60)
    here.close()
    assert listening.exception().reason == "interrupted"
    os.close(board)
    os.close(line)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "the lab has none"),
        ("[boards.a]\nplatfrom = 'host'", "boards.a.platfrom: unknown key"),
        ("[boards.a]\nplatform = 'sim-cortex-m5'", "a: unknown platform 'sim-cortex-m5'"),
    ],
)
def test_a_bad_lab_file_is_explained(pqrig, tmp_path, text, words):
    (tmp_path / "lab.toml").write_text(text)
    result = pqrig("bench", "--lab", "lab.toml")
    assert result.status == 2
    assert words in result.err


def started(address, worker):
    from distributed import Client

    process = worker("a=1")
    with Client(address, timeout=60) as client:
        client.wait_for_workers(1, timeout=60)
    return process


@pytest.mark.full
@linux_only
def test_an_interrupt_ends_the_job_on_its_worker_and_a_lost_scheduler_is_explained(tree, cluster):
    address, worker, scheduler = cluster
    serving = started(address, worker)
    tree.toy(hooks=FOREVER)
    asked = "toy", "-p", "qemu-aarch64", "--keccak", "portable", "--scheduler", address
    interruptible = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    for end, words in ((None, "interrupted"), (scheduler.kill, "error: lost the scheduler")):
        with tree.start_bench(*asked, preexec_fn=interruptible) as process:
            until(lambda: spinning(serving.pid))
            end() if end else process.send_signal(signal.SIGINT)
            _, err = process.communicate()
        assert (words in err, "Traceback" in err) == (True, False), err
        until(lambda: not spinning(serving.pid))


def test_a_worker_with_other_code_is_refused(tree):
    request = Request.of(select="toy", platform="sim-cortex-m4")
    with pytest.raises(InputError, match="differs from this one"):
        station.job_list(station.Errand(RunSpec("bench", request), "another", ""), roots=[])

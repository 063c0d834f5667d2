"""Fixtures for all tests. Builds go to one lasting folder, so reruns are quick."""

import os
import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest

from pqrig import cli, packages
from pqrig.build import build_image
from pqrig.build.programs import Program
from pqrig.catalog import TREE, load_catalog
from pqrig.errors import JobFailure
from pqrig.plan import Selection, plan_schemes
from pqrig.plan.jobs import BuildSettings
from pqrig.targets import connect
from pqrig.targets.base import Limits

# Before any test has changed it.
PATH = os.environ["PATH"]
MISSING = re.compile(r"(?:cannot find the program|No such file or directory:) '([\w-]+)'")
ERRORS = pytest.StashKey[list]()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """A test that fails for want of a tool that this system lacks is skipped, and says which."""
    report = yield
    if report.failed and call.excinfo:
        named = MISSING.findall("\n".join([report.longreprtext, *item.stash.get(ERRORS, [])]))
        for name in named:
            if packages.commands(name) and not shutil.which(name, path=PATH):
                report.outcome = "skipped"
                report.longrepr = (str(item.path), 0, f"Skipped: {name} is not installed")
    return report


@dataclass
class Result:
    status: int
    out: str
    err: str


@pytest.fixture(scope="session")
def build_root():
    base = Path(os.environ.get("PQRIG_BUILD", TREE / "build"))
    return base.absolute() / "tests"


@pytest.fixture(scope="session", autouse=True)
def _private_locks(tmp_path_factory):
    """Tests time nothing that matters, so they neither wait for real runs nor hold them up."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TMPDIR", str(tmp_path_factory.mktemp("locks")))
        patch.setattr(tempfile, "tempdir", None)
        yield


@pytest.fixture(scope="session")
def shared():
    """The folder of public vectors and samples beside the checkout. Skips without it."""
    folder = TREE.parent / "shared"
    if not (folder / "vectors").is_dir():
        pytest.skip("the public test vectors are not beside the checkout")
    return folder


@pytest.fixture(scope="session")
def catalog():
    return load_catalog()


@pytest.fixture(scope="session")
def host(catalog):
    return connect(catalog.platform("host"))


@pytest.fixture
def pqrig(build_root, tmp_path, monkeypatch, capsys, request):
    """Runs a command line in this process, in an empty folder, with warnings as errors."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PQRIG_BUILD", str(build_root))
    monkeypatch.setenv("PQRIG_WERROR", "1")

    def run(*arguments):
        capsys.readouterr()
        status = cli.run([str(argument) for argument in arguments])
        result = Result(status, *capsys.readouterr())
        request.node.stash.setdefault(ERRORS, []).append(result.out + result.err)
        return result

    return run


@pytest.fixture
def passes(pqrig):
    """Runs `pqrig test`, which must succeed, and returns how many jobs passed."""

    def run(*arguments):
        result = pqrig("test", *arguments)
        assert result.status == 0, result.err
        return result.out.count("passed: ")

    return run


@pytest.fixture(scope="session")
def run_c(catalog, build_root):
    """Builds a C file with a `main` against a scheme, and returns its output.

    run_c(path, "slh-dsa-shake-128f", backends={"keccak": "avx2-x4"}, sanitized=True)
    """

    def run(
        source,
        select,
        *,
        platform="host",
        backends=None,
        sanitized=False,
        defines=None,
        stdin=b"",
        catalog=catalog,
    ):
        target = connect(catalog.platform(platform))
        cflags = ("-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")
        settings = BuildSettings(cflags=cflags if sanitized else (), werror=True)
        plan = plan_schemes(
            catalog, target.machine, Selection([select], (), backends or {}, settings)
        )
        if not plan.jobs and re.search("lacks|is for", plan.problems[0]):
            pytest.skip(plan.problems[0])
        assert not plan.problems
        program = Program(source.stem, (source,), random="seeded", defines=defines or {})
        try:
            return target.run(
                build_image(plan.jobs[0], program, build_root), Limits(600), stdin=stdin
            )
        except JobFailure as failure:
            pytest.fail(f"{failure}\n{failure.log[-4000:]}")

    return run

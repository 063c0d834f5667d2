"""The classes of pqm4's `mupq.mupq`. They print as pqm4's do, and store pqrig's runs."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import closing
from typing import ClassVar

import pqrig
from pqrig.api.building import build_programs
from pqrig.api.workspace import Workspace
from pqrig.cli.console import Console, say
from pqrig.errors import JobFailure


class _Case(ABC):
    def __init__(self, settings: pqrig.Request, platform: object = None) -> None:
        self.settings, self.platform = settings, platform

    def test_all(self, names: Sequence[str] = ()) -> int:
        """0 if all went well. No name means every scheme, and `--exclude` inverts the list."""
        schemes = [name for name in names if not name.startswith("-")]
        excluding = "--exclude" in names
        request = self.settings.but(
            select="*" if excluding or not schemes else schemes, exclude=schemes * excluding
        )
        with closing(Console(request.command_line)) as console:
            console.announces = True
            try:
                return int(self._fails(request, console))
            except pqrig.PqrigError as error:
                say(f"error: {error}")
                return error.exit_status

    @abstractmethod
    def _fails(self, request: pqrig.Request, console: Console) -> bool: ...


def _failed(run: pqrig.Run) -> bool:
    return any(job.status == "failed" for job in run.statuses)


class SimpleTest(_Case):
    def _fails(self, request: pqrig.Request, console: Console) -> bool:
        return _failed(pqrig.test(request, progress=console))


class TestVectors(_Case):
    __test__ = False  # pytest would take it for tests.

    def _fails(self, request: pqrig.Request, console: Console) -> bool:
        return _failed(pqrig.test(request, testvectors=True, progress=console))


class _Benchmark(_Case):
    metric: ClassVar[str]

    def _fails(self, request: pqrig.Request, console: Console) -> bool:
        return _failed(pqrig.bench(request, metrics=self.metric, progress=console))


class StackBenchmark(_Benchmark):
    metric = "stack"


class SpeedBenchmark(_Benchmark):
    metric = "speed"


class HashingBenchmark(_Benchmark):
    metric = "hashing"


class SizeBenchmark(_Benchmark):
    metric = "size"


class BuildAll(_Case):
    def _fails(self, request: pqrig.Request, console: Console) -> bool:
        built = dict(build_programs(Workspace(request), console))
        failures = {label: each for label, each in built.items() if isinstance(each, JobFailure)}
        for label in built:
            console.announce(label, "failed" if label in failures else "passed")
        for label, failure in failures.items():
            say(f"failed: {label}: {failure}")
        return bool(failures)


class _Converter:
    format: ClassVar[str]

    def convert(self) -> None:
        """Prints the newest figures of every job under `results/local`."""
        print(pqrig.load(latest=True).table(format=self.format), end="")


class CsvConverter(_Converter):
    format = "pqm4-csv"


class MarkdownConverter(_Converter):
    format = "pqm4-md"

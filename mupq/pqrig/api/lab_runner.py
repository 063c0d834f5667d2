"""A run's jobs across the stations of a lab."""

import secrets
from collections.abc import Callable, Collection, Generator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import closing
from dataclasses import replace
from typing import Any, TypeVar

from pqrig.api import station
from pqrig.api.events import Advanced, Progress
from pqrig.api.performing import ended
from pqrig.api.planning import Winners
from pqrig.api.runner import JobList, RunSpec
from pqrig.api.workspace import Problems
from pqrig.errors import InputError, PqrigError
from pqrig.lab.dispatch import dispatch
from pqrig.lab.file import Station, read_lab
from pqrig.lab.sites import Cluster, Here
from pqrig.request import Request
from pqrig.results.summary import Finished

T = TypeVar("T")


def _stations(request: Request) -> list[Station]:
    """A platform that is named, and that the lab lacks, needs no station of the lab's."""
    found = read_lab(request.lab) if request.lab else []
    found = [each for each in found if not request.platform or each.platform in request.platform]
    bare = request.platform or (() if found else request.platforms)
    return found + [Station("", name) for name in bare if all(s.platform != name for s in found)]


class LabRunner:
    def __init__(self, spec: RunSpec, progress: Progress) -> None:
        request, self.progress = spec.request, progress
        self.problems, self.what_runs = Problems(request), request.what_runs
        self.labels: dict[str, list[str]] = {}
        self.groups: dict[str, list[Station]] = {}
        self.claims: dict[Station, list[str]] = {}
        tokens = station.installation_digest() if request.scheduler else "", secrets.token_hex(8)
        self.errands = {
            each: station.Errand(
                replace(spec, request=request.but(**each.options, platform=each.platform)), *tokens
            )
            for each in _stations(request)
        }
        self.site = Cluster(request.scheduler) if request.scheduler else Here()
        try:
            with self.site.in_touch():
                self.roots = self.site.parcels(request.root)
                self._form_groups()
        except BaseException:
            self.close()
            raise
        claimed = {device for devices in self.claims.values() for device in devices}
        self.devices = [] if self.site.remote else sorted(claimed)

    def _form_groups(self) -> None:
        """Stations share jobs only if their cores are alike. Else each kind gets its own name."""
        kinds: dict[str, dict[tuple[str, frozenset[str]], list[Station]]] = {}
        asked = {s: self._submit(s, station.identify) for s in self.errands if self._present(s)}
        for each, future in asked.items():
            if found := self._answer(each, future):
                self.claims[each], core, features = found
                if self.site.remote and found[0] and not each.name:
                    raise InputError(
                        f"with --scheduler, {each.platform} needs an entry in a --lab file"
                    )
                kinds.setdefault(each.platform, {}).setdefault((core, features), []).append(each)
        for platform, alike in kinds.items():
            for stations in alike.values():
                name = platform if len(alike) == 1 else f"{platform}@{stations[0].name}"
                self.groups[name] = stations
                if name != platform:
                    self._amend(stations, alias=name)

    def _present(self, each: Station) -> bool:
        if not (present := self.site.reachable(each)):
            resource = f" with --resources {each.name}=1" * bool(each.name)
            name = each.name or each.platform
            self.problems.report([f"no worker serves {name}. Start one{resource}."])
        return present

    def _amend(self, stations: Sequence[Station], **changes: Any) -> None:
        for each in stations:
            errand = self.errands[each]
            self.errands[each] = replace(errand, spec=replace(errand.spec, **changes))

    def _submit(self, each: Station, work: Callable[..., T], *more: Any) -> "Future[T]":
        return self.site.executor(each).submit(work, self.errands[each], self.roots, *more)

    def _answer(self, each: Station, future: "Future[T]") -> T | None:
        try:
            return future.result()
        except PqrigError as error:
            self.problems.report([f"{each.name or each.platform}: {error}"])
            return None

    def job_list(self) -> JobList:
        whole = JobList({}, [], Winners(), self.problems)
        for name, stations in self.groups.items():
            with self.site.in_touch():
                answers = (self._answer(s, self._submit(s, station.job_list)) for s in stations)
                part = next(filter(None, answers), None)
            if part:
                served = {"stations": [each.name for each in stations if each.name]}
                for platform, record in part.platforms.items():
                    whole.platforms[platform] = record.model_copy(update=served)
                whole.jobs.extend(part.jobs)
                whole.winners.update(part.winners)
                self.problems.report(part.problems)
                self.labels[name] = [job.label for job in part.jobs]
                self._amend(stations, winners=part.winners)
        if not whole.jobs and (self.problems or not self.what_runs):
            raise InputError("nothing to run")
        return whole

    def _by_group(self, labels: Sequence[str]) -> dict[str, list[str]]:
        wanted = set(labels)
        return {name: [e for e in some if e in wanted] for name, some in self.labels.items()}

    def digests(self, labels: Sequence[str]) -> Mapping[str, Collection[str]]:
        found: dict[str, set[str]] = {label: set() for label in labels}
        with self.site.in_touch():
            asked = {
                each: self._submit(each, station.digests, some)
                for name, some in self._by_group(labels).items()
                for each in self.groups[name]
            }
            for each, future in asked.items():
                for label, some in (self._answer(each, future) or {}).items():
                    found[label].update(some)
        return found

    def perform(self, labels: Sequence[str]) -> Generator[Finished, None, None]:
        def start(each: Station, label: str) -> "Future[Finished]":
            return self._submit(each, station.perform, label)

        self.progress(Advanced("running", 0, len(labels)))
        with self.site.in_touch():
            seats = {
                name: [s for s in some for _ in range(1 if self.claims[s] else self.site.cores)]
                for name, some in self.groups.items()
            }
            arriving: Any = dispatch(self._by_group(labels), seats, start, self.site.reachable)
            with closing(arriving):
                for done, finished in enumerate(arriving, start=1):
                    yield finished
                    self.progress(ended(finished, done, len(labels)))

    def close(self) -> None:
        self.site.close()

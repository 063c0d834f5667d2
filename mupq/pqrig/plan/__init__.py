"""Turns what the user asked for into jobs."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from pqrig import compat
from pqrig.catalog import Catalog
from pqrig.catalog.kernels import Kernel
from pqrig.catalog.manifest import HASHES, Hash
from pqrig.catalog.schemes import Implementation
from pqrig.errors import InputError, Unavailable
from pqrig.kinds import SIGNATURE
from pqrig.plan.backends import BackendChooser
from pqrig.plan.jobs import MESSAGE_BYTES, BackendPair, BuildSettings, Job, Machine
from pqrig.plan.selection import match_implementations, match_names, matches, names_implementation


@dataclass(frozen=True)
class Selection:
    select: Sequence[str] = ()  # nothing means the families' defaults, or every kernel
    exclude: Sequence[str] = ()
    backends: Mapping[Hash, str] = field(default_factory=dict)  # as the options spell them
    settings: BuildSettings = field(default_factory=BuildSettings)
    message_bytes: int | None = None


@dataclass(frozen=True)
class Plan:
    jobs: tuple[Job, ...]
    problems: tuple[str, ...]  # one for each part of the request that had to be left out
    unavailable: frozenset[str] = frozenset()  # those of them that another platform would not have


def plan_schemes(catalog: Catalog, machine: Machine, request: Selection) -> Plan:
    """A job for each selected implementation and each choice of its backends."""
    planner = _Planner(catalog, machine, request)
    message_bytes = MESSAGE_BYTES if request.message_bytes is None else request.message_bytes
    return planner.finish(
        [
            job
            for each in planner.implementations()
            for job in planner.jobs(each, None, message_bytes)
        ]
    )


def plan_kernels(catalog: Catalog, machine: Machine, request: Selection) -> Plan:
    """A job for each selected kernel on each backend, or implementation, that has it."""
    planner = _Planner(catalog, machine, request)
    return planner.finish([job for each in planner.kernels() for job in planner.kernel_jobs(each)])


class _Planner:
    def __init__(self, catalog: Catalog, machine: Machine, request: Selection) -> None:
        self.catalog = catalog
        self.machine = machine
        self.request = request
        self.problems: list[str] = []
        self.unavailable: set[str] = set()
        self.choosers = {hash_: BackendChooser(catalog, machine, hash_) for hash_ in HASHES}
        self.chosen: dict[Hash, list[BackendPair]] = {hash_: [] for hash_ in request.backends}
        for hash_, words in request.backends.items():
            for word in words.split(","):
                with self.noting_problems():
                    self.chosen[hash_] += self.choosers[hash_].parse(word)

    @contextmanager
    def noting_problems(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.problems.append(str(error))
            if isinstance(error, Unavailable):
                self.unavailable.add(str(error))

    def finish(self, jobs: Sequence[Job]) -> Plan:
        if not jobs and not self.problems:
            self.problems.append(
                f"the selection leaves nothing to run on {self.machine.platform.name}"
            )
        distinct = {job.label: job for job in jobs}
        problems = tuple(dict.fromkeys(self.problems))
        return Plan(tuple(distinct.values()), problems, frozenset(self.unavailable))

    def implementations(self) -> list[Implementation]:
        chosen: list[Implementation] = []
        for selector in self.request.select:
            with self.noting_problems():
                found = match_implementations(self.catalog, selector)
                if not names_implementation(selector):
                    found = [each for each in found if each.default] or found
                runnable = [each for each in found if not self.machine.obstacle(each)]
                if not runnable:
                    raise Unavailable(f"{found[0].label} {self.machine.obstacle(found[0])}")
                chosen += runnable
        if not self.request.select:
            usual = (e for e in self.catalog.implementations if e.default and e.scheme.default)
            chosen = [each for each in usual if not self.machine.obstacle(each)]
        for selector in self.request.exclude:
            with self.noting_problems():
                unwanted = {each.label for each in match_implementations(self.catalog, selector)}
                chosen = [each for each in chosen if each.label not in unwanted]
        return self.verifiers(chosen) if self.request.settings.verifies_only else chosen

    def verifiers(self, chosen: Sequence[Implementation]) -> list[Implementation]:
        """A KEM is a problem only where it is named in full."""
        named = {selector.partition("/")[0] for selector in self.request.select}
        kems = {each.scheme.name for each in chosen if each.scheme.kind != SIGNATURE.name}
        self.problems += (f"{name} is a KEM, and has no verify" for name in sorted(kems & named))
        return [each for each in chosen if each.scheme.name not in kems]

    def kernels(self) -> list[Kernel]:
        def named(patterns: Sequence[str]) -> list[str]:
            names = []
            for pattern in patterns:
                with self.noting_problems():
                    names += match_names("kernel", pattern, self.catalog.kernels)
            return names

        unwanted = named(self.request.exclude)
        wanted = named(self.request.select or ["*"])
        return [self.catalog.kernels[name] for name in wanted if name not in unwanted]

    def pairs(self, hash_: Hash, most_lanes: int | None) -> list[BackendPair]:
        chooser = self.choosers[hash_]
        if hash_ not in self.chosen:
            return [chooser.default(most_lanes)]
        pairs = []
        for word in self.request.backends[hash_].split(","):
            with suppress(InputError):  # noted when it was first read
                pairs += chooser.parse(word, most_lanes)
        return pairs

    def jobs(
        self, implementation: Implementation, kernel: Kernel | None, message_bytes: int
    ) -> Iterator[Job]:
        hashes = [hash_ for hash_ in HASHES if hash_ in implementation.hashes]
        with self.noting_problems():
            axes = [self.pairs(hash_, implementation.most_lanes) for hash_ in hashes]
            for pairs in itertools.product(*axes):
                if not implementation.batched:
                    pairs = tuple(BackendPair(pair.serial, pair.serial) for pair in pairs)
                backends = dict(zip(hashes, pairs, strict=True))
                yield self.job(implementation, kernel, backends, message_bytes)

    def kernel_jobs(self, kernel: Kernel) -> Iterator[Job]:
        facts, asked = kernel.facts, self.request.message_bytes
        length = asked if facts.any_length and asked is not None else facts.input_bytes
        with self.noting_problems():
            if facts.hash is None:
                for each in self.kernel_hosts(kernel):
                    yield from self.jobs(each, kernel, length)
                return
            pairs = self.chosen.get(facts.hash)
            for pair in self.choosers[facts.hash].parse("all") if pairs is None else pairs:
                if kernel.runs_on(pair.batched):
                    yield self.job(None, kernel, {facts.hash: self.isolated(pair)}, length)

    def kernel_hosts(self, kernel: Kernel) -> list[Implementation]:
        """A kernel calls inner functions. So one of a family is not for plain folders, and one that
        lies in a plain folder is not for others."""
        named = match_implementations(self.catalog, str(kernel.facts.scheme))
        family = any(e.family and kernel.source.is_relative_to(e.include[-1]) for e in named)
        homes = [each.folder for each in named if not each.family]
        home = next(filter(kernel.source.is_relative_to, homes), None)
        hosts = [
            each
            for each in named
            if each.family or not family or names_implementation(str(kernel.facts.scheme))
            if home in (None, each.folder)
            if not any(matches(each.name, name) for name in kernel.facts.left_out)
        ]
        runnable = [each for each in hosts if not self.machine.obstacle(each)]
        if not runnable and kernel.name in self.request.select:
            cause = (
                f"{hosts[0].label} {self.machine.obstacle(hosts[0])}" if hosts else "none is left"
            )
            raise Unavailable(f"the kernel {kernel.name} has no implementation to run on: {cause}")
        return runnable

    def isolated(self, pair: BackendPair) -> BackendPair:
        """A kernel times the batched backend alone: its partner must bring no further features."""
        spare = self.choosers[pair.batched.hash].spare(pair.batched.needs)
        return BackendPair(pair.batched, spare.serial) if spare and pair.batched.lanes > 1 else pair

    def job(
        self,
        implementation: Implementation | None,
        kernel: Kernel | None,
        backends: Mapping[Hash, BackendPair],
        message_bytes: int,
    ) -> Job:
        features = {need for pair in backends.values() for b in pair.both for need in b.needs}
        features |= implementation.needs if implementation else set()
        spares = {h: self.choosers[h].spare(features) for h in HASHES if h not in backends}
        return Job(
            machine=self.machine,
            implementation=implementation,
            kernel=kernel,
            backends=backends,
            spare_backends={hash_: pair for hash_, pair in spares.items() if pair},
            settings=self.request.settings,
            message_bytes=message_bytes,
        )


compat.add_former_names(__name__)

"""Turns `--keccak` and its kin into pairs of backends."""

from collections.abc import Iterable, Set

from pqrig.catalog import Catalog
from pqrig.catalog.backends import Backend
from pqrig.catalog.manifest import Hash
from pqrig.errors import InputError, Unavailable, unknown
from pqrig.plan.jobs import BackendPair, Machine


class BackendChooser:
    """The backends of one hash, as one machine sees them."""

    def __init__(self, catalog: Catalog, machine: Machine, hash_: Hash) -> None:
        self.machine = machine
        self.hash = hash_
        self.known = [backend for backend in catalog.backends if backend.hash == hash_]
        self.available = [backend for backend in self.known if not machine.obstacle(backend)]

    def default(self, most_lanes: int | None = None) -> BackendPair:
        """The pair that the platform names if it can run, or else those of the highest priority."""
        named = {**self.machine.favourites, **self.machine.platform.facts.defaults}.get(self.hash)
        lacking = {b.name for b in self.known} - {b.name for b in self.available}
        if named and lacking.isdisjoint(named.split("+")):
            batched, _, serial = named.partition("+")
            return self._pair(self._named(batched), self._named(serial) if serial else None)
        filled = (b for b in self.available if most_lanes is None or b.lanes <= most_lanes)
        return self._pair(self._best(filled), None)

    def parse(self, word: str, most_lanes: int | None = None) -> list[BackendPair]:
        """The pairs for `all`, `default`, `BATCHED` or `BATCHED+SERIAL`."""
        batched, plus, serial = (part.strip() for part in word.partition("+"))
        partner = self._named(serial) if plus else self.default().serial
        if word.strip() == "default":
            return [self.default(most_lanes)]
        if batched == "all":
            return [self._pair(backend, partner) for backend in self.available]
        pair = self._pair(self._named(batched), partner)
        if plus and pair.serial != partner:
            raise InputError(f"--{self.hash} {word}: {batched} has one lane, so name it alone")
        return [pair]

    def spare(self, features: Set[str]) -> BackendPair | None:
        """A serial backend that needs no more than `features`, for a hash that is not in use."""
        modest = [b for b in self.available if b.lanes == 1 and b.needs <= features]
        return self._pair(self._best(modest), None) if modest else None

    def _pair(self, batched: Backend, serial: Backend | None) -> BackendPair:
        if serial is not None and serial.lanes != 1:
            raise InputError(
                f"--{self.hash}: {serial.name} has {serial.lanes} lanes, "
                "but the backend after '+' must be serial"
            )
        if batched.lanes == 1:
            return BackendPair(batched, batched)
        return BackendPair(batched, serial or self._best(b for b in self.available if b.lanes == 1))

    def _best(self, candidates: Iterable[Backend]) -> Backend:
        design = self.machine.microarchitecture
        best = max(candidates, key=lambda b: b.priorities.get(design, b.priority), default=None)
        if best is None:
            raise InputError(f"no serial {self.hash} backend runs on {self.machine.platform.name}")
        return best

    def _named(self, name: str) -> Backend:
        namesakes = [backend for backend in self.known if backend.name == name]
        if not namesakes:
            raise unknown(f"{self.hash} backend", name, {backend.name for backend in self.known})
        backend = max(namesakes, key=lambda each: each.arch in ("any", self.machine.arch))
        if obstacle := self.machine.obstacle(backend):
            raise Unavailable(f"the {self.hash} backend {name} is unavailable: it {obstacle}")
        return backend

"""The hashing share of code that brings its own hash, which pqrig's counters are not in."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from pqrig.build.programs import lean_program
from pqrig.run.samples import Series
from pqrig.targets.base import Profiler

if TYPE_CHECKING:
    from pqrig.run.measure import Task
    from pqrig.sim.profile import Profile

_HASH = re.compile(r"keccak|f1600|shake|sha3|sha2|sha_?(384|512)|haraka", re.IGNORECASE)
_API = re.compile(r"crypto_(sign|kem)")
_MOST_NAMED = 4


def attribute(task: "Task", *, calls_ours: bool) -> Iterator[Series | str]:
    """On a model, by the names of functions. Elsewhere there is only the reason for no figure."""
    cause = "it brings a hash of its own" if calls_ours else "it calls none of pqrig's hashes"
    if not isinstance(task.target, Profiler):
        yield f"no hashing share, since {cause}. A model can attribute it by function"
        return
    parameters = replace(task.parameters["hashing"], iterations=1, warmup=0)
    loaded = task.loaded("speed", parameters, lean_program("speed", task.job.driver))
    found = {name: _hashing(each) for name, each in task.target.profile(*loaded)[1].items()}
    names = sorted({name for _, entries in found.values() for name in entries})
    if not names:
        yield f"no hashing share, since {cause}, and no function of it is named like one"
        return
    listed = ", ".join(names[:_MOST_NAMED]) + " and others" * (len(names) > _MOST_NAMED)
    note = f"hashing is attributed by function, to {listed}"
    machine = task.job.machine
    for operation, (share, _) in found.items():
        origin = str(machine.origin)
        yield Series(operation, "hashing", "percent", machine.source, origin, (share,), note=note)


def _hashing(profile: "Profile") -> tuple[float, set[str]]:
    """The percentage spent in the outermost calls of functions named like a hash, and those."""
    name_at = profile.symbols.name_at
    calls = defaultdict(list)
    for call in profile.calls:
        calls[name_at(call.site)].append((name_at(call.target), call.cost.cycles))
    callees = {callee for each in calls.values() for callee, _ in each}
    # A namespace such as SPHINCSSHAKE128F_ stands before every name.
    prefixes = {name[: api.start()] for name in (*calls, *callees) if (api := _API.search(name))}
    prefix = max(prefixes, key=len, default="")
    waiting = [name for name in calls if name not in callees]
    seen, entries, cycles = set(waiting), set[str](), 0
    while waiting:
        for callee, cost in calls.get(waiting.pop(), ()):
            if _HASH.search(callee.removeprefix(prefix)) and not _API.search(callee):
                entries.add(callee.removeprefix(prefix))
                cycles += cost
            elif callee not in seen:
                seen.add(callee)
                waiting.append(callee)
    return min(100 * cycles / profile.total.cycles, 100), entries

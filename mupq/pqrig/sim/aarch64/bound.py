"""The fewest cycles in which a core could run some instructions, whatever their order."""

from collections.abc import Mapping

from pqrig.sim.aarch64.cores import CortexACore
from pqrig.sim.profile import Bound


def throughput_bound(core: CortexACore, busy: Mapping[int, int], slots: int) -> Bound:
    """`busy` gives the cycles of work that may go to each set of ports. A set of n ports needs at
    least 1/n of all the work that can go nowhere else."""
    unions = {0}
    for ports in busy:
        unions |= {ports | union for union in unions}
    bounds = [Bound(slots / core.width, "the dispatch width")]
    for union in sorted(unions - {0}, key=int.bit_count):
        work = sum(cycles for ports, cycles in busy.items() if ports and not ports & ~union)
        names = [name for i, name in enumerate(core.ports) if union >> i & 1]
        bounds.append(Bound(work / len(names), f"port{'s' * (len(names) > 1)} {' '.join(names)}"))
    return max(bounds, key=lambda bound: bound.cycles)

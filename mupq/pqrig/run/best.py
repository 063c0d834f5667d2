"""`--keccak best` and its kin: measures a hash's backends on a target, and names the winners."""

import statistics
from collections.abc import Iterable
from dataclasses import replace

from pqrig.catalog import Catalog
from pqrig.catalog.manifest import Hash
from pqrig.errors import PqrigError
from pqrig.plan import Selection, plan_kernels
from pqrig.plan.jobs import BuildSettings, Job, Machine
from pqrig.run.measure import Outcome


def candidates(
    catalog: Catalog, machine: Machine, hash_: Hash, settings: BuildSettings
) -> tuple[Job, ...]:
    """A hash's first kernel is its bare permutation or compression."""
    kernel = next(name for name, each in catalog.kernels.items() if each.facts.hash == hash_)
    request = Selection([kernel], settings=replace(settings, expanded=False))
    return plan_kernels(catalog, machine, request).jobs


def winners(outcomes: Iterable[Outcome]) -> str:
    """As the option spells them: the fastest for each lane, and the fastest serial one."""
    passed = [each for each in outcomes if each.status == "passed"]

    def per_lane(outcome: Outcome) -> float:
        return statistics.median(outcome.series[0].values) / outcome.job.lanes

    serial = min((each for each in passed if each.job.lanes == 1), key=per_lane, default=None)
    if serial is None:
        raise PqrigError("no serial backend could be measured, so none is best")
    names = (each.job.implementation_name for each in (min(passed, key=per_lane), serial))
    return "+".join(dict.fromkeys(names))

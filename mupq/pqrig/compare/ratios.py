"""The ratio of two figures, with a 95% interval that allows for how they were obtained."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from pqrig.catalog import load_catalog
from pqrig.results.columns import Row, headline
from pqrig.run.samples import Workload

Sittings = Sequence[Sequence[float]]  # a figure's samples in each of the runs that repeat it
FEWEST_SAMPLES = 4
# What a machine's drift is taken to be within, where no workload has measured it.
UNMEASURED_DRIFT = 3


@dataclass(frozen=True)
class Conditions:
    same_inputs: bool = True  # samples of one number had the same keys and messages
    workloads: tuple[Sequence[Workload], Sequence[Workload]] = (), ()  # before, after
    on_a_board: bool | None = None  # None to look the platform up


@dataclass(frozen=True)
class Ratio:
    """After over before."""

    before: float
    after: float
    low: float
    high: float
    drift: float | None = 1  # of the machine, after over before; None if it is not known

    @property
    def estimate(self) -> float:
        return over(self.after, self.before) / (self.drift or 1)


def ratio_of(
    old: Row,
    old_samples: Sittings,
    new: Row,
    new_samples: Sittings,
    conditions: Conditions | None = None,
) -> Ratio:
    """Of the means if either side is headlined by its mean, and else of the medians."""
    from pqrig.compare import noise

    conditions = conditions or Conditions()
    mean = "mean" in (headline(old), headline(new)) and all(r.get("mean") for r in (old, new))
    statistics = ["mean" if mean else headline(row) for row in (old, new)]
    before, after = float(old[statistics[0]]), float(new[statistics[1]])
    noisy = [_is_noisy(row, conditions) for row in (old, new)]
    fewest = min(map(len, [*old_samples, *new_samples])) if old_samples and new_samples else 0
    if all(noisy) and fewest >= FEWEST_SAMPLES:
        return noise.sampled_ratio(old_samples, new_samples, conditions, mean=mean)
    if not any(noisy) and "published" not in (old["source"], new["source"]):
        if conditions.same_inputs and fewest:
            before, after = (noise.common(s, fewest, mean=mean) for s in (old_samples, new_samples))
        if conditions.same_inputs and (fewest or old.get("n") == new.get("n")):
            return Ratio(before, after, over(after, before), over(after, before))
    old_low, old_high = _interval(old, statistics[0], noisy=noisy[0])
    new_low, new_high = _interval(new, statistics[1], noisy=noisy[1])
    plain = Ratio(before, after, over(new_low, old_high), over(new_high, old_low))
    return noise.with_drift(plain, conditions) if any(noisy) else plain


def _is_noisy(row: Row, conditions: Conditions) -> bool:
    """A board has no other work to do, and no clock that varies."""
    if row["source"] != "measured" or conditions.on_a_board:
        return False
    return conditions.on_a_board is False or row.get("platform") not in _boards()


@cache
def _boards() -> frozenset[str]:
    platforms = load_catalog().platforms
    return frozenset(name for name, each in platforms.items() if not each.facts.runtime_parameters)


def _interval(row: Row, statistic: str, *, noisy: bool) -> tuple[float, float]:
    """One reading of a noisy counter says nothing of its spread, nor one draw of its mean. A
    published figure is as given."""
    value = float(row[statistic])
    if row.get("ci_low") and row.get("ci_high"):
        shift = value - float(row[headline(row)])
        return float(row["ci_low"]) + shift, float(row["ci_high"]) + shift
    drawn = headline(row) == "mean" and row["source"] != "published"
    return (0, math.inf) if noisy or drawn else (value, value)


def over(a: float, b: float) -> float:
    return a / b if b else math.inf if a else 1

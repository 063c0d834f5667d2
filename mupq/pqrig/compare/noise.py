"""Ratios of times from a processor that other work disturbs. docs/method.md gives the method."""

from collections.abc import Sequence
from dataclasses import replace

import numpy
from numpy.typing import NDArray
from scipy.stats import bootstrap

from pqrig.compare.ratios import UNMEASURED_DRIFT, Conditions, Ratio, Sittings, over
from pqrig.run.samples import Workload

Times = NDArray[numpy.float64]
_BLOCKS, _RESAMPLES, _MOST_SAMPLES = 16, 500, 4096
_FEWEST_TURNS = 3  # sittings in turn, by which drift hits both sides alike
# In pieces of the workload: a pause for another program, and a call that meets many of them.
_PAUSE, _LONG_CALL = 50, 200
_LONGEST_INPUT = 20  # times the median, beyond which both sides are taken to have paused


def common(sittings: Sittings, count: int, *, mean: bool) -> float:
    """The figure of the first `count` inputs."""
    return _figure(_least(sittings, count), mean=mean)


def sampled_ratio(old: Sittings, new: Sittings, conditions: Conditions, *, mean: bool) -> Ratio:
    paired = conditions.same_inputs
    counts = [min(map(len, side)) for side in (old, new)]
    counts = [min(counts)] * 2 if paired and mean else counts
    a, b = _least(old, counts[0]), _least(new, counts[1])
    if numpy.array_equal(a, b):
        return Ratio(_figure(a, mean=mean), _figure(b, mean=mean), 1, 1)
    whole = _ratio(a, b, mean=mean, paired=paired and mean)
    ends = [whole.low, whole.high]
    if paired and mean and (calm := _without_pauses(a, b, conditions)) is not None:
        robust = _ratio(a[calm], b[calm], mean=True, paired=True)
        paused = _drift(conditions, "mean") / _drift(conditions, "usual")
        # Inputs that are rare and slow would look like pauses, but not in the workload.
        low, high = (2 * end - whole.estimate for end in ends)
        explained = low <= robust.high * max(paused, 1) and high >= robust.low * min(paused, 1)
        whole, ends = robust, [robust.low, robust.high, *([] if explained else ends)]
    if min(len(old), len(new)) >= _FEWEST_TURNS:  # No one sitting may decide.
        ends += (
            over(
                *(
                    common([*s[:i], *s[i + 1 :]], n, mean=mean)
                    for s, n in ((new, counts[1]), (old, counts[0]))
                )
            )
            for i in range(min(len(old), len(new)))
        )
    in_turn = min(len(old), len(new)) >= _FEWEST_TURNS
    found = replace(whole, low=min(ends), high=max(ends))
    if all(conditions.workloads) or not in_turn:
        allowed = with_drift(found, conditions)
        uneven = allowed.drift is None and paired and mean
        return _beyond_the_quickest(a, b, found, allowed) if uneven else allowed
    return found


def _beyond_the_quickest(a: Times, b: Times, plain: Ratio, allowed: Ratio) -> Ratio:
    """Drift slows all inputs alike. So what the quickest do not share is a change in the code."""
    quickest = numpy.sort(numpy.argsort(numpy.minimum(a, b))[: len(a) // 8])
    if len(quickest) < _BLOCKS:
        return allowed
    shared = _ratio(a[quickest], b[quickest], mean=True, paired=True)
    low, high = plain.low / max(shared.high, 1), plain.high / min(shared.low, 1)
    return replace(
        allowed,
        low=max(low, allowed.low) if low > 1 else allowed.low,
        high=min(high, allowed.high) if high < 1 else allowed.high,
    )


def with_drift(ratio: Ratio, conditions: Conditions) -> Ratio:
    """The code may feel the machine's drift not at all, or twice as much as the workload does."""
    if not all(conditions.workloads):
        low, high = ratio.low / UNMEASURED_DRIFT, ratio.high * UNMEASURED_DRIFT
        return replace(ratio, low=low, high=high, drift=None)
    drift = _drift(conditions, "usual")
    factors = [1, drift**2]
    if ratio.before > _LONG_CALL * _piece(conditions.workloads[0], "usual"):
        drift = _drift(conditions, "mean")
        factors.append(drift)
    return replace(ratio, low=ratio.low / max(factors), high=ratio.high / min(factors), drift=drift)


def _least(sittings: Sittings, count: int) -> Times:
    """Other work only ever adds time, so an input's least time is the nearest to its own."""
    least: Times = numpy.min([numpy.asarray(each, float)[:count] for each in sittings], axis=0)
    return least


def _figure(times: Times, *, mean: bool) -> float:
    return float(times.mean() if mean else numpy.median(times))


def _piece(workloads: Sequence[Workload], series: str) -> float:
    """Treated as the samples are."""
    sittings = [getattr(each, series) for each in workloads]
    return common(sittings, min(map(len, sittings)), mean=series == "mean")


def _drift(conditions: Conditions, series: str) -> float:
    before, after = (_piece(side, series) for side in conditions.workloads)
    return over(after, before)


def _without_pauses(a: Times, b: Times, conditions: Conditions) -> NDArray[numpy.bool_] | None:
    """The pairs in which neither side lost the core. None unless the workload shows pauses."""
    sides = conditions.workloads
    if not all(sides) or all(_piece(each, "mean") < 1.1 * _piece(each, "usual") for each in sides):
        return None
    expected = a * numpy.median(b / numpy.maximum(a, 1))
    pause = _PAUSE * _piece(sides[0], "usual")
    calm = numpy.abs(b - expected) < numpy.maximum(pause, numpy.minimum(b, expected))
    calm &= numpy.minimum(a, b) < pause + _LONGEST_INPUT * numpy.median(a)
    return calm if len(calm) / 2 < calm.sum() < len(calm) else None


def _ratio(a: Times, b: Times, *, mean: bool, paired: bool) -> Ratio:
    """Disturbances come in bursts, so whole stretches of samples are resampled together."""
    stretches = [_stretches(times, mean=mean) for times in (a, b)]

    def statistic(first: NDArray[numpy.int64], second: NDArray[numpy.int64]) -> float:
        before, after = (s[i].ravel() for s, i in zip(stretches, (first, second), strict=True))
        return over(_figure(after, mean=mean), _figure(before, mean=mean))

    low, high = bootstrap(
        [numpy.arange(len(each)) for each in stretches],
        statistic,
        n_resamples=_RESAMPLES,
        vectorized=False,
        paired=paired,
        method="percentile",
        rng=0,
    ).confidence_interval
    before, after = _figure(a, mean=mean), _figure(b, mean=mean)
    return Ratio(before, after, min(low, over(after, before)), max(high, over(after, before)))


def _stretches(times: Times, *, mean: bool) -> Times:
    """One in each row: its mean, or else enough of its quantiles."""
    parts = numpy.array_split(times, min(_BLOCKS, len(times)))
    count = min(len(parts[-1]), _MOST_SAMPLES // _BLOCKS)
    shares = (numpy.arange(count) + 0.5) / count
    return numpy.array([[each.mean()] if mean else numpy.quantile(each, shares) for each in parts])

"""The figures that stand for a series of samples. Each costs about as much as sorting them."""

import math
import statistics
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from pqrig.results.columns import number_text

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray

_TAIL = 0.025
_RESAMPLES = 2000
_MOST_RESAMPLED = 200


def figures(values: Sequence[float], statistic: str, source: str) -> dict[str, str]:
    """The figure columns of a summary's row."""
    found = {
        "n": len(values),
        "median": statistics.median(values),
        "mean": statistics.fmean(values),
        "min": min(values),
        "max": max(values),
    }
    # One reading of a noisy counter says nothing of its spread, nor one draw of its mean.
    if len(values) > 1 or (source in ("modelled", "counted") and statistic != "mean"):
        found["ci_low"], found["ci_high"] = interval(values, statistic)
    texts = {column: number_text(figure) for column, figure in found.items()}
    return texts | {"statistic": statistic}


def interval(values: Sequence[float], statistic: str) -> tuple[float, float]:
    """The 95% percentile bootstrap interval of the mean or the median. Repeatable."""
    if min(values) == max(values):
        return values[0], values[0]
    if statistic != "mean":
        ordered, rank = sorted(values), _median_rank(len(values))
        return ordered[rank], ordered[-1 - rank]
    if len(values) > _MOST_RESAMPLED:
        return _expanded_interval(values)
    means = resampling_weights(len(values)) @ values
    means.sort()
    rank = int(_TAIL * _RESAMPLES)
    return float(means[rank]), float(means[-1 - rank])


@cache
def resampling_weights(n: int) -> "NDArray[numpy.float64]":
    """Each row is one resample of n values, as the share of the draws that each value got."""
    import numpy

    return numpy.random.default_rng(0).multinomial(n, [1 / n] * n, _RESAMPLES) / n


@cache
def _median_rank(n: int) -> int:
    """The k-th of n draws falls at a Beta(k, n + 1 - k) quantile, so no resampling is needed."""
    from scipy.special import betaincinv

    k = (n + 1) // 2
    return math.ceil(n * float(betaincinv(k, n + 1 - k, _TAIL))) - 1


def _expanded_interval(values: Sequence[float]) -> tuple[float, float]:
    """The Cornish-Fisher expansion of the resampled mean, from its first three cumulants."""
    import numpy

    samples, n = numpy.asarray(values), len(values)
    mean, deviation = float(samples.mean()), float(samples.std())
    skew = float((((samples - mean) / deviation) ** 3).mean()) / math.sqrt(n)
    z = statistics.NormalDist().inv_cdf(1 - _TAIL)
    shift, error = skew * (z * z - 1) / 6, deviation / math.sqrt(n)
    return mean + (shift - z) * error, mean + (shift + z) * error

"""Turns reports into samples: the counter's overhead comes off here."""

import statistics
from array import array
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from pqrig.catalog.platforms import Counter
from pqrig.errors import JobFailure
from pqrig.plan.jobs import Job
from pqrig.run.protocol import Report

_OUTPUTS = "the outputs"
_LONG_SERIES = 100_000


@dataclass(frozen=True)
class Series:
    """The samples of one operation and metric."""

    operation: str
    metric: str
    unit: str
    source: str
    origin: str
    values: Sequence[float]
    statistic: str = "median"  # the headline, which the interval is for
    note: str = ""  # what a reader of the figure must know
    interval: tuple[float, float] | None = None  # where the samples are not a random draw

    @property
    def is_length(self) -> bool:
        return self.origin == _OUTPUTS


def _kept(values: Iterable[float]) -> Sequence[float]:
    packed = array("d", values)
    return packed if len(packed) > _LONG_SERIES else tuple(packed)


def _net(report: Report, operation: str, quantity: str, calls: int) -> Sequence[float]:
    (overhead,) = report.numbers(f"overhead {quantity}")
    readings = report.numbers(f"{operation} {quantity}")
    return _kept(max(reading - overhead, 0) / calls for reading in readings)


def operations(report: Report) -> list[str]:
    return [name for name in report.subjects("cycles") if name not in ("overhead", "empty")]


def speed_series(
    job: Job, report: Report, counter: Counter, calls: int, means: Collection[str] | None = None
) -> Iterator[Series]:
    """`means` are the operations to headline by their mean, if not those of the manifest."""
    source, origin = job.machine.source, job.machine.origin or counter.origin
    metric = "instructions" if counter.unit == "instructions" else "speed"
    if means is None:
        means = job.implementation.scheme.mean_operations if job.implementation else ()
    for operation in operations(report):
        statistic = "mean" if operation in means else "median"
        if not all(report.numbers(f"{operation} cycles")):
            raise JobFailure(f"the counter read zero for {operation}. {counter.remedy}".strip())
        times = _net(report, operation, "cycles", calls)
        yield Series(operation, metric, counter.unit, source, origin, times, statistic)
        if statistic == "mean" and job.implementation and job.implementation.scheme.stateful:
            yield Series(operation, "worst", counter.unit, source, origin, (max(times),))
        if processed := _bytes_processed(job):
            rates = _kept(time / processed for time in times)
            yield Series(operation, metric, f"{counter.unit}/byte", source, origin, rates)
        if job.kernel and (rounds := job.kernel.facts.per_round):
            shares = _kept(time / rounds for time in times)
            yield Series(operation, "per_round", f"{counter.unit}/round", source, origin, shares)
        counts = _net(report, operation, "instructions", calls)
        if counts and metric == "speed":
            unit = "instructions"
            yield Series(operation, unit, unit, "counted", origin, counts, statistic)


@dataclass(frozen=True)
class Workload:
    """The time of one piece of workload.c, at up to 32 points of one job's run."""

    usual: Sequence[float]
    mean: Sequence[float]  # with the pauses in which another program had the core


def workload_of(report: Report) -> Workload | None:
    usual, mean = (tuple(report.numbers(f"workload {name}")) for name in ("usual", "mean"))
    return Workload(usual, mean) if usual else None


def _bytes_processed(job: Job) -> int:
    """By one call of a kernel that has a time per byte; otherwise 0."""
    if job.kernel and job.kernel.facts.expands:
        return job.kernel.facts.output_bytes * job.lanes
    if job.kernel and job.kernel.facts.any_length:
        return (job.message_bytes or 0) * job.lanes
    return 0


def length_series(report: Report) -> Iterator[Series]:
    """The lengths of the keys and signatures that were made."""
    for label in report.labels:
        if label.endswith(" bytes"):
            operation, metric, _ = label.split()
            lengths = tuple(report.numbers(label))
            yield Series(operation, metric, "bytes", "counted", _OUTPUTS, lengths)


def stack_series(report: Report) -> Iterator[Series]:
    for operation in report.subjects("stack usage"):
        depths = tuple(report.numbers(f"{operation} stack usage"))
        yield Series(operation, "stack", "bytes", "counted", "a painted stack", depths)


def hashing_series(job: Job, report: Report, counter: Counter) -> Iterator[Series]:
    """The share of each operation's time that it spent in hash calls.

    Timing a hash call lengthens both the call's interval and the whole operation. The program's
    empty intervals show by how much.
    """
    empty_intervals = report.numbers("empty hash intervals")[0]
    inner = statistics.median(report.numbers("empty hash cycles")) / empty_intervals
    whole = statistics.median(_net(report, "empty", "cycles", empty_intervals))
    origin = job.machine.origin or counter.origin
    for operation in operations(report):
        shares = []
        for total, hashed, intervals in zip(
            _net(report, operation, "cycles", 1),
            report.numbers(f"{operation} hash cycles"),
            report.numbers(f"{operation} hash intervals"),
            strict=True,
        ):
            inside = max(hashed - intervals * inner, 0)
            outside = max(total - intervals * whole - inside, 0)
            shares.append(100 * inside / (inside + outside) if inside else 0.0)
        yield Series(operation, "hashing", "percent", job.machine.source, origin, tuple(shares))


def size_series(job: Job, listing: str) -> Iterator[Series]:
    """From the totals of `size`. A kernel's data is its test buffers, so only its code counts."""
    totals = listing.splitlines()[-1].split()
    origin = "size of the code reached" if job.kernel else "size of the scheme's objects"
    for metric, total in zip(
        ["text"] if job.kernel else ["text", "data", "bss"], totals, strict=False
    ):
        yield Series("", metric, "bytes", "counted", origin, (int(total),))

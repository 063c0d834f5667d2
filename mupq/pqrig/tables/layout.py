"""Arranges summary rows for reading: a table for each topic, a line for each job."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pqrig.catalog.manifest import HASHES
from pqrig.metrics import SIZE_TABLE, metric
from pqrig.results.columns import (
    FIGURE_COLUMNS,
    INSTANCE_COLUMNS,
    SERIES_COLUMNS,
    Row,
    headline,
    is_withdrawn,
    telling_apart,
)
from pqrig.results.pqm4_layout import WITHDRAWN
from pqrig.tables.figures import MARKS, Figure, digits
from pqrig.tables.notes import differences, remarks

_PER_CELL = (*FIGURE_COLUMNS, *SERIES_COLUMNS, "statistic", "kind", "scheme_status")
_IN_NOTES = (*INSTANCE_COLUMNS, "checked", "note")


@dataclass(frozen=True)
class Table:
    title: str
    headings: tuple[str, ...]
    lines: tuple[tuple[str, ...], ...]
    text_columns: int  # those after them hold figures
    notes: tuple[str, ...]
    upper: tuple[tuple[tuple[str, int], ...], ...] = ()  # rows of headings that span figure columns
    groups: Mapping[int, str] = field(
        default_factory=dict
    )  # headings, by the line that they precede
    name: str = ""

    def flat(self) -> "Table":
        """The same with one row of headings and no groups, for formats that have neither."""
        spans = [[text for text, width in level for _ in range(width)] for level in self.upper]
        joined = map(" ".join, zip(*spans, self.headings[self.text_columns :], strict=True))
        headings, lines = (*self.headings[: self.text_columns], *joined), self.lines
        if self.groups:
            headings = ("", *headings)
            lines = tuple((self.groups.get(i, ""), *line) for i, line in enumerate(lines))
        return Table(self.title, headings, lines, self.text_columns + bool(self.groups), self.notes)


def arrange(rows: Sequence[Row]) -> list[Table]:
    """Rows that differ in any describing column get lines of their own: nothing is pooled."""
    topics: dict[tuple[str, bool], list[Row]] = {}
    first = {name: i for i, name in enumerate(dict.fromkeys(row["scheme"] for row in rows))}
    for row in sorted(rows, key=lambda row: first[row["scheme"]]):
        title = metric(row["metric"]).title
        row = {**row, "scheme": f"{row['scheme']} {WITHDRAWN}"} if is_withdrawn(row) else row
        topics.setdefault((title, row["operation"] == "call"), []).append(row)
    return [_table(title, topic) for (title, _), topic in topics.items()]


def _table(title: str, rows: Sequence[Row]) -> Table:
    present = dict.fromkeys(column for row in rows for column in row)
    describing = [column for column in present if column not in (*_PER_CELL, *_IN_NOTES)]
    if len({row.get("origin") for row in rows}) > 1 and title != SIZE_TABLE:
        describing.append("origin")
    rivals: dict[tuple[str, ...], list[Row]] = {}
    for row in rows:
        rivals.setdefault((*(row.get(c, "") for c in describing), _heading(row)), []).append(row)
    describing += telling_apart(rivals.values(), INSTANCE_COLUMNS)
    lines: dict[tuple[tuple[str, ...], int], dict[str, Row]] = {}
    repeats: Counter[tuple[tuple[str, ...], str]] = Counter()
    for row in rows:
        job, heading = tuple(row.get(column, "") for column in describing), _heading(row)
        lines.setdefault((job, repeats[job, heading]), {})[heading] = row
        repeats[job, heading] += 1

    jobs = [dict(zip(describing, job, strict=True)) for job, _ in lines]
    shown = [c for c in describing if c in ("scheme", "implementation") or _varies(jobs, c)]
    shown = [column for column in shown if column not in HASHES]
    common = [f"{c} {jobs[0][c]}" for c in describing if c not in (*shown, *HASHES) and jobs[0][c]]
    labels = {column: [job[column] for job in jobs] for column in shown}
    if any(backends := [_backends(job) for job in jobs]):
        labels["backends"] = backends

    keys = list(zip(*labels.values(), strict=True))
    operations = list(dict.fromkeys(row["operation"] for row in rows))
    if title != SIZE_TABLE:
        rows = sorted(rows, key=lambda row: operations.index(row["operation"]))
    figures: dict[str, list[str]] = {
        heading: [
            _cell(line[heading], key) if heading in line else ""
            for line, key in zip(lines.values(), keys, strict=True)
        ]
        for heading in dict.fromkeys(map(_heading, rows))
    }
    if metric(rows[0]["metric"]).shows_count:
        counts = [dict.fromkeys(r.get("n", "") for r in line.values()) for line in lines.values()]
        figures["n"] = ["/".join(count) for count in counts]
    columns = labels | figures
    cells = tuple(zip(*columns.values(), strict=True))
    checks = {row.get("checked", "") for row in rows}
    common += [f"checked {each}" for each in checks if each and len(checks) == 1]
    notes = *_notes(rows, common), *differences(rows, [*describing, "operation"]), *remarks(rows)
    return Table(title, tuple(columns), cells, len(labels), notes)


def _varies(jobs: Sequence[Row], column: str) -> bool:
    return len({job[column] for job in jobs}) > 1


def _backends(job: Row) -> str:
    """A kernel's backend is its implementation, so it is not said twice."""
    used = [job[hash_] for hash_ in HASHES if job.get(hash_)]
    return "" if used == [job["implementation"]] else ", ".join(used)


def _heading(row: Row) -> str:
    name = (
        row["metric"].replace("_", " ")
        if metric(row["metric"]).table == SIZE_TABLE
        else row["operation"]
    )
    unit = "%" if row["unit"] == "percent" else row["unit"]
    return f"{name}{' mean' if headline(row) == 'mean' else ''} [{unit}]"


def _cell(row: Row, keys: tuple[str, ...]) -> Figure:
    value, unit = float(row[headline(row)]), row["unit"]
    text = (
        f"{value:.1f}"
        if unit == "percent"
        else digits(value, whole=unit != "ns" and "/" not in unit)
    )
    ends = [float(row[end]) for end in ("ci_low", "ci_high") if row.get(end)]
    reach = max((abs(end - value) for end in ends), default=0)
    share = reach / value if row["metric"] == "speed" and value else 0
    place = (*keys, row["metric"], row["operation"], *[unit] * ("/" in unit))
    return Figure(text, row["source"], reach=share, keys=place)


def _notes(rows: Sequence[Row], common: Sequence[str]) -> tuple[str, ...]:
    sources = dict.fromkeys((row["source"], row.get("origin", "")) for row in rows)
    notes = [
        f"{MARKS.get(source, '')}{source}" + (f": {origin}" if origin else "")
        for source, origin in sources
    ]
    if any(row.get("n") not in ("", "1", None) and row["unit"] != "bytes" for row in rows):
        spread = ", ± the reach of their 95% interval" if rows[0]["metric"] == "speed" else ""
        notes.append(f"medians unless headed mean{spread}")
    return "; ".join(notes), "; ".join(c for c in common if c != "lanes 1")

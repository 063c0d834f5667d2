"""Arranges summary rows for reading: a table for each topic, a line for each job."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from pqrig.catalog.manifest import HASHES
from pqrig.metrics import SIZE_TABLE, metric
from pqrig.results.columns import (
    FIGURE_COLUMNS,
    INSTANCE_COLUMNS,
    SERIES_COLUMNS,
    Row,
    headline,
    marked_scheme,
    telling_apart,
)
from pqrig.results.margins import error_of, errors_of
from pqrig.tables.figures import MARKS, MEAN_MARK, Figure, digits
from pqrig.tables.model_errors import cell_text, error_note
from pqrig.tables.notes import differences, remarks

_PER_CELL = (*FIGURE_COLUMNS, *SERIES_COLUMNS, "statistic", "kind", "scheme_status")
_IN_NOTES = (*INSTANCE_COLUMNS, "checked", "note", "model_error")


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
    part: str = ""  # tells it from an earlier table of that name
    optional: tuple[int, ...] = ()  # text columns that nobody asked for

    def compact(self, keep: Collection[str] = ()) -> "Table":
        """With the optional columns that are the same in every line said in a note."""
        same = [i for i in self.optional if len({line[i] for line in self.lines}) == 1]
        same = [i for i in same if self.headings[i] not in keep]
        if not (same := same[len(same) == self.text_columns :]):
            return self
        said = "; ".join(f"{self.headings[i]} {self.lines[0][i]}" for i in same if self.lines[0][i])
        kept = [i for i in range(len(self.headings)) if i not in same]
        return replace(
            self,
            headings=tuple(self.headings[i] for i in kept),
            lines=tuple(tuple(line[i] for i in kept) for line in self.lines),
            text_columns=self.text_columns - len(same),
            notes=(*self.notes, said),
            optional=tuple(kept.index(i) for i in self.optional if i in kept),
        )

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
    topics: dict[tuple[str, bool, str], list[Row]] = {}
    first = {name: i for i, name in enumerate(dict.fromkeys(row["scheme"] for row in rows))}
    for row in sorted(rows, key=lambda row: first[row["scheme"]]):
        title = metric(row["metric"]).title
        row = {**row, "scheme": marked_scheme(row)}
        clock = row["unit"].partition("/")[0] * (row["metric"] == "speed")
        topics.setdefault((title, row["operation"] == "call", clock), []).append(row)
    clocks = Counter(key[:2] for key in topics)
    return [
        replace(_table(title, topic), title=title + f" in {clock}" * (clocks[title, call] > 1))
        for (title, call, clock), topic in topics.items()
    ]


def _table(title: str, rows: Sequence[Row]) -> Table:
    present = dict.fromkeys(column for row in rows for column in row)
    kinds = {(_heading(row), headline(row)) for row in rows}
    mixed = {heading for heading, _ in kinds if {(heading, "mean"), (heading, "median")} <= kinds}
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
    means = {heading for heading, kind in kinds if kind == "mean"} - mixed
    figures: dict[str, list[str]] = {
        heading.replace(" [", " mean [" if heading in means else " [", 1): [
            _cell(line[heading], key, heading in mixed) if heading in line else ""
            for line, key in zip(lines.values(), keys, strict=True)
        ]
        for heading in dict.fromkeys(map(_heading, rows))
    }
    if metric(rows[0]["metric"]).shows_count:
        counts = [dict.fromkeys(r.get("n", "") for r in line.values()) for line in lines.values()]
        figures["n"] = ["/".join(count) for count in counts]
        if len(counts) > 1 and len(set(figures["n"])) == 1:
            common += (f"n {each}" for each in figures.pop("n")[:1] if each)
    if len(errors_of(rows)) > 1:
        errors = (sorted(errors_of(line.values())) for line in lines.values())
        figures["model error"] = ["/".join(map(cell_text, each)) for each in errors]
    common += _drop_implied(labels)
    columns = labels | figures
    cells = tuple(zip(*columns.values(), strict=True))
    checks = {row.get("checked", "") for row in rows}
    common += [f"checked {each}" for each in checks if each and len(checks) == 1]
    notes = *_notes(rows, common, bool(mixed)), *differences(rows, [*describing, "operation"])
    optional = tuple(range(len(labels)))
    table = Table(title, tuple(columns), cells, len(labels), notes, optional=optional)
    table = table.compact(keep=("scheme", "implementation")) if len(cells) > 1 else table
    return replace(table, notes=(*table.notes, *remarks(rows)))


def _drop_implied(labels: dict[str, list[str]]) -> Iterator[str]:
    """Removes the columns that follow from the platform, and yields what no other note says."""
    platforms = labels.get("platform", [])
    for column in ("core", "origin") if platforms else ():
        pairs = dict.fromkeys(zip(platforms, labels.get(column, ()), strict=False))
        if len(pairs) == len(set(platforms)):
            del labels[column]
            if column == "core":
                yield from (f"{name} is {core}" for name, core in pairs if core not in name)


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
    return f"{name} [{unit}]"


def _cell(row: Row, keys: tuple[str, ...], mixed: bool) -> Figure:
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
    marked = mixed and headline(row) == "mean"
    error = cell_text(error_of(row))
    return Figure(text, row["source"], reach=share, keys=place, mean=marked, error=error)


def _notes(rows: Sequence[Row], common: Sequence[str], mixed: bool) -> tuple[str, ...]:
    places: dict[tuple[str, str], dict[str, None]] = {}
    for row in rows:
        places.setdefault((row["source"], row.get("origin", "")), {})[row.get("platform", "")] = (
            None
        )
    rivals = Counter(source for source, _ in places if source in ("measured", "counted"))
    notes = [
        f"{MARKS.get(source, '')}{source}"
        + f" on {', '.join(platforms)}" * (rivals[source] > 1 and rows[0]["unit"] != "bytes")
        + f": {origin}" * bool(origin)
        for (source, origin), platforms in places.items()
    ]
    notes += [error_note(rows)] * (len(errors_of(rows)) == 1)
    if any(row.get("n") not in ("", "1", None) and row["unit"] != "bytes" for row in rows):
        spread = ", ± the reach of their 95% interval" if rows[0]["metric"] == "speed" else ""
        notes.append(f"medians unless headed mean{spread}")
    notes += [f"{MEAN_MARK}mean"] * mixed
    return "; ".join(notes), "; ".join(c for c in common if c != "lanes 1")

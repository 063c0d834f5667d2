"""A view's grid as a table."""

from collections.abc import Iterable
from itertools import groupby

from pqrig.results.columns import Row, headline, is_withdrawn
from pqrig.results.pqm4_layout import WITHDRAWN
from pqrig.tables.figures import MEAN_MARK, SCALES, Figure, digits
from pqrig.tables.grid import Entry, Grid, Key
from pqrig.tables.layout import Table
from pqrig.tables.notes import grid_notes
from pqrig.tables.view import value_of

_RATIOS = {"speed-up": "speed-up", "relative": "ratio", "saving": "saving"}


def tabulate(grid: Grid, method: str) -> Table:
    view, grouped = grid.view, int(bool(grid.view.group))
    scale = view.scale
    if scale == "auto":
        least = min((entry.value for entry in grid.entries.values() if entry.known), default=0)
        scale = "M" if least >= 1e6 else "k" if least >= 1e4 else "1"
    parts = [
        (column, part)
        for column in grid.columns
        for part in view.parts
        if part == "value" or any(grid.part(line, column, part) for line in grid.lines)
    ]
    winners = _winners(grid) if view.best else set()
    mixed = _mixed(grid) if view.statistic == "headline" else set()

    def cell(line: Key, column: Key, part: str) -> str:
        entry = grid.part(line, column, part)
        # Where a row shows several parts, the one that was compared is the one in bold.
        best = (line, column) in winners and part == (
            "per-lane" if "per-lane" in view.parts else view.parts[0]
        )
        keys = (*line, *column, *[part] * (len(view.parts) > 1))
        if entry is None:
            return ""
        marked = entry.row["operation"] in mixed and headline(entry.row) == "mean"
        return _figure(entry, view.ratio if part == "ratio" else scale, best, keys, marked)

    withdrawn = {row["scheme"] for row in grid.rows if is_withdrawn(row)}

    def label(value: str) -> str:
        return grid.name([value]) + f" {WITHDRAWN}" * (value in withdrawn)

    lines = tuple(
        (*(label(each) for each in line[grouped:]), *(cell(line, *each) for each in parts))
        for line in grid.lines
    )

    def word(column: Key, part: str) -> str:
        rows = [
            grid.entries[line, column].row for line in grid.lines if (line, column) in grid.entries
        ]
        ratio = gain(rows) if view.ratio == "speed-up" else _RATIOS[view.ratio]
        return grid.name([{"value": rows[0]["unit"], "per-lane": "per lane", "ratio": ratio}[part]])

    several = len(view.parts) > 1
    headers = [(*map(grid.name, zip(c)), *[word(c, p)] * (several or not c)) for c, p in parts]
    labels = [grid.name([name]) for name in grid.row_names[grouped:]]
    upper = tuple(
        tuple((key[-1], len(list(same))) for key, same in groupby(h[:level] for h in headers))
        for level in range(1, len(headers[0]) if headers else 0)
    )
    starts = {
        i: grid.name(line[:1])
        for i, line in enumerate(grid.lines)
        if grouped and (not i or line[0] != grid.lines[i - 1][0])
    }
    return Table(
        title=view.caption or _title(grid),
        headings=(*labels, *(header[-1] for header in headers)),
        lines=lines,
        text_columns=len(labels),
        notes=(
            view.note,
            _legend(grid) + f"; {MEAN_MARK}mean" * bool(mixed),
            *grid_notes(grid),
            method,
        ),
        upper=upper,
        groups=starts,
        name=view.name,
        optional=() if view.rows else tuple(range(len(labels))),
    )


def gain(rows: Iterable[Row]) -> str:
    """What to call the baseline's figure over one of these."""
    words = {"reduction" if row["unit"] in ("bytes", "percent") else "speed-up" for row in rows}
    return " or ".join(sorted(words, reverse=True))


def _mixed(grid: Grid) -> set[str]:
    """The operations that are a mean in some rows, and a median in others."""
    timed = {(row["operation"], headline(row)) for row in grid.rows if row["unit"] != "bytes"}
    return {name for name, _ in timed if {(name, "mean"), (name, "median")} <= timed}


def _title(grid: Grid) -> str:
    metrics = dict.fromkeys(row["metric"].replace("_", " ") for row in grid.rows)
    return ", ".join(metrics).capitalize()


def _legend(grid: Grid) -> str:
    view, units = grid.view, " or ".join(dict.fromkeys(row["unit"] for row in grid.rows))
    baseline = ", ".join(grid.name(each) for each in view.baseline.values())
    ratios = {
        "speed-up": f"{gain(grid.rows)} over {baseline}",
        "relative": f"relative to {baseline}",
        "saving": f"saving over {baseline}",
    }
    words = [f"In {units}" + " per lane" * (view.parts == ["per-lane"])]
    words += [ratios[view.ratio]] * ("ratio" in view.parts)
    return "; ".join(words)


def _figure(entry: Entry, form: str, best: bool, keys: Key, mean: bool) -> Figure:
    source, unit = entry.row["source"], entry.row["unit"]
    if form in _RATIOS:
        text, suffix = (
            (f"{entry.value:.1f}", "%") if form == "saving" else (f"{entry.value:.2f}", "×")
        )
        return Figure(text, source, suffix, best=best, keys=keys, mean=mean)
    value = entry.value / SCALES[form]
    text = digits(value, whole=form == "1" and "/" not in unit)
    if unit == "percent" or ("/" in unit and value >= 10):
        text = f"{value:.1f}"
    elif form == "1" and unit != "ns" and "/" not in unit and value >= 100:
        text = f"{value:.0f}"
    return Figure(text, source, form.strip("1"), best=best, keys=keys, mean=mean)


def _winners(grid: Grid) -> set[tuple[Key, Key]]:
    """The least per lane in each column of a group, or among the values of `best_of`."""
    view, contests = grid.view, dict[Key, list[tuple[float, tuple[Key, Key]]]]()
    fixed = [*grid.column_names, *filter(None, [view.group])]
    if view.best_of:
        fixed = [c for c in (*grid.row_names, *grid.column_names) if c not in view.best_of]
    for place, entry in ((place, each) for place, each in grid.entries.items() if each.known):
        key = tuple(value_of(entry.row, name) for name in fixed)
        contests.setdefault(key, []).append((entry.per_lane().value, place))
    least = {key: min(contest)[0] for key, contest in contests.items() if len(contest) > 1}
    return {p for key, best in least.items() for value, p in contests[key] if value == best}

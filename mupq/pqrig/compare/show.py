"""A comparison as a table."""

import math

from pqrig.compare import Comparison, Difference
from pqrig.results.columns import headline, naming_columns, telling_apart
from pqrig.tables.figures import MARKS, number
from pqrig.tables.layout import Table
from pqrig.tables.view import value_of


def tabulate(comparison: Comparison, names: tuple[str, str], *, everything: bool) -> Table:
    """Without `everything`, it leaves out counts and sizes that have not changed."""
    shown = [
        each
        for each in comparison.differences
        if everything
        or each.row["metric"] == "speed"
        or each.verdict not in ("same", "added", "removed")
    ] or list(comparison.differences)
    rows = [{**each.row, "backends": value_of(each.row, "backends")} for each in shown]
    always = ["scheme", "implementation", "operation", "metric", "unit"]
    needed = telling_apart([rows], [*always, "platform", "backends", *naming_columns(rows)])
    labels = [*always, *(column for column in needed if column not in always)]
    lines = (
        (*(row.get(column, "") for column in labels), *_figures(each))
        for row, each in zip(rows, shown, strict=True)
    )
    sources = {
        (r["source"], r.get("origin", "")) for r in rows if r["metric"] in ("speed", "instructions")
    }
    notes = [f"{MARKS.get(source, '')}{source}: {origin}" for source, origin in sorted(sources)]
    if any(source == "measured" for source, _ in sources):
        drifts = [each.ratio.drift for each in shown if each.ratio and each.ratio.drift]
        if drifts and set(drifts) != {1}:
            span = " to ".join(dict.fromkeys(f"{pick(drifts):.3f}" for pick in (min, max)))
            notes.append(f"ratios allow for the machine's drift, {span}")
    if means := {row["operation"]: "" for row in rows if headline(row) == "mean"}:
        notes.append(f"means for {', '.join(means)}, and else medians")
    headings = (*labels, *names, "ratio", "95% interval", "verdict")
    return Table("Comparison", headings, tuple(lines), len(labels), ("; ".join(notes),))


def _figures(each: Difference) -> tuple[str, ...]:
    ratio, cells = each.ratio, []
    for figure, side in ((each.before, "before"), (each.after, "after")):
        value = getattr(ratio, side) if ratio else figure.value if figure else 0
        cells.append(MARKS.get(figure.row["source"], "") + number(value) if figure else "")
    if ratio is None:
        return *cells, "", "", each.verdict
    spread = f"{ratio.low:.3f} to {ratio.high:.3f}" if math.isfinite(ratio.high) else "unknown"
    return (
        *cells,
        f"{ratio.estimate:.3f}",
        "exact" if ratio.low == ratio.high else spread,
        each.verdict,
    )

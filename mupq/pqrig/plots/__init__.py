"""Plots of results. Each kind is a view with some defaults, and a way to draw it."""

import io
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal, get_args

from pqrig.errors import InputError, unknown
from pqrig.kinds import SCHEME_KINDS
from pqrig.results.columns import Row
from pqrig.tables.content import Content, NothingToShow
from pqrig.tables.grid import grids
from pqrig.tables.view import passes_any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Kind = Literal["backends", "speed-up", "hashing", "distribution", "stack", "size", "bars", "lines"]
KINDS: tuple[Kind, ...] = get_args(Kind)
FORMATS = ("pdf", "svg", "png")

_TIMES = {"metric": ["speed"], "unit": ["!*/*"]}
_JOB = ["scheme", "implementation", "backends"]
_PLOTTED = [each.plotted for each in SCHEME_KINDS.values()]
_SIGNING = {"metric": ["speed"], "unit": ["!*/*"], "operation": _PLOTTED}
_DEFAULTS: dict[Kind, dict[str, Any]] = {
    "backends": {"where": _TIMES, "rows": _JOB, "columns": ["core"], "per_lane": True},
    "speed-up": {"where": _TIMES, "rows": _JOB, "columns": ["operation"]},
    "hashing": {"where": {"metric": ["hashing"]}, "rows": _JOB, "columns": ["operation"]},
    "bars": {"where": _TIMES},
    "lines": {"where": _TIMES, "rows": ["message_bytes"], "columns": ["implementation"]},
}


def plot(content: Content, kind: Kind, form: str) -> bytes:
    """The same figures always give the same bytes."""
    import matplotlib

    from pqrig.plots.style import SETTINGS

    undated: dict[str, Any] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}[
        form
    ]
    with matplotlib.rc_context(SETTINGS), io.BytesIO() as file:  # type: ignore[arg-type]
        _draw(content, kind).savefig(
            file,
            format=form,
            metadata={"Creator": None, **undated} if form != "png" else {"Software": None},
        )
        return file.getvalue()


def figure(content: Content, kind: Kind) -> "Figure":
    import matplotlib

    from pqrig.plots.style import SETTINGS

    with matplotlib.rc_context(SETTINGS):  # type: ignore[arg-type]
        return _draw(content, kind)


def narrowed(content: Content, kind: Kind) -> Content:
    """To the times or shares that this kind of plot shows."""
    defaults = dict(_DEFAULTS.get(kind, {"where": _SIGNING}))
    usual, view = defaults.pop("where"), content.view
    if usual["metric"] == ["speed"] and all(row["metric"] != "speed" for row in content.rows):
        usual = usual | {"metric": ["instructions"]}
    changes = {key: value for key, value in defaults.items() if not getattr(view, key)}
    where = [usual | each for each in view.where or [{}]]
    return replace(content, view=view.model_copy(update=changes | {"where": where}))


def _draw(whole: Content, kind: Kind) -> "Figure":
    from pqrig.plots import bars, points

    if kind not in KINDS:
        raise unknown("kind of plot", kind, KINDS)
    if kind == "speed-up" and not whole.view.baseline:
        raise InputError("a speed-up needs a baseline, such as --baseline implementation=portable")
    content = narrowed(whole, kind)
    rows, view = content.selected, content.view
    _require_one_unit(rows)
    if kind == "distribution":
        series = [
            s for s in content.samples() if passes_any(s.row, view.where) and len(s.values) > 1
        ]
        if not series:
            raise NothingToShow("a distribution needs runs that kept more than one sample")
        return points.distribution(series, view)
    if kind == "stack":
        return points.against(whole.rows, rows, view, ["stack"], "stack")
    if kind == "size":
        timed = {row["operation"] for row in rows}
        outputs = [each.output for each in SCHEME_KINDS.values() if each.plotted in timed]
        label = f"public key and {' or '.join(outputs)}"
        return points.against(whole.rows, rows, view, ["public_key", *outputs], label)
    grid = grids(rows, view)[0]
    return bars.lines(grid) if kind == "lines" else bars.bars(grid)


def _require_one_unit(rows: Sequence[Row]) -> None:
    if len(units := sorted({row["unit"] for row in rows})) > 1:
        raise NothingToShow(
            f"one axis cannot show {' and '.join(units)}. Add --where unit={units[0]}."
        )

"""Joins each figure to the one that its ratio is taken to."""

import math
from collections.abc import Mapping, Sequence

import pandas

from pqrig.catalog.manifest import HASHES
from pqrig.errors import InputError
from pqrig.results.columns import Row, describing_columns, telling_apart
from pqrig.tables.view import passes, value_of

# A baseline that names one of a group is free to differ in all of it.
_GROUPS = (
    ("implementation", "backends", "lanes", "variant", "approach", *HASHES),
    ("platform", "core"),
    ("by", "source", "origin", "run", "digest"),
)
_ALWAYS_MATCHED = ("scheme", "operation", "metric", "unit", "core", "by")


def baselines(
    rows: Sequence[Row], wanted: Mapping[str, Sequence[str]], shown: Sequence[str]
) -> dict[int, int]:
    """From the index of a row to that of its baseline, if it has one."""
    free = {column for group in _GROUPS if wanted.keys() & set(group) for column in group}
    matched = sorted({*shown, *_ALWAYS_MATCHED} - free - wanted.keys())
    preferred = sorted(free.intersection(shown) - wanted.keys())
    columns = enumerate(matched + preferred)
    frame = pandas.DataFrame({n: [value_of(row, column) for row in rows] for n, column in columns})
    keys = list(frame)
    frame["row"] = [n if passes(row, wanted) else math.nan for n, row in enumerate(rows)]
    frame["all"] = 0
    found, alike = (frame.groupby(["all", *k])["row"] for k in (keys[: len(matched)], keys))
    if (doubtful := (found.transform("count") > 1) & (alike.transform("count") != 1)).any():
        kin = found.ngroup() == found.ngroup()[doubtful].iloc[0]
        rivals = [rows[int(index)] for index in frame["row"][kin].dropna()]
        apart = ", ".join(telling_apart([rivals], describing_columns(rivals))) or "run"
        raise InputError(f"the baseline matches several figures. Name also its {apart}.")
    chosen = alike.transform("first").fillna(found.transform("first")).dropna()
    return dict(zip(chosen.index, chosen.astype(int), strict=True))

"""The note that says how some figures were obtained."""

from collections.abc import Iterable, Mapping, Sequence

from pqrig.build.toolchain import OPTIMISATION
from pqrig.results.columns import MARKED_STATUSES, Row, headline
from pqrig.results.record import RunRecord
from pqrig.tables.figures import MARKS
from pqrig.tables.model_errors import error_note
from pqrig.tables.notes import remarks

_ON_A_PLATFORM = ("measured", "counted")


def method_note(
    rows: Sequence[Row],
    records: Mapping[str, RunRecord],
    statistic: str,
    names: Mapping[str, str] | None = None,
) -> str:
    ours = [row for row in rows if row["source"] != "published"]
    sentences = []
    for source in dict.fromkeys(row["source"] for row in rows):
        some = [row for row in rows if row["source"] == source]
        placed = {(row.get("run"), row.get("platform"), row.get("core")): row for row in some}
        places = _joined(_place(r, records) for r in placed.values() if source in _ON_A_PLATFORM)
        origins = _joined(_shortened([row.get("origin", "") for row in some]))
        verb = (
            "Published by"
            if source == "published"
            else source.capitalize() + f" on {places}" * bool(places) + ":"
        )
        sentences.append(f"{MARKS.get(source, '')}{verb} {origins}".rstrip(": "))
        if errors := error_note(some, names):
            sentences.append(errors[0].upper() + errors[1:])
    if built := _joined(_build(row) for row in ours):
        sentences.append(f"Built with {built}")
    sampled = [row for row in ours if row.get("n") and row["unit"] != "bytes"]
    sampled = [row for row in sampled if statistic == "headline" or row.get(statistic)]
    for name in dict.fromkeys(
        headline(row) if statistic == "headline" else statistic for row in sampled
    ):
        some = [row for row in sampled if statistic != "headline" or headline(row) == name]
        low, high = (pick(int(float(row["n"])) for row in some) for pick in (min, max))
        which = f" for {_joined(row['operation'] for row in some)}" * (name == "mean")
        sentences.append(
            f"{name.capitalize()} of n = {low:,}" + f" to {high:,}" * (high > low) + which
        )
    for status in MARKED_STATUSES:
        if which := _joined(row["scheme"] for row in rows if row.get("scheme_status") == status):
            sentences.append(f"{status.capitalize()}: {which}")
    sentences += (each[0].upper() + each[1:] for each in remarks(rows))
    return ". ".join(sentences)


def _joined(words: Iterable[str]) -> str:
    return ", ".join(filter(None, dict.fromkeys(words)))


def _shortened(origins: Sequence[str]) -> list[str]:
    """Models that share a remark say it once."""
    by_remark: dict[str, list[str]] = {}
    for origin in dict.fromkeys(origins):
        name, _, remark = origin.partition(", checked")
        by_remark.setdefault(remark, []).append(name)
    return [
        _joined(names) + f" (checked{remark})" * bool(remark) for remark, names in by_remark.items()
    ]


def _place(row: Row, records: Mapping[str, RunRecord]) -> str:
    name = row.get("platform", "")
    known = [records[row["run"]]] if row.get("run") in records else records.values()
    facts = next(
        (each.platforms[name].model_dump() for each in known if name in each.platforms), {}
    )
    megahertz = facts["clock_hz"] / 1e6 if facts.get("clock_hz") else facts.get("clock_mhz")
    details = _joined([row.get("core", ""), f"{float(megahertz):,.0f} MHz" if megahertz else ""])
    return f"{name} ({details})" if details else name


def _build(row: Row) -> str:
    flags = OPTIMISATION.get(row.get("opt", ""), "")
    return " ".join(filter(None, (row.get("compiler"), flags, row.get("variant"))))

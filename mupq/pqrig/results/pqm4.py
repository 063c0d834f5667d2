"""Reads the results of pqm4 and pqm3: their tables of any year, and their `benchmarks/` trees."""

import logging
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pqrig.errors import InputError
from pqrig.results.columns import MARKED_STATUSES, Row, number_text, unprotect
from pqrig.results.pqm4_layout import KINDS, OPERATIONS, SECTIONS, SIZES
from pqrig.results.read import NotResults, Samples
from pqrig.results.sheet import Numbers, Sheet
from pqrig.textfile import read_text

log = logging.getLogger(__name__)

LIMIT_MIB = 16
_SUBJECTS = {word.lower(): name for name, word in (OPERATIONS | SIZES).items()}
_TITLES = {title.lower() for title in (*SECTIONS.values(), *KINDS)}
_METRICS = {"cycles": "speed", "ns": "speed", "bytes": "stack", "%": "hashing"}
_HEADING = re.compile(r"(.+?) ?\[(cycles|ns|bytes|%)\] ?(?:\((mean|median|min|max)\))?")
_STATISTIC = re.compile(r"(avg|median|min|max):\s*([^<:]*?)\s*(?=<br|\b[a-z]+:|$)", re.IGNORECASE)
_EXECUTIONS = re.compile(r"\s*\(\s*(\d{1,9})\s+executions?\s*\)$", re.IGNORECASE)
_NO_FIGURE = ("", "-", "n/a")


@dataclass(frozen=True)
class _Column:
    operation: str
    metric: str
    unit: str
    statistic: str


def _words(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).lower().replace("_", " ").split())


def _names_jobs(cells: Sequence[str]) -> bool:
    return {"scheme", "implementation"} <= set(map(_words, cells))


def _is_header(cells: Sequence[str]) -> bool:
    return _names_jobs(cells) and any(_HEADING.fullmatch(_words(cell)) for cell in cells)


def _column(heading: str, place: str) -> _Column | None:
    """None for a column that holds no figures, such as a user's remarks."""
    if not (match := _HEADING.fullmatch(heading)):
        return None
    word, unit, statistic = match.groups()
    if word not in _SUBJECTS:
        raise InputError(f"{place}: '{heading}' is no heading of pqm4's")
    if _SUBJECTS[word] in SIZES:
        return _Column("", _SUBJECTS[word], unit, "max")
    usual = "max" if unit == "bytes" else "mean"
    return _Column(
        _SUBJECTS[word], _METRICS[unit], unit.replace("%", "percent"), statistic or usual
    )


class _Header:
    def __init__(self, cells: Sequence[str], place: str) -> None:
        words = [_words(cell) for cell in cells]
        # pqm3 leaves out these three headings, but not their figures.
        if "encapsulation [cycles] (max)" in words and not any(words[8:]):
            words[8:] = [f"decapsulation [cycles] ({name})" for name in ("mean", "min", "max")]
        self.words = words
        for word in words:
            if word and not _HEADING.fullmatch(word) and word not in ("scheme", "implementation"):
                log.warning("warning: %s: passing over the column '%s'", place, word)
        self.scheme, self.implementation = words.index("scheme"), words.index("implementation")
        self.columns = {i: column for i, w in enumerate(words) if (column := _column(w, place))}
        if len(set(self.columns.values())) < len(self.columns):
            raise InputError(f"{place}: a heading appears twice")


def _markdown_lines(path: Path, text: str) -> Iterator[tuple[list[str], str]]:
    """A line outside the tables is given as a title, which ends the table before it."""
    for number, line in enumerate(text.split("\n"), 1):
        cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|"))
        if len(cells) < 3:
            cells = [SECTIONS["speed"]] if line.strip() else []
        if not all(re.fullmatch(r"[\s:-]*", cell) for cell in cells):
            cells = [re.sub(r"\\([^\w\s]|_)", r"\1", cell).strip() for cell in cells]
            yield cells, f"{path}, line {number}"


def _lines(path: Path) -> tuple[list[tuple[list[str], str]], bool]:
    """The cells and place of each line, and whether the file is Markdown."""
    text = read_text(path, LIMIT_MIB)
    if re.search(r"^ *\|? *:?-{2,}:? *\|", text, re.MULTILINE):
        return list(_markdown_lines(path, text)), True
    sheet = Sheet(path, iter(text.splitlines(keepends=True)), _names_jobs)
    if sheet.header_line is None:
        return [], False
    return [([unprotect(cell.strip()) for cell in cells], sheet.place) for cells in sheet], False


def read_table(path: Path) -> list[Row]:
    """The rows of a `benchmarks.csv` or `benchmarks.md`, without a source or an origin."""
    lines, markdown = _lines(path)
    if not any(_is_header(cells) for cells, _ in lines):
        raise NotResults(f"{path} has no header such as 'Scheme, Implementation, Sign [cycles]'")
    rows: list[dict[str, str]] = []
    header, kind = None, ""
    for cells, place in lines:
        filled = [cell for cell in cells if cell]
        if _is_header(cells):
            header = _Header(cells, place)
        elif _names_jobs(cells):
            raise InputError(f"{place}: this header has no heading such as 'Sign [cycles]'")
        elif len(filled) == 1 and (title := _words(filled[0])) in _TITLES:
            header, kind = None, "crypto_kem" if "encapsulation" in title else ""
        elif header and len(filled) > 1:
            rows += _rows(header, cells, place, kind)
        elif any(map(_EXECUTIONS.search, filled)) or (len(filled) > 2 and not markdown):
            raise InputError(f"{place}: this row lacks its figures, or the header above it")
    return _finished(rows)


def _rows(header: _Header, cells: list[str], place: str, kind: str) -> list[dict[str, str]]:
    needed = max(header.scheme, header.implementation, *header.columns) + 1
    headed = max(i for i, word in enumerate(header.words) if word) + 1
    if len(cells) < needed or any(cells[headed:]):
        raise InputError(
            f"{place}: the cells do not fit the {headed} headings. A number may have been cut off, "
            "or split at a comma."
        )
    executions = _EXECUTIONS.search(cells[header.scheme])
    name = _EXECUTIONS.sub("", cells[header.scheme])
    status = next((each for each in MARKED_STATUSES if name.endswith(f"({each})")), "")
    job = {
        "scheme": name.removesuffix(f"({status})").strip(),
        "implementation": cells[header.implementation],
        "scheme_status": status,
        "kind": kind,
        "n": executions[1] if executions else "",
    }
    if not job["scheme"]:
        raise InputError(f"{place}: the row has no scheme")
    rows: dict[tuple[str, str], dict[str, str]] = {}
    for index, column in header.columns.items():
        for statistic, cell in _STATISTIC.findall(cells[index]) or [(None, cells[index])]:
            if cell.lower() in _NO_FIGURE:
                continue
            series = {"operation": column.operation, "metric": column.metric, "unit": column.unit}
            row = rows.setdefault((column.operation, column.metric), job | series)
            statistic = statistic.lower().replace("avg", "mean") if statistic else column.statistic
            row[statistic] = _figure(cell, column, f"{place}, column '{header.words[index]}'")
    for row in rows.values():
        if row["unit"] == "bytes":
            row["median"] = row["max"]
        elif not (row.get("mean") or row.get("median")):
            raise InputError(f"{place}: {OPERATIONS[row['operation']]} has no mean")
        row["statistic"] = "median" if "median" in row else "mean"
    return list(rows.values())


def _figure(cell: str, column: _Column, place: str) -> str:
    if column.unit != "percent":
        if re.search(r"\d[eE]", cell):
            log.warning("warning: %s: '%s' may have lost digits in a spreadsheet", place, cell)
        return number_text(Numbers(()).read(cell, place, whole=True))
    # A share has no digits to group.
    return number_text(Numbers(["0.5"]).read(cell.removesuffix("%").replace(",", "."), place))


def _finished(rows: Sequence[dict[str, str]]) -> list[Row]:
    """Gives each scheme its kind in every section."""
    kems = {row["scheme"] for row in rows if row["kind"] or row["operation"] == "encaps"}
    return [
        row | {"kind": "crypto_kem" if row["scheme"] in kems else "crypto_sign"} for row in rows
    ]


def read_tree(folder: Path) -> list[Samples]:
    """The series under `benchmarks/`. As in pqm4, the files of one folder are one series."""
    if (folder / "benchmarks").is_dir():
        folder /= "benchmarks"
    series: dict[tuple[str, ...], list[float]] = {}
    for test in SECTIONS:
        for path in sorted((folder / test).rglob("[!.]*")):
            if path.is_file() and len(path.relative_to(folder).parts) >= 5:
                job = path.parts[-4:-1]
                for operation, metric, value in _payload(path, test):
                    series.setdefault((*job, operation, metric), []).append(value)
    if not series:
        raise NotResults(f"{folder} has no files such as speed/crypto_sign/SCHEME/IMPL/TIME")
    names = ("kind", "scheme", "implementation", "operation", "metric")
    return [
        Samples(
            dict(zip(names, key, strict=True))
            | {"unit": {"speed": "cycles", "hashing": "percent"}.get(key[-1], "bytes")}
            | {"statistic": "mean" if key[-1] in ("speed", "hashing") else "median"},
            values,
        )
        for key, values in series.items()
    ]


def _payload(path: Path, test: str) -> Iterator[tuple[str, str, float]]:
    """A label on one line, and its figure on the next."""
    text = read_text(path, LIMIT_MIB)
    if "ERROR" in text:
        log.warning("warning: passing over %s, whose run reported an error", path)
        return
    readings: dict[str, list[float]] = {}
    for label, cell in re.findall(r"^ *(\S.*?): *\n(.*)", text, re.MULTILINE):
        if label.endswith(("cycles", "stack usage", "bytes")):
            figure = Numbers(()).read(cell, f"{path}, after '{label}'", whole=True)
            readings.setdefault(label, []).append(figure)
    if not readings and text.strip():
        log.warning("warning: passing over %s, which holds no figures", path)
    for label, values in readings.items():
        subject, _, quantity = label.partition(" ")
        if (test, quantity) in (("speed", "cycles"), ("stack", "stack usage")):
            yield from ((subject, test, value) for value in values)
        elif (test, quantity) == ("size", "bytes"):
            yield from (("", subject.lstrip("."), value) for value in values)
        elif (test, quantity) == ("hashing", "hash cycles"):
            totals = readings.get(f"{subject} cycles", [])
            if len(totals) != len(values) or not all(totals):
                raise InputError(f"{path}: '{label}' lacks its '{subject} cycles'")
            yield from ((subject, test, 100 * v / t) for v, t in zip(values, totals, strict=True))

"""Tables show units and sources, pool nothing, and read what a spreadsheet has saved."""

import csv
import io
import shutil
from pathlib import Path

import pytest

import pqrig as library

FORMAT_1 = Path(__file__).with_name("format-1")
HEADER = "platform,scheme,implementation,operation,metric,unit,source,n,median,mean,statistic,mine"
SUMMARY = f"""{HEADER}
host,café,ref,sign,speed,cycles,measured,9,1234567.5,2000000,median,x
board,café,ref,sign,speed,cycles,modelled,9,100,4321,mean,x
"""


@pytest.fixture
def table(pqrig, tmp_path):
    def run(content, *arguments):
        data = content if isinstance(content, bytes) else content.encode()
        (tmp_path / "summary.csv").write_bytes(data)
        return pqrig("table", "summary.csv", *arguments)

    return run


def test_markdown_gives_the_headline_its_unit_and_a_mark_unless_measured(table):
    lines = table(SUMMARY, "--format", "md").out.splitlines()
    assert lines[2:6] == [
        r"| platform | sign \[cycles\] |",
        "| --- | --: |",
        "| host | 1,234,568 |",
        r"| board | ‡\~4,321 |",
    ]
    assert all(words in lines[7] for words in (r"\~modelled", "‡mean", "scheme café", "n 9"))


def test_rows_are_never_pooled_and_unknown_columns_are_kept(table):
    row = "host,s,ref,sign,speed,ns,measured,1,{},0,median,{}\n"
    content = f"{HEADER}\n" + row.format(1111, "x") + row.format(2222, "y") + row.format(3333, "y")
    lines = [line.split() for line in table(content).out.splitlines()]
    assert [line[2:4] for line in lines[3:6]] == [["x", "1,111"], ["y", "2,222"], ["y", "3,333"]]
    rows = csv.DictReader(io.StringIO(table(content, "--format", "csv").out))
    assert [row["mine"] for row in rows] == ["x", "y", "y"]


def test_names_stay_text(table):
    content = SUMMARY.replace("ref", "=cmd|[red]<b>*\x1b")
    assert ",'=cmd|[red]<b>*" in (exported := table(content, "--format", "csv").out)
    assert table(exported, "--format", "csv").out == exported
    assert r"=cmd\|\[red\]\<b\>\*" in table(content, "--format", "md").out
    assert "=cmd|[red]<b>* " in table(content).out


@pytest.mark.parametrize(
    "saved",
    [
        SUMMARY.replace("\n", "\r\n").encode("utf-8-sig"),
        SUMMARY.replace(",", "\t").encode("utf-16"),
        SUMMARY.replace(",", ";").replace("1234567.5", "1.234.567,5").encode("cp1252"),
        "sep=;\n" + SUMMARY.replace(",", ";").replace(".5", ",5"),
        SUMMARY.replace("1234567.5", '"1,234,567.50"').replace("2000000", "2E+06"),
        "My title,,\n\n" + SUMMARY.replace("\n", ",,\n,,,\n"),
        SUMMARY.replace("scheme,", " Scheme ,").replace("speed", "SPEED"),
    ],
)
def test_a_summary_from_a_spreadsheet_reads_the_same(table, saved):
    assert table(saved, "--format", "csv") == table(SUMMARY, "--format", "csv")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            SUMMARY.replace("4321", '"4,321"').replace("567.5", "567"),
            "line 3, column mean: the comma of '4,321' may",
        ),
        (SUMMARY.replace("4321", "fast"), "line 3, column mean: 'fast' is not a number"),
        (SUMMARY.replace("4321", "4,321"), "line 3: 13 cells under 12 headings"),
        (SUMMARY[:-15], "line 3: 9 cells under 12 headings"),
        (SUMMARY.replace("unit", "units"), "lacks the columns unit"),
        (SUMMARY.replace("mine", "Median"), "'median' appears twice"),
        (b"PK\3\4\0\0\0\1", "is not text"),
    ],
)
def test_a_summary_that_cannot_be_trusted_is_refused(table, content, message):
    result = table(content)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_a_stored_run_of_format_1_opens(pqrig, tmp_path):
    shutil.copytree(FORMAT_1, tmp_path / "results/local/old")
    result = pqrig("table", "--format", "csv")
    assert (result.status, result.out) == (0, (FORMAT_1 / "summary.csv").read_text())
    assert "no figures for toy/faulty" in result.err
    assert pqrig("table", "old").out == pqrig("table", "results").out != ""


def test_several_runs_keep_their_names(pqrig, tmp_path):
    for name in ("monday", "tuesday"):
        shutil.copytree(FORMAT_1, tmp_path / name)
    rows = csv.DictReader(io.StringIO(pqrig("table", "monday", "tuesday", "-f", "csv").out))
    assert {row["run"] for row in rows} == {"monday", "tuesday"}


def test_no_run_and_a_newer_format_are_named(pqrig, tmp_path):
    assert "holds no run" in pqrig("table").err
    shutil.copytree(FORMAT_1, tmp_path / "results/local/run")
    (tmp_path / "results/local/run/run.json").write_text('{"format": 2}')
    for result in (pqrig("table", "run"), pqrig("table")):
        assert result.status == 2
        assert "from a newer pqrig" in result.err


def test_an_operation_has_one_column_whatever_its_headlines(table):
    row = "host,{},ref,{},speed,ns,measured,1,5,5,{},\n"
    cells = [("a", "sign", "mean"), ("a", "verify", "median"), ("b", "sign", "median")]
    content = f"{HEADER}\n" + "".join(row.format(*each) for each in cells)
    lines = table(content, "--format", "md").out.splitlines()
    assert lines[2] == r"| scheme | sign \[ns\] | verify \[ns\] |"
    assert lines[4:6] == ["| a | ‡5.00 | 5.00 |", "| b | 5.00 |  |"]


@pytest.mark.parametrize(("cell", "shown"), [("0070", "70"), ("1.234", "1.234")])
def test_a_number_between_commas_is_read_as_a_program_writes_it(table, cell, shown):
    content = f"{HEADER}\nhost,a,ref,sign,speed,ns,measured,1,{cell},,median,\n"
    assert f",{shown}," in table(content, "--format", "csv").out


def test_the_hashing_share_is_imported_from_pqm4s_tree(pqrig, tmp_path):
    (folder := tmp_path / "benchmarks/hashing/crypto_sign/demo/m4f").mkdir(parents=True)
    (folder / "1").write_text("sign cycles:\n400\nsign hash cycles:\n100\n")
    run = pqrig("import", "benchmarks").out.strip()
    assert list(library.load(run).summary["median"]) == [25]

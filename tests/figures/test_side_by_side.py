"""A table shows what differs between its rows, and never puts one figure in another's place."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import pqrig as library

HEADER = "scheme,implementation,operation,metric,unit,source,median,mean,message_bytes,compiler\n"
FORMAT_1 = Path(__file__).parent.parent / "harness" / "format-1"


@pytest.fixture
def table(pqrig):
    def run(lines, *arguments):
        Path("a.csv").write_text(HEADER + "".join(f"{line}\n" for line in lines))
        return pqrig("table", "a.csv", *arguments)

    return run


LENGTHS = [
    "s,a,sign,speed,ns,measured,100,100,59,gcc",
    "s,b,sign,speed,ns,measured,800,800,2000,gcc",
]


@pytest.mark.parametrize("form", ["text", "md", "latex"])
def test_a_ratio_of_unlike_rows_says_what_differs(table, form):
    out = table(LENGTHS, "--baseline", "implementation=a", "-f", form).out
    assert "message_bytes differs: 59 for a; 2000 for b" in out.replace("\\_", "_")
    assert "compiler differs" not in out


def test_plots_and_pqm4s_layout_say_it_too(table):
    assert "message_bytes differs" in table(LENGTHS, "-f", "pqm4-csv").err
    (axes,) = library.load("a.csv").plot("bars").axes
    assert "message_bytes differs: 59 for a" in axes.get_title("right")


def test_a_statistic_that_a_row_lacks_is_an_empty_cell_with_a_note(table):
    lines = ["s,a,sign,speed,ns,measured,100,150,,", "s,b,sign,speed,ns,published,,777,,"]
    out = table(lines, "--statistic", "median", "--best", "--baseline", "implementation=a").out
    assert ("100" in out, "777" in out, "*" in out) == (True, False, False)
    assert re.search(r"^s +b$", out, re.MULTILINE)
    assert "no median is known for b" in out
    assert "no min is known\n" in table(lines, "--statistic", "min").out
    result = table(["s,a,sign,speed,ns,measured,555,,,"], "-f", "pqm4-csv")
    assert ("555" in result.out, "no mean is known" in result.err) == (False, True)


def test_every_figure_has_a_macro_of_its_own(table):
    names = ["v_1", "v-1", "v 1", "plain_name"]
    lines = [f"s,{name},sign,speed,ns,measured,{n + 1},,," for n, name in enumerate(names)]
    lines += ["s,plain_name,sign,stack,bytes,counted,5,,,"]
    out = table(lines, "-f", "latex-macros", "--rows", "implementation", "--where", "metric=*").out
    macros = dict(re.findall(r"def\\csname (.*)\\endcsname\{.*\{(\d)", out))
    assert sorted(macros.values()) == list("12345")
    assert macros["pqrig/v-1/sign"] == "2"
    assert (
        "pqrig/plain-name/sign"
        in table(lines[:4], "-f", "latex-macros", "--rows", "implementation").out
    )


def test_a_baseline_among_thousands_of_rows_is_found_without_a_search_for_each(table, monkeypatch):
    from pqrig.tables import view

    looks, fits = [], view._fits
    monkeypatch.setattr(view, "_fits", lambda *given: looks.append(1) or fits(*given))
    lines = [
        f"s{n},{c},sign,speed,ns,measured,{(n + 1) * k},,,"
        for n in range(1000)
        for c, k in (("a", 2), ("b", 1))
    ]
    assert table(lines, "--baseline", "implementation=a").out.count("2.00×") == 1000
    assert len(looks) < 10 * len(lines)


@pytest.fixture
def stored(pqrig, tmp_path):
    return shutil.copytree(FORMAT_1, tmp_path / "results" / "local" / "run")


def test_a_torn_last_row_leaves_the_recorded_rows(pqrig, stored):
    whole = pqrig("table").out
    with (stored / "summary.csv").open("a") as file:
        file.write("host,half a ro")
    result = pqrig("table")
    assert (result.status, result.out) == (0, whole)
    assert "leaving out the last 14 bytes" in result.err


@pytest.mark.parametrize("kept", [0, 10])
def test_a_file_that_was_cut_short_says_so(pqrig, stored, kept):
    lines = (stored / "summary.csv").read_text().splitlines(keepends=True)
    (stored / "summary.csv").write_text("".join(lines[:3]) + lines[3][:kept])
    for command in (["table"], ["compare", stored, stored]):
        result = pqrig(*command)
        assert ("keypair" in result.out, "rows are missing" in result.err) == (True, True)
    assert len(library.load().summary) == 2
    assert "rows are missing" in library.load()._repr_html_()


def test_one_deeply_nested_record_costs_only_its_own_run(pqrig, stored):
    bad = shutil.copytree(stored, stored.with_name("bad")) / "run.json"
    bad.write_text("[" * 5000 + "]" * 5000)
    for arguments in ([], ["--latest"], [stored.parent]):
        result = pqrig("table", *arguments)
        assert (result.status, "toy" in result.out) == (0, True)
        assert "bad/run.json: nested more than" in result.err
    assert pqrig("table", bad.parent).status == 2


@pytest.mark.parametrize(
    "name", ["keccak/x/backend.toml", "platforms/x/platform.toml", "crypto_sign/toy/META.yml"]
)
def test_a_deeply_nested_manifest_is_named(tree, name):
    tree.toy()
    tree.write(name, ("a: " if name.endswith("yml") else "a = ") + "[" * 500 + "]" * 500)
    result = tree.command("list")
    assert (result.status, f"{name}: nested more than" in result.err) == (2, True)


def test_a_terminal_that_is_not_utf_8_gets_its_table(table):
    table(
        [
            "s,a,sign,speed,ns,published,100,,,",
            "s,\N{GREEK SMALL LETTER PI},sign,speed,ns,published,50,,,",
        ]
    )
    command = [sys.executable, "-m", "pqrig", "table", "a.csv", "--baseline", "implementation=a"]
    environment = os.environ | {"PYTHONIOENCODING": "latin-1"}
    out = subprocess.run(command, env=environment, capture_output=True, check=True).stdout
    assert b"^2.00\xd7" in out
    assert b"\\u03c0" in out

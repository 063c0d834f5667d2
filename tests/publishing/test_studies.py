"""Studies, and importing other people's figures."""

import csv
import io
import re
import shutil

import pytest

from pqrig.catalog import TREE
from pqrig.results.read import read_run
from pqrig.studies import read_study, shipped
from pqrig.studies.write import files
from pqrig.tables.content import Content
from publishing.test_views import compile_latex

STUDY = """title = "Toys & more"
published = "theirs.csv"

[[jobs]]
command = "bench"
select = "toy"
options = "-i 5 --nosize"
tags.approach = "plain"

[[jobs]]
command = "bench"
select = "absent"
full = true

[[tables]]
name = "speed"
rows = ["approach", "implementation"]
columns = ["operation", "by"]
"""
KINDS = ("hashing", "distribution", "stack", "size", "bars")
THEIRS = """scheme;implementation;operation;metric;unit;source;median
toy;x;keypair;speed;ns;published;7
"""
PQM4 = """Speed Evaluation,,,,,,,,,,
Signature Schemes,,,,,,,,,,
Scheme,Implementation,{}
demo (10 executions),m4f,1500,1400,1600,3900,1800,9000,1420,1410,1430
""".format(
    ",".join(
        f"{op} [cycles] ({s})"
        for op in ("Key Generation", "Sign", "Verify")
        for s in ("mean", "min", "max")
    )
)


def test_a_study_runs_what_is_missing_and_writes_everything(tree, tmp_path):
    tree.toy()
    tree.write("theirs.csv", THEIRS)
    figures = "".join(f'[[figures]]\nkind = "{kind}"\nname = "{kind}"\n' for kind in KINDS)
    path = tree.write("toys.toml", "")
    path.write_bytes((STUDY + figures).replace("\n", "\r\n").encode("utf-8-sig"))
    first, second = (tree.command("paper", path) for _ in range(2))
    assert (first.status, second.status) == (0, 0), first.err
    assert "1 passed" in first.err
    assert "passed" not in second.err
    folder = tmp_path / "papers" / "toys"
    assert {each.stem for each in folder.glob("*.pdf")} == set(KINDS)
    assert "| plain | ref |" in (folder / "paper.md").read_text()
    assert "unknown scheme 'absent'" in tree.command("paper", path, "--full").err
    if shutil.which("pdflatex"):
        compile_latex(folder, "paper.tex")


@pytest.mark.parametrize("name", [name for name in shipped() if read_study(name).published])
def test_a_shipped_study_shows_its_published_figures(name):
    study = read_study(name)
    runs = [read_run(path) for path in study.published]
    assert {row["source"] for run in runs for row in run.rows} == {"published"}
    tables_only = study.facts.model_copy(update={"figures": []})
    written = dict(files(type(study)(name, tables_only, study.published), Content.of(runs)))
    assert "†" in written["paper.md"].decode()


@pytest.mark.parametrize("name", shipped())
def test_every_table_of_a_shipped_study_has_our_figures(name):
    study = read_study(name)
    runs = map(read_run, [*study.published, TREE / "results" / "reference" / f"{name}.csv"])
    tables_only = study.facts.model_copy(update={"figures": []})
    written = dict(files(type(study)(name, tables_only, study.published), Content.of(list(runs))))
    # The first needs a Mac, and the second --full.
    for table in {each.name for each in study.facts.tables} - {"ranking-m1", "table-2-128s"}:
        assert re.search("Modelled|Counted", written[f"{table}.tex"].decode()), table


def test_a_study_refuses_a_platform_of_another_architecture(pqrig):
    result = pqrig("paper", "aarch64-keccak", "-p", "sim-cortex-m4")
    assert result.status == 2
    assert "is for aarch64" in result.err
    assert "Did you mean 'neon-falcon'?" in pqrig("paper", "neon-falkon").err


@pytest.mark.parametrize(
    "saved",
    [
        PQM4.encode(),
        PQM4.replace("\n", "\r\n").replace(",", ";").encode("utf-8-sig"),
        ("Our results\n\n" + PQM4.upper())
        .replace("DEMO", "demo")
        .replace("M4F", "m4f")
        .encode("utf-16"),
        PQM4.replace("3900", '"3,900"').encode(),
        PQM4.replace("(m", "\uff08m").encode(),
    ],
)
def test_pqm4s_table_is_imported_as_published_however_it_was_saved(pqrig, tmp_path, saved):
    (tmp_path / "benchmarks.csv").write_bytes(saved)
    assert pqrig("import", "benchmarks.csv", "--credit", "them").status == 0
    rows = list(csv.DictReader(io.StringIO(pqrig("table", "-f", "csv").out)))
    assert {(row["source"], row["origin"], row["n"]) for row in rows} == {
        ("published", "them", "10")
    }
    assert [row["mean"] for row in rows] == ["1500", "3900", "1420"]
    assert PQM4.splitlines()[-1] in pqrig("table", "-f", "pqm4-csv").out


def test_no_figure_of_pqm4s_is_dropped_in_silence_or_made_up(pqrig, tmp_path):
    (tmp_path / "a.csv").write_text(PQM4.replace("Verify [cycles] (max)", "Remarks"))
    assert "passing over the column 'remarks'" in pqrig("import", "a.csv").err
    without = PQM4.splitlines()[-1].rpartition(",")[0] + ",\n"
    assert without in pqrig("table", "-f", "pqm4-csv").out
    assert pqrig("table", "-f", "pqm4-md").out.count("MAX:") == 2

    (tmp_path / "b.csv").write_text(PQM4.replace("[", "<") + PQM4)
    assert "this header has no heading such as" in pqrig("import", "b.csv").err


def test_pqm4s_markdown_and_its_tree_are_imported(pqrig, tmp_path):
    (tmp_path / "a.csv").write_text(PQM4)
    pqrig("import", "a.csv")
    (tmp_path / "b.md").write_text(pqrig("table", "-f", "pqm4-md").out)
    run = pqrig("import", "b.md").out.strip()
    assert PQM4.splitlines()[-1] in pqrig("table", run, "-f", "pqm4-csv").out
    folder = tmp_path / "benchmarks/speed/crypto_sign/demo/m4f"
    folder.mkdir(parents=True)
    for index, cycles in enumerate((100, 300)):
        text = "".join(f"{name} cycles:\n{cycles}\n" for name in ("keypair", "sign", "verify"))
        (folder / f"20240101120000_{index}").write_text(text)
    run = pqrig("import", "benchmarks").out.strip()
    assert "demo (2 executions),m4f,200,100,300," in pqrig("table", run, "-f", "pqm4-csv").out


def test_pqm4s_published_file_comes_back_with_the_same_figures(pqrig, shared):
    sample = shared / "samples" / "pqm4-benchmarks.csv"
    assert pqrig("import", sample).status == 0
    assert sorted(pqrig("table", "-f", "pqm4-csv").out.splitlines()) == sorted(
        sample.read_text().splitlines()
    )

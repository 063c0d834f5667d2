"""Tables and plots that go in untouched."""

import re

import pytest

import pqrig as library

HEADER = "core,scheme,implementation,operation,metric,unit,source,origin,n,median,mean,statistic"


@pytest.fixture
def results(tmp_path):
    lines = [HEADER]
    for core, scale in (("m4", 10), ("a55", 1)):
        for scheme, statistic, size in (("lattice", "mean", 100), ("hashes", "median", 400)):
            job = f"{core},{scheme},ref"
            lines.append(f"{job},sign,speed,cycles,modelled,m,9,{scale}00,{scale}11,{statistic}")
            lines.append(f"{job},sign,stack,bytes,counted,c,1,{size},{size},median")
    (tmp_path / "r.csv").write_text("\n".join(lines) + "\n")
    return "r.csv"


def test_tables_of_one_document_have_labels_of_their_own(pqrig, results):
    labels = re.findall(
        r"\\label\{(.*?)\}",
        pqrig("table", results, "--name", "mine", "--where", "metric=*", "-f", "latex").out,
    )
    assert len(set(labels)) == len(labels) > 1


def test_a_ratio_of_bytes_is_no_speed_up(pqrig, results):
    view = ("--where", "metric=stack", "--columns", "core", "--baseline", "scheme=hashes")
    out = pqrig("table", results, *view).out
    assert "4.00×" in out
    assert "speed-up" not in out


def test_means_and_medians_share_a_column_and_what_all_share_is_in_the_note(pqrig, results):
    out = pqrig("table", results, "--where", "metric=speed", "--where", "core=m4", "-f", "md").out
    heading = next(line for line in out.splitlines() if line.startswith("|"))
    assert heading.count("sign") == 1
    assert "core" not in heading
    assert all(each in out for each in ("1,011", "1,000", "core m4", "mean"))


def test_each_core_has_an_axis_and_a_title_of_its_own(pqrig, results, tmp_path):
    result = pqrig("plot", "bars", results, "--output", "bars.svg")
    assert result.status == 0, result.err
    drawn = (tmp_path / "bars.svg").read_text()
    assert len(re.findall(r'id="axes_\d+"', drawn)) == 2
    assert all(f"sign on {core}" in drawn for core in ("m4", "a55"))


def test_a_notebook_shows_a_plot_as_a_picture(pqrig, results):
    assert library.load(results).plot("bars")._repr_png_().startswith(b"\x89PNG")

"""The library, as a script or a notebook uses it."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import pqrig as library
from pqrig import options
from pqrig.api import events, keywords

M4 = {"platform": "sim-cortex-m4", "keccak": "lazy-3of4"}


def test_a_run_is_dataframes_and_a_failed_job_is_a_row(tree, capsys):
    tree.toy("a"), tree.toy("b", "#define REJECT 1")
    heard = []
    run = library.bench(
        "toy", root=tree.root, iterations=4, metrics=["speed"], progress=heard.append, **M4
    )
    assert capsys.readouterr() == ("", "")
    assert [e.status for e in heard if isinstance(e, events.JobEnded)].count("failed") == 1
    (failure,) = run.failures.itertuples()
    assert (failure.implementation, failure.platform) == ("b", "sim-cortex-m4")
    assert failure.reason in failure.log.read_text()

    stored = (run.folder / "summary.csv").read_text().splitlines()
    assert list(run.summary.columns) == stored[0].split(",")
    assert len(run.summary) == len(stored) - 1
    assert list(run.samples.columns) == (run.folder / "samples.csv").read_text().split("\n")[
        0
    ].split(",")
    times = run.samples.query("metric == 'speed'").groupby("operation", observed=True)["value"]
    medians = run.summary.query("metric == 'speed' and n == 4").set_index("operation")["median"]
    assert times.median().to_dict() == medians.to_dict()
    assert run.samples["sample"].max() == 3
    assert run.table() == tree.pqrig("table").out
    assert (
        run.table(rows="operation", columns="unit", format="latex", rename={"sign": "S&"}).count(
            "S\\&"
        )
        == 1
    )
    assert f"~{int(medians['sign']):,}" in run._repr_html_()
    assert len(library.load(run.folder, run.folder / "summary.csv").summary) == 2 * len(run.summary)


def test_a_list_is_an_axis(tree):
    tree.toy()
    axes = {"opt": ["speed", "size"], "message_length": [1, 2000]}
    run = library.bench("toy", root=tree.root, iterations=1, metrics="speed", **M4, **axes)
    signing = run.summary.query("operation == 'sign' and metric == 'speed'")
    times = signing.pivot(index="opt", columns="message_bytes", values="median")
    assert times.shape == (2, 2)
    assert (times[2000] > 4 * times[1]).all()
    assert signing["digest"].is_unique
    result = tree.bench(
        "toy",
        "-p",
        M4["platform"],
        "--keccak",
        M4["keccak"],
        "-o",
        "speed,size",
        "--message-length",
        "1",
        "--message-length",
        "2000",
        "--json",
    )
    assert {job["digest"] for job in json.loads(result.out)["jobs"]} == set(signing["digest"])


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"platfrom": "host"}, "Did you mean 'platform'"),
        ({"platform": "sim-cortex-m5"}, "unknown platform"),
        ({"iterations": 0}, "at least one"),
        ({"iterations": -1}, "--iterations -1"),
        ({"timeout": float("nan")}, "--timeout nan"),
        ({"opt": ["speed", "fast"]}, "--opt 'fast'"),
        ({"metrics": ["sped"]}, "Did you mean 'speed'"),
        ({"keccak": ["portable", "portabel"]}, "Did you mean 'portable'"),
        ({"exclude": "nothing"}, "unknown scheme"),
    ],
)
def test_bad_input_raises_before_anything_is_stored(pqrig, tmp_path, given, words):
    with pytest.raises(library.InputError, match=words):
        library.bench("ml-dsa-44", **given)
    assert not list(tmp_path.iterdir())


def test_test_and_gate_give_a_row_for_each_job_and_rule(tree):
    tree.toy("a"), tree.toy("b", "#define AFTER_SIGN sm[0] ^= m == sm")
    tree.toy("c", "#define REJECT 1")
    tested = library.test("toy", root=tree.root, keccak="portable")
    assert list(tested.summary["status"]) == ["passed", "passed", "failed"]
    assert (tested.folder, len(tested.samples)) == (None, 0)
    checked = library.gate(
        "toy/[ab]", root=tree.root, keccak="portable", rule=["in-place", "sizes"]
    )
    assert checked.failures[["implementation", "rule"]].values.tolist() == [["b", "in-place"]]
    assert "in-place" in checked.table(format="md")
    with pytest.raises(library.InputError, match="no figures"):
        checked.plot("bars")


def test_json_gives_the_folder_and_each_status(tree):
    tree.toy("a"), tree.toy("b", "#error")
    result = tree.bench("toy", "--keccak", "portable", "--json")
    answer = json.loads(result.out)
    assert (result.status, Path(answer["folder"])) == (1, tree.runs[-1])
    assert [job["status"] for job in answer["jobs"]] == ["passed", "failed"]


def test_a_request_survives_its_words_its_record_and_a_journey(pqrig):
    request = library.Request.of(
        select=["a", "b/c"],
        platform=["x", "y"],
        cflags=["-a -b", "-c"],
        cc="gcc -m32",
        cpu=0,
        lto=True,
    )
    assert options.request_of(options.parse(options.bench, options.spell(request))) == request
    stored = json.loads(json.dumps(request.stored()))
    assert library.Request.from_stored(stored).stored() == request.stored()
    assert pickle.loads(pickle.dumps(request)) == request
    with pytest.raises(ValueError, match="frozen"):
        request.seed = 1


def test_the_typed_keywords_are_the_requests_fields_and_the_long_options():
    typed = keywords.MeasuringOptions.__optional_keys__
    assert typed == library.Request.model_fields.keys() - {"what_runs", "command_line"}
    spelt = options.parse(options.bench, []).keys() | options.parse(options.kernels, []).keys()
    assert typed - spelt == {"keep_going"}


def test_help_and_a_plain_table_import_no_heavy_library():
    script = "import sys; from pqrig.cli import run; run(sys.argv[1:]); print(*sys.modules)"
    stored = Path(__file__).parent.parent / "harness" / "format-1"
    for arguments, unwanted in (
        (["--help"], {"pydantic", "numpy"}),
        (["table", stored], {"pandas"}),
    ):
        answer = subprocess.run(
            [sys.executable, "-c", script, *arguments], capture_output=True, text=True
        )
        assert "click" in answer.stdout.split()
        assert not unwanted & set(answer.stdout.split())

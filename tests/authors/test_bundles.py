"""A study of an author's own function, from its file to its reproduction elsewhere."""

import io
import re
import shutil
import tarfile

import pytest

from pqrig.bundles import archive as bundles

STUDY = """title = "Sums"
platforms = ["sim-cortex-m4"]
[[jobs]]
command = "time"
files = ["src/sum.c"]
call = "int sum(uint8_t[32])"
opt = ["speed", "size"]
[[tables]]
name = "speed"
where = { metric = "speed" }
rows = "cc"
columns = "core"
"""
SUM = "int sum(unsigned char *x) { int s = 0; for (int i = 0; i < 32; i++) s += x[i]; return s; }\n"


@pytest.fixture
def study(tmp_path):
    (tmp_path / "mine/src").mkdir(parents=True)
    (tmp_path / "mine/src/sum.c").write_text(SUM)
    (tmp_path / "mine/sums.toml").write_text(STUDY)
    return tmp_path / "mine/sums.toml"


def pack(path, files):
    with tarfile.open(path, "w:gz") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))


@pytest.mark.full
def test_a_bundle_reproduces_and_shows_what_differs(pqrig, study, tmp_path, monkeypatch):
    result = pqrig("paper", study, "--bundle", "sums.tar.gz")
    assert result.status == 0, result.err
    assert "| gcc | size |" in (tmp_path / "papers/sums/paper.md").read_text()
    shutil.rmtree(study.parent)
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")
    result = pqrig("paper", "../sums.tar.gz", "--reproduce")
    assert result.status == 0, result.err
    assert "10 same, 0 different, 0 missing" in result.out + result.err

    with tarfile.open("../sums.tar.gz") as archive:
        files = {each.name: archive.extractfile(each).read() for each in archive}
    assert "sums/README.md" in files
    slower = SUM.replace("int s = 0", "volatile int s = 0").encode()
    pack("changed.tar.gz", files | {"sums/sources/src/sum.c": slower})
    result = pqrig("paper", "changed.tar.gz", "--reproduce")
    assert result.status == 2
    assert "sum.c is not what was packed" in result.err

    index = bundles.unpack(tmp_path / "sums.tar.gz", tmp_path / "unpacked")
    contents = {name: (tmp_path / "unpacked" / name).read_bytes() for name in index.files}
    bundles.write(
        tmp_path / "other.tar.gz", "sums", index, contents | {"sources/src/sum.c": slower}
    )
    result = pqrig("paper", "../other.tar.gz", "--reproduce")
    assert result.status == 1
    assert re.search(r"(?m)^different .* speed ", result.out)

    (tmp_path / "cut.tar.gz").write_bytes((tmp_path / "sums.tar.gz").read_bytes()[:-40])
    assert "is damaged" in pqrig("paper", "../cut.tar.gz", "--reproduce").err


@pytest.mark.parametrize(
    ("name", "message"),
    [("top/../../out", "may lead outside it"), ("top/notes.txt", "is no bundle")],
)
def test_what_is_no_sound_bundle_is_refused(pqrig, tmp_path, name, message):
    pack(tmp_path / "b.tar.gz", {name: b"text"})
    result = pqrig("paper", "b.tar.gz", "--reproduce")
    assert result.status == 2
    assert message in result.err
    assert not list(tmp_path.rglob(name.split("/")[-1]))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"speed" }', '"sped" }', "unknown metric 'sped'"),
        ("opt =", "opts =", "unknown key 'opts'"),
        ('"core"', '"croe"', "unknown column 'croe'"),
        (
            "[[tables]]",
            '[[jobs]]\ncommand = "bench"\nselect = "ml-dsa-45"\n[[tables]]',
            "ml-dsa-45",
        ),
    ],
)
def test_a_slip_is_found_before_anything_is_measured(pqrig, study, tmp_path, old, new, message):
    study.write_text(STUDY.replace(old, new))
    result = pqrig("paper", study)
    assert result.status == 2
    assert message in result.err
    assert not list(tmp_path.rglob("run.json"))

"""A user's own tree, with toy schemes in it, and ways to look at the runs made from it."""

import csv
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

TOY = Path(__file__).with_name("toy")


class UserTree:
    """Its path has what Make and the shell would trip over."""

    def __init__(self, folder, pqrig, home=None):
        self.root = (home or folder) / 'my $(root) #1: it\'s "50%"; `x`'
        self.results = folder / "the results"
        self.root.mkdir()
        self.pqrig = pqrig

    def toy(self, implementation="ref", hooks="", scheme="toy"):
        folder = self.root / "crypto_sign" / scheme / implementation
        shutil.copytree(TOY, folder)
        (folder / "hooks.h").write_text(hooks + "\n")
        return folder

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def command(self, name, *arguments):
        return self.pqrig(name, *arguments, "--root", self.root)

    def bench(self, *arguments, metrics=("speed",)):
        return self.pqrig(*self.bench_arguments(*arguments, metrics=metrics))

    def bench_arguments(self, *arguments, metrics=("speed",)):
        off = [f"--no{m}" for m in ("speed", "stack", "hashing", "size") if m not in metrics]
        places = ["--root", str(self.root), "--results", str(self.results)]
        count = [] if "--budget" in arguments else ["-i", "3"]
        return ["bench", *count, *off, *places, *arguments]

    def start_bench(self, *arguments, **popen):
        command = [sys.executable, "-m", "pqrig", *self.bench_arguments(*arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, text=True, **pipes, **popen)

    @property
    def runs(self):
        return sorted(self.results.iterdir(), key=lambda run: (run.name[:15], len(run.name), run))

    def record(self):
        return json.loads((self.runs[-1] / "run.json").read_text())

    def rows(self, file="summary.csv", **wanted):
        with (self.runs[-1] / file).open(newline="") as table:
            return [row for row in csv.DictReader(table) if wanted.items() <= row.items()]

    def measured(self, file="summary.csv"):
        return {row["implementation"] for row in self.rows(file)}


@pytest.fixture
def tree(tmp_path, tmp_path_factory, pqrig):
    """Always at one path, since a source at a new path must be compiled anew."""
    (home := tmp_path_factory.getbasetemp() / "author").mkdir()
    yield UserTree(tmp_path, pqrig, home)
    home.rename(tmp_path / "its tree")

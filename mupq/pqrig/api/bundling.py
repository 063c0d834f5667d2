"""Packs a study that has been run, and reproduces one that was packed."""

import platform
import shlex
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import metadata, resources
from pathlib import Path

from pqrig.api.events import Progress
from pqrig.api.papers import Paper, write_paper
from pqrig.bundles import archive, sources
from pqrig.bundles.agreement import Agreement, agreements
from pqrig.errors import InputError, PqrigError
from pqrig.request import Request
from pqrig.results.columns import Row
from pqrig.results.read import read_summary
from pqrig.studies import read_study

SUFFIXES = (".tar.gz", ".tgz")
_KEPT_OPTIONS = {"platform", "simulate", "without", "cc"}
_DEVICE_OPTIONS = ("ssh", "adb", "probe", "uart", "lab", "scheduler")


@dataclass(frozen=True)
class Reproduction:
    paper: Paper
    figures: list[Agreement]


def require_bundle_name(output: Path) -> None:
    if not output.name.endswith(SUFFIXES):
        raise InputError(f"--bundle {output}: the name must end in .tar.gz")
    if not output.absolute().parent.is_dir():
        raise InputError(f"--bundle {output}: there is no folder {output.parent}")


def write_bundle(paper: Paper, request: Request, output: Path, *, full: bool) -> None:
    import jinja2

    rows = _figures(paper.folder)
    failed = any(j.status == "failed" for r in paper.runs if r.record for j in r.record.jobs)
    if failed or paper.problems or paper.failures or not rows:
        raise PqrigError(f"{output} was not written, as the study did not give all its figures")
    made = {request.build, request.results, paper.folder.resolve(), output.resolve()}
    study, files = sources.gather(paper.study, rows, request.root, made)
    files |= {f"paper/{name}": (paper.folder / name).read_bytes() for name in paper.files}
    for folder in dict.fromkeys(
        run.path for run in paper.runs if run.path not in paper.study.published
    ):
        inside = (file for file in folder.rglob("*") if file.is_file())
        files |= {f"runs/{f.relative_to(folder.parent)}": f.read_bytes() for f in inside}
    archive.require_room(len(files), sum(map(len, files.values())), "the study")
    index = archive.Index(
        format=archive.FORMAT,
        study=study,
        full=full or any(_has_full_jobs(paper)),
        options=request.model_dump(mode="json", include=_KEPT_OPTIONS & request.given.keys()),
        tools=dict(_tools(paper, rows)),
    )
    template = resources.files("pqrig.bundles").joinpath("README.md.jinja").read_text("utf-8")
    files["README.md"] = (
        jinja2.Template(template, trim_blocks=True)
        .render(
            title=" ".join(paper.study.facts.title.split()),
            index=index,
            file=shlex.quote(output.name),
            devices=[f"`--{name}`" for name in _DEVICE_OPTIONS if name in request.given],
        )
        .encode()
    )
    archive.write(output, paper.study.name, index, files)
    try:
        with _unpacked(output, request.build):
            pass
    except InputError as error:
        output.unlink()
        raise InputError(f"{output} was not written: {error}") from None


def _has_full_jobs(paper: Paper) -> Iterator[bool]:
    """Whether an earlier `--full` has left figures for each of the slowest jobs."""
    selections = [run.record.options.get("select") for run in paper.runs if run.record]
    return (jobs.select in selections for jobs in paper.study.facts.jobs if jobs.full)


def _figures(paper: Path) -> list[Row]:
    return read_summary(paper / "results.csv")


def _tools(paper: Paper, rows: list[Row]) -> Iterator[tuple[str, str]]:
    commits = {run.record.commit for run in paper.runs if run.record} - {None}
    yield (
        "pqrig",
        metadata.version("pqrig") + "".join(f" at {each}" for each in sorted(map(str, commits))),
    )
    yield "Python", f"{platform.python_version()} on {platform.system()} {platform.machine()}"
    yield from ((name, metadata.version(name)) for name in ("unicorn", "capstone"))
    for name in dict.fromkeys(row["platform"] for row in rows):
        own = [row for row in rows if row["platform"] == name]
        timed = (row["origin"] for row in own if row["metric"] in ("speed", "instructions"))
        yield (
            name,
            "; ".join(filter(None, dict.fromkeys([*(row["compiler"] for row in own), *timed]))),
        )


@contextmanager
def _unpacked(path: Path, build: Path) -> Iterator[tuple[Path, archive.Index]]:
    build.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="bundle-", dir=build) as name:
        index = archive.unpack(path, folder := Path(name).resolve())
        sources.require_inside(read_study(str(folder / index.study)), folder)
        yield folder, index


def reproduce(
    path: Path, request: Request, output: Path | None, progress: Progress
) -> Reproduction:
    """Builds and runs the bundle's code, and measures every figure anew."""
    if not path.is_file():
        raise InputError(f"there is no bundle {path}")
    with _unpacked(path, request.build) as (folder, index):
        options = {key: value for key, value in index.options.items() if key in _KEPT_OPTIONS}
        asked = Request.of(**options | request.given)
        asked = asked.but(root=[*asked.root, *sources.additions(folder)])
        study, packed = folder / index.study, _figures(folder / "paper")
        output = output or Path("papers", f"{study.stem}-reproduced")
        paper = write_paper(str(study), asked, output, progress, full=index.full, again=True)
    return Reproduction(paper, agreements(packed, _figures(paper.folder)))

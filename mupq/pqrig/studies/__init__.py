"""Studies: a TOML file names a paper's jobs, tables and figures. Ours lie beside this module."""

import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import ConfigDict, Field

from pqrig import plots
from pqrig.catalog import TREE
from pqrig.catalog.manifest import Arch, Manifest, Text, bad_key, locate, read_toml, validate
from pqrig.errors import InputError, unknown
from pqrig.options import bench, calls, hardware, kernels, parse, request_of
from pqrig.plots import Kind
from pqrig.request import Request
from pqrig.results.read import read_run
from pqrig.tables.view import Patterns, View

_GRAMMARS = {"bench": bench, "kernels": kernels, "time": calls, "hardware": hardware}
# Keywords of the API that `paper` decides for all of a study's jobs.
_NOT_A_JOBS = ("results", "resume", "keep_going", "what_runs", "command_line")
_PATHS = ("root", "lab", "build")


class Jobs(Manifest):
    """One run on each platform. Its other keys are keywords of the API."""

    model_config = ConfigDict(extra="allow")

    command: Literal["bench", "kernels", "time", "hardware"]
    select: Patterns = Field(default_factory=list)
    options: str = ""
    platforms: Patterns = Field(default_factory=list)  # in place of the study's
    anywhere: bool = False  # its figures are the same on any platform, so a device is not used
    tags: dict[str, Text] = Field(default_factory=dict)  # further columns for its rows
    full: bool = False  # run only with --full
    files: Patterns = Field(default_factory=list)  # these three are those of `pqrig time`
    call: str | None = None
    against: Patterns = Field(default_factory=list)

    def request(self) -> Request:
        """Raises InputError."""
        try:
            words = [*self.select, *shlex.split(self.options)]
        except ValueError as error:
            raise InputError(str(error)) from None
        spelt, keywords = request_of(parse(_GRAMMARS[self.command], words)), self.model_extra or {}
        if twice := keywords.keys() & spelt.given.keys():
            raise InputError(f"{min(twice)} is given as a key too")
        return spelt.but(**keywords)


class Plot(View):
    kind: Kind


class StudyFile(Manifest):
    title: str
    arch: Arch = "any"
    platforms: Patterns = Field(default_factory=lambda: ["host"])
    published: Patterns = Field(default_factory=list)
    names: dict[str, str] = Field(default_factory=dict)
    order: dict[str, Patterns] = Field(default_factory=dict)
    jobs: list[Jobs] = Field(default_factory=list)
    tables: list[View] = Field(default_factory=list)
    figures: list[Plot] = Field(default_factory=list)


@dataclass(frozen=True)
class Study:
    name: str
    facts: StudyFile
    published: tuple[Path, ...]
    path: Path = Path()


def shipped() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}


def read_study(name: str) -> Study:
    """A path that a key gives is relative to the file."""
    path = shipped().get(name, Path(name))
    if not path.is_file():
        raise unknown("study or file", name, shipped())
    facts = validate(StudyFile, read_toml(path), path)
    jobs = [_checked(each, path, f"jobs.{index}") for index, each in enumerate(facts.jobs)]
    names = [each.name for each in (*facts.tables, *facts.figures)]
    if "" in names or len({"paper", "macros", *names}) < len(names) + 2:
        complaint = "each table and figure needs one of its own, not paper or macros"
        raise bad_key(path, "name", complaint)
    folders = [path.parent, TREE / "results" / "published"]
    published = tuple(locate(each, folders, path, "published") for each in facts.published)
    study = Study(path.stem, facts.model_copy(update={"jobs": jobs}), published, path.resolve())
    _check_views(study, path)
    return study


def _checked(jobs: Jobs, path: Path, key: str) -> Jobs:
    """With its paths made absolute."""
    keywords: dict[str, Any] = dict(jobs.model_extra or {})
    known = Request.model_fields.keys() - set(_NOT_A_JOBS)
    for name in keywords.keys() - known:
        raise bad_key(
            path, key, str(unknown("key", name, {*known, *Jobs.model_fields}, " ")).strip()
        )
    timed = jobs.command == "time"
    needed = {"select": not timed, "files": timed, "call": timed}
    for name, wanted in (needed | ({} if timed else {"against": False})).items():
        if (name in jobs.model_fields_set) != wanted:
            complaint = "missing" if wanted else f"{jobs.command} takes none"
            raise bad_key(path, f"{key}.{name}", complaint)

    def beside(name: Any) -> Any:
        if isinstance(name, list):
            return list(map(beside, name))
        return (
            str((path.parent / Path(name).expanduser()).resolve())
            if isinstance(name, str)
            else name
        )

    data = jobs.model_dump(exclude_unset=True)
    data |= {name: beside(data[name]) for name in (*_PATHS, "files") if name in data}
    if "platform" in data:
        if "platforms" in data:
            raise bad_key(path, key, "platform and platforms mean the same. Give one")
        data["platforms"] = data.pop("platform")
    jobs = validate(Jobs, data, path, key)
    for part, asked in (
        (".options", Jobs(command=jobs.command, select=jobs.select, options=jobs.options)),
        ("", jobs),
    ):
        try:
            asked.request()
        except InputError as error:
            raise bad_key(path, key + part, str(error)) from None
    return jobs


def _check_views(study: Study, path: Path) -> None:
    facts = study.facts
    rows = [row for each in study.published for row in read_run(each).rows]
    rows += (jobs.tags for jobs in facts.jobs)
    measures_hardware = any(jobs.command == "hardware" for jobs in facts.jobs)
    for key, views in (("tables", facts.tables), ("figures", facts.figures)):
        for index, view in enumerate(views):
            try:
                if not measures_hardware:  # Its rows have columns of their own.
                    view.check_columns(rows)
                    view.check_metrics(rows)
                if isinstance(view, Plot):
                    plots.check(view.kind, view)
            except InputError as error:
                raise bad_key(path, f"{key}.{index}", str(error)) from None

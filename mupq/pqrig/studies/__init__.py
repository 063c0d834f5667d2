"""Studies: a TOML file names a paper's jobs, tables and figures. Ours lie beside this module."""

import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import Field

from pqrig.catalog import TREE
from pqrig.catalog.manifest import Arch, Manifest, Text, bad_key, locate, read_toml, validate
from pqrig.errors import InputError, unknown
from pqrig.options import bench, hardware, kernels, parse, request_of
from pqrig.plots import Kind
from pqrig.request import Request
from pqrig.tables.view import Patterns, View

_GRAMMARS = {"bench": bench, "kernels": kernels, "hardware": hardware}


class Jobs(Manifest):
    """One run on each platform."""

    command: Literal["bench", "kernels", "hardware"]
    select: Patterns
    options: str = ""
    platforms: Patterns = Field(default_factory=list)  # in place of the study's
    anywhere: bool = False  # its figures are the same on any platform, so a device is not used
    tags: dict[str, Text] = Field(default_factory=dict)  # further columns for its rows
    full: bool = False  # run only with --full

    def request(self) -> Request:
        """Raises InputError."""
        try:
            words = [*self.select, *shlex.split(self.options)]
        except ValueError as error:
            raise InputError(str(error)) from None
        return request_of(parse(_GRAMMARS[self.command], words))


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


def shipped() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}


def read_study(name: str) -> Study:
    path = shipped().get(name, Path(name))
    if not path.is_file():
        raise unknown("study or file", name, shipped())
    facts = validate(StudyFile, read_toml(path), path)
    for index, jobs in enumerate(facts.jobs):
        try:
            jobs.request()
        except InputError as error:
            raise bad_key(path, f"jobs.{index}.options", str(error)) from None
    names = [each.name for each in (*facts.tables, *facts.figures)]
    if "" in names or len({"paper", "macros", *names}) < len(names) + 2:
        raise bad_key(
            path, "name", "each table and figure needs one of its own, not paper or macros"
        )
    folders = [path.parent, TREE / "results" / "published"]
    return Study(
        path.stem, facts, tuple(locate(p, folders, path, "published") for p in facts.published)
    )

"""Builds images: Python resolves every command, and Make runs those that are due."""

from dataclasses import dataclass
from pathlib import Path

from pqrig.build.make import Step, make
from pqrig.build.programs import Parameters, Program
from pqrig.build.recipes import JobRecipes
from pqrig.plan.jobs import Job


@dataclass(frozen=True)
class Image:
    path: Path  # an ELF file
    id: int  # what it reports as its identity
    program: str
    parameters: Parameters  # compiled in, unless the platform has `runtime_parameters`


def build(folder: Path, goal: Step) -> Path:
    """Makes one file, or raises JobFailure with the tool's words."""
    return make(folder, [goal]).path(goal)


def load_image(path: Path, program: Program, parameters: Parameters) -> Image:
    """The record of an image that has been built."""
    path = path.resolve()
    identity = int(path.with_name(f"{path.name}.id").read_text())
    return Image(path, identity, program.name, parameters)


def build_image(
    job: Job, program: Program, build_root: Path, parameters: Parameters | None = None
) -> Image:
    """Builds any program against a job. To build many at once, hand their steps to `make`."""
    parameters = parameters or Parameters()
    recipes = JobRecipes(job, build_root)
    path = build(recipes.folder, recipes.image(program, parameters))
    return load_image(path, program, parameters)

"""Builds the targets of pqm4's Makefile, under the current folder."""

import logging
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from pqrig import children, locks
from pqrig.api.planning import plan
from pqrig.api.workspace import Workspace
from pqrig.build import load_image
from pqrig.build.make import make
from pqrig.build.programs import Parameters, Program, harness_program
from pqrig.build.recipes import JobRecipes
from pqrig.catalog.schemes import Implementation
from pqrig.errors import InputError, unknown
from pqrig.run.protocol import parse_report
from pqrig.targets.base import Limits

log = logging.getLogger(__name__)
_PROGRAMS = ("test", "speed", "stack", "hashing", "testvectors")
_FOLDERS = {"elf": "elf", "bin": "bin", "hex": "bin"}
_FILE = re.compile(
    rf"(?:elf|bin|bin-host)/(?P<name>.+)_(?P<program>{'|'.join(_PROGRAMS)})(\.(elf|bin|hex))?"
    r"|obj/lib(?P<library>.+)\.a"
)


def make_targets(
    goals: Sequence[str], only: str | None, workspace: Workspace
) -> Iterator[tuple[str, bool]]:
    """Yields each file's name, and whether it was made."""
    request = workspace.request
    request.only_build()
    named = {_name(each): each for each in workspace.catalog.implementations}
    if only:
        named = {n: e for n, e in named.items() if n == "_".join(Path(only).parts)}
    machine = next(iter(workspace.targets.values())).machine
    runnable = {name: each for name, each in named.items() if not machine.obstacle(each)}
    host = Workspace(request.but(platform="host"))
    for file in dict.fromkeys(file for goal in goals for file in _files(goal, runnable)):
        found = _FILE.fullmatch(file)
        assert found
        if (name := found["name"] or found["library"]) not in named:
            raise unknown("implementation", name, named)
        place = host if file.startswith("bin-host/") else workspace
        job = plan(place, select=[named[name].label])[0]
        recipes = JobRecipes(job, request.build)
        Path(file).unlink(missing_ok=True)
        if found["library"]:
            step = recipes.archive(recipes.name, recipes.scheme_objects())
        else:
            counter = next(iter(job.machine.counters.values())).parameters
            parameters = Parameters(iterations=request.iterations or 1, hal=counter)
            step = recipes.image(harness_program(found["program"], job.kind), parameters)
        built = make(recipes.folder, [step])
        if failure := built.get(step):
            log.error(f"failed: {file}: {failure}")
        else:
            _deliver(built.path(step), Path(file), recipes.toolchain.objcopy)
        yield file, not failure


def _name(code: Implementation) -> str:
    if code.root:
        return "_".join(code.folder.relative_to(code.root).parts)
    return f"{code.scheme.kind}_{code.scheme.name}_{code.name}"


def _files(goal: str, codes: dict[str, Implementation]) -> Iterator[str]:
    def images(names: Sequence[str], suffix: str) -> Iterator[str]:
        return (f"{_FOLDERS[suffix]}/{n}_{p}.{suffix}" for n in names for p in _PROGRAMS)

    stem, _, suffix = goal.rpartition("-")
    stem, suffix = (stem, suffix) if suffix in ("bin", "hex") else (goal, "elf")
    names = [name for name, each in codes.items() if stem in ("tests", "all", each.scheme.name)]
    if _FILE.fullmatch(goal):
        yield goal
    elif goal == "libs":
        yield from (f"obj/lib{name}.a" for name in codes)
    elif names:
        yield from (*images(names, suffix), *images(names * (goal == "all"), "bin"))
    else:
        raise unknown(
            "target", goal, {"all", "libs", *(each.scheme.name for each in codes.values())}
        )


def _deliver(built: Path, file: Path, objcopy: str) -> None:
    """An image comes with its identity, and one to flash with the ELF file that it is from."""
    file.parent.mkdir(exist_ok=True)
    if form := {".bin": "binary", ".hex": "ihex"}.get(file.suffix):
        if children.run([objcopy, "-O", form, str(built), str(file)]).returncode:
            raise InputError(f"{objcopy} cannot make {file}")
        _deliver(built, elf_of(file), objcopy)
    else:
        shutil.copy(built, file)
        if file.suffix != ".a":
            shutil.copy(f"{built}.id", f"{file}.id")


def elf_of(file: Path) -> Path:
    flashed = file.suffix in (".bin", ".hex")
    return file.absolute().parent.with_name("elf") / f"{file.stem}.elf" if flashed else file


def run_file(file: Path, rounds: int, workspace: Workspace) -> str:
    """What one of these images sends between its markers. Raises JobFailure."""
    request, (target,) = workspace.request, workspace.targets.values()
    program = elf_of(file).name.removesuffix(".elf").rpartition("_")[2]
    counter = next(iter(target.machine.counters.values())).parameters
    try:
        image = load_image(
            elf_of(file), Program(program), Parameters(iterations=rounds, hal=counter)
        )
    except (OSError, ValueError):
        raise InputError(f"{file} was not built by `make PLATFORM=…` or `pqrig make`") from None
    limits = Limits(request.timeout or target.machine.platform.facts.method.timeout)
    with ExitStack() as held:
        if target.device:
            held.enter_context(locks.claim(target.device, wait=request.wait))
        held.enter_context(locks.processor(alone=target.times_this_computer))
        output = target.run(image, limits, timed=program in ("speed", "hashing"))
    return "".join(f"{line}\n" for line in parse_report(output, image).lines)

"""A job's digest: of all that decides its figures, and of nothing that says where it lies."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from pqrig.build.make import Built
from pqrig.build.programs import Parameters, lean_program
from pqrig.build.recipes import JobRecipes
from pqrig.build.resolve import fingerprint
from pqrig.build.steps import Step
from pqrig.catalog import PROGRAMS
from pqrig.digests import folder_digest, record_digest
from pqrig.targets.base import Target


def identity_steps(recipes: JobRecipes) -> list[Step]:
    """They read all that any of the job's programs does, whichever of them a run builds."""
    test, speed, stack = (lean_program(n, recipes.job.driver) for n in ("test", "speed", "stack"))
    programs = test, speed, replace(stack, counts_heap=True)
    return [
        *(recipes.image(program, Parameters()) for program in programs),
        *recipes.scheme_objects(profile=True),
        recipes.compile(PROGRAMS / "hashing.c", recipes.harness_flags),
    ]


def job_digest(recipes: JobRecipes, target: Target, built: Built, steps: list[Step]) -> str:
    """`built` has resolved `steps`, which are those of `identity_steps`."""
    job, machine = recipes.job, recipes.machine
    backends = [b for pair in job.linked_backends.values() for b in pair.both]
    return record_digest(
        fingerprint(built.resolved, steps),
        replace(job.implementation, root=None) if job.implementation else None,
        [replace(each, summary="") if each.displaces else each for each in backends],
        job.kernel,
        recipes.toolchain.flags,
        job.variant,
        machine.platform.facts,
        (machine.arch, machine.core, machine.source, machine.origin, machine.virtual),
        machine.model_errors,
        target.identity(),
        _method(),
    )


@cache
def _method() -> str:
    """This package turns readings into samples."""
    return folder_digest([Path(__file__).parent], "*.py")

"""The calling convention of assembly. The linker routes each call from C through a wrapper, which
fills the callee-saved registers before it and keeps what they hold afterwards."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pqrig.build import build
from pqrig.build.make import digest
from pqrig.build.programs import harness_program
from pqrig.build.recipes import JobRecipes
from pqrig.catalog import PROGRAMS
from pqrig.check.objects import read_symbols
from pqrig.check.subject import Candidate
from pqrig.errors import JobSkipped
from pqrig.instruction_sets import INSTRUCTION_SETS, Convention
from pqrig.plan.jobs import Job


def convention(subject: Candidate) -> str:
    own = [path for source, path in subject.own_objects().items() if source.suffix != ".c"]
    if not own:
        raise JobSkipped("it has no assembly files")
    written = [read_symbols(path) for path in own]
    # A routine that other assembly calls may have a convention of its own.
    entries = {name for each in written for name in each.defined | each.hidden}
    entries -= {name for each in written for name in each.undefined}
    checked: set[str] = set()
    for job in subject.jobs()[:2]:
        if called := sorted(entries & _called_from_c(subject, job) - checked):
            _run_wrapped(subject, job, called)
            checked.update(called)
    if not checked:
        raise JobSkipped("no C calls its assembly by name")
    unreached = sorted(entries - checked)
    return f"{', '.join(sorted(checked))}" + (
        f"; not called: {', '.join(unreached)}" * bool(unreached)
    )


def _called_from_c(subject: Candidate, job: Job) -> set[str]:
    recipes = JobRecipes(job, subject.workshop.build_root)
    steps = [*recipes.driver_objects(harness_program("test", job.kind)), *recipes.scheme_objects()]
    steps += recipes.hash_objects() if job.kernel else []
    return {name for step in steps for name in read_symbols(build(recipes.folder, step)).called}


def _run_wrapped(subject: Candidate, job: Job, functions: Sequence[str]) -> None:
    machine = job.machine
    abi = INSTRUCTION_SETS[machine.arch].convention
    if machine.features & {"fpu", "fp64"}:
        abi = replace(abi, saved=(*abi.saved, *abi.saved_with_fpu))
    text = "\n".join(_wrappers(abi, functions)) + "\n"
    path = subject.workshop.build_root.absolute() / "wrappers" / f"{digest(text)}.s"
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
    wraps = [f"-Wl,--wrap={name}" for name in (*functions, "report_end")]
    program = harness_program("test", job.kind)
    program = replace(
        program, support=(*program.support, PROGRAMS / "check" / "convention.c", path)
    )
    machine = replace(machine, ldflags=(*machine.ldflags, *wraps))
    subject.run(program, replace(job, machine=machine))


def _wrappers(abi: Convention, functions: Sequence[str]) -> Iterator[str]:
    def move(template: str, area: str) -> Iterator[str]:
        yield abi.point.format(area=area)
        for i, register in enumerate(abi.saved):
            yield template.format(register=register, offset=i * abi.word, v="v" * ("s" in register))

    size, pointer = len(abi.saved) * abi.word, f".{abi.word}byte"
    yield from [".syntax unified", ".thumb"] if abi.thumb else []
    for n, function in enumerate(functions):
        callers, probes, back = f"callers{n}", f"probes{n}", f"back{n}"
        yield f".text\n.p2align 2\n.global __wrap_{function}\n.type __wrap_{function}, %function"
        yield f"__wrap_{function}:"
        yield from (*move(abi.store, callers), *move(abi.load, probes))
        yield abi.call.format(
            area=back, point=abi.point.format(area=back), function=f"__real_{function}"
        )
        yield from (*move(abi.store, probes), *move(abi.load, callers))
        yield abi.back
        yield f".data\n.p2align 3\n{back}: .skip 8\n{callers}: .skip {size}"
        yield f"{probes}: .byte {', '.join(str((37 * i + 1) % 256) for i in range(size))}"
        yield f'function{n}: .asciz "{function}"'
    yield from (f'lost_{each}: .asciz "does not preserve {each}"' for each in abi.saved)
    yield ".p2align 3\n.global convention_table\nconvention_table:"
    for n in range(len(functions)):
        for i, each in enumerate(abi.saved):
            start = i * abi.word
            yield f"{pointer} function{n}, lost_{each}, probes{n}, {start}, {start + abi.word}"
    yield f'{pointer} 0\n.section .note.GNU-stack, "", %progbits'

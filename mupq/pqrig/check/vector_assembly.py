"""Reads the x86 assembly of a hash backend that Valgrind cannot run.

A backend's secrets lie in memory. If no instruction takes anything from memory or a vector to a
general register, a mask or the flags, then no secret reaches a branch or an address, on any path.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from pqrig import children
from pqrig.build import build
from pqrig.build.recipes import JobRecipes
from pqrig.catalog.backends import Backend
from pqrig.check import translation
from pqrig.errors import JobFailure
from pqrig.plan.jobs import Job

_VECTOR = r"%[xyz]mm\d+"
# Integer work whose time is fixed, which ends in a vector or in memory that no vector indexes.
_SEALED = re.compile(
    rf"(?!vptest|vpcmp[ei]str|vpmaskmov|.*\([^)]*{_VECTOR})"
    rf"(vp|vmov|valign|vshuf|vinsert|vextract|vbroadcast)\S* .*({_VECTOR}|\))(\{{\S+\}})?"
)
_PUBLIC = re.compile(
    r"(add|sub|and|cmp|test|inc|dec|mov|kmov[bwdq]|push) [-$%,\w]+"
    r"|(call|j\w+) \w+ <.*>|lea .*|leave|ret|vzeroupper|endbr64|xchg %ax,%ax|(\w+ )*nop.*"
)
_SYMBOL = re.compile(r"[0-9a-f]+ <(.*)>:")


def backends(job: Job) -> list[Backend]:
    """Those that need translating, and have assembly."""
    return [
        backend
        for pair in job.backends.values()
        for backend in pair.both
        if any(map(translation.TRANSLATED.fullmatch, backend.needs))
        and any(source.suffix != ".c" for source in backend.sources)
    ]


def gaps(job: Job, build_root: Path) -> Iterator[str]:
    recipes = JobRecipes(job, build_root)
    objdump = [recipes.toolchain.binutil("objdump"), "--disassemble", "--no-show-raw-insn"]
    for backend in backends(job):
        for source, made in zip(
            backend.sources, recipes.backend_objects(backend, False), strict=True
        ):
            if source.suffix != ".c":
                done = children.run([*objdump, str(build(recipes.folder, made))], text=True)
                if done.returncode:
                    raise JobFailure(f"objdump cannot read {source.name}", done.stderr)
                yield from [*unproved(done.stdout)][:1]


def unproved(disassembly: str) -> Iterator[str]:
    """Each instruction that may let a secret out of the vectors."""
    function = ""
    for line in disassembly.splitlines():
        function = found[1] if (found := _SYMBOL.fullmatch(line)) else function
        text = " ".join(line.partition(":\t")[2].partition("#")[0].split())
        public = _PUBLIC.fullmatch(text) and not re.search(_VECTOR, text)
        if text and not public and not _SEALED.fullmatch(text):
            yield f"Valgrind cannot run {function}, where `{text}` may let a secret out"

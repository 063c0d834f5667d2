"""The bytes of code and static data that belong to a job."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from pqrig.build.recipes import JobRecipes
from pqrig.build.steps import Step
from pqrig.build.symbols import list_symbols
from pqrig.plan.jobs import Job

if TYPE_CHECKING:
    from pqrig.run.measure import Task

_PARTS = ("text", "data", "bss")
_SECTION = re.compile(
    r"\.(text|rodata|data\.rel\.ro|data|bss)(?:\.(?:startup|hot|unlikely|rel|local))*"
)
# An input section's name, size and file in GNU ld's map; then its size, file and name in lld's.
_GNU_ENTRY = re.compile(r"^ (?P<name>\.\S+)\s+0x\w+ +0x(?P<size>\w+) (?P<file>.+)$", re.MULTILINE)
_LLD_ENTRY = re.compile(r"^ *\w+ +\w+ +(?P<size>\w+) +\d+ +(?P<file>.+):\((?P<name>\.\S+)\)$", re.M)
_OPTIMISED = re.compile(r"\.ltrans\d+\.|lto-llvm|lto\.tmp|\.lto\.")


def origin(job: Job) -> str:
    if job.settings.lto:
        return "its share of the image that was timed"
    if job.verifies_only:
        return "size of the code reached, without the C library"
    return "size of the code reached" if job.kernel else "size of the scheme's objects"


def size_steps(recipes: JobRecipes, timed_image: Step) -> dict[str, Step]:
    """What `read_sizes` needs."""
    if not recipes.settings.lto:
        apart = {"scheme size": recipes.sizes(hashes=False)} if recipes.job.verifies_only else {}
        return {"size": recipes.sizes(), **apart}
    job = recipes.job
    plain = JobRecipes(replace(job, settings=replace(job.settings, lto=False)), recipes.build_root)
    return {
        "size": timed_image,
        "hash names": plain.archive("hashes", plain.hash_objects(only=job.linked_backends)),
        **({} if job.kernel else {"names": plain.archive(plain.name, plain.scheme_objects())}),
    }


def read_sizes(task: "Task") -> dict[str, int]:
    """Text, data and bss, and a verifier's text without its hashes. Nothing if they cannot be
    told."""

    def totals(key: str, parts: Iterable[str]) -> dict[str, int]:
        numbers = task.built.path(task.steps[key]).read_text().splitlines()[-1].split()
        return dict(zip(parts, map(int, numbers), strict=False))

    if not task.job.settings.lto:
        apart = totals("scheme size", ["scheme_text"]) if task.job.verifies_only else {}
        return totals("size", _PARTS) | apart

    def names(key: str) -> set[str]:
        listed = list_symbols(task.recipes.toolchain, [task.built.path(task.steps[key])])
        return {symbol.name.partition(".")[0] for symbol in listed if symbol.defined}

    files = {task.built.path(each).name for each in task.recipes.scheme_objects()}
    with_hashes = task.job.kernel or task.job.verifies_only
    if with_hashes:
        hashes = task.recipes.hash_objects(only=task.job.linked_backends)
        files |= {task.built.path(each).name for each in hashes}
    others = set() if with_hashes else names("hash names") - names("names")
    image = task.built.path(task.steps["size"])
    return _share(_entries(Path(f"{image}.map")), files, others)


def _entries(link_map: Path) -> Iterator[tuple[str, int, str]]:
    text = link_map.read_text(errors="replace") if link_map.exists() else ""
    _, gnu, kept = text.partition("Linker script and memory map")
    for entry in _GNU_ENTRY.finditer(kept) if gnu else _LLD_ENTRY.finditer(text):
        yield entry["name"], int(entry["size"], 16), entry["file"]


def _share(
    entries: Iterable[tuple[str, int, str]], files: set[str], others: set[str]
) -> dict[str, int]:
    """The sections from `files`, and those that the optimiser made, but for the names in `others`.
    A hash that was inlined into the scheme has become the scheme's."""
    found = dict.fromkeys(_PARTS, 0)
    for name, size, file in entries:
        if not (section := _SECTION.match(name)):
            continue
        owner = name[section.end() + 1 :].partition(".")[0]
        member = os.path.basename(file).rpartition("(")[2].removesuffix(")")
        if member in files or (_OPTIMISED.search(file) and owner not in others):
            found[section[1].partition(".")[0].replace("rodata", "text")] += size
    return found if found["text"] else {}

"""Names each step's output after all that goes into it, as the files are now."""

import json
import os
import re
import secrets
import shlex
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from pqrig.build.cache import Cache
from pqrig.build.scan import Scan, Snapshot, compiler_words, scan
from pqrig.build.steps import Step, in_order
from pqrig.digests import digest, file_digest

_DIGEST = re.compile(r"-?[0-9a-f]{16}")
_TARGET = re.compile(r"[A-Za-z0-9_.-]+/[A-Za-z0-9_.-]+")
# These say where things are, or whether to stop. They change no code.
_INCIDENTAL = re.compile(r"-I.+|-isystem.+|-fmacro-prefix-map=.*|-Werror", re.DOTALL)


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Resolved:
    name: str  # of its output in the cache
    read: Scan  # what that name vouches for


def resolve(cache: Cache, goals: Iterable[Step]) -> dict[Step, Resolved]:
    """For the goals and all their inputs, in an order in which they can be made."""
    steps = in_order(goals)
    scans = _scans(cache, [each for each in steps if each.compilation])
    now, found = Snapshot(cache.folder), dict[Step, Resolved]()
    for each in steps:
        scanned = scans.get(each) or Scan("", {}, {})
        files = scanned.files | {str(path): now.file(str(path)) for path in each.files}
        how: object
        if each.compilation and scanned.text:
            how = compiler_words(each.compilation.cc), each.compilation.after, scanned.text
        elif each.compilation or '"$out.d"' in each.command:
            how = secrets.token_hex()  # What it reads is unknown, so it is always run.
        else:
            how = with_inputs(each.command, {e.target: found[e].name for e in each.inputs})
        key = digest(how, each.salt, list(files.values()), [found[e].name for e in each.inputs])
        stem, suffix = os.path.splitext(_DIGEST.sub("", os.path.basename(each.target)))
        found[each] = Resolved(f"{stem}-{key}{suffix}", Scan(scanned.text, files, scanned.folders))
    return found


def with_inputs(command: str, places: Mapping[str, str]) -> str:
    """The command with other names in place of its inputs' targets."""
    return _TARGET.sub(lambda word: places.get(word[0], word[0]), command) if places else command


def _scans(cache: Cache, steps: list[Step]) -> dict[Step, Scan | None]:
    def name(each: Step) -> str:
        return f"{digest(each.command, each.salt)}.scan"

    now, found = Snapshot(cache.folder), dict[Step, Scan | None]()
    for each in steps:
        try:
            kept = Scan(**json.loads((cache.files / name(each)).read_bytes()))
        except (OSError, ValueError, TypeError):
            continue
        if now.holds(kept) and cache.use(name(each)):
            found[each] = kept
    if not (due := [each for each in steps if each not in found]):
        return found
    with cache.drafts() as drafts, ThreadPoolExecutor(core_count()) as pool:

        def scan_and_write(each: Step) -> Scan | None:
            assert each.compilation
            if scanned := scan(each.compilation, cache.folder, drafts / f"{name(each)}.d"):
                (drafts / name(each)).write_text(scanned.to_json(), encoding="ascii")
            return scanned

        found |= zip(due, pool.map(scan_and_write, due), strict=True)
        cache.add(list(drafts.glob("*.scan")))
    return found


def fingerprint(resolved: Mapping[Step, Resolved], goals: Iterable[Step]) -> str:
    """A digest of the goals' commands and of every file that they read, wherever those lie."""
    goals, found = list(goals), dict[Step, str]()

    def placeless(word: str) -> str:
        return f"{os.path.basename(word)} {file_digest(word)}" if word.startswith("/") else word

    for each in in_order(goals):
        if each.compilation:
            words = [*each.compilation.cc[1:], each.compilation.after]
        else:
            inputs = {made.target: found[made] for made in each.inputs}
            words = shlex.split(with_inputs(each.command, inputs))
        words = [placeless(word) for word in words if not _INCIDENTAL.fullmatch(word)]
        files = [(os.path.basename(name), d) for name, d in resolved[each].read.files.items()]
        found[each] = digest(words, each.salt, files)
    return digest([found[goal] for goal in goals])

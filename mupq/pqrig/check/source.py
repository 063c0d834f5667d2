"""The rules that run nothing."""

import re
import shlex
import shutil
from dataclasses import replace

from pqrig.build import build
from pqrig.build.recipes import JobRecipes
from pqrig.build.toolchain import find_prefix
from pqrig.catalog.backends import Backend
from pqrig.catalog.pqclean_meta import read_meta
from pqrig.check.objects import read_symbols
from pqrig.check.subject import Candidate, with_flags
from pqrig.errors import JobFailure, JobSkipped

_ALLOCATORS = re.compile(
    r"_?(malloc|calloc|realloc|reallocarray|aligned_alloc|p?valloc|(posix_)?memalign|free|strn?dup"
    r"|sbrk|mmap(64)?)(_r)?"
)
_MOST_NAMED = 8


def metadata(subject: Candidate) -> str:
    """The catalog has validated each key that is there, so this looks for those that are not."""
    code = subject.code
    if isinstance(code, Backend) or code.family:
        if not code.summary.strip():
            raise JobFailure("its manifest has an empty summary")
        if not isinstance(code, Backend) and not code.scheme.first_record:
            if code.scheme.keys == 0:
                raise JobSkipped("it has no known answer, since its key takes long to make")
            raise JobFailure(f"known_answers.toml lacks {code.scheme.name}")
        return ""
    if (meta := read_meta(code.folder.parent)) is None:
        raise JobSkipped("a plain folder without META.yml has no metadata")
    own = ("ciphertext", "shared_secret") if code.scheme.kind == "crypto_kem" else ("signature",)
    keys = ["nistkat_sha256", *(f"length_{each}" for each in ("public_key", "secret_key", *own))]
    if absent := [key.replace("_", "-") for key in keys if getattr(meta, key) is None]:
        raise JobFailure(f"META.yml lacks {', '.join(absent)}")
    if meta.platforms(code.folder.name) is None:
        raise JobFailure(f"META.yml does not list {code.folder.name} under implementations")
    return ""


def namespace(subject: Candidate) -> str:
    """A backend's symbols must begin as the one in its manifest does."""
    code = subject.code
    if isinstance(code, Backend):
        prefixes: tuple[str, ...] = (code.symbol.partition("_")[0],)
    elif code.family and code.prefixes:
        prefixes = (*code.prefixes, code.scheme.kind)
    elif code.namespace:
        prefixes = (code.namespace, f"_{code.namespace}")
    else:
        raise JobSkipped("it declares no prefix, as pqm4's own folders do not")
    symbols = {
        name for path in subject.own_objects().values() for name in read_symbols(path).defined
    }
    if strays := sorted(name for name in symbols if not name.startswith(prefixes)):
        raise JobFailure(f"{_listed(strays)} lack the prefix {prefixes[0]}")
    return ""


def heap(subject: Candidate) -> str:
    for source, path in subject.own_objects().items():
        if calls := sorted(filter(_ALLOCATORS.fullmatch, read_symbols(path).undefined)):
            raise JobFailure(f"{source.name} calls {_listed(calls)}")
    return ""


def warnings(subject: Candidate) -> str:
    """Under the platform's compiler, then the other of gcc and clang, which gets the C alone."""
    job = with_flags(subject.job, "-Werror")
    recipes = JobRecipes(job, subject.workshop.build_root)
    for step in subject.own_steps(recipes):
        build(recipes.folder, step)
    other = "gcc" if recipes.toolchain.version.startswith("clang") else "clang"
    prefix = find_prefix(job.machine.platform.facts.toolchain)
    if not shutil.which(program := prefix + other if other == "gcc" else other):
        raise JobSkipped(f"it is clean under {recipes.toolchain.version}, but {program} is missing")
    job = replace(job, settings=replace(job.settings, cc=shlex.quote(program), lto=False))
    second = JobRecipes(job, subject.workshop.build_root)
    for source, step in zip(subject.code.sources, subject.own_steps(second), strict=True):
        if source.suffix == ".c":
            build(second.folder, step)
    return f"under {recipes.toolchain.version} and {second.toolchain.version}"


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more

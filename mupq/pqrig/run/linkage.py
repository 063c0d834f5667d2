"""What linking shows of a job that its manifests do not."""

import os
import re
from collections.abc import Iterator, Mapping

from pqrig.build.make import Built
from pqrig.build.recipes import JobRecipes
from pqrig.build.symbols import list_symbols
from pqrig.catalog.manifest import Hash, sources_in
from pqrig.catalog.misspelt import complaint, nearest
from pqrig.errors import JobFailure
from pqrig.plan.jobs import Job

_UNDEFINED = re.compile(r'undefined (?:reference to [`\']|symbol: )(\w+)|"_(\w+)", referenced')
_NAMES: Mapping[Hash, str] = {
    "keccak": "keccak|shake|sha3_|prehash",
    "sha256": "sha2(24|56)|prehash",
    "sha512": "sha(384|512)|prehash",
    "haraka": "haraka",
}


def undeclared_hashes(job: Job, failure: JobFailure) -> frozenset[Hash]:
    """Those of its spare ones that the linker missed."""
    missed = " ".join(map("".join, _UNDEFINED.findall(failure.log)))
    return frozenset(h for h in job.spare_backends if re.search(_NAMES[h], missed, re.IGNORECASE))


def unused_sources(recipes: JobRecipes, built: Built) -> Iterator[str]:
    """A remark for each source of an implementation's folder that replaces nothing and that nothing
    calls. If its name is nearly that of a source that it could replace, the job fails."""
    code = recipes.job.implementation
    if code is None or not code.family or recipes.job.kernel or len(code.include) < 2:
        return
    theirs = {source.name for folder in code.folders[1:] for source in sources_in(folder)}
    if not (new := [s for s in code.sources if s.parent == code.folder and s.name not in theirs]):
        return
    objects = dict(zip(code.sources, map(built.path, recipes.scheme_objects()), strict=True))
    symbols = list(list_symbols(recipes.toolchain, list(objects.values())))
    called = {each.name for each in symbols if not each.defined}
    for source in new:
        own = [each for each in symbols if each.file == objects[source].name and each.defined]
        offered = {each.name for each in own if each.letter.isupper()}
        if offered & called or any(name.startswith(code.scheme.kind) for name in offered):
            continue
        in_use = {each.name for each in code.sources if each.parent != code.folder}
        if meant := nearest(source.name, in_use):
            raise JobFailure(complaint(source, meant))
        if offered:
            yield f"nothing calls {source.name}"


def require_our_randomness(recipes: JobRecipes, built: Built) -> None:
    """With a tree's own `randombytes`, no seed would decide its inputs."""
    code = recipes.job.implementation
    if code is None or not code.tree or not code.sources or recipes.job.kernel:
        return
    objects = dict(zip(map(built.path, recipes.scheme_objects()), code.sources, strict=True))
    for symbol in list_symbols(recipes.toolchain, list(objects)):
        if symbol.name == "randombytes" and symbol.letter in "TW":
            source = next(each for path, each in objects.items() if path.name == symbol.file)
            name = os.path.relpath(source, code.tree)
            raise JobFailure(
                f'pqrig brings randombytes, so add "!{name}" to the manifest\'s sources'
            )

"""Files that would be passed over in silence, because their names are nearly right."""

import difflib
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from pqrig.catalog.manifest import HEADER_SUFFIXES, SOURCE_SUFFIXES
from pqrig.errors import InputError

_MANIFESTS = (
    *("family.toml", "implementation.toml", "known_answers.toml", "representative.toml"),
    *("backend.toml", "kernels.toml", "platform.toml", "sets.toml", "config.mk", "META.yml"),
)
_CODE_SUFFIXES = (*SOURCE_SUFFIXES, *HEADER_SUFFIXES)
# Names that an editor or another language gives to what was meant as a source or a header.
_MISTAKEN_SUFFIXES = (".c", ".h", ".s", ".cc", ".cpp", ".hpp", ".asm", ".txt")


def nearest(name: str, names: Iterable[str], closeness: float = 0.7) -> str | None:
    """The one of `names` that `name` may be a slip for."""
    known = {each.lower(): each for each in names}
    stem = name.lower().partition(".")[0]
    close = difflib.get_close_matches(name.lower(), known, 1, closeness)
    close += [each for each in known if each.partition(".")[0] == stem and closeness < 0.8]
    return known[close[0]] if close else None


def complaint(path: Path, meant: str) -> str:
    return f"{path} is not used. If it is meant as {meant}, rename it; otherwise move it away"


def misspelt_manifests(folder: Path) -> Iterator[str]:
    for place, _, names in os.walk(folder):
        for name in sorted(set(names) - set(_MANIFESTS)):
            if name.startswith(".") or name.endswith((*_CODE_SUFFIXES, "~", ".in")):
                continue
            meant = nearest(name, _MANIFESTS, 0.85)
            if meant and meant not in names:
                yield complaint(Path(place, name), meant)


def require_no_misspelt_code(folder: Path, others: Sequence[Path]) -> None:
    """`folder` replaces files of the `others`. Sources are judged once they are compiled."""
    own, theirs = (
        [path for each in some for path in sorted(each.glob("[!.]*")) if path.is_file()]
        for some in ([folder], others)
    )
    names = {path.name for path in theirs if path.suffix in _CODE_SUFFIXES}
    code = [path for path in (*own, *theirs) if path.suffix in (*_CODE_SUFFIXES, ".toml")]
    for path in own:
        odd = path.suffix not in SOURCE_SUFFIXES and path.suffix.lower() in _MISTAKEN_SUFFIXES
        meant = nearest(path.name, names) if odd and path.name not in names else None
        if meant and not (folder / meant).exists():
            name = os.fsencode(path.name)
            if not any(name in each.read_bytes() for each in code if each != path):
                raise InputError(complaint(path, meant))

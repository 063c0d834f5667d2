"""Looks at a source tree from elsewhere, and guesses what a manifest should say of it."""

import difflib
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from pqrig.catalog.manifest import HEADER_SUFFIXES, SOURCE_SUFFIXES
from pqrig.errors import InputError
from pqrig.kinds import KEM, SIGNATURE, SchemeKind

_MOST_FILES, _MOST_NAMED, _LARGEST_BYTES = 20_000, 6, 8 << 20
_NOT_THE_SCHEME = re.compile(
    r"(unit.?)?tests?|.*[-_]tests?|bench.*|examples?|apps?|docs?|proofs?|cbmc|build|nistkat|kats?"
    r"|integration|scripts|nist-.*|fuzz.*",
    re.IGNORECASE,
)
_ONE_PROCESSOR = re.compile(
    r"(?<![a-z])(avx|sse|ssse|neon|aarch64|arm|amd64|x86|aesni|gfni|riscv|c?m4|native)", re.I
)
_COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.DOTALL)
_INCLUDE = re.compile(r'#\s*include\s*["<]([^">\n]+)[">]')
_KEYPAIR = re.compile(r"\b(\w*)crypto_(sign|kem)_keypair\s*\(")
_TESTED = re.compile(r"(?m)^\s*#\s*(?:if|elif|ifdef|ifndef)\b(.*)")
_REASONS = {
    "a main of its own": r"(?m)^(int\s+)?main\s*\(",
    "a randombytes of its own": r"(?m)^(\w+\s+)*randombytes\s*\([^;{]*\{",
}


class Survey:
    """Paths are relative to the tree. `doubts` are sentences for the user."""

    def __init__(self, tree: Path, scheme: str) -> None:
        self.tree, self.scheme, self.doubts = tree, scheme, list[str]()
        self.files = list(self._walk())
        self.texts = {
            path: _COMMENT.sub("", (tree / path).read_text(encoding="utf-8", errors="replace"))
            for path in self.files
            if path.suffix in (*SOURCE_SUFFIXES, *HEADER_SUFFIXES)
            if not any(map(_NOT_THE_SCHEME.fullmatch, path.parts[:-1]))
            if (tree / path).stat().st_size < _LARGEST_BYTES
        }
        if not any(path.suffix in SOURCE_SUFFIXES for path in self.texts):
            raise InputError(f"{tree} holds no C or assembly, outside its tests")
        apis = [p for p, text in self.texts.items() if p.suffix == ".h" and _KEYPAIR.search(text)]
        self.header = self._nearest(apis, "may declare its API instead")
        self._other_sets = {p.parent for p in apis} - {self.header and self.header.parent}
        self._other_sets -= set(self.header.parents) if self.header else set()
        self.left_out: dict[Path, str] = {}
        self.sources = list(self._sources())
        self.include = self._include()

    def api(self) -> tuple[SchemeKind, str, bool] | None:
        """Its kind, its prefix and whether it takes a context, if a header declares NIST's."""
        text = self.texts[self.header] if self.header else ""
        if not (found := _KEYPAIR.search(text)):
            return None
        context = re.search(r"crypto_sign_open\s*\(([^,;]*,){6}", text)
        return KEM if found[2] == "kem" else SIGNATURE, found[1], bool(context)

    def answers(self) -> Path | None:
        files = [path for path in self.files if path.name.endswith((".rsp", ".rsp.gz"))]
        return self._nearest(files, "may hold its answers instead")

    def settings(self) -> list[str]:
        """The macros that the code tests or its build files set, and that it does not define."""
        used = (*self.sources, *(p for p in self.texts if p.suffix != ".c" and self._portable(p)))
        code = "\n".join(self.texts[path] for path in used)
        tested = re.findall(r"\b_?[A-Z][A-Z0-9_]+", "\n".join(_TESTED.findall(code)))
        builds = (p for p in self.files if re.match(r"(?i)makefile|cmakelists|.*\.mk$", p.name))
        text = "\n".join((self.tree / p).read_text("utf-8", "replace") for p in builds)
        defined = set(re.findall(r"#\s*define\s+(\w+)", code))
        return [n for n in dict.fromkeys(tested) if n not in defined and re.search(n, text)]

    def _walk(self) -> Iterator[Path]:
        count = 0
        for place, folders, names in os.walk(self.tree):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            if (count := count + len(names)) > _MOST_FILES:
                raise InputError(f"{self.tree} has over {_MOST_FILES:,} files. Name a part of it.")
            paths = (Path(place, name) for name in sorted(names) if not name.startswith("."))
            yield from (path.relative_to(self.tree) for path in paths if path.is_file())

    def _nearest(self, paths: Sequence[Path], doubt: str) -> Path | None:
        """The portable one that is named most like the scheme."""

        def rank(path: Path) -> tuple[bool, int, int]:
            a, b = (re.sub(r"[\W_]", "", str(each).lower()) for each in (self.scheme, path))
            common = difflib.SequenceMatcher(None, a, b).find_longest_match().size
            return not _ONE_PROCESSOR.search(str(path)), common, -len(path.parts)

        best = max(paths, key=rank, default=None)
        if others := [path for path in paths if path != best]:
            self.doubts.append(f"{listed(others)} {doubt}; {best} was taken")
        return best

    def _portable(self, path: Path) -> bool:
        elsewhere = any(map(path.is_relative_to, self._other_sets))
        return not elsewhere and not _ONE_PROCESSOR.search(str(path))

    def _sources(self) -> Iterator[Path]:
        for path, text in self.texts.items():
            if path.suffix not in SOURCE_SUFFIXES or path.parent in self._other_sets:
                continue
            reasons = [why for why, sign in _REASONS.items() if re.search(sign, text)]
            reasons += ["code for one processor"] * (
                path.suffix != ".c" or not self._portable(path)
            )
            reasons += ["a test's name"] * bool(re.match(r"test|speed|bench", path.name))
            if reasons:
                self.left_out[path] = reasons[0]
            else:
                yield path

    def _include(self) -> list[Path]:
        """The folders in which the sources' headers, and theirs, can be found."""
        homes = defaultdict(list)
        for path in sorted(self.texts, key=lambda p: (not self._portable(p), len(p.parts))):
            for cut in range(len(path.parts)):
                homes["/".join(path.parts[cut:])].append(Path(*path.parts[:cut]))
        found = [self.header.parent] if self.header else []
        waiting = [*self.sources, *filter(None, [self.header])]
        seen = set(waiting)
        while waiting:
            path = waiting.pop()
            for name in _INCLUDE.findall(self.texts[path]):
                places = [p for p in (path.parent, *found) if p in homes[name]] or homes[name]
                if places and self._portable(places[0] / name):
                    found += [places[0]] * (places[0] not in (path.parent, *found))
                    waiting += {places[0] / name} - seen
                    seen.add(places[0] / name)
        return [each for each in found if each != Path()]


def listed(items: Iterable[object]) -> str:
    names = list(map(str, items))
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more

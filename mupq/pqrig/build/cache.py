"""The folder of built files. Each is named after its contents' sources, so it never changes.

Files arrive whole, by renaming, so any number of runs can share it. Past its size limit, those that
were used longest ago go, but none that a living run may still need.
"""

import os
import shutil
import tempfile
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from pqrig import locks
from pqrig.build.steps import SIDE_FILES
from pqrig.errors import InputError

LIMIT_VARIABLE, LIMIT_MIB = "PQRIG_CACHE_MIB", 2048
_SHARE_KEPT = 0.8
# A caller that was given only a path has this long to use it.
_GRACE_SECONDS = 600
_opening = threading.Lock()
_open: "weakref.WeakValueDictionary[Path, Cache]" = weakref.WeakValueDictionary()


class Cache:
    """While this object lives, no file that was used since it was opened is removed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.files = folder / "cache"
        self.files.mkdir(parents=True, exist_ok=True)
        self._users = folder / "users"
        self._users.mkdir(exist_ok=True)
        with ExitStack() as held, self._accounts():
            self._own = Path(tempfile.mkdtemp(dir=self._users))
            held.callback(shutil.rmtree, self._own, ignore_errors=True)
            self._own.chmod(0o755)
            held.enter_context(locks.hold(self._own / "lease", ""))
            weakref.finalize(self, held.pop_all().close)

    @classmethod
    def open(cls, folder: Path) -> "Cache":
        with _opening:
            if (cache := _open.get(folder)) is None or not cache._own.exists():
                cache = _open[folder] = cls(folder)
            return cache

    def use(self, name: str) -> bool:
        """Whether the file is there. It then counts as used just now."""
        try:
            os.utime(f"{self.files}/{name}")
        except FileNotFoundError:
            return False
        except PermissionError:
            pass
        return True

    @contextmanager
    def drafts(self) -> Iterator[Path]:
        """A private folder to make files in."""
        with tempfile.TemporaryDirectory(dir=self._own, ignore_cleanup_errors=True) as folder:
            yield Path(folder)

    def add(self, drafts: list[Path]) -> None:
        """Moves files in under their own names, each after its side files."""
        added = 0
        for draft in drafts:
            for suffix in (*SIDE_FILES, ""):
                with suppress(FileNotFoundError):
                    added += os.stat(f"{draft}{suffix}").st_size
                    os.replace(f"{draft}{suffix}", f"{self.files}/{draft.name}{suffix}")
        limit, total = _limit_bytes(), self.folder / "cache-bytes"
        with self._accounts():
            try:
                size = int(total.read_text()) + added
            except (FileNotFoundError, ValueError):
                size = limit + 1
            total.write_text(str(self._trim(limit) if size > limit else size))

    @contextmanager
    def _accounts(self) -> Iterator[None]:
        with locks.hold(self._users, ""):
            yield

    def _trim(self, limit: int) -> int:
        """Returns the bytes that are left."""
        needed_since = time.time() - _GRACE_SECONDS
        for user in self._users.iterdir():
            if locks.is_held(user / "lease"):
                with suppress(FileNotFoundError):
                    needed_since = min(needed_since, (user / "lease").stat().st_mtime)
            else:
                shutil.rmtree(user, ignore_errors=True)
        found = {path: path.stat() for path in self.files.iterdir()}
        size = sum(status.st_size for status in found.values())
        if size <= limit:
            return size
        entries = (path for path in found if path.suffix not in SIDE_FILES)
        for path in sorted(entries, key=lambda each: found[each].st_mtime):
            if size > _SHARE_KEPT * limit and path.stat().st_mtime < needed_since:
                for part in found.keys() & {Path(f"{path}{s}") for s in ("", *SIDE_FILES)}:
                    part.unlink()
                    size -= found[part].st_size
        for folder in set(self.folder.glob("*/")) - {self.files}:
            for link in folder.iterdir():
                if link.is_symlink() and not link.exists():
                    link.unlink(missing_ok=True)
        return size


def _limit_bytes() -> int:
    text = os.environ.get(LIMIT_VARIABLE, "").strip() or str(LIMIT_MIB)
    if not text.isdecimal():
        raise InputError(f"{LIMIT_VARIABLE}={text}: expected a whole number of MiB")
    return int(text) << 20

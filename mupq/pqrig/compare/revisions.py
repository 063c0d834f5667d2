"""Measures git revisions, each from an export of its own."""

import io
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pqrig import children
from pqrig.errors import InputError, PqrigError
from pqrig.results.read import StoredRun, read_run, runs_at


def git(*arguments: str) -> bytes:
    try:
        return subprocess.run(["git", *arguments], capture_output=True, check=True).stdout
    except subprocess.CalledProcessError as error:
        words = error.stderr.decode(errors="replace").strip() or "it names no commit"
        raise InputError(f"git {arguments[0]}: {words}") from None
    except FileNotFoundError:
        raise PqrigError("cannot find the program 'git'. Install it.") from None


def commit_of(revision: str) -> str:
    asked = ("--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
    return git("rev-parse", *asked).decode().strip()


def top_folder() -> Path:
    return Path(os.fsdecode(git("rev-parse", "--show-toplevel")).rstrip("\n"))


@dataclass(frozen=True)
class Tree:
    """pqrig's own checkout, whose harness then does the measuring, or a user's root."""

    folder: Path

    @classmethod
    def of(cls, revision: str, build_root: Path) -> "Tree":
        """`.` is the working tree as it stands."""
        if revision == ".":
            return cls(top_folder())
        folder = build_root.absolute() / "revisions" / commit_of(revision)
        if not folder.exists():
            folder.parent.mkdir(parents=True, exist_ok=True)
            draft = Path(tempfile.mkdtemp(dir=folder.parent))
            archive = io.BytesIO(git("-C", str(top_folder()), "archive", folder.name))
            try:
                with tarfile.open(fileobj=archive) as files:
                    files.extraction_filter = getattr(tarfile, "tar_filter", None)
                    files.extractall(draft)
                draft.rename(folder)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
        return cls(folder)

    @property
    def has_harness(self) -> bool:
        return (self.folder / "mupq" / "pqrig").is_dir()

    def measure(self, arguments: Sequence[str], results: Path) -> tuple[StoredRun | None, str]:
        """Runs `pqrig ARGUMENTS`. Returns the run that it made, and its words if it complained."""
        environment = dict(os.environ)
        if self.has_harness:
            environment["PYTHONPATH"] = str(self.folder / "mupq")
        else:
            arguments = [*arguments, "--root", str(self.folder)]
        results.mkdir(parents=True, exist_ok=True)
        earlier = set(runs_at(results))
        command = [sys.executable, "-m", "pqrig", *arguments, "--results", str(results)]
        answer = children.run(command, env=environment, text=True, errors="replace")
        made = set(runs_at(results)) - earlier
        lines = [
            line
            for line in answer.stderr.splitlines()
            if "error" in line.lower() or "] failed" in line
        ]
        complaint = "\n".join(lines or answer.stderr.splitlines()[-3:]) * bool(answer.returncode)
        return read_run(max(made)) if made else None, complaint

"""`run.json`: the conditions of a run, and the status of each of its jobs."""

import json
import subprocess
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from pqrig import compat
from pqrig.catalog import TREE
from pqrig.catalog.manifest import parsed, validate
from pqrig.errors import InputError
from pqrig.run.samples import Workload
from pqrig.textfile import read_text

FORMAT = 1


class _Record(BaseModel):
    model_config = ConfigDict(extra="allow", defer_build=True)


class Revision(_Record):
    commit: str | None = None
    dirty: bool | None = None


class Invocation(Revision):
    """One invocation: the first, or one that resumed the run."""

    command: list[str]
    started: str
    version: str
    roots: dict[str, Revision] = Field(default_factory=dict)


class PlatformRecord(_Record):
    core: str
    arch: str
    compiler: str
    counter: str
    unit: str
    clock_hz: int | None = None


class JobRecord(_Record):
    label: str
    flags: list[str] = Field(default_factory=list)
    status: Literal["pending", "passed", "failed", "skipped"] = "pending"
    reason: str = ""
    warning: str | None = None
    log: str | None = None
    digest: str | None = None  # of the code that its status is about
    procedure: str | None = None  # a digest of how and where it was measured
    rows: int | None = None  # that it has in summary.csv
    remarks: list[str] = Field(default_factory=list)
    workload: Workload | None = None  # shows how fast the machine was meanwhile

    @property
    def key(self) -> tuple[str, str]:
        return self.digest or "", self.label.rpartition(" on ")[2]


class RunRecord(Invocation):
    format: int
    subcommand: str
    options: dict[str, Any]
    seed: int
    platforms: dict[str, PlatformRecord]
    jobs: list[JobRecord]
    resumed: list[Invocation] = Field(default_factory=list)
    # How many bytes of each CSV file belong to the jobs recorded here.
    recorded_bytes: dict[str, int] = Field(default_factory=dict)

    @property
    def unfinished(self) -> bool:
        return any(job.status in ("pending", "failed") for job in self.jobs)


def read_record(path: Path) -> RunRecord:
    try:
        data = parsed(json.loads, read_text(path, limit_mib=256), path)
    except ValueError as error:
        raise InputError(f"{path}: not valid JSON: {error}") from None
    if isinstance(data, dict) and isinstance(data.get("format"), int) and data["format"] > FORMAT:
        raise InputError(f"{path} has format {data['format']}, from a newer pqrig. Upgrade.")
    return validate(RunRecord, data, path)


def new_invocation(command: list[str], user_roots: tuple[Path, ...]) -> Invocation:
    own = revision(TREE) if (TREE / ".git").exists() else Revision()
    return Invocation(
        command=command,
        started=datetime.now(UTC).isoformat(timespec="milliseconds"),
        version=metadata.version("pqrig"),
        commit=own.commit,
        dirty=own.dirty,
        roots={str(root): revision(root) for root in user_roots},
    )


def revision(folder: Path) -> Revision:
    """The commit that a folder is at, if it is under git."""
    command = ["git", "--no-optional-locks", "status", "--porcelain=v2", "--branch", "."]
    try:
        answer = subprocess.run(command, cwd=folder, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return Revision()
    lines = answer.stdout.decode(errors="replace").splitlines()
    commit = next(line.split()[2] for line in lines if line.startswith("# branch.oid"))
    return Revision(commit=commit, dirty=any(not line.startswith("#") for line in lines))


compat.add_former_names(__name__)

"""A lab file: a table `[boards.NAME]` or `[devices.NAME]` for each."""

from dataclasses import dataclass, field
from pathlib import Path

from pydantic import Field

from pqrig.catalog.manifest import Manifest, Name, bad_key, read_toml, validate
from pqrig.request import Access


class _Entry(Access):
    model_config = Manifest.model_config

    platform: Name


class _Lab(Manifest):
    boards: dict[Name, _Entry] = Field(default_factory=dict)
    devices: dict[Name, _Entry] = Field(default_factory=dict)


@dataclass(frozen=True)
class Station:
    """Somewhere to run a platform's jobs."""

    name: str  # in the lab file, and of a worker's resource; empty for a bare platform
    platform: str
    options: dict[str, object] = field(default_factory=dict, compare=False)


def read_lab(path: Path) -> list[Station]:
    lab = validate(_Lab, read_toml(path), path)
    if twice := lab.boards.keys() & lab.devices.keys():
        raise bad_key(path, f"devices.{min(twice)}", "a board has this name")
    entries = lab.boards | lab.devices
    if not entries:
        raise bad_key(path, "boards, devices", "the lab has none")
    return [
        Station(name, each.platform, each.model_dump(exclude={"platform"}))
        for name, each in entries.items()
    ]

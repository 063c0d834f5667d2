"""Writes `pqrig_config.h`, which tells the hash libraries their backends."""

import contextlib
import os
from collections.abc import Mapping
from pathlib import Path

from pqrig.catalog.manifest import Hash
from pqrig.digests import digest
from pqrig.plan.jobs import BackendPair
from pqrig.textfile import replace_file


def write_config_header(build_folder: Path, backends: Mapping[Hash, BackendPair]) -> str:
    """Returns the header's folder, which is named after its contents, relative to the build."""
    lines = ["/* Written by pqrig for one choice of backends. */"]
    links: dict[str, Path] = {}
    for hash_, pair in sorted(backends.items()):
        for role, backend in (("SERIAL", pair.serial), ("BATCH", pair.batched)):
            layout = "LAYOUT_" + backend.layout.upper().replace("-", "_")
            values = {"LANES": backend.lanes, "LAYOUT": layout, "SYMBOL": backend.symbol}
            values["RIDING"] = int(backend.riding and backend.lanes > 1)
            values |= {f"SYMBOL_{n}": symbol for n, symbol in backend.reduced_symbols.items()}
            values |= {f"P{n}": symbol for n, symbol in backend.width_symbols.items()}
            if backend.inline:
                # Through a link, because #include cannot spell every path.
                header = (backend.folder / backend.inline).resolve()
                link = f"{hash_}-{role.lower()}"
                links[link] = header.parent
                values["INLINE"] = f'"{link}/{header.name}"'
            lines += [f"#define {hash_.upper()}_{role}_{key} {v}" for key, v in values.items()]
    name = f"config/{digest(lines, links)}"
    folder = build_folder / name
    if not (folder / "pqrig_config.h").exists():
        folder.mkdir(parents=True, exist_ok=True)
        for link, destination in links.items():
            with contextlib.suppress(FileExistsError):
                (folder / link).symlink_to(destination)
        replace_file(folder / "pqrig_config.h", os.fsencode("\n".join(lines) + "\n"))
    return name

"""Lets an implementation's header replace its family's.

`#include "x.h"` looks beside the including file first, and so would find the family's. The files
that win are therefore linked into one folder, and compiled from there.
"""

import contextlib
import tempfile
from pathlib import Path

from pqrig.catalog.manifest import HEADER_SUFFIXES
from pqrig.catalog.schemes import Implementation
from pqrig.digests import digest


def overlay(code: Implementation, build_folder: Path) -> Path | None:
    """The folder with a link to each source and header. None if no header replaces another."""
    files = [file for folder in code.folders for file in sorted(folder.glob("[!.]*"))]
    headers = [file for file in files if file.suffix in HEADER_SUFFIXES]
    winners = {file.name: file for file in reversed(headers)}
    roots = code.include[-1], code.shared
    if not any(file.parent in roots and winners[file.name] != file for file in headers):
        return None
    winners |= {source.name: source for source in code.sources}
    folder = build_folder / "overlays" / digest(winners)
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            (draft := Path(scratch, "links")).mkdir()
            for name, file in winners.items():
                (draft / name).symlink_to(file)
            with contextlib.suppress(OSError):  # Another run was first.
                draft.rename(folder)
    return folder

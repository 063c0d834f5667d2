"""The symbols of objects and archives of any format, by `nm`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pqrig import children
from pqrig.build.toolchain import Toolchain


@dataclass(frozen=True)
class Symbol:
    file: str
    name: str
    letter: str  # in upper case if it is global

    @property
    def defined(self) -> bool:
        return self.letter not in "Uwv"


def list_symbols(toolchain: Toolchain, files: Sequence[Path]) -> Iterator[Symbol]:
    """The files lie in one folder."""
    asked = [toolchain.binutil("nm"), "-A", "-P", *(file.name for file in files)]
    listing = children.run(asked, cwd=files[0].parent, text=True, errors="replace").stdout
    for file, name, letter in re.findall(r"^(\S+): (\S+) (\w)", listing, re.MULTILINE):
        yield Symbol(file, name.removeprefix("_" * toolchain.mach_o), letter)

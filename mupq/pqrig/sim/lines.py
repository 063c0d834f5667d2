"""The source file and line of an address."""

import os
import posixpath
from bisect import bisect_right
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from elftools.elf.elffile import ELFFile

_NOWHERE = ("???", 0)


class SourceLines:
    """The DWARF line tables, if the image has any."""

    def __init__(self, path: Path) -> None:
        with path.open("rb") as stream:
            elf = ELFFile(stream)
            rows = dict(_rows(elf.get_dwarf_info())) if elf.has_dwarf_info() else {}
        self._addresses = sorted(rows)
        self._places = [rows[address] for address in self._addresses]

    def at(self, address: int) -> tuple[str, int]:
        index = bisect_right(self._addresses, address) - 1
        return self._places[index] if index >= 0 else _NOWHERE

    def describe(self, address: int) -> str:
        """Like `/home/me/ntt.s:12`, or nothing."""
        file, line = self.at(address)
        return f"{os.path.realpath(file)}:{line}" if line else ""

    def within(self, address: int, file: str) -> int:
        for index in reversed(range(bisect_right(self._addresses, address))):
            if self._places[index][0] == file:
                return self._places[index][1]
        return 0


def _rows(dwarf: Any) -> Iterator[tuple[int, tuple[str, int]]]:
    """The last place of an address is its instruction's. A sequence's end has none, unless another
    starts there."""
    ends, seen = [], set()
    for unit in dwarf.iter_CUs():
        program = dwarf.line_program_for_CU(unit)
        if program is None:
            continue
        files = _files(unit, program)
        discarded = None
        for state in (entry.state for entry in program.get_entries() if entry.state):
            # The linker moves the code that it discards to address 0.
            discarded = state.address == 0 if discarded is None else discarded
            if state.end_sequence:
                ends.append(state.address)
                discarded = None
            elif not discarded:
                seen.add(state.address)
                yield state.address, (files[state.file], state.line)
    yield from ((address, _NOWHERE) for address in ends if address not in seen)


def _files(unit: Any, program: Any) -> list[str]:
    """Before DWARF 5, folder 0 is the compiler's, and files count from 1."""
    attribute = unit.get_top_DIE().attributes.get("DW_AT_comp_dir")
    root = attribute.value if attribute else b""
    modern = program["version"] >= 5
    folders = [*([] if modern else [root]), *program["include_directory"]]
    paths = (posixpath.join(root, folders[f.dir_index], f.name) for f in program["file_entry"])
    return [*([] if modern else [_NOWHERE[0]]), *(p.decode(errors="replace") for p in paths)]

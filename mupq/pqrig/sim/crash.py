"""What a simulator can tell of a crash."""

import linecache
from collections.abc import Mapping, Sequence

from pqrig.sim.elf import Elf
from pqrig.sim.lines import SourceLines

_MOST_FRAMES, _WIDTH = 8, 100


def crash_report(
    elf: Elf, pc: int, callers: Sequence[int], registers: Mapping[str, int]
) -> tuple[str, str]:
    """The source line, if it is known; and a backtrace with the registers. `callers` are return
    addresses, innermost first."""
    places = SourceLines(elf.path)
    linecache.checkcache()
    source = linecache.getline(*places.at(pc)).strip()
    lines = []
    for n, address in enumerate([pc, *(each - 2 for each in callers)][:_MOST_FRAMES]):
        place = places.describe(address)
        lines.append(f"#{n} {elf.symbols.name_at(address)}" + f" at {place}" * bool(place))
        lines += [f"     | {source}"] * bool(source and n == 0)
    digits = 16 if "x0" in registers else 8
    cells = [f"{name:>4} {value:0{digits}x}" for name, value in registers.items()]
    across = _WIDTH // (digits + 6)
    lines += (" ".join(cells[i : i + across]) for i in range(0, len(cells), across))
    return places.describe(pc), "\n".join(lines)

"""Each instruction of a call, with its modelled cycles and the causes of its stalls."""

import os
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from pqrig.sim.elf import read_elf
from pqrig.sim.lines import SourceLines


@dataclass
class Line:
    """Of all the times that one instruction ran."""

    text: str
    count: int = 0
    cycles: int = 0
    stalls: Counter[str] = field(default_factory=Counter)  # cycles, by cause


Listing = Mapping[int, Line]  # by address


def listing_text(title: str, listing: Listing, image: Path) -> str:
    symbols, places = read_elf(image).symbols, SourceLines(image)
    lines = [title, f"{'cycles':>8} {'runs':>6}  {'line':18}{'instruction':36}stalls"]
    for name, addresses in groupby(sorted(listing), symbols.name_at):
        lines.append(f"{name}:")
        for address in addresses:
            each, place = listing[address], os.path.basename(places.describe(address))
            stalls = "; ".join(f"{n:,} {why}" for why, n in each.stalls.most_common() if n)
            start = f"{each.cycles:>8,} {each.count:>6,}  {place or f'{address:#x}':17} "
            lines.append(f"{start}{each.text:35} {stalls}".rstrip())
    return "\n".join([*lines, f"{sum(each.cycles for each in listing.values()):>8,} in all", ""])

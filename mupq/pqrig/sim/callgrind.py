"""Writes a profile in the Callgrind format, for KCachegrind and callgrind_annotate.

The format: Valgrind's manual, "Callgrind Format Specification".
"""

from collections import defaultdict
from pathlib import Path

from pqrig.sim.lines import SourceLines
from pqrig.sim.profile import Call, Profile


def callgrind(profile: Profile, elf: Path, description: str) -> str:
    lines, name_at = SourceLines(elf), profile.symbols.name_at
    calls: dict[int, list[Call]] = defaultdict(list)
    for call in profile.calls:
        calls[call.site].append(call)

    def home(address: int) -> str:
        function = profile.symbols.function_at(address)
        return lines.at(function.address if function else address)[0]

    out = [
        "# callgrind format",
        "version: 1",
        "creator: pqrig",
        f"cmd: {description}",
        "positions: instr line",
        "event: Cycles : Modelled cycles",
        "event: Instructions : Instructions executed",
        "events: Cycles Instructions",
        f"summary: {profile.total.cycles} {profile.total.instructions}",
        "",
        f"ob={elf}",
    ]
    function = None
    for address, cost in profile.costs.items():
        if function != (home(address), name_at(address)):
            function = (home(address), name_at(address))
            out += ["", f"fl={function[0]}", f"fn={function[1]}"]
        # An inlined line counts towards the last line of the function's own file before it.
        line = lines.within(address, home(address))
        out.append(f"{address:#x} {line} {cost.cycles} {cost.instructions}")
        for call in calls[address]:
            out += [
                f"cfi={home(call.target)}",
                f"cfn={name_at(call.target)}",
                f"calls={call.count} {call.target:#x} {lines.at(call.target)[1]}",
                f"{address:#x} {line} {call.cost.cycles} {call.cost.instructions}",
            ]
    return "\n".join(out) + "\n"

"""JSON that lists what a KeccakPRG is fed, what is fetched from it, and when it forgets."""

from collections.abc import Iterator

from pqrig.vectors import widths
from pqrig.vectors.cases import Case, DriverCall, Settled, expect
from pqrig.vectors.formats import Context
from pqrig.vectors.sources import Fields, Source


def recognises(source: Source) -> bool:
    entries = source.json if isinstance(source.json, list) else ()
    return any(isinstance(each, dict) and {"steps", "capacity"} <= set(each) for each in entries)


def read(source: Source, context: Context) -> Iterator[Case | Settled]:
    for number, entry in enumerate(source.json, 1):
        case = Fields(f"{source.path}, case {number}", entry if isinstance(entry, dict) else {})
        width, capacity = case.number("width"), case.number("capacity")
        block, spare = divmod(width - capacity - 2, 8)
        if width not in widths.WIDTHS or block < 1 or spare:
            reason = f"pqrig has no generator of width {width} and capacity {capacity}"
            yield Settled(case.place, "skipped", reason)
            continue
        if not isinstance(steps := case.get("steps"), list):
            raise case.error("steps", "is not a list")
        script = output = b""
        for step in (Fields(case.place, each if isinstance(each, dict) else {}) for each in steps):
            if "feed" in step:
                script += b"i" + widths.counted(step.hex("feed"))
            elif "forget" in step:
                script += b"f" + bytes(4)
            else:
                script += b"o" + widths.counted(step.hex("fetch"))[:4]
                output += step.hex("fetch")
        request = DriverCall("generate", (block, script), len(output))
        yield Case(case.place, widths.permutation(width), expect(request, output=output))

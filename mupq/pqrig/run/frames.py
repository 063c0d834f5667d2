"""A painted stack misses a frame that is reserved and not written. The compiler's own frame sizes,
summed along the calls of each operation, show where that may have happened."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pqrig.run.measure import Task

_SECTION = re.compile(
    r"^RELOCATION RECORDS FOR \[(?:\.text\.(?:(?:startup|hot|unlikely)\.)?)?(.*)\]:"
)
_TARGET = re.compile(r"^[0-9a-f]+ \S+ +(?:\.text\.(?:(?:startup|hot|unlikely)\.)?)?([\w.]+)")
_CLONE_NUMBER = re.compile(r"\.\d+")
# A chain is overstated by tail calls, and by calls on paths that are not taken.
_SLACK_SHARE, _SLACK_BYTES = 0.1, 1024
Function = tuple[str, str]  # an object's name, and the function's


def reserved(task: "Task") -> dict[str, int]:
    """The bytes of the deepest chain of frames below each function of the job's driver."""
    if (listing := task.steps.get("calls")) is None or listing in task.built:
        return {}
    sizes: dict[Function, int] = defaultdict(int)
    for path in map(task.built.path, listing.inputs):
        usage = Path(f"{path}.su")
        text = usage.read_text(errors="replace") if usage.exists() else ""
        for name, size in re.findall(r"([\w.]+)\t(\d+)\t", text):
            key = path.name, _CLONE_NUMBER.sub("", name)
            sizes[key] = max(sizes[key], int(size))
    calls = _calls(task.built.path(listing).read_text(errors="replace"))
    homes = {name: file for file, name in (*calls, *sizes)}
    entered: set[Function] = set()

    @cache
    def depth(function: Function) -> int:
        if function in entered:
            return 0
        entered.add(function)
        file = function[0]
        callees = (
            (file if (file, name) in sizes or (file, name) in calls else homes[name], name)
            for name in calls.get(function, ())
            if name in homes
        )
        return sizes.get(function, 0) + max(map(depth, callees), default=0)

    drivers = (name for name in homes if name.startswith("run_") or name == "kernel_call")
    return {name.partition("_")[2]: depth((homes[name], name)) for name in drivers}


def _calls(listing: str) -> dict[Function, list[str]]:
    """The names that each function refers to, from `objdump -r`."""
    calls: dict[Function, list[str]] = defaultdict(list)
    file = function = ""
    for line in listing.splitlines():
        if "file format" in line:
            file = line.partition(":")[0].rpartition("/")[2]
        elif section := _SECTION.match(line):
            function = _CLONE_NUMBER.sub("", section[1])
        elif (target := _TARGET.match(line)) and not function.startswith("."):
            calls[file, function].append(_CLONE_NUMBER.sub("", target[1]))
    return dict(calls)


def remark(operation: str, painted: float, chains: dict[str, int]) -> str | None:
    frames = chains.get(operation, 0)
    if frames <= painted * (1 + _SLACK_SHARE) + _SLACK_BYTES:
        return None
    return (
        f"the stack of {operation} may be deeper than the {painted:,.0f} bytes that it wrote to: "
        f"the compiler's frames add up to {frames:,}"
    )

"""Keeps the names and paths of earlier releases working. Only their old homes import this.

The type checker does not see these names, so pqrig's own code cannot come to rely on them.
"""

import sys
from pathlib import Path

# By module: each former name, and today's.
RENAMED = {
    "pqrig.check.subject": {"Subject": "Candidate", "Workshop": "CheckSetup"},
    "pqrig.compare": {"Figure": "ComparedFigure"},
    "pqrig.lab.sites": {"Parcel": "PackedRoot"},
    "pqrig.plan": {"Request": "Selection"},
    "pqrig.results.read": {"Run": "StoredRun"},
    "pqrig.results.record": {"Sitting": "Invocation", "new_sitting": "new_invocation"},
    "pqrig.sim.aarch64.cores": {"Core": "CortexACore", "Limits": "PipelineCapacity"},
    "pqrig.sim.aarch64.syntax": {"Instruction": "A64Instruction"},
    "pqrig.sim.call": {"Outcome": "CallResult"},
    "pqrig.sim.instruction": {"Instruction": "ThumbInstruction"},
    "pqrig.sim.machine": {"Machine": "Microcontroller"},
    "pqrig.sim.meter": {"Meter": "CycleMeter"},
    "pqrig.sim.aarch64": {"Core": "CortexACore", "Instruction": "A64Instruction"},
    "pqrig.sim.timing": {"Core": "CortexMCore"},
    "pqrig.sim.timing.cores": {"Core": "CortexMCore"},
    "pqrig.sim.timing.pipeline": {"Table": "CoreData"},
    "pqrig.vectors.cases": {
        "Subject": "Algorithm",
        "Request": "DriverCall",
        "Verdict": "DriverStatus",
    },
}

# Parts of the C tree that a manifest may borrow: where they lay, and where some or all lie now.
MOVED = {
    "crypto_sign/falcon": "crypto_sign/ntru",
    "common/pqm4": "mupq/pqm4",
    "common/random": "mupq/pqm4",
    "common": "crypto_sign",
}


def places_now(path: Path) -> list[Path]:
    """What stands for a file or folder that has moved, or has lost files. Else nothing."""
    for former, present in MOVED.items():
        for folder in (each for each in (path, *path.parents) if each.match(former)):
            root = folder.parents[former.count("/")]
            if (now := root / present / path.relative_to(folder)).exists() and not path.is_file():
                return [now, *filter(Path.is_dir, [path if now.is_dir() else path.parent])]
    return []


def add_former_names(module_name: str) -> None:
    """Call it at the module's end."""
    module = sys.modules[module_name]
    for former, name in RENAMED[module_name].items():
        setattr(module, former, getattr(module, name))

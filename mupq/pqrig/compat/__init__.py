"""Keeps the names of earlier releases importable. Only the modules that had them import this.

The type checker does not see these names, so pqrig's own code cannot come to rely on them.
"""

import sys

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


def add_former_names(module_name: str) -> None:
    """Call it at the module's end."""
    module = sys.modules[module_name]
    for former, name in RENAMED[module_name].items():
        setattr(module, former, getattr(module, name))

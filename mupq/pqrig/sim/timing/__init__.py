"""Timing models. The rules of each kind of pipeline are code; a core's numbers are data."""

from pqrig import compat
from pqrig.sim.timing.cores import CoreError, CortexMCore, load_core
from pqrig.sim.timing.pipeline import Pipeline, sequence_cycles

__all__ = ["CoreError", "CortexMCore", "Pipeline", "load_core", "sequence_cycles"]

compat.add_former_names(__name__)

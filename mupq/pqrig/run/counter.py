"""Chooses a platform's counter, by trying it."""

import logging
from pathlib import Path

from pqrig.build import build, load_image
from pqrig.build.programs import COUNTER_PROBE, Parameters
from pqrig.build.recipes import PlatformRecipes
from pqrig.errors import JobFailure, PqrigError, unknown
from pqrig.plan.jobs import BuildSettings
from pqrig.run.protocol import parse_report
from pqrig.targets.base import Limits, Target

log = logging.getLogger(__name__)


def counter_fault(
    target: Target, name: str, settings: BuildSettings, build_root: Path
) -> str | None:
    """Why a counter does not work and how to mend that, or None if it works."""
    facts = target.machine.platform.facts
    counter = facts.counters[name]
    recipes = PlatformRecipes(target.machine, settings, build_root)
    parameters = Parameters(hal=counter.parameters)
    path = build(recipes.folder, recipes.link("probe", COUNTER_PROBE, parameters))
    image = load_image(path, COUNTER_PROBE, parameters)
    try:
        parse_report(target.run(image, Limits(facts.method.timeout), timed=True), image)
    except JobFailure as failure:
        return f"{failure.reason.removeprefix('counter: ')}. {counter.remedy}".strip()
    return None


def choose_counter(target: Target, wanted: str, settings: BuildSettings, build_root: Path) -> str:
    """The counter that is `wanted`, or for `auto` the platform's first that works."""
    platform = target.machine.platform
    counters = target.machine.counters
    if wanted != "auto" and wanted not in counters:
        raise unknown(f"counter of {platform.name}", wanted, ["auto", *counters])
    if len(counters) == 1:
        return next(iter(counters))  # every timed program tries it anyway
    faults: list[str] = []
    for name in (n for n, c in counters.items() if wanted in ("auto", n, c.stands_in_for)):
        fault = counter_fault(target, name, settings, build_root)
        if fault is None:
            if faults:
                used = counters[name]
                log.info(
                    "note: times are in %s (%s), because %s", used.unit, used.origin, faults[0]
                )
            return name
        faults.append(f"the {name} counter does not work on {platform.name}: {fault}")
    raise PqrigError("\n".join(faults))

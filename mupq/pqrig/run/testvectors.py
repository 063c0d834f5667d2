"""pqm4's test-vector comparison: a job's stream against that of a plain build on the host."""

from dataclasses import replace
from pathlib import Path

from pqrig.build import build_image
from pqrig.build.programs import Parameters, harness_program
from pqrig.catalog import Catalog
from pqrig.errors import JobFailure
from pqrig.plan import Selection, plan_schemes
from pqrig.plan.jobs import Job
from pqrig.run.measure import Procedure, Task
from pqrig.run.protocol import parse_report
from pqrig.targets import connect
from pqrig.targets.base import Limits, Target

_REFERENCE_NAMES = ("ref", "clean", "opt", "opt-ct")


class TestVectorTask(Task):
    def __init__(
        self, job: Job, target: Target, procedure: Procedure, build_root: Path, catalog: Catalog
    ) -> None:
        super().__init__(job, target, procedure, build_root)
        self.catalog = catalog
        self.build_root = build_root
        self.program = harness_program("testvectors", job.kind)
        self.parameters["testvectors"] = Parameters()
        self.programs["testvectors"] = self.program
        self.steps = self._steps()

    def check(self) -> None:
        super().check()
        host = connect(self.catalog.platform("host"))
        reference = self._reference(host)
        image = build_image(reference, self.program, self.build_root)
        limits = Limits(self.procedure.timeout or host.machine.platform.facts.method.timeout)
        if self.run("testvectors").lines != parse_report(host.run(image, limits), image).lines:
            raise JobFailure(f"its test vectors differ from those of {reference.label}")

    def _reference(self, host: Target) -> Job:
        """A portable implementation, by pqm4's names if there is one, on portable backends."""
        bare = replace(host.machine, arch="any", features=frozenset())
        jobs = plan_schemes(self.catalog, bare, Selection([self.job.scheme_name])).jobs
        if not jobs:
            raise JobFailure(
                f"{self.job.scheme_name} has no portable implementation to compare with"
            )
        named = [
            job for name in _REFERENCE_NAMES for job in jobs if job.implementation_name == name
        ]
        return replace((named or jobs)[0], machine=host.machine)

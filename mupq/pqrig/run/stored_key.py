"""Keys that take too long to make where they are used, so are made once on this computer."""

import logging
from dataclasses import replace
from pathlib import Path

from pqrig.build import build_image
from pqrig.build.make import digest
from pqrig.build.programs import Program
from pqrig.catalog import PROGRAMS, Catalog
from pqrig.plan import Selection, plan_schemes
from pqrig.plan.jobs import Job
from pqrig.run.protocol import parse_report
from pqrig.targets import connect
from pqrig.targets.base import Limits
from pqrig.textfile import replace_file

log = logging.getLogger(__name__)
_PROGRAM = Program("stored-key", (PROGRAMS / "crypto_sign" / "stored_key.c",), random="nist")
_LONGEST = Limits(24 * 3600)


def with_key(job: Job, keys: int | None, catalog: Catalog, build_root: Path) -> Job:
    """A stateful scheme loads its key if `keys` is 0. Without `keys`, it does so unless it runs on
    a real processor with a system, and its manifest asks for keys."""
    code = job.implementation
    if code is None or job.kernel or not code.scheme.stateful:
        return job
    if keys or (keys is None and job.machine.system and code.scheme.keys != 0):
        return job
    sources = [path.read_bytes() for each in code.include for path in sorted(each.glob("*.[ch]"))]
    name = digest(code.scheme.first_record or sources, code.defines)
    path = build_root.absolute() / "keys" / f"{code.scheme.name}-{name}.c"
    if not path.exists():
        log.info("note: making a key for %s on this computer, once", code.scheme.name)
        host = connect(catalog.platform("host"))
        jobs = plan_schemes(catalog, host.machine, Selection([code.scheme.name])).jobs
        fastest = max(jobs, key=lambda e: e.implementation.priority if e.implementation else 0)
        image = build_image(fastest, _PROGRAM, build_root)
        values = parse_report(host.run(image, _LONGEST), image).values
        lists = {k: ",".join(map(str, bytes.fromhex("".join(values[k])))) for k in ("pk", "sk")}
        text = "".join(f"const unsigned char stored_{k}[] = {{{v}}};\n" for k, v in lists.items())
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, text.encode())
    return replace(job, stored_key=path)

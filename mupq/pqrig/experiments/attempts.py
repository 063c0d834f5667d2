"""`python -m pqrig.experiments.attempts` derives crypto_sign/dilithium/representative.toml.

The method is that of C2SP's CCTV: a fixed set of messages under one key, whose numbers of attempts
and reasons for rejection follow the true distribution, so that its mean is the long-run mean. Ours
are the first rounds from one seed, under the key of seed 0, which other schemes use by default. Of
many seeds, this takes the one that follows it best.
"""

from dataclasses import replace
from pathlib import Path

import numpy
from numpy.typing import NDArray

from pqrig.build import build_image
from pqrig.build.programs import Parameters, Program
from pqrig.catalog import PROGRAMS, TREE, Catalog, load_catalog
from pqrig.catalog.schemes import RepresentativeSet
from pqrig.plan import Selection, plan_schemes
from pqrig.plan.jobs import MESSAGE_BYTES
from pqrig.run.protocol import parse_report
from pqrig.targets import connect
from pqrig.targets.base import Limits

SEEDS, FEWEST_ROUNDS, MOST_ROUNDS = 10_000, 20, 30
# The largest error in the mean number of attempts. pqrig.run.sections relies on it.
TOLERANCE = 0.003
_SOURCES = (Path(__file__).with_suffix(".c"), PROGRAMS / "crypto_sign" / "subject.c")
_HEADER = """\
# Derived by `python -m pqrig.experiments.attempts`. docs/method.md says what these are.
# `attempts` are those of the first rounds from `seed`, under the key of seed 0.
"""


def tallies(
    catalog: Catalog, scheme: str, seeds: range, rounds: int, build_root: Path
) -> NDArray[numpy.int64]:
    """By seed, round and the counts of attempts.c."""
    host = connect(catalog.platform("host"))
    machine = host.machine
    wraps = ("-Wl,--wrap=mld_add_cs1,--wrap=mld_subtract_cs2",)
    machine = replace(machine, ldflags=(*machine.ldflags, *wraps))
    jobs = plan_schemes(catalog, machine, Selection([scheme], [f"{scheme}/*low-stack"])).jobs
    job = max(jobs, key=lambda each: each.implementation.priority if each.implementation else 0)
    program = Program("attempts", _SOURCES, (PROGRAMS / "guard.c",), "seeded")
    parameters = Parameters(message_set=seeds.start, keys=len(seeds), iterations=rounds)
    image = build_image(job, program, build_root, parameters)
    lines = parse_report(host.run(image, Limits(3600, 1 << 30)), image).lines
    counts = numpy.array([line.split() for line in lines], dtype=numpy.int64)
    return counts.reshape(len(seeds), rounds, -1)


def choose(counts: NDArray[numpy.int64]) -> RepresentativeSet:
    """The seed and length whose means and quantiles of attempts lie nearest those of all."""
    usual, attempts = counts.mean(axis=(0, 1)), numpy.sort(counts[:, :, 0], axis=None)
    candidates = []
    for n in range(FEWEST_ROUNDS, MOST_ROUNDS + 1):
        errors = numpy.abs(counts[:, :n].mean(axis=1) / usual - 1)
        quantiles = attempts[((numpy.arange(n) + 0.5) / n * len(attempts)).astype(int)]
        shape = numpy.abs(numpy.sort(counts[:, :n, 0]) - quantiles).mean(axis=1) / usual[0]
        scores = numpy.where(errors[:, 0] < TOLERANCE, errors.max(axis=1) + shape / 5, numpy.inf)
        candidates.append((scores.min(), int(scores.argmin()), n))
    _, seed, n = min(candidates)
    return RepresentativeSet(seed, MESSAGE_BYTES, tuple(map(int, counts[seed, :n, 0])))


def main() -> None:
    catalog, text = load_catalog(), _HEADER
    names = dict.fromkeys(e.scheme.name for e in catalog.implementations if e.family == "dilithium")
    for name in names:
        counts = tallies(catalog, name, range(SEEDS), MOST_ROUNDS, Path("build"))
        chosen, usual = choose(counts), counts[:, :, 0].mean()
        text += (
            f"\n# {numpy.mean(chosen.attempts):.3f} attempts a signature; "
            f"{usual:.3f} over {SEEDS * MOST_ROUNDS:,} signatures.\n[{name}]\n"
            f"seed = {chosen.seed}\nmessage_bytes = {chosen.message_bytes}\n"
            f"attempts = {list(chosen.attempts)}\n"
        )
    (TREE / "crypto_sign" / "dilithium" / "representative.toml").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()

"""The command behind `make peers`."""

import math
import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from itertools import product
from pathlib import Path

import click

from pqrig.errors import InputError, JobFailure, PqrigError
from pqrig.peers import libraries, manifests
from pqrig.peers.contest import OPERATIONS, REFEREES, Contender, Timing
from pqrig.peers.libraries import PeerBuild
from pqrig.peers.manifests import TIERS, Contest, Tier


def say(text: str) -> None:
    click.echo(text, err=True)


def peer_builds(tier: Tier, names: Sequence[str] = ()) -> Iterator[PeerBuild]:
    for name, peer in manifests.peers().items():
        if tier.name not in peer.tiers or (names and name not in names):
            continue
        if missing := [tool for tool in peer.tools if not shutil.which(tool)]:
            say(f"skipped: {name} needs {' and '.join(missing)} on the PATH")
            continue
        compilers = libraries.compilers() if peer.compiles_c or peer.crate else [None]
        for compiler, variant in product(
            compilers, ["", *(peer.crate.variants if peer.crate else ())]
        ):
            build = PeerBuild(name, peer, tier, compiler, variant)
            if not build.library.exists():
                say(f"downloading and building {build.label}, for {tier.march}: {peer.summary}")
                libraries.build_peer(build)
            yield build


def enter(
    contest: Contest, tier: Tier, peers: dict[str, Path], expanded: bool = False
) -> list[Contender]:
    """Our library for each scheme, then every peer that has one of them."""
    suffix = f"/{contest.implementation[tier.name]}" if tier.name in contest.implementation else ""
    ours = [
        Contender.ours(libraries.build_ours(scheme + suffix, tier), scheme, expanded)
        for scheme in contest.schemes
    ]
    theirs = [
        contender
        for scheme in contest.schemes + contest.rivals
        for label, library in peers.items()
        if (contender := Contender.peer(library, label, scheme, expanded))
    ]
    if not theirs and not expanded:
        raise JobFailure(f"no peer that is built here has {contest.schemes[0]}")
    return ours + theirs


def report(
    tier: Tier,
    ours: Sequence[Timing],
    theirs: Sequence[Timing],
    expanded: bool = False,
    operations: Sequence[str] = OPERATIONS,
) -> Iterator[str]:
    """From expanded keys, making a key is not compared: a peer may fill its caches then."""
    left_out = max(expanded, sum(map(math.isnan, ours[0].ns)))

    def line(scheme: str, label: str, cells: Sequence[str]) -> str:
        shown = [""] * left_out + [*cells[left_out:]]
        return f"{scheme:<27}{label:<27}" + "".join(f"{cell:>12}" for cell in shown)

    yield line(
        f"{tier.name}, cached keys" if expanded else f"{tier.name} instructions",
        "measured, µs",
        operations,
    )
    for each in (*ours, *theirs):
        yield line(each.scheme, each.label, [f"{ns / 1000:,.1f}" for ns in each.ns])
    best = [min(times) for times in zip(*(each.ns for each in theirs), strict=True)]
    for each in ours:
        ratios = [f"{peer / own:.2f}" for peer, own in zip(best, each.ns, strict=True)]
        yield line(each.scheme, "best peer / pqrig", ratios)
    yield ""


def compete(
    patterns: Sequence[str], tiers: Sequence[Tier], rounds: int, names: Sequence[str] = ()
) -> None:
    contests = [
        contest
        for contest in manifests.contests()
        if any(fnmatch(scheme, pattern) for scheme in contest.schemes for pattern in patterns)
    ]
    if not contests:
        raise InputError(f"no contest in {manifests.FOLDER / 'contests'} matches {patterns[0]}")
    timer = libraries.build_timer()
    entered = []
    for tier in tiers:
        peers = {build.label: build.library for build in peer_builds(tier, names)}
        entered += [
            (tier, contest, expanded, enter(contest, tier, peers, expanded))
            for contest in contests
            for expanded in sorted({False, contest.expanded})
        ]
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    for tier, contest, expanded, contenders in entered if rounds else []:
        if len(contenders) == len(contest.schemes):
            continue
        referee = REFEREES[contest.kind](timer)
        referee.cross_verify(contenders, contest.same_secret_keys)
        timings, split = referee.time(contenders, rounds), len(contest.schemes)
        lines = report(tier, timings[:split], timings[split:], expanded, referee.operations)
        click.echo("\n".join(lines))


@click.command()
@click.argument("patterns", metavar="[SCHEME]...", nargs=-1)
@click.option("--tier", type=click.Choice([tier.name for tier in TIERS]), help="Default: both.")
@click.option("--rounds", type=click.IntRange(0), default=15, help="With 0, it only builds.")
@click.option(
    "--peer",
    "names",
    type=click.Choice(list(manifests.peers())),
    multiple=True,
    help="Default: all.",
)
def main(patterns: tuple[str, ...], tier: str | None, rounds: int, names: tuple[str, ...]) -> None:
    """Times pqrig in turns with the fastest packaged implementations, on x86-64 Linux.

    The first run downloads them from crates.io and conda-forge, into build/peers/.
    """
    try:
        compete(
            patterns or ["*"], [each for each in TIERS if tier in (None, each.name)], rounds, names
        )
    except PqrigError as error:
        say(f"{error.log if isinstance(error, JobFailure) else ''}error: {error}")
        sys.exit(error.exit_status)


if __name__ == "__main__":
    main()

"""The referee of `make peers`, with our own libraries standing in for peers."""

import pytest

from pqrig.errors import JobFailure
from pqrig.peers import libraries, manifests
from pqrig.peers.__main__ import report
from pqrig.peers.contest import Contender, Referee, Timing


def test_every_contest_is_between_schemes_that_we_have(catalog):
    assert manifests.peers()
    assert {s for contest in manifests.contests() for s in contest.schemes} <= set(catalog.schemes)


@pytest.mark.full
def test_a_peer_of_another_scheme_is_caught_before_it_is_timed(pqrig, tmp_path):
    def enter(label, scheme):
        assert pqrig("lib", scheme, "--output", f"{label}.so").status == 0
        contender = Contender.ours(tmp_path / f"{label}.so", "slh-dsa-sha2-128f")
        contender.label = label
        return contender

    referee = Referee(libraries.build_timer())
    fair = [enter("one", "slh-dsa-sha2-128f"), enter("two", "slh-dsa-sha2-128f")]
    referee.cross_verify(fair)
    assert all(min(timing.ns) > 0 for timing in referee.time(fair, 1))
    with pytest.raises(JobFailure, match="impostor rejects one's"):
        referee.cross_verify([*fair, enter("impostor", "slh-dsa-shake-128f")])


def test_each_operation_is_compared_with_its_own_best_peer():
    theirs = [Timing("a", "s", (30, 10, 50)), Timing("b", "s", (20, 40, 60))]
    *_, ratios, _ = report(manifests.TIERS[0], [Timing("pqrig", "s", (10, 20, 10))], theirs)
    assert ratios.split()[-3:] == ["2.00", "0.50", "5.00"]

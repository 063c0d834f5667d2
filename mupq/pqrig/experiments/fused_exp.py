"""How often fused multiply-add changes Falcon's `expm_p63`, where that is computed in doubles.

Nguyen and Gaj's Neon code does so. pqrig's sampler uses the specification's integers, which fusing
cannot change. IEEE 754 fixes every rounding here, so the counts are the same on all processors.
"""

import math
import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pqrig.catalog import TREE

MultiplyAdd = Callable[[float, float, float], float]
# ccs is sigma_min over a leaf's sigma, which is at most sigma_max.
_LEAST_CCS = 1.277833697 / 1.8205


@dataclass(frozen=True)
class Tally:
    scheme: str
    samples: int
    changed: int
    largest_difference: int  # of results that have 63 bits after the point


def fused(a: float, b: float, c: float) -> float:
    """a b + c, rounded once: Python rounds a quotient of integers correctly."""
    (an, ad), (bn, bd), (cn, cd) = (each.as_integer_ratio() for each in (a, b, c))
    return (an * bn * cd + cn * ad * bd) / (ad * bd * cd)


def separate(a: float, b: float, c: float) -> float:
    return a * b + c


def coefficients() -> list[float]:
    """Those of Algorithm 13, for the powers of -x from 0 up."""
    source = (TREE / "crypto_sign" / "falcon" / "sampler_constants.h").read_text(encoding="utf-8")
    (table,) = re.findall(r"exp_coefficients\[\] = \{(.*?),\s*\};", source, re.DOTALL)
    return [int(word, 16) / 2**63 for word in reversed(table.split(","))]


def horner(terms: Sequence[float], x: float, multiply_add: MultiplyAdd) -> float:
    value = terms[-1]
    for term in reversed(terms[:-1]):
        value = multiply_add(value, x, term)
    return value


def estrin(terms: Sequence[float], x: float, multiply_add: MultiplyAdd) -> float:
    """In pairs, as vector code does it."""
    while len(terms) > 1:
        pairs = [multiply_add(b, x, a) for a, b in zip(terms[::2], terms[1::2], strict=False)]
        terms, x = [*pairs, *terms[2 * len(pairs) :]], x * x
    return terms[0]


def experiment(samples: int, seed: int) -> list[Tally]:
    """On x uniform below ln 2, and ccs uniform over Falcon-512's range."""
    chance, terms = random.Random(seed), coefficients()
    inputs = [
        (chance.uniform(0, math.log(2)), chance.uniform(_LEAST_CCS, 1)) for _ in range(samples)
    ]
    tallies = []
    for scheme in (horner, estrin):
        results = (
            [int(scheme(terms, -x, way) * ccs * 2**63) for way in (fused, separate)]
            for x, ccs in inputs
        )
        differences = [abs(first - second) for first, second in results]
        changed = sum(map(bool, differences))
        tallies.append(Tally(scheme.__name__.title(), samples, changed, max(differences)))
    return tallies

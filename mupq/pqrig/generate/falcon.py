"""Falcon's twiddle factors, and the distribution of the coefficients of f and g."""

from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal, localcontext
from functools import partial

from pqrig.generate.backend import Backend
from pqrig.generate.constants import array, bit_reversed, centred, scaled

Q, ZETA = 12289, 7  # a primitive 2048th root of unity
_DIGITS = 60


def _for_both_degrees(declaration: str, items: Callable[[int], Iterable[object]]) -> Iterator[str]:
    """The table for 512 is the start of that for 1024."""
    small, large = list(items(512)), list(items(1024))
    *start, end = array(declaration, small)
    yield from (*start, "#if FALCON_LOGN == 10", *list(array("", large[len(small) :]))[1:-1])
    yield from ("#endif", end)


def _zetas(declaration: str, bits: int) -> Iterator[str]:
    def factors(n: int) -> Iterator[str]:
        values = (centred(pow(ZETA, bit_reversed(m, 10), Q), Q) for m in range(n))
        return (f"{{{value},{scaled(value, bits, Q)}}}" for value in values)

    yield "/* clang-format off */"
    yield f"/* z = {ZETA} to the index with its 10 bits reversed, and round(z 2^{bits} / q). */"
    yield from _for_both_degrees(declaration, factors)


def _even_roots(count: int) -> list[tuple[Decimal, Decimal]]:
    """Twiddle factor 2 m is the square root of factor m, and factor 2 m + 1 is i times that."""
    with localcontext(prec=_DIGITS):
        roots = [(Decimal(0), Decimal(1))]
        for m in range(count):
            cosine, sine = roots[m]
            half_cosine = ((1 + cosine) / 2).sqrt()
            half_sine = sine / half_cosine / 2
            roots += [(half_cosine, half_sine), (-half_sine, half_cosine)][: 2 if m else 1]
    return [roots[max(2 * m, 1)] for m in range(count)]


def _roots() -> Iterator[str]:
    def column(index: int, n: int) -> list[str]:
        return [float(root[index]).hex() for root in _even_roots(n // 4)]

    yield from ("/* clang-format off */", '#include "fft.h"')
    for index, name in enumerate(("cosines", "sines")):
        yield ""
        declaration = f"const double falcon_{name}[FALCON_N / 4]"
        yield from _for_both_degrees(declaration, partial(column, index))


def _tails(n: int, largest: int) -> list[int]:
    with localcontext(prec=_DIGITS):
        twice_variance = Decimal("1.17") ** 2 * Q / n
        weights = [(-k * k / twice_variance).exp() * (2 if k else 1) for k in range(largest + 1)]
        tails = (round(2**31 * sum(weights[k + 1 :]) / sum(weights)) for k in range(largest))
        return [tail for tail in tails if tail]


def _gaussian() -> Iterator[str]:
    declaration = "static const uint32_t falcon_tails[]"
    yield "/* clang-format off */"
    yield "/* 2^31 times the probability that a coefficient is over 0, 1, ... in size: a Gaussian"
    yield " * of deviation 1.17 sqrt(q / 2 n), cut off at the largest value that a key holds. */"
    yield from ("#if FALCON_LOGN == 9", *array(declaration, _tails(512, 31)))
    yield from ("#else", *array(declaration, _tails(1024, 15)), "#endif")


def folders() -> list[Backend]:
    narrow = partial(_zetas, "static const modq_factor falcon_zetas[FALCON_N]", 15)
    wide = partial(_zetas, "static const int32_t falcon_wide_zetas[FALCON_N][2]", 32)
    shared: dict[str, Callable[[], Iterable[str]]] = {
        "ntt_twiddles.h": narrow,
        "fft_twiddles.c": _roots,
    }
    return [
        Backend("crypto_sign/ntru", None, shared),
        Backend("crypto_sign/falcon", None, {"gaussian.h": _gaussian}),
        Backend("crypto_sign/falcon/m4", None, {"wide_twiddles.h": wide}),
    ]

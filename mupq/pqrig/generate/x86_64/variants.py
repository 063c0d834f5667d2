"""The x86-64 backends."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial

from pqrig.generate.backend import Backend
from pqrig.generate.x86_64 import sha256
from pqrig.generate.x86_64.code import TERNARY
from pqrig.generate.x86_64.keccak import SHORTS, Kernel
from pqrig.generate.x86_64.keccak_avx2 import InMemory
from pqrig.generate.x86_64.keccak_avx512 import InPairs, InRegisters
from pqrig.generate.x86_64.order import Core, Ordering
from pqrig.generate.x86_64.syntax import AVX2, BMI, Unit, avx512, source

_SHIFTS = ("rol", "shl", "shr", "vprolvq")
_SHUFFLES = ("vpshufb", "vpshufd", "vpunpcklqdq", "vpunpckhqdq")
# Intel's cores since Skylake. Port 1 takes no vectors while there is 512-bit work.
INTEL = Core({"": "510", **dict.fromkeys(_SHIFTS, "10"), **dict.fromkeys(_SHUFFLES, "51")}, {"": 1})
INTEL_512 = Core({"": "50", **dict.fromkeys(_SHIFTS, "0")}, {"": 1})
ZEN_5 = Core({"": "0312", TERNARY: "03", **dict.fromkeys(_SHIFTS, "12")}, {"": 2, TERNARY: 3})
_AVX512 = ("avx512f", "avx512vl")


def _ordered(unit: Unit, core: Core, reach: int) -> Unit:
    """For Intel's cores, each `reach` is the best that was measured on an Ice Lake."""
    return replace(unit, ordering=Ordering(core, reach))


@dataclass(frozen=True)
class Variant:
    summary: str
    describe: Callable[[Unit], Kernel]
    unit: Unit
    priority: int
    needs: tuple[str, ...] = _AVX512
    on_zen5: int | None = None  # its priority there


_FUSED = partial(InRegisters, three_inputs=True)
_PLAIN = partial(InRegisters, three_inputs=False)
VARIANTS = {
    "bmi-x1": Variant(
        "One state in memory, with BMI's and-not and rotation", InMemory, BMI, 15, ("bmi1", "bmi2")
    ),
    "avx2-x4": Variant(
        "Four states in memory, through 256-bit registers",
        InMemory,
        _ordered(AVX2, INTEL, 30),
        50,
        ("avx2",),
    ),
    "avx512-x1": Variant(
        "One state, two words in each of 15 128-bit registers",
        partial(InPairs, three_inputs=True),
        _ordered(avx512(8, "q"), INTEL, 15),
        20,
    ),
    "avx512-x4": Variant(
        "Four states in 25 256-bit registers", _FUSED, _ordered(avx512(32, "q"), INTEL, 25), 70
    ),
    "avx512-x8": Variant(
        "Eight states in 25 512-bit registers", _FUSED, _ordered(avx512(64, "q"), INTEL_512, 25), 80
    ),
    "avx512-xor-x1": Variant(
        "One state in 25 128-bit registers, with plain XORs in theta: for Zen 5",
        _PLAIN,
        _ordered(avx512(8, "q"), ZEN_5, 25),
        19,
        on_zen5=21,
    ),
    "avx512-xor-x8": Variant(
        "Eight states in 25 512-bit registers, with plain XORs in theta: for Zen 5",
        _PLAIN,
        _ordered(avx512(64, "q"), ZEN_5, 25),
        79,
        on_zen5=81,
    ),
}


def backends() -> list[Backend]:
    return [*(_keccak_backend(*each) for each in VARIANTS.items()), _sha256_backend()]


def _keccak_backend(name: str, variant: Variant) -> Backend:
    prefix, lanes = f"keccak_{name.replace('-', '_')}", variant.unit.word_bytes // 8
    translated = variant.needs == _AVX512
    # One state in vector registers is only ever a serial backend.
    shorts = SHORTS if lanes > 1 or not translated else ()
    manifest = {
        "summary": variant.summary,
        "arch": "x86_64",
        "needs": variant.needs,
        "lanes": lanes,
        "symbol": f"{prefix}_{{rounds}}",
        "rounds": [12, 24],
        "sources": ["permutation.S", *["../translated.c"] * translated],
        "priority": variant.priority,
    }
    manifest |= {"inline": "../inline.h"} if shorts else {}
    manifest |= {"riding": True} if lanes > 1 else {}
    manifest |= {"priorities.zen5": variant.on_zen5} if variant.on_zen5 else {}

    def lines() -> Iterable[str]:
        kernel = variant.describe(variant.unit)
        return source(kernel.assembly(prefix, shorts), needs_translating=translated)

    return Backend(f"keccak/x86_64/{name}", manifest, {"permutation.S": lines})


def _sha256_backend() -> Backend:
    def lines() -> Iterable[str]:
        unit = _ordered(avx512(64, "d"), INTEL_512, 20)
        return source(sha256.assembly(unit, "sha256_avx512_x16"), needs_translating=True)

    return Backend("common/sha2/x86_64/sha256-avx512", None, {"compression.S": lines})

"""The names of the AVX-512 intrinsics that programs/check/translated stands in for.

Each is a signature and what replaces it, for every width and element to which it applies.
"""

from collections.abc import Iterator
from itertools import permutations, product

Macro = tuple[str, str]

_PREFIXES = {128: "_mm", 256: "_mm256", 512: "_mm512"}
_ELEMENTS = (8, 16, 32, 64)
_PREDICATES = {"eq": 0, "lt": 1, "le": 2, "neq": 4, "ge": 5, "gt": 6}
# Their masked forms take a source and a mask before the arguments of the plain form.
_MASKABLE = (
    *("add_epi", "sub_epi", "mullo_epi", "mulhi_epi", "mulhi_epu", "abs_epi", "and_epi", "or_epi"),
    *("xor_epi", "andnot_epi", "slli_epi", "srli_epi", "srai_epi", "sllv_epi", "srlv_epi"),
    *("min_epi", "min_epu", "max_epi", "max_epu", "alignr_epi", "shuffle_epi", "permutex_epi"),
)


def selections() -> Iterator[Macro]:
    """For SIMDe's own use, since it makes all of its masked operations of these."""
    for (bits, mm), n in product(_PREFIXES.items(), _ELEMENTS):
        select = f"STANDIN_SELECT({bits}, uint{n}_t"
        yield f"simde{mm}_mask_mov_epi{n}(s, k, a)", f"{select}, s, k, a)"
        yield f"simde{mm}_maskz_mov_epi{n}(k, a)", f"{select}, (simde__m{bits}i){{0}}, k, a)"


def intrinsics() -> Iterator[Macro]:
    for (bits, mm), n in product(_PREFIXES.items(), _ELEMENTS):
        for family in (_comparisons, _memory, _arithmetic, _masked):
            yield from ((f"{mm}_{name}", body) for name, body in family(bits, n))
    for bits, mm in _PREFIXES.items():
        yield from ((f"{mm}_{name}", body) for name, body in (*_conversions(bits), *_others(bits)))


def _comparisons(bits: int, n: int) -> Iterator[Macro]:
    mask = f"__mmask{max(8, bits // n)}"
    forms = []
    for kind, element in ((f"epi{n}", f"int{n}_t"), (f"epu{n}", f"uint{n}_t")):
        compare = f"STANDIN_COMPARE({bits}, {element}, {mask}, a, b"
        forms.append((f"cmp_{kind}", "a, b, p", f"{compare}, p)"))
        forms += [(f"cmp{w}_{kind}", "a, b", f"{compare}, {p})") for w, p in _PREDICATES.items()]
        if n == 64:
            for name, p in (("min", _PREDICATES["gt"]), ("max", _PREDICATES["lt"])):
                yield f"{name}_{kind}(a, b)", f"STANDIN_EXTREME({bits}, {element}, a, b, {p})"
    for name, p in (("test", _PREDICATES["neq"]), ("testn", _PREDICATES["eq"])):
        test = f"STANDIN_TEST({bits}, uint{n}_t, {mask}, a, b, {p})"
        forms.append((f"{name}_epi{n}", "a, b", test))
    for name, arguments, body in forms:
        yield f"{name}_mask({arguments})", body
        yield f"mask_{name}_mask(k, {arguments})", f"(({mask})((k) & {body}))"


def _memory(bits: int, n: int) -> Iterator[Macro]:
    shape, zero = f"{bits}, int{n}_t", f"(__m{bits}i){{0}}"
    for u in ("u", ""):
        yield f"load{u}_epi{n}(p)", f"STANDIN_LOAD({shape}, {zero}, -1, p)"
        yield f"mask_load{u}_epi{n}(s, k, p)", f"STANDIN_LOAD({shape}, s, k, p)"
        yield f"maskz_load{u}_epi{n}(k, p)", f"STANDIN_LOAD({shape}, {zero}, k, p)"
        yield f"store{u}_epi{n}(p, a)", f"STANDIN_STORE({shape}, p, -1, a)"
        yield f"mask_store{u}_epi{n}(p, k, a)", f"STANDIN_STORE({shape}, p, k, a)"
    if n < 32:
        return
    yield f"i{n}scatter_epi{n}(p, i, a, c)", f"STANDIN_SCATTER({shape}, p, -1, i, a, c)"
    yield f"mask_i{n}scatter_epi{n}(p, k, i, a, c)", f"STANDIN_SCATTER({shape}, p, k, i, a, c)"
    if bits == 512:
        yield f"i{n}gather_epi{n}(i, p, c)", f"STANDIN_GATHER({shape}, {zero}, -1, i, p, c)"
        yield f"mask_i{n}gather_epi{n}(s, k, i, p, c)", f"STANDIN_GATHER({shape}, s, k, i, p, c)"


def _arithmetic(bits: int, n: int) -> Iterator[Macro]:
    shape, count = f"{bits}, uint{n}_t", bits // n
    if n < 32:
        return
    yield f"alignr_epi{n}(a, b, c)", f"STANDIN_ALIGN({shape}, {count}, a, b, (c) % {count})"
    if bits == 512 or n == 64:
        yield f"srai_epi{n}(a, c)", f"STANDIN_SHIFT_SIGNED({bits}, int{n}_t, a, c)"
    if bits == 512:
        for name, sign in (("add", "+"), ("and", "&"), ("or", "|")):
            signed = "int" if n == 32 else "long long"
            yield f"reduce_{name}_epi{n}(a)", f"(({signed})STANDIN_REDUCE({shape}, {sign}, a))"
    else:
        for name in ("and", "or", "xor", "andnot"):
            yield f"{name}_epi{n}(a, b)", f"{_PREFIXES[bits]}_{name}_si{bits}(a, b)"


def _masked(bits: int, n: int) -> Iterator[Macro]:
    select, zero = f"STANDIN_SELECT({bits}, uint{n}_t", f"(__m{bits}i){{0}}"
    yield f"mask_blend_epi{n}(k, a, b)", f"{select}, a, k, b)"
    for name in _MASKABLE:
        plain = f"{_PREFIXES[bits]}_{name}{n}(__VA_ARGS__)"
        yield f"mask_{name}{n}(s, k, ...)", f"{select}, s, k, {plain})"
        yield f"maskz_{name}{n}(k, ...)", f"{select}, {zero}, k, {plain})"


def _conversions(bits: int) -> Iterator[Macro]:
    for old, new in permutations(_ELEMENTS, 2):
        count = bits // max(old, new)
        source, result = max(128, count * old), max(128, count * new)
        signs = {"i": ""} if new < old else {"i": "", "u": "u"} if bits == 512 else {}
        for letter, u in signs.items():
            body = f"STANDIN_CONVERT({source}, {u}int{old}_t, {result}, uint{new}_t, {count}, a)"
            yield f"cvtep{letter}{old}_epi{new}(a)", body


def _others(bits: int) -> Iterator[Macro]:
    yield "madd52lo_epu64(s, a, b)", f"STANDIN_MULTIPLY_52({bits}, s, a, b, 0)"
    yield "madd52hi_epu64(s, a, b)", f"STANDIN_MULTIPLY_52({bits}, s, a, b, 52)"
    if bits == 128:
        return
    yield "permutex_epi64(a, c)", f"STANDIN_SHUFFLE({bits}, uint64_t, a, c)"
    for name in ("aesenc", "aesenclast", "aesdec", "aesdeclast"):
        yield f"{name}_epi128(a, b)", f"STANDIN_IN_PARTS({bits}, _mm_{name}_si128, a, b)"
    if bits == 256:
        return
    yield "alignr_epi8(a, b, c)", "STANDIN_ALIGN(512, uint8_t, 16, a, b, c)"
    yield "shuffle_epi32(a, c)", "STANDIN_SHUFFLE(512, uint32_t, a, c)"
    for name in ("mulhi_epu16", "madd_epi16"):
        yield f"{name}(a, b)", f"STANDIN_IN_PARTS(512, _mm_{name}, a, b)"
    yield "mask_compress_epi16(s, k, a)", "STANDIN_COMPRESS(512, uint16_t, s, k, a)"
    yield "maskz_compress_epi16(k, a)", "STANDIN_COMPRESS(512, uint16_t, (__m512i){0}, k, a)"
    for name, order in (("movehdup", 0xF5), ("moveldup", 0xA0)):
        yield f"{name}_ps(a)", f"((__m512)STANDIN_SHUFFLE(512, uint32_t, a, {order}))"
        masked = f"STANDIN_SELECT(512, uint32_t, s, k, _mm512_{name}_ps(a))"
        yield f"mask_{name}_ps(s, k, a)", masked

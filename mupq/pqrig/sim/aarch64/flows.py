"""Which bytes of its sources reach which bytes of an A64 instruction's result."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from pqrig.sim.aarch64 import kinds
from pqrig.sim.tracker import PUBLIC, Effect, Move, mask

LINK, FLAGS, FIRST_VECTOR = 30, 31, 32
_OPERAND = re.compile(
    r"(?<![#\w.])(?:([xwvqdshb])(\d+|zr)|(w?sp|fp|lr))\b(?:\.(\d*)([bhsdq]))?(?:\[(\d\w*)\])?"
)
_BYTES = {"b": 1, "h": 2, "s": 4, "w": 4, "d": 8, "x": 8, "q": 16}
_ALIASES = {"fp": 29, "lr": LINK}
_SETS_FLAGS = re.compile(kinds.INTEGER["flags"] + r"|fc?cmpe?|fjcvtzs")
_KEEPS_SOME_FLAGS = re.compile(r"cfinv|rmif|setf(8|16)|axflag|xaflag")
_READS_RESULT = re.compile(
    rf"{kinds.ACCUMULATES.pattern}|{kinds.READS_RESULT.pattern}|[su]abal?2?|(su|us)qadd|.*dot"
    r"|b?fcvtx?n2|sm[34].*|.*mmla|b?fml[as]l.*|x?pac.*|aut.*"
)
# Any byte of a source may reach any byte of the result.
_MIXES = re.compile(r"aes.*|sha[125].*|sm[34].*|.*mmla|b?fml[as]l.*|bfcvt.*")
_PAIRWISE = re.compile(r"f?addp|[suf]m(ax|in)(nm)?p")
_COPIES = ("mov", "fmov", "umov", "ins")
_LOGIC = ("mov", "mvn", "and", "ands", "orr", "orn", "eor", "eon", "bic", "bics", "tst")


@dataclass(frozen=True)
class Operand:
    register: int
    size: int  # of an element
    count: int = 1
    lane: int | None = None

    @property
    def bytes(self) -> int:
        return self.size * self.count

    @property
    def word(self) -> bool:
        return self.register < FLAGS and self.size == 4

    @property
    def shift(self) -> int:
        return 8 * self.bytes * (self.lane or 0)

    @property
    def bits(self) -> int:
        return _ones(8 * self.bytes) << self.shift


def operands_in(text: str) -> list[Operand]:
    """The stack pointer counts as public, so a secret that reaches it must be reported."""
    found = []
    for letter, number, alias, count, element, lane in _OPERAND.findall(text):
        if alias or number == "zr":
            register = _ALIASES.get(alias, PUBLIC)
        else:
            register = int(number) + FIRST_VECTOR * (letter not in "xw")
        size = _BYTES.get(element or letter or alias[0].replace("s", "x"), 8)
        found.append(Operand(register, size, int(count or 1), int(lane, 0) if lane else None))
    return found


def computation(name: str, text: str, operands: Sequence[Operand]) -> Effect:
    """Of an instruction that is neither a branch nor an access to memory."""
    reads, writes = [FLAGS] * bool(kinds.READS_FLAGS.fullmatch(name)), []
    if _KEEPS_SOME_FLAGS.fullmatch(name) or "nzcv" in text:
        reads, writes = [FLAGS], [FLAGS] * (name != "mrs")
    writes += [FLAGS] * bool(_SETS_FLAGS.fullmatch(name))
    result, sources = Operand(FLAGS if name == "tst" else PUBLIC, 8), list(operands)
    if operands and not (kinds.HAS_NO_RESULT.fullmatch(name) or _KEEPS_SOME_FLAGS.fullmatch(name)):
        result = sources.pop(0)
    elif name == "tst":
        result = Operand(FLAGS, operands[0].size)
    if name in ("eor", "sub") and len(sources) == 2 and len(set(sources)) == 1 and "#" not in text:
        sources = sources if re.search(r", [su]xt", text) else []
    used = mask(each.register for each in sources)
    effect = Effect(reads=mask(reads), writes=mask(writes))
    effect.whole = _ones(16 if result.lane is not None else result.bytes)
    effect.varying = used if name in ("udiv", "sdiv") else 0
    effect.addressing = used if re.match(r"w?sp,", text) else 0
    if any(FIRST_VECTOR <= each.register < PUBLIC for each in operands):
        moves = _vector_moves(name, text, result, sources)
    else:
        moves = _integer_moves(name, text, result, sources)
    if moves is None:
        kept = [result.register] * bool(_READS_RESULT.fullmatch(name))
        effect.reads |= used | mask(kept)
        effect.writes |= mask([result.register])
    else:
        effect.route(result.register, moves)
    return effect


def _ones(count: int) -> int:
    return (1 << count) - 1


def _numbers(text: str) -> list[int]:
    return [int(word, 0) for word in re.findall(r"#(-?(?:0x[0-9a-f]+|\d+))(?:,|$)", text)]


def _integer_moves(
    name: str, text: str, result: Operand, sources: Sequence[Operand]
) -> list[tuple[int, Move]] | None:
    """None if it mixes its sources."""
    width, numbers = 8 * result.size, _numbers(text)

    def shifted(how: str, count: int) -> Move:
        return {
            "lsl": lambda bits: bits << count,
            "lsr": lambda bits: bits >> count,
            "asr": lambda bits: (bits - (bits >> width - 1 << width)) >> count,
            "ror": lambda bits: bits >> count | bits << width - count,
        }[how]

    moves: list[Move]
    match name, numbers:
        case _, [count] if name in _LOGIC and (shift := re.search(r", (\w+) #", text)):
            moves = [*[int] * (len(sources) - 1), shifted(shift[1], count)]
        case "and" | "ands" | "tst", [constant]:
            moves = [lambda bits: bits & constant]
        case _, [] | [_] if name in _LOGIC:
            moves = [int] * len(sources)
        case "lsl" | "lsr" | "asr" | "ror", [count]:
            moves = [shifted(name, count)]
        case "uxtb" | "uxth", []:
            moves = [lambda bits: bits & (0xFF if name == "uxtb" else 0xFFFF)]
        case "ubfx" | "bfxil", [low, length]:
            moves = [lambda bits: bits >> low & _ones(length)]
            moves += [lambda bits: bits & ~_ones(length)] * (name == "bfxil")
        case "ubfiz" | "bfi", [low, length]:
            moves = [lambda bits: (bits & _ones(length)) << low]
            moves += [lambda bits: bits & ~(_ones(length) << low)] * (name == "bfi")
        case "extr", [low]:
            moves = [shifted("lsl", width - low), shifted("lsr", low)]
        case _:
            return None
    pairs = zip([*sources, result], moves, strict=False)
    return [(source.register, _within(source, move)) for source, move in pairs]


def _within(source: Operand, move: Move) -> Move:
    return lambda bits: move(bits & source.bits)


def _vector_moves(
    name: str, text: str, result: Operand, sources: Sequence[Operand]
) -> list[tuple[int, Move]] | None:
    if _MIXES.fullmatch(name) or (name == "fcmla" and sources[-1].lane is not None):
        return None
    moves = [
        (each.register, _within(each, _lanes(name, text, result, sources, n)))
        for n, each in enumerate(sources)
    ]
    if result.lane is not None:
        moves.append((result.register, lambda bits: bits & ~result.bits))
    elif name.endswith("n2"):
        moves.append((result.register, lambda bits: bits & _ones(64)))
    elif _READS_RESULT.fullmatch(name) or (name in ("orr", "bic") and not sources):
        moves.append((result.register, _by_element(result.size, result.size, lambda i: [i])))
    return moves


def _lanes(name: str, text: str, result: Operand, sources: Sequence[Operand], n: int) -> Move:
    """Of source `n`."""
    source, count = sources[n], result.count
    half, second = count // 2, name.endswith("2")
    if name in _COPIES and count == source.count == 1:
        return lambda bits: (bits >> source.shift & _ones(8 * result.size)) << result.shift
    table = name in ("tbl", "tbx") and n < len(sources) - 1
    if table or source.lane is not None or source.count == 1 or (count == 1 and not second):
        return lambda bits: result.bits if bits else 0

    def reach(i: int) -> Iterable[int]:
        """The result's elements that element `i` reaches."""
        match name.rstrip("0123456789"):
            case "zip":
                return [2 * (i - half * second) + n] * (i // half == second)
            case "uzp":
                return [n * half + i // 2] * (i % 2 == second)
            case "trn":
                return [i - second + n] * (i % 2 == second)
            case "ext":
                return [n * count + i - _numbers(text)[0]]
            case "rev":
                return [i ^ int(name[3:]) // 8 // source.size - 1]
            case "fcmla" | "fcadd":
                return [i, i ^ 1]
        if _PAIRWISE.fullmatch(name):
            return [n * half + i // 2]
        if second:  # it widens a source's upper half, or narrows into the result's
            return [i + count - source.count]
        return [i * count // source.count]

    return _by_element(source.size, result.size, reach)


def _by_element(size: int, result_size: int, reach: Callable[[int], Iterable[int]]) -> Move:
    def move(bits: int) -> int:
        reached = reach((bits.bit_length() - 1) // 8 // size) if bits else ()
        return sum(_ones(8 * result_size) << 8 * result_size * j for j in reached if j >= 0)

    return move

"""Reads a call such as `int ntt(int16_t[256] % 3329, zetas, 7)`."""

import re
from dataclasses import dataclass

from pqrig.errors import InputError, unknown

MOST_BYTES, MOST_ARGUMENTS = 64 << 20, 32
_BYTES = {f"{u}int{8 * n}_t": n for u in ("", "u") for n in (1, 2, 4, 8)}
_BYTES |= {"float": 4, "double": 8}
_ALIASES = {"char": "uint8_t", "unsigned char": "uint8_t", "short": "int16_t", "int": "int32_t"}
_ALIASES |= {"unsigned": "uint32_t", "unsigned int": "uint32_t", "unsigned short": "uint16_t"}
_NAME = r"[A-Za-z_][A-Za-z0-9_]*"
_CALL = re.compile(rf"(?:(?P<result>[\w ]+?)\s+)?(?P<name>{_NAME})\s*\((?P<arguments>.*)\)\s*;?")
_ARRAY = re.compile(r"(?P<type>[\w ]+?)\s*\[\s*(?P<count>\w+)\s*\](?:\s*%\s*(?P<modulus>\w+))?")
_NUMBER = re.compile(
    r"(?:\((?P<type>[\w ]+)\)\s*)?"
    r"(?P<value>[-+]?(?:0[xX][0-9a-fA-F]+|[0-9]+(?P<fraction>\.[0-9]*(?:[eE][-+]?[0-9]+)?)?))"
)
_EXAMPLE = "Write it as 'ntt(int16_t[256], 3)'"


@dataclass(frozen=True)
class Buffer:
    """Of seeded random values."""

    type: str
    count: int
    modulus: int | None

    @property
    def bytes(self) -> int:
        return _BYTES[self.type] * self.count


@dataclass(frozen=True)
class Number:
    type: str
    value: str  # as C spells it


@dataclass(frozen=True)
class Address:
    """Of a global of the user's, such as a table."""

    symbol: str


Argument = Buffer | Number | Address


@dataclass(frozen=True)
class FunctionCall:
    name: str
    arguments: tuple[Argument, ...]
    result: str | None  # its type, if it is to be compared

    @property
    def buffers(self) -> list[Buffer]:
        return [each for each in self.arguments if isinstance(each, Buffer)]


def read_call(text: str, option: str) -> FunctionCall:
    try:
        if not (found := _CALL.fullmatch(" ".join(text.split()))):
            raise InputError(f"this is no call. {_EXAMPLE}")
        listed = found["arguments"].strip()
        words = [] if listed in ("", "void") else listed.split(",")
        arguments = tuple(_argument(word.strip()) for word in words)
        result = None if found["result"] in (None, "void") else _type(found["result"])
        call = FunctionCall(found["name"], arguments, result)
        if len(words) > MOST_ARGUMENTS or sum(each.bytes for each in call.buffers) > MOST_BYTES:
            raise InputError(
                f"the limits are {MOST_ARGUMENTS} arguments and {MOST_BYTES >> 20} MiB"
            )
    except InputError as error:
        raise InputError(f"{option} '{text}': {error}") from None
    return call


def _type(words: str) -> str:
    """A parameter's name may follow, as in a prototype."""
    name = words.removeprefix("const ").strip()
    for each in (name, name.rpartition(" ")[0]):
        known = _ALIASES.get(each, each)
        if known in _BYTES and (each == name or name.split()[-1] not in ("long", "char")):
            return known
    raise unknown("type", name, _BYTES)


def _integer(word: str, least: int, most: int) -> int:
    try:
        value = int(word, 16 if "x" in word.lower() else 10)
    except ValueError:
        raise InputError(f"'{word}' is not a number") from None
    if not least <= value <= most:
        raise InputError(f"{word} is not between {least} and {most}")
    return value


def _argument(word: str) -> Argument:
    if array := _ARRAY.fullmatch(word):
        kind, modulus = _type(array["type"]), None
        if array["modulus"] and "int" not in kind:
            raise InputError(f"'{word}': only integers have a modulus")
        if array["modulus"]:
            bits = 8 * _BYTES[kind] - kind.startswith("int")
            modulus = _integer(array["modulus"], 1, (1 << bits) - 1)
        return Buffer(kind, _integer(array["count"], 1, MOST_BYTES), modulus)
    if number := _NUMBER.fullmatch(word):
        return _number(number["value"], number["type"], whole=not number["fraction"])
    if re.fullmatch(rf"&?{_NAME}", word) and _ALIASES.get(word, word) not in _BYTES:
        return Number("intptr_t", "0") if word == "NULL" else Address(word.lstrip("&"))
    raise InputError(f"'{word}' is not an array with a length, a number or a symbol. {_EXAMPLE}")


def _number(word: str, cast: str | None, *, whole: bool) -> Number:
    """An integer fills a register, unless it is cast or needs 64 bits."""
    kind = _type(cast) if cast else None
    if not whole or kind in ("float", "double"):
        return Number(kind or "double", word)
    value = _integer(word, -(1 << 63), (1 << 64) - 1)
    usual = "intptr_t" if -(1 << 31) <= value < 1 << 32 else "int64_t"
    return Number(kind or usual, f"{value % (1 << 64):#x}ull")

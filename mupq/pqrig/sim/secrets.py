"""Finds the instructions at which a secret reaches a branch, an address or a variable time.

Memory, moves, shifts and plain logic are followed byte by byte.
Any other result is secret as a whole if an operand is.
"""

import ctypes
import re
from collections.abc import Callable, Iterable
from ctypes import Structure, c_int32, c_uint8, c_uint32, c_uint64, c_void_p
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

import unicorn

from pqrig.sim import hooks, thumb
from pqrig.sim.instruction import FLAGS, STORES, Kind, ThumbInstruction
from pqrig.sim.machine import Microcontroller

MARKER = "pqrig_mark_secrecy"
# Beyond the 48 numbered registers: the flags N and Z, C and V, GE, and the FPU's.
_NZ, _CV, _GE, _FPSCR = 48, 49, 50, 51
_CONDITIONS = {"eq ne mi pl": (_NZ,), "cs hs cc lo vs vc": (_CV,), "hi ls ge lt gt le": (_NZ, _CV)}
_LEAVES_CARRY = re.compile(
    r"(mov|mvn|and|orr|orn|eor|bic|mul)s\S* [^#]*(#(0x)?\w\w?)?|t(st|eq) [^#]*"
)
_SETS_GE = re.compile(r"[su]((add|sub)(8|16)|asx|sax)")
_CANCELS = re.compile(r"(eor|sub)s?(\.w)? (\w+, )?(\w+), \4")
_LEAKS = {1: "decides a branch", 2: "is part of an address", 4: "changes the time taken"}
_Describe = ctypes.CFUNCTYPE(None, c_uint32)


class _Action(IntEnum):
    COMPUTE, ROUTE, LOAD, SIGNED_LOAD, STORE, GUARD, MARK = range(7)


class _Effect(Structure):
    _fields_ = (
        ("next", c_void_p),
        *((name, c_uint64) for name in ("reads", "writes", "deciding", "addressing", "varying")),
        *((name, c_uint32) for name in ("address", "action", "leaks")),
        *((name, c_int32) for name in ("base", "index")),
        *((name, c_uint32) for name in ("scale", "offset", "width", "count")),
        ("data", c_uint8 * 32),
        ("routes", c_uint8 * 16 * 2),
    )


class _Tracker(Structure):
    _fields_ = (
        ("paused", c_void_p),
        ("describe", _Describe),
        ("secret", c_uint64),
        ("bytes", c_uint8 * 64),
        ("pages", c_void_p * (1 << 16)),
        ("effects", c_void_p * (1 << 16)),
    )


@dataclass(frozen=True)
class Leak:
    place: str
    instruction: str
    how: str

    def __str__(self) -> str:
        return f"a secret {self.how} in {self.place}: {self.instruction}"


class Follower:
    """Attach it before the machine runs. The program calls MARKER to say what is secret."""

    def __init__(self, machine: Microcontroller) -> None:
        self._machine = machine
        self._marker = machine.symbols.addresses[MARKER]
        self._library = hooks.library(Path(__file__).with_name("secrets.c"))
        self._seen: list[tuple[_Effect, ThumbInstruction]] = []
        paused = ctypes.addressof(machine.meter.native) + hooks.NativeMeter.stop.offset
        self._native = _Tracker(paused, _Describe(self._describe))
        hook = self._library.on_instruction
        hooks.add(machine.uc, unicorn.UC_HOOK_CODE, hook, self._native, 1, 0)

    def finish(self) -> list[Leak]:
        """In the order in which their instructions first ran."""
        self._library.release(ctypes.byref(self._native))
        return [
            Leak(self._machine.symbols.describe(effect.address), _shown(instruction), how)
            for effect, instruction in self._seen
            for bit, how in _LEAKS.items()
            if effect.leaks & bit
        ]

    def _describe(self, address: int) -> None:
        (first,) = self._decode(address, 1)
        if first.kind is not Kind.IT:
            effect = self._effect(first, ())
            effect.action = _Action.MARK if address == self._marker else effect.action
            return self._add(effect, first)
        # The hook never sees the instructions that a condition skips, so the IT stands for them.
        _, *guarded = self._decode(
            address, 1 + thumb.it_length(self._machine.bus.read(address, 1)[0])
        )
        flags = _tested(first.text[-2:])
        written = (r for each in guarded if not each.branch for r in each.writes if r != FLAGS)
        timed = any(each.access or each.branch or self._varies(each) for each in guarded)
        guard = _Effect(action=_Action.GUARD, reads=_mask(flags), writes=_mask(written))
        guard.deciding = _mask(flags if timed else ())
        self._add(guard, first)
        for each in guarded:
            self._add(self._effect(each, flags), each)

    def _decode(self, address: int, count: int) -> tuple[ThumbInstruction, ...]:
        code = b""
        for _ in range(count):
            half = self._machine.bus.read(address + len(code), 2)
            code += self._machine.bus.read(address + len(code), 4) if half[1] >= 0xE8 else half
        return thumb.decode_block(code, address)

    def _add(self, effect: _Effect, instruction: ThumbInstruction) -> None:
        effect.address = instruction.address
        self._seen.append((effect, instruction))
        self._library.add_effect(ctypes.byref(self._native), ctypes.byref(effect))

    def _varies(self, instruction: ThumbInstruction) -> bool:
        return instruction.kind in (Kind.DIVIDE, *self._machine.core.operand_cycles)

    def _effect(self, it: ThumbInstruction, condition: tuple[int, ...]) -> _Effect:
        name = it.text.split()[0]
        operands = [r for r in (*it.reads, *it.shifted, *it.accumulates) if r != FLAGS]
        effect = _Effect(varying=_mask(operands if self._varies(it) else ()))
        if access := it.access:
            data = it.reads if it.kind in STORES else it.writes
            signed = _Action.SIGNED_LOAD if name.startswith("ldrs") else _Action.LOAD
            effect.action = _Action.STORE if it.kind in STORES else signed
            effect.addressing = _mask(access.registers)
            effect.deciding = _mask([thumb.PC] if it.branch else [])
            effect.offset = access.offset + (it.address + 4 & ~3 if access.literal else 0)
            effect.base = 0 if access.literal else self._machine.register_id(access.base)
            effect.index = 0 if access.index is None else self._machine.register_id(access.index)
            effect.scale, effect.width, effect.count = access.scale, access.width, len(data)
            effect.data[: len(data)] = data
        elif it.branch:
            tested = _tested(name.split(".")[0][1:]) if FLAGS in it.reads else ()
            effect.deciding = _mask([*operands, *tested])
            effect.writes = _mask([thumb.LR] if it.branch.call else [])
        else:
            reads, writes = _implicit(it, name)
            results = [r for r in it.writes if r != FLAGS]
            operands = [] if _CANCELS.fullmatch(it.text) else operands
            moves = _bit_moves(it.text)
            if moves and len(results) == 1 and len(operands) == len(moves):
                effect.action, effect.data[:3] = (
                    _Action.ROUTE,
                    (*results, operands[0], operands[-1]),
                )
                for route, move in zip(effect.routes, moves, strict=False):
                    route[:] = [_bytes_of(move(_bits_of(given))) for given in range(16)]
                operands = []
            effect.reads = _mask([*operands, *reads, *condition])
            effect.writes = _mask([*results, *writes])
        return effect


def _bit_moves(text: str) -> list[Callable[[int], int]]:
    """For each source, where its bits go; nothing if the instruction mixes them."""
    name = text.split()[0].partition(".")[0].removesuffix("s")
    numbers = [int(word, 0) for word in re.findall(r"#(-?\w+)(?:,|$)", text)]
    if re.search(r", (ls[lr]|asr|ror|rrx)", text):
        return []
    match name, numbers:
        case "mov" | "vmov" | "mvn", []:
            return [lambda bits: bits]
        case "and" | "orr" | "eor" | "bic", []:
            return [lambda bits: bits] * 2
        case "uxtb" | "uxth", []:
            return [lambda bits: bits & (0xFF if name == "uxtb" else 0xFFFF)]
        case "and", [mask]:
            return [lambda bits: bits & mask]
        case "orr" | "bic", [mask]:
            return [lambda bits: bits & ~mask]
        case "lsl", [count]:
            return [lambda bits: bits << count]
        case "lsr", [count]:
            return [lambda bits: bits >> count]
        case "ubfx", [low, width]:
            return [lambda bits: bits >> low & (1 << width) - 1]
        case "bfi", [low, width]:
            field = (1 << width) - 1 << low
            return [lambda bits: bits & ~field, lambda bits: bits << low & field]
    return []


def _bits_of(secret_bytes: int) -> int:
    return sum(0xFF << 8 * i for i in range(4) if secret_bytes >> i & 1)


def _bytes_of(bits: int) -> int:
    return sum(1 << i for i in range(4) if bits >> 8 * i & 0xFF)


def _implicit(it: ThumbInstruction, name: str) -> tuple[list[int], list[int]]:
    """The flags that it reads and writes, beside a condition."""
    reads = [_CV] * name.startswith(("adc", "sbc", "rrx")) + [_GE] * name.startswith("sel")
    reads += [_CV] * it.text.endswith("rrx") + [_FPSCR] * name.startswith("vmrs")
    reads += [_NZ, _CV] * name.startswith(("mrs", "vsel"))
    writes = [_GE] * bool(_SETS_GE.match(name)) + [_FPSCR] * name.startswith("vcmp")
    if FLAGS in it.writes:
        writes += [_NZ] if _LEAVES_CARRY.fullmatch(it.text) and not it.shifted else [_NZ, _CV]
    return reads, writes


def _shown(instruction: ThumbInstruction) -> str:
    """A direct branch's text has a relative target, which would only confuse."""
    return (
        instruction.text.partition("#")[0].rstrip(" ,") if instruction.branch else instruction.text
    )


def _tested(condition: str) -> tuple[int, ...]:
    return next((flags for names, flags in _CONDITIONS.items() if condition in names.split()), ())


def _mask(registers: Iterable[int]) -> int:
    return sum(1 << register for register in set(registers))

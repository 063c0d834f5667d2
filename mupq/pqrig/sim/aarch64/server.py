"""The other end of plugin.c: describes an image's blocks, and collects their totals."""

import re
import socket
import struct
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from enum import IntEnum, IntFlag
from pathlib import Path

import capstone

from pqrig.errors import JobFailure
from pqrig.sim.aarch64.cores import CortexACore, Micro
from pqrig.sim.aarch64.syntax import parse
from pqrig.sim.elf import read_elf
from pqrig.sim.profile import Call, Cost

PLUGIN = (Path(__file__).with_name("plugin.c"),)
# SVE and SME, which the disassembler knows and no core's table does.
_SCALABLE = re.compile(r"\b(z\d+|za|p\d+)\b|^((sq|uq)?(cnt|inc|dec)[bhwd]|(add|rd)s?[vp]l) ")
_MESSAGE = struct.Struct("=6Q")


class _Request(IntEnum):
    DESCRIBE, BLOCK_TOTALS, CALL_TOTALS, END_OF_TOTALS = range(4)


class _Flag(IntFlag):
    CONDITIONAL, CALLS, RETURNS, REPORTS, LEAVES = 1, 2, 4, 8, 16


@dataclass
class Stretch:
    """What ran between two readings of the counter."""

    blocks: list[tuple[int, int, int, int]] = field(default_factory=list)
    """Address, length, count and cycles."""
    calls: list[Call] = field(default_factory=list)


class Server:
    """With `profiling`, it gets a Stretch whenever the program reads its counter."""

    def __init__(self, core: CortexACore, image: Path, *, profiling: bool = False) -> None:
        self.core, self.elf = core, read_elf(image)
        self.stretches = [Stretch()]
        self._reader = self.elf.symbols.addresses["hal_get_time"] if profiling else None
        self._decoder = capstone.Cs(capstone.CS_ARCH_ARM64, capstone.CS_MODE_ARM)
        self._micros: dict[str, list[Micro]] = {}

    def serve(self, connection: socket.socket) -> None:
        """Until the program ends."""
        with connection, connection.makefile("rb") as messages, suppress(ConnectionError):
            connection.sendall(bytes(self.core.limits))
            while len(message := messages.read(_MESSAGE.size)) == _MESSAGE.size:
                request, a, b, count, cycles, instructions = _MESSAGE.unpack(message)
                if request == _Request.DESCRIBE:
                    connection.sendall(self._describe(a, b))
                elif request == _Request.BLOCK_TOTALS:
                    self.stretches[-1].blocks.append((a, b, count, cycles))
                elif request == _Request.CALL_TOTALS:
                    self.stretches[-1].calls.append(
                        Call(a, b & ~1, count, Cost(cycles, instructions))
                    )
                else:
                    self.stretches.append(Stretch())

    def demand(self, stretch: Stretch) -> tuple[Counter[int], int]:
        """The cycles that it asks of each set of ports, and its dispatch slots."""
        busy: Counter[int] = Counter()
        slots = 0
        for address, length, count, _ in stretch.blocks:
            for micro in self._block(self._texts(address, length)):
                busy[micro.ports] += count * micro.busy
                slots += count * micro.slots
        return busy, slots

    def _texts(self, address: int, length: int) -> list[str]:
        """Raises JobFailure for an instruction that the model has no timing for."""
        code = self.elf.read(address, 4 * length)
        found = self._decoder.disasm_lite(code, address)
        texts = [f"{name} {operands}" for _, _, name, operands in found]
        known = next((i for i, text in enumerate(texts) if _SCALABLE.search(text)), len(texts))
        if known < length:
            word = code[4 * known : 4 * known + 4]
            name = f"the instruction {int.from_bytes(word, 'little'):#010x}" if word else "the code"
            name += "".join(f" ({text.strip()})" for text in texts[known : known + 1])
            raise JobFailure(
                f"the {self.core.name} model cannot time {name} in "
                f"{self.elf.symbols.describe(address + 4 * known)}. It knows A64 with Neon and "
                "the cryptographic extensions, in the image's own code"
            )
        return texts

    def _block(self, texts: list[str]) -> list[Micro]:
        for text in texts:
            if text not in self._micros:
                self._micros[text] = self.core.micros(parse(text))
        return [micro for text in texts for micro in self._micros[text]]

    def _describe(self, address: int, length: int) -> bytes:
        texts = self._texts(address, length)
        name, _, operands = texts[-1].partition(" ")
        flags = _Flag.REPORTS if address == self._reader else _Flag(0)
        if name.startswith(("b.", "cb", "tbz", "tbnz")):
            flags |= _Flag.CONDITIONAL
        elif name in ("bl", "blr", "ret"):
            flags |= _Flag.RETURNS if name == "ret" else _Flag.CALLS
        elif name == "b":
            target, symbols = int(operands.lstrip("#"), 0), self.elf.symbols
            function = symbols.function_at(target)
            if function and function.address == target and function != symbols.function_at(address):
                flags |= _Flag.LEAVES
        micros = self._block(texts)
        return struct.pack("=2I", flags, len(micros)) + b"".join(map(bytes, micros))

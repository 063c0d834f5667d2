"""An extension's folder, and its semantics as a library for this computer."""

import ctypes
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pqrig.catalog import TREE
from pqrig.errors import InputError, unknown
from pqrig.sim.native import shared_object


class _Form(ctypes.Structure):
    _fields_ = (
        ("mnemonic", ctypes.c_char_p),
        ("function", ctypes.c_void_p),
        ("words", ctypes.c_uint * 3),
        ("immediates", ctypes.c_uint),
    )


@dataclass(frozen=True)
class Form:
    """An instruction at one element size."""

    opcode: int
    mnemonic: str
    bits: tuple[int, ...]  # of d, n and m
    immediates: int

    @property
    def instruction(self) -> str:
        return self.mnemonic.partition(".")[0]


@dataclass(frozen=True)
class Extension:
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @cached_property
    def library(self) -> Path:
        from pqrig.sim import hooks

        source = Path(__file__).with_name("hooks.c")
        return shared_object(f"-I{self.folder}", f"-I{TREE / 'keccak'}", *hooks.arguments(source))

    @cached_property
    def _loaded(self) -> ctypes.CDLL:
        return ctypes.CDLL(str(self.library))

    @cached_property
    def forms(self) -> list[Form]:
        return [
            Form(opcode, each.mnemonic.decode(), tuple(32 * n for n in each.words), each.immediates)
            for opcode, each in enumerate((_Form * 16).in_dll(self._loaded, "forms"))
            if each.function
        ]

    def evaluate(self, form: Form, n: int, m: int, immediate: int = 0) -> int:
        """Ignores the bits of `n` and `m` that lie beyond their registers."""
        result = ctypes.create_string_buffer(16)
        values = (value % 2**bits for value, bits in zip((n, m), form.bits[1:], strict=True))
        sources = b"".join(value.to_bytes(16, "little") for value in values)
        self._loaded.evaluate(form.opcode, result, sources, immediate)
        return int.from_bytes(result.raw[: form.bits[0] // 8], "little")


def find_extension(name: str, roots: Sequence[Path]) -> Extension:
    found = {
        folder.name: folder.resolve()
        for root in (TREE, *roots)
        for folder in (root / "platforms" / "extensions").glob("*/")
    }
    if name not in found:
        raise unknown("extension", name, found)
    for file in ("instructions.h", "semantics.h"):
        if not (found[name] / file).is_file():
            raise InputError(f"the extension {found[name]} has no {file}")
    return Extension(found[name])

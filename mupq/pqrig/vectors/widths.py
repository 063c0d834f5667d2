"""Subjects for the drivers that work at any width of Keccak-p."""

from pqrig.vectors.cases import DRIVERS, Algorithm

WIDTHS = (200, 400, 800, 1600)
_CIPHERS = {200: "ketje-jr", 400: "ketje-sr", 800: "keyak-river", 1600: "keyak-lake"}


def permutation(width: int) -> Algorithm:
    name = "keccak-prg" if width == 1600 else f"keccak-f{width}"
    return Algorithm(name, DRIVERS / "keccak_p.c", True, (("KECCAK_WIDTH", width),))


def cipher(width: int) -> Algorithm:
    name = f"{_CIPHERS[width]}-encrypt"
    return Algorithm(name, DRIVERS / "cipher.c", True, (("KECCAK_WIDTH", width),))


def counted(data: bytes) -> bytes:
    return len(data).to_bytes(4, "little") + data

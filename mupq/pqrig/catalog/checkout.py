"""A checkout of pqm4 as a root: its submodules' schemes, and its hashes as `upstream` backends."""

import logging
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from pqrig.catalog.backends import Backend
from pqrig.catalog.manifest import Hash, sources_in

log = logging.getLogger(__name__)

# Those of pqm4, pqm3 and pqax, and that of mupq.
SUBMODULES = ("mupq", "mupq/pqclean", "pqclean")
_PREFIXES: Mapping[Hash, tuple[str, ...]] = {
    "keccak": ("shake", "cshake", "sha3_"),
    "sha256": ("sha224", "sha256"),
    "sha512": ("sha384", "sha512"),
}


def is_checkout(root: Path) -> bool:
    return (root / "mk").is_dir() and (root / "mupq").is_dir() and (root / "common").is_dir()


def places(root: Path) -> list[Path]:
    """The folders of a root that may hold `crypto_sign` and `crypto_kem`."""
    folders = [root / name for name in SUBMODULES if (root / name).is_dir()]
    for folder in folders:
        if not any(folder.iterdir()):
            log.warning(
                f"warning: {folder} is empty. "
                f"For its schemes, run in {root}: git submodule update --init --recursive"
            )
    return [root, *folders]


def upstream_backends(root: Path, adaptors: Path) -> Iterator[Backend]:
    """Each brings the checkout's whole interface for its hash, in place of pqrig's."""
    shared, own = root / "mupq" / "common", root / "common"
    keccak = Backend(
        name="upstream",
        hash="keccak",
        summary=f"The hash library of {root.name}",
        folder=shared,
        arch="armv7m",
        needs=frozenset(),
        lanes=1,
        layout="bit-interleaved",
        symbol="KeccakF1600_StatePermute",
        reduced_symbols={},
        inline=None,
        sources=(shared / "fips202.c", own / "keccakf1600.S"),
        cflags=(),
        defines={},
        priority=-1000,
        displaces={"fips202.c": _functions(shared / "fips202.c", "keccak"), "keccakf1600.c": ()},
    )
    in_c = replace(
        keccak, layout="interleaved", sources=(shared / "fips202.c", shared / "keccakf1600.c")
    )
    candidates = [keccak, *(replace(in_c, arch=arch) for arch in ("x86_64", "aarch64", "armv7a"))]

    def sha2(hash_: Hash, other: Hash, word_bits: int) -> Backend:
        # One file holds both widths, so the names of the other are moved out of the way.
        defines = {name: f"unused_{name}" for name in _functions(shared / "sha2.c", other)}
        return replace(
            in_c,
            hash=hash_,
            arch="any",
            symbol=f"{hash_}_upstream",
            sources=(adaptors / "compress.c",),
            defines=defines
            | {"WORD_BITS": str(word_bits), "HASH_BLOCKS": f"crypto_hashblocks_{hash_}"},
            displaces={"sha2.c": _functions(shared / "sha2.c", hash_)},
        )

    if (shared / "sha2.c").is_file():
        candidates.append(sha2("sha256", "sha512", 32))
        wide = sha2("sha512", "sha256", 64)
        if blocks := [s for s in sources_in(own) if s.name.startswith("crypto_hashblocks_sha512")]:
            displaces = {**wide.displaces, "crypto_hashblocks_sha512.c": ()}
            sources = (*wide.sources, *blocks)
            candidates.append(replace(wide, arch="armv7m", sources=sources, displaces=displaces))
    yield from (each for each in candidates if all(source.is_file() for source in each.sources))


def _functions(source: Path, hash_: Hash) -> tuple[str, ...]:
    """Those of a hash's interface that a C file defines."""
    text = source.read_text(errors="replace") if source.is_file() else ""
    names = re.findall(r"^void\s+(\w+)\s*\(", text, re.MULTILINE)
    return tuple(name for name in names if name.startswith(_PREFIXES[hash_]))

"""Plain folders, as in pqm4: `<kind>/<scheme>/<implementation>/`, of no family."""

import os
import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace
from pathlib import Path

from pqrig.catalog.make_fragment import read_fragments
from pqrig.catalog.manifest import HEADER_SUFFIXES, Hash, sources_in
from pqrig.catalog.pqclean_meta import Meta
from pqrig.catalog.schemes import Implementation, Scheme
from pqrig.catalog.trees import Tree

_INCLUDE = re.compile(rb'#\s*include\s*["<]([^">\n]+)[">]')
_NAMESPACE = re.compile(rb"#\s*define\s+(\w*)CRYPTO_PUBLICKEYBYTES\b")
# The permutations that PQClean's folders declare themselves, so that no header tells of them.
_PERMUTATIONS: Mapping[bytes, str] = {
    b"KeccakP1600times4_PermuteAll_24rounds": "keccak_times4.c",
    b"f1600x2": "f1600x2.c",
}

# A folder uses a hash if it includes one of our headers for it and has one of these words.
_SIGNS: Mapping[Hash, tuple[str, tuple[bytes, ...]]] = {
    "keccak": (r"(fips202.*|keccak.*|sp800-185|turboshake)\.h", (b"",)),
    "sha256": (r"sha2(_batch)?\.h", (b"sha224", b"sha256")),
    "sha512": (r"sha2(_batch)?\.h|crypto_hashblocks_sha512\.h", (b"sha384", b"sha512")),
    "haraka": (r"haraka\.h", (b"",)),
}
_BATCHED = r".*_batch\.h|fips202x\d\.h|haraka\.h"
# The sources in mupq/pqm4 that stand behind each of its headers.
_LAYERS: Mapping[str, tuple[str, ...]] = {
    "aes.h": ("aes.c",),
    "aes-publicinputs.h": ("aes-publicinputs.c", "aes.c"),
    "crypto_hashblocks_sha512.h": ("crypto_hashblocks_sha512.c",),
    "fips202x2.h": ("fips202x2.c",),
    "fips202x4.h": ("fips202x4.c",),
    "nistseedexpander.h": ("nistseedexpander.c", "aes.c"),
    "sp800-185.h": ("sp800-185.c",),
}

# A round constant of Keccak, whole and bit-interleaved, and the first of SHA-256 and of SHA-512.
_HASH_CONSTANT = re.compile(rb"8000000080008081|0x0*8000008b\b|428a2f98", re.IGNORECASE)
_CORTEX_M = re.compile(r"m(?P<core>[347])(?P<fpu>f)?(?!\d)")
# What PQClean's folders of these names may use.
_X86_FOLDERS: Mapping[str, tuple[str, ...]] = {
    "sse": ("sse4_1", "popcnt"),
    "aesni": ("aes",),
    "avx": ("avx", "popcnt"),
    "avx2": ("avx2", "aes", "bmi1", "bmi2", "popcnt"),
}
_SHA3_INSTRUCTION = re.compile(rb"\b(eor3|rax1|bcax)\s+v\d", re.IGNORECASE)


@dataclass(frozen=True)
class _Code:
    api: bytes
    text: bytes
    outside: Set[str]  # the headers that it includes and does not bring

    @classmethod
    def read(cls, api: Path, sources: Sequence[Path], include: Sequence[Path]) -> "_Code":
        folders = dict.fromkeys([*include, *(source.parent for source in sources)])
        beside = (f for each in folders for f in each.glob("[!.]*") if f.suffix in HEADER_SUFFIXES)
        texts = {file: file.read_bytes() for file in (api, *sources, *beside) if file.is_file()}
        text, names = b"\n".join(texts.values()), {file.name for file in texts}
        included = {header.decode(errors="replace") for header in _INCLUDE.findall(text)}
        outside = (
            each
            for each in included - names
            if not any(os.path.isfile(folder / each) for folder in folders)
        )
        return cls(texts.get(api, b""), text, {Path(each).name for each in outside})

    def lacks(self, function: bytes) -> bool:
        """Whether it names a function that its own assembly has no label for."""
        return function in self.text and function + b":" not in self.text

    def includes(self, pattern: str) -> bool:
        return any(re.fullmatch(pattern, header) for header in self.outside)


def describe(scheme: Scheme, meta: Meta) -> Scheme:
    """The scheme with the known answers of its `META.yml`."""
    if meta.nistkat_sha256 not in (None, scheme.first_record):
        # Another answer means other draws of randomness, so other numbers of attempts.
        scheme = replace(scheme, full_rsp=None, rsp_header=None, representative=None)
        scheme = replace(scheme, first_record=meta.nistkat_sha256, answer_source="META.yml")
    return replace(scheme, answer_random=meta.nistkat_rng, pqclean_vectors=meta.testvectors_sha256)


def read_plain_folder(
    folder: Path, root: Path, scheme: Scheme, meta: Meta | None, tree: Tree | None = None
) -> Implementation:
    sources, include = (tree.sources, tree.include) if tree else (sources_in(folder), (folder,))
    fragment = read_fragments(folder, root)
    include = tuple(dict.fromkeys([*include, *fragment.include]))
    code = _Code.read(tree.header if tree else folder / "api.h", sources, include)
    arch, needs = _requirements(folder.name, code, meta)
    namespace = _NAMESPACE.search(code.api)
    hashes = {
        hash_
        for hash_, (headers, words) in _SIGNS.items()
        if code.includes(headers) and any(word in code.text for word in words)
    }
    layers = {source for header in code.outside for source in _LAYERS.get(header, ())}
    permutations = {source for name, source in _PERMUTATIONS.items() if code.lacks(name)}
    hashes |= {"keccak"} if permutations else set()
    warnings = [f"ignoring {line}" for line in fragment.ignored]
    if broken := sorted(file.name for file in folder.glob("[!.]*") if not file.exists()):
        warnings.append(
            f"links lead nowhere: {', '.join(broken)}. If they are needed, "
            "copy the folder with `cp -rL`, or give its whole checkout as --root"
        )
    found = Implementation(
        scheme=scheme,
        name=folder.name,
        summary="A plain folder",
        folder=folder,
        sources=sources,
        include=include,
        hashes=frozenset(hashes),
        batched=bool(permutations) or code.includes(_BATCHED),
        namespace=namespace[1].decode() if namespace else "",
        arch=arch,
        needs=frozenset(needs),
        cflags=fragment.flags,
        warning="; ".join(warnings) or None,
        root=root,
        layers=tuple(sorted(layers | permutations)),
        own_hashes=bool(_HASH_CONSTANT.search(code.text)),
    )
    return _as_manifest_says(found, tree) if tree else found


def _as_manifest_says(code: Implementation, tree: Tree) -> Implementation:
    facts = tree.manifest
    return replace(
        code,
        scheme=tree.describe(code.scheme),
        summary=facts.summary or f"The tree {tree.folder.name}",
        namespace=code.namespace if tree.prefix is None else tree.prefix,
        arch=facts.arch or code.arch,
        needs=frozenset(facts.needs or (() if facts.arch else code.needs)),
        defines=tree.defines,
        cflags=(*code.cflags, *tree.cflags),
        tree=tree.folder,
        header=tree.header,
        takes_context=facts.context,
    )


def _requirements(name: str, code: _Code, meta: Meta | None) -> tuple[str, set[str]]:
    """The architecture and features that `META.yml` asks for, or else the folder's name."""
    if meta and (platforms := meta.platforms(name)):
        usable = [each for each in platforms if each.architecture != "x86"]
        first = (usable or platforms)[0]
        # Every AArch64 core has Advanced SIMD.
        needs = set(first.required_flags) - {"asimd"}
        if first.operating_systems and "Linux" not in first.operating_systems:
            needs.add(" or ".join(first.operating_systems))
        return first.architecture.replace("arm_8", "aarch64"), needs
    if core := _CORTEX_M.match(name):
        return "armv7m", {*["dsp"] * (core["core"] != "3"), *["fpu"] * bool(core["fpu"])}
    if name in _X86_FOLDERS:
        return "x86_64", set(_X86_FOLDERS[name])
    if name == "aarch64":
        return "aarch64", {"sha3"} if _SHA3_INSTRUCTION.search(code.text) else set()
    return "any", set()

"""Writes `pqrig_tree.h`, which gives the harness one spelling of the API of any tree."""

import os
import re
from pathlib import Path

from pqrig.catalog.schemes import Implementation
from pqrig.digests import digest
from pqrig.textfile import replace_file

_SIZES = ("PUBLICKEYBYTES", "SECRETKEYBYTES", "BYTES", "CIPHERTEXTBYTES")
_CALLS = {
    "crypto_sign_keypair": "{f}(pk, sk)",
    "crypto_sign": "WITH_ANY_LENGTH({f}, out, length, in, bytes, {context}key)",
    "crypto_sign_open": "WITH_ANY_LENGTH({f}, out, length, in, bytes, {context}key)",
    "crypto_sign_signature": "WITH_ANY_LENGTH({f}, out, length, in, bytes, {context}key)",
    "crypto_sign_verify": "{f}(sig, length, in, bytes, {context}key)",
    "crypto_kem_keypair": "{f}(pk, sk)",
    "crypto_kem_enc": "{f}(ct, ss, pk)",
    "crypto_kem_dec": "{f}(ss, ct, sk)",
}


def write_tree_header(build_folder: Path, code: Implementation) -> str:
    """Returns the header's folder, which is named after its contents, relative to the build."""
    assert code.header
    prefix = code.namespace
    home = next(filter(code.header.is_relative_to, code.include), code.folder)
    name = os.path.relpath(code.header, home)
    lines = ["/* Written by pqrig for one tree. */", f'#include "{name}"']
    for size in (f"CRYPTO_{each}" for each in _SIZES):
        lines += [f"#ifdef {prefix}{size}", f"#define tree_{size} ({prefix}{size})", "#else"]
        lines += [f"#define tree_{size} ({size})", "#endif"]
    for call, form in _CALLS.items():
        arguments = re.sub(r".*\{f\}[(, ]+|\{context\}|\)", "", form)
        body = form.format(f=prefix + call, context="NULL, 0, " * code.takes_context)
        lines.append(f"#define tree_{call}({arguments}) {body}")
    folder = f"config/{digest(lines)}"
    if not (path := build_folder / folder / "pqrig_tree.h").exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, os.fsencode("\n".join(lines) + "\n"))
    return folder

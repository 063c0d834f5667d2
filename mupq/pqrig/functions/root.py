"""Writes a root in which each call is an implementation of one kernel."""

import glob
import os
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import tomlkit

from pqrig.catalog import PROGRAMS
from pqrig.catalog.manifest import HEADER_SUFFIXES, SOURCE_SUFFIXES
from pqrig.digests import digest
from pqrig.errors import InputError
from pqrig.functions.calls import Address, Buffer, FunctionCall, Number
from pqrig.textfile import replace_file


def write_root(
    build: Path, files: Sequence[Path], calls: Sequence[FunctionCall], taken: Collection[str]
) -> tuple[Path, str]:
    """Returns the root, and the kernel's name, which is not among `taken`."""
    _require_comparable(calls)
    first, sources = calls[0], [each for each in _checked(files) if each.suffix in SOURCE_SUFFIXES]
    name = folder_name(first)
    kernel, scheme = f"{name}-call" if name in taken else name, f"function-{name}"
    tree = Path(os.path.commonpath([each.parent for each in files]))
    facts = {
        "summary": f"A call of {first.name}",
        "source": "function.c",
        "scheme": scheme,
        "input_bytes": sum(each.bytes for each in first.buffers) or 1,
        "output_bytes": 1,
        "entry": "{implementation}" if all(c.name == folder_name(c) for c in calls) else None,
        "checked": " against ".join(each.name for each in calls) if calls[1:] else "nothing",
    }
    texts = {
        "kernels.toml": tomlkit.dumps({"kernels": {kernel: {k: v for k, v in facts.items() if v}}}),
        "function.c": (PROGRAMS / "kernel" / "function.c").read_text(encoding="utf-8"),
    }
    for call in calls:
        manifest = {
            "tree": str(tree),
            "sources": [glob.escape(str(each.relative_to(tree))) for each in sources],
            "include": list(dict.fromkeys(str(each.parent.relative_to(tree)) for each in files)),
            "arch": "any",
            "defines": {"KERNEL_ANY_STATUS": 1},
            "header": "pqrig_call.h",
        }
        texts[f"{folder_name(call)}/implementation.toml"] = tomlkit.dumps(manifest)
        texts[f"{folder_name(call)}/pqrig_call.h"] = "\n".join(_header(call, calls)) + "\n"
    root = build / "functions" / digest(texts)
    for place, text in texts.items():
        if not (path := root / "crypto_sign" / scheme / place).exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            replace_file(path, os.fsencode(text))
    return root, kernel


def folder_name(call: FunctionCall) -> str:
    return f"f{call.name}" if call.name.startswith("_") else call.name


def _checked(files: Sequence[Path]) -> Sequence[Path]:
    for file in files:
        if not file.is_file():
            raise InputError(f"{file} is not a file")
        if file.suffix not in (*SOURCE_SUFFIXES, *HEADER_SUFFIXES):
            raise InputError(f"{file} is not named as C or assembly is: .c, .s, .S or a header")
    if not any(file.suffix in SOURCE_SUFFIXES for file in files):
        raise InputError("name the .c, .s or .S file that defines the function")
    return files


def _require_comparable(calls: Sequence[FunctionCall]) -> None:
    first, *others = calls
    for other in others:
        if [each.name for each in calls].count(other.name) > 1:
            raise InputError(f"--against names {other.name} again. Give each its own name.")
        if [b.bytes for b in other.buffers] != [b.bytes for b in first.buffers]:
            raise InputError("--against needs arrays of the same sizes as --call, in their order")
        if other.result != first.result:
            raise InputError("--against needs the same type of result as --call")
        if not first.buffers and not first.result:
            raise InputError("there is nothing to compare: give an array, or the result's type")


def _header(timed: FunctionCall, calls: Sequence[FunctionCall]) -> Iterator[str]:
    """What kernel/function.c is told. All calls work on the buffers of the first."""
    first = calls[0]
    places = (n for n, each in enumerate(first.arguments, start=1) if isinstance(each, Buffer))
    buffers = (
        f"X({n}, {place}, {each.type}, {each.count}, {each.modulus or 0}ull)"
        for n, (place, each) in enumerate(zip(places, first.buffers, strict=True))
    )
    symbols = {a.symbol for each in calls for a in each.arguments if isinstance(a, Address)}
    yield f"#define BUFFERS(X) {' '.join(buffers)}"
    yield f"#define SYMBOLS(X) {' '.join(f'X({each})' for each in sorted(symbols))}"
    yield from [f"#define RESULT {first.result}"] * bool(first.result)
    compared = calls if timed is first else [first, timed]
    roles = {"TIMED": timed} | dict(zip(("FIRST", "SECOND"), compared, strict=False))
    for role, call in roles.items():
        types = (each.type if isinstance(each, Number) else "void *" for each in call.arguments)
        yield f'#define {role}_NAME "{call.name}"'
        yield f"#define {role}_TYPES {', '.join(types) or 'void'}"
        yield f"#define {role}_VALUES {', '.join(_values(call))}"


def _values(call: FunctionCall) -> Iterator[str]:
    count = 0
    for each in call.arguments:
        if isinstance(each, Buffer):
            yield f"buffer_{count}.values"
            count += 1
        else:
            yield f"({each.type}){each.value}" if isinstance(each, Number) else f"at_{each.symbol}"

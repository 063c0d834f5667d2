"""The signatures that a build which only verifies is given. They are made on this computer."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from pqrig.build import build_image
from pqrig.build.programs import Program
from pqrig.catalog import PROGRAMS, Catalog
from pqrig.digests import digest
from pqrig.errors import InputError, JobFailure
from pqrig.plan import Selection, plan_schemes
from pqrig.plan.jobs import BuildSettings, Job, SignedMessages
from pqrig.run.measure import Procedure, Task
from pqrig.run.protocol import parse_report
from pqrig.run.stored_key import with_key
from pqrig.targets import connect
from pqrig.targets.base import Limits, Target
from pqrig.textfile import replace_file

log = logging.getLogger(__name__)
MOST_SIGNATURES, LONGEST_MESSAGE = 4096, 4 << 20
_ROOM = 8 << 20  # for signatures
_LIMITS = Limits(24 * 3600, 8 * (_ROOM + 2 * LONGEST_MESSAGE))
_STEP = 8  # from one message's start to the next one's, as in signed_messages.c
_OCTAL = [f"\\{byte:o}" for byte in range(256)]


def with_signatures(
    job: Job, target: Target, asked: int | None, seed: int, catalog: Catalog, build_root: Path
) -> Job:
    """One for each sample. Unless their number is `asked` for, they take at most a quarter of a
    board's flash. Raises InputError or JobFailure."""
    code = job.implementation
    assert code
    if (asked or 0) > MOST_SIGNATURES or job.message_bytes > LONGEST_MESSAGE:
        raise InputError(
            f"--operations verify stores its inputs in the program: at most {MOST_SIGNATURES:,} "
            f"signatures, of messages of at most {LONGEST_MESSAGE:,} bytes"
        )
    usual = 16 if not job.machine.system else 256 if code.scheme.rounds else 32
    flash = job.machine.platform.facts.memory.get("flash")
    room = min(flash.size // 4, _ROOM) if flash and not asked else _ROOM
    attached = not code.family
    defines = {"COUNT": asked or usual, "ROOM": room, "SEED": f"{seed}u", "ATTACHED": int(attached)}
    signer, place = _signer(job, target, catalog, build_root)
    source = PROGRAMS / "crypto_sign" / "signed_messages.c"
    program = Program("signed-messages", (source,), random="seeded", defines=defines)
    image = build_image(signer, program, build_root)
    path = build_root.absolute() / "signatures" / f"{digest(image.path.read_bytes())}.c"
    if not path.exists():
        log.info("note: making signatures with %s, once", signer.label)
        Task(signer, place, Procedure(), build_root).check()
        items = _items(parse_report(place.run(image, _LIMITS), image).lines)
        path.parent.mkdir(parents=True, exist_ok=True)
        text = "".join(f"{line}\n" for line in _source(items, job.message_bytes, attached))
        replace_file(path, text.encode())
    with path.open(encoding="utf-8") as file:
        count = int(file.readline().split()[1])
    if asked and count < asked:
        raise InputError(f"{job.label}: only {count:,} signatures fit in {_ROOM >> 20} MiB")
    return replace(job, signed=SignedMessages(path, count))


def _signer(job: Job, target: Target, catalog: Catalog, build_root: Path) -> tuple[Job, Target]:
    """A plain folder signs for itself if this computer can run it, since its formats may be its
    own. If nothing that signs runs here, a model or an emulator may do it."""
    code, host = job.implementation, connect(catalog.platform("host"))
    assert code
    request = Selection([code.scheme.name], message_bytes=job.message_bytes)
    ranked = [
        ((each.label == code.label and not code.family, bool(each.family), each.priority), found)
        for found in plan_schemes(catalog, host.machine, request).jobs
        if (each := found.implementation) and (each.family or not code.family)
    ]
    if ranked:
        return with_key(max(ranked, key=lambda each: each[0])[1], None, catalog, build_root), host
    if job.machine.source == "measured":
        raise JobFailure(f"no implementation of {code.scheme.name} runs on this computer to sign")
    return replace(job, settings=BuildSettings(cflags=job.settings.cflags)), target


def _items(lines: Sequence[str]) -> list[tuple[str, bytes]]:
    found: list[tuple[str, list[str]]] = []
    for label, value in pairwise(lines):
        if label == "item:":
            found.append((value, []))
        elif label == "bytes:":
            found[-1][1].append(value)
    return [(kind, bytes.fromhex("".join(digits))) for kind, digits in found]


def _inverted(data: bytes, start: int, end: int) -> bytes:
    return data[:start] + bytes(byte ^ 0xFF for byte in data[start:end]) + data[end:]


def _source(items: Sequence[tuple[str, bytes]], length: int, attached: bool) -> Iterator[str]:
    """The array of verifier/signed.h. The forgeries of verifier/test.c follow the valid ones."""
    (_, text), (_, pk), (_, first), *_ = items
    at = max(first.find(text[:length]), 0) if attached else len(first)
    middle = (len(first) - length * attached) // 2
    middle += length * (attached and middle >= at)
    arrays = [data for _, data in items]
    arrays += [_inverted(first, middle, middle + 1), _inverted(pk, len(pk) // 4, len(pk))]
    records, key = list[str](), 1
    for n, (kind, data) in enumerate(items):
        key = n if kind == "key" else key
        if kind == "signature":
            records.append(f"{{a{key}, a0 + {_STEP * len(records)}, a{n}, {len(data)}}}")
    forged = [
        f"{{a1, a0, a{len(items)}, {len(first)}}}",
        f"{{a{len(items) + 1}, a0, a2, {len(first)}}}",
    ]
    differs = text[:length] != text[1 : length + 1] and not attached
    forged.append(f"{{a1, a0 + 1, a2, {len(first)}}}" if differs else "{0, 0, 0, 0}")
    yield from (f"/* {len(records)} signatures */", '#include "verifier/signed.h"')
    for n, data in enumerate(arrays):
        literal = "".join(map(_OCTAL.__getitem__, data))
        yield f'static const _Alignas(8) uint8_t a{n}[] = "{literal}";'
    yield f"const struct signed_message signed_messages[] = {{{', '.join(records + forged)}}};"
    yield f"const size_t signed_message_count = {len(records)};"

"""The transcripts of Keyak v2 and Ketje v2. Each session starts with a line of `***`."""

import re
from collections.abc import Iterator

from pqrig.errors import InputError
from pqrig.vectors import widths
from pqrig.vectors.cases import Case, DriverCall, Settled, expect
from pqrig.vectors.formats import Context
from pqrig.vectors.sources import Fields, Source

_VALUE = re.compile(r"([<>]) (\w)\b[^:]*:\s*\[?([^\]]*)\]?")
_KEYAK = re.compile(r"Keyak\[b=(800|1600), nr=12, Pi=1, c=256, tau=128\]")
_KETJE_JR_BITS = 182  # of key and nonce together


def recognises(source: Source) -> bool:
    return bool(re.search(r"(?m)^\*\*\*.*\n(?:.*\n){1,3}?> K\b", source.text))


def read(source: Source, context: Context) -> Iterator[Case | Settled]:
    sizes = re.findall(r"key of (\d{1,9}) bits, nonce of (\d{1,9}) bits", source.text)
    junior = all(int(key) + int(nonce) <= _KETJE_JR_BITS for key, nonce in sizes)
    line = 1
    for index, text in enumerate(re.split(r"(?m)^\*\*\*", source.text)):
        place, line = f"{source.path}, line {line}", line + text.count("\n")
        heading = text.partition("\n")[0].strip()
        if index == 0:
            continue
        if keyak := _KEYAK.fullmatch(heading):
            yield _session(place, text, int(keyak[1]))
        elif heading:
            yield Settled(place, "skipped", f"pqrig has no {heading}")
        else:
            yield _session(place, text, 200 if junior else 400)


def _session(place: str, text: str, width: int) -> Case:
    given: dict[str, bytes] = {}
    forgets, tags_start, messages, output = [False], False, b"", b""
    for line in map(str.strip, text.split("\n")):
        if "forgetFlag=" in line:
            forgets.append("forgetflag=true" in line.lower())
            tags_start |= "tagflag=true" in line.lower()
        if not (match := _VALUE.fullmatch(line)):
            continue
        direction, name = match[1], match[2]
        given[name] = Fields(place, {name: match[3]}).hex(name)
        output += given[name] if direction == "<" else b""
        if name == "T" and "A" in given:
            texts = given.pop("A"), given.pop("I", given.pop("B", b""))
            messages += bytes([forgets[-1], min(len(given["T"]), 255)])
            messages += b"".join(map(widths.counted, texts))
    if not {"K", "N"} <= set(given) or not output:
        raise InputError(f"{place}: the session lacks its key, its nonce or its outputs")
    fields = given["K"], given["N"], int(tags_start), int(forgets[1:2] == [True]), messages
    trial = expect(DriverCall("session", fields, len(messages)), output=output)
    return Case(place, widths.cipher(width), trial)

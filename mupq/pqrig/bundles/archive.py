"""The file: a gzipped tar of one folder, whose `bundle.json` has the digest of all else in it."""

import gzip
import hashlib
import io
import json
import tarfile
import zlib
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from pydantic import BaseModel, ConfigDict

from pqrig.catalog.manifest import parsed, validate
from pqrig.errors import InputError
from pqrig.textfile import replace_file

FORMAT, INDEX = 1, "bundle.json"
LIMIT_MIB, MOST_FILES = 1024, 100_000


class Index(BaseModel):
    model_config = ConfigDict(extra="allow", frozen=True, defer_build=True)

    format: int
    study: str  # its file in the bundle
    full: bool
    options: dict[str, Any]  # of `pqrig paper`, as far as they do not name a device or a folder
    tools: dict[str, str]
    files: dict[str, str] = {}  # the SHA-256 of each


def require_room(files: int, size: int, what: object) -> None:
    if files > MOST_FILES or size > LIMIT_MIB << 20:
        raise InputError(
            f"{what} is over a bundle's limit of {LIMIT_MIB} MiB in {MOST_FILES:,} files"
        )


def write(path: Path, top: str, index: Index, files: Mapping[str, bytes]) -> None:
    """The same contents give the same bytes, which tell nothing of their owner."""
    digests = {name: hashlib.sha256(data).hexdigest() for name, data in sorted(files.items())}
    listed = json.dumps(index.model_dump() | {"files": digests}, indent=1) + "\n"
    packed = io.BytesIO()
    with (
        gzip.GzipFile(fileobj=packed, mode="wb", mtime=0) as stream,
        tarfile.open(fileobj=stream, mode="w") as archive,
    ):
        for name, data in [(INDEX, listed.encode()), *sorted(files.items())]:
            member = tarfile.TarInfo(f"{top}/{name}")
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    replace_file(path, packed.getvalue())


def unpack(path: Path, folder: Path) -> Index:
    """Writes nothing unless the whole bundle is sound."""
    files = _members(path)
    if INDEX not in files:
        raise InputError(f"{path} is no bundle: it lacks {INDEX}")
    try:
        data = parsed(json.loads, files.pop(INDEX).decode(), path)
    except ValueError as error:
        raise InputError(f"{path} is damaged: {INDEX}: {error}") from None
    if isinstance(data, dict) and isinstance(data.get("format"), int) and data["format"] > FORMAT:
        raise InputError(f"{path} has format {data['format']}, from a newer pqrig. Upgrade.")
    index = validate(Index, data, path, INDEX)
    for name in sorted({*files, *index.files, index.study}):
        if name not in files or hashlib.sha256(files[name]).hexdigest() != index.files.get(name):
            fault = "is missing" if name not in files else "is not what was packed"
            raise InputError(f"{path} is damaged: {name} {fault}")
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents)
    return index


def _members(path: Path) -> dict[str, bytes]:
    """By their names under the top folder."""
    files, size = dict[str, bytes](), 0
    try:
        with gzip.open(path) as stream, tarfile.open(fileobj=stream, mode="r|") as archive:
            for count, member in enumerate(archive, start=1):
                name = PurePosixPath(member.name)
                if (
                    name.is_absolute()
                    or ".." in name.parts
                    or not (member.isfile() or member.isdir())
                ):
                    raise InputError(f"{path} is refused: {member.name} may lead outside it")
                require_room(count, size := size + member.size, path)
                # macOS's tar adds the files that begin so.
                if (file := archive.extractfile(member)) and not name.name.startswith("._"):
                    files["/".join(name.parts[1:])] = file.read()
            while stream.read(1 << 20):  # gzip's checksum comes last.
                require_room(0, size := size + (1 << 20), path)
    except (tarfile.TarError, gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is damaged, or is no bundle: {error}") from None
    return files

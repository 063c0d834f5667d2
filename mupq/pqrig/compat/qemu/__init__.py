"""The plugins with which released programs count and time under QEMU, where it can load any."""

import socket
import struct
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

_FOLDER = Path(__file__).parent
COUNTING, PLUGIN = (_FOLDER / "count.c",), (_FOLDER / "model.c",)
METER_BYTES = 4096
_MESSAGE = struct.Struct("=6Q")


def flags(qemu_major: int) -> tuple[str, ...]:
    """QEMU 9 refuses plugins of version 1, though the calls in plugin.h did not change."""
    return "-fvisibility=hidden", f"-DPLUGIN_VERSION={1 if qemu_major < 9 else 2}", f"-I{_FOLDER}"


@contextmanager
def loading(
    plugin: Path | None, descriptors: Mapping[str, int] | None
) -> Iterator[tuple[list[str], dict[str, int]]]:
    """QEMU's options, and the descriptors that it must inherit, by their variables."""
    if not plugin:
        yield [], dict(descriptors or {})
        return
    with tempfile.TemporaryFile() as meter:
        meter.truncate(METER_BYTES)
        inherited = {**(descriptors or {}), "PQRIG_METER": meter.fileno()}
        yield ["-plugin", "file=" + str(plugin).replace(",", ",,")], inherited


def serve(
    connection: socket.socket,
    limits: bytes,
    describe: Callable[[int, int], tuple[int, int, bytes]],
    collect: Callable[..., None],
) -> None:
    """Answers model.c until the program ends."""
    with connection, connection.makefile("rb") as messages, suppress(ConnectionError):
        connection.sendall(limits)
        while len(message := messages.read(_MESSAGE.size)) == _MESSAGE.size:
            tally, *numbers = _MESSAGE.unpack(message)
            if tally:
                collect(tally, *numbers)
            else:
                *head, micros = describe(*numbers[:2])
                connection.sendall(struct.pack("=2I", *head) + micros)

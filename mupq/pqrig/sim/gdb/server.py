"""Serves one gdb on loopback: "Remote Serial Protocol", appendix E of gdb's manual."""

import re
import select
import socket
from collections.abc import Callable

import unicorn

from pqrig.errors import InputError
from pqrig.sim.bus import BusError
from pqrig.sim.gdb.debuggee import INTERRUPT, TRAP, Debuggee

_PACKET = re.compile(rb"\$([^#]*)#[0-9a-fA-F]{2}")
_PACKET_BYTES = 0x4000
_OK, _REFUSED, _UNSUPPORTED = "OK", "E01", ""


def serve(debuggee: Debuggee, port: int, ready: Callable[[int], None]) -> None:
    """Returns when gdb has left."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise InputError(f"cannot listen on port {port}: {error.strerror}") from None
    with listener:
        ready(listener.getsockname()[1])
        connection, _ = listener.accept()
    with connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        try:
            _Conversation(debuggee, connection).hold()
        except ConnectionError:
            return


class _Conversation:
    def __init__(self, debuggee: Debuggee, connection: socket.socket) -> None:
        self.debuggee, self.connection = debuggee, connection
        self.stop = f"S{TRAP:02x}"

    def hold(self) -> None:
        """TCP loses nothing, so checksums are sent and not checked."""
        waiting = b""
        while more := self.connection.recv(2 * _PACKET_BYTES):
            waiting = waiting[-4 * _PACKET_BYTES :] + more
            while found := _PACKET.search(waiting):
                packet, waiting = found[1].decode("latin-1"), waiting[found.end() :]
                self.connection.sendall(b"+")
                if packet == "k":
                    return
                try:
                    reply = self.answer(packet).encode()
                except (ValueError, IndexError, BusError, unicorn.UcError):
                    reply = _REFUSED.encode()
                self.connection.sendall(b"$%s#%02x" % (reply, sum(reply) % 256))

    def answer(self, packet: str) -> str:
        debuggee, registers = self.debuggee, self.debuggee.registers
        words = re.split("[,:;=]", packet[1:])
        match packet[:1], words:
            case "?", _:
                return self.stop
            case "g", _:
                return "".join(debuggee.read(each).hex() for each in registers)
            case "p", [number]:
                return debuggee.read(registers[int(number, 16)]).hex()
            case "P", [number, value]:
                debuggee.write(registers[int(number, 16)], bytes.fromhex(value))
            case "m", [address, size]:
                return debuggee.load(int(address, 16), min(int(size, 16), _PACKET_BYTES)).hex()
            case "M", [address, _, data]:
                debuggee.store(int(address, 16), bytes.fromhex(data))
            case "Z" | "z", ["0" | "1", address, *_]:
                debuggee.set_breakpoint(int(address, 16), on=packet[0] == "Z")
            case "c" | "s" | "C" | "S", _:
                self.stop = self.resume(step=packet[0] in "sS")
                return self.stop
            case "q", ["Supported", *_]:
                return f"PacketSize={_PACKET_BYTES:x};qXfer:features:read+"
            case "q", ["Xfer", "features", "read", "target.xml", offset, size]:
                rest = debuggee.description()[int(offset, 16) :]
                return "lm"[len(rest) > int(size, 16)] + rest[: int(size, 16)]
            case ("H" | "T" | "D", _) | ("v", ["Kill", *_]):
                pass
            case _:
                return _UNSUPPORTED
        return _OK

    def resume(self, *, step: bool) -> str:
        signal = self.debuggee.resume(step=step, interrupted=self.interrupted)
        status = self.debuggee.exit_status
        return f"S{signal or INTERRUPT:02x}" if status is None else f"W{status:02x}"

    def interrupted(self) -> bool:
        """By Ctrl-C, or because gdb has gone."""
        if not select.select([self.connection], [], [], 0)[0]:
            return False
        data = self.connection.recv(64)
        return not data or b"\x03" in data

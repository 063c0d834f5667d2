"""The released way to time a program under QEMU. pqrig itself uses `model` with Unicorn."""

import socket

from pqrig.compat import qemu
from pqrig.compat.qemu import PLUGIN
from pqrig.sim.aarch64.model import ProgramModel, Stretch

__all__ = ["PLUGIN", "Server", "Stretch"]


class Server(ProgramModel):
    def serve(self, connection: socket.socket) -> None:
        qemu.serve(connection, bytes(self.core.limits), self.describe, self.collect)

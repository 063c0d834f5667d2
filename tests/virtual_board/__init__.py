"""A simulated STM32 behind a JTAG port and a pseudo-terminal, for the real OpenOCD and pyserial."""

import os
import select
import socket
import threading
import tty
from contextlib import suppress
from dataclasses import dataclass

from pqrig.sim.bus import PAGE, Region
from pqrig.sim.machine import Microcontroller
from pqrig.sim.system import WordRegisters
from pqrig.sim.timing import load_core
from pqrig.targets.stm32_devices import FAMILIES, Stm32Devices
from virtual_board.core import DebuggedCore
from virtual_board.flash import CONTROLLERS, FLASH
from virtual_board.jtag import Chain, DebugPort, Tap

# A platform for it that needs no libopencm3: the simulator's own firmware.
PLATFORM = """summary = "The virtual board"
extends = "sim-cortex-m4/platform.toml"
clock_hz = 24_000_000
memory.flash.size = 0x10_0000
memory.ram.size = 0x2_0000
target = { kind = "board", openocd = "target/stm32f4x.cfg", device_ids = [0x413] }
"""


@dataclass(frozen=True)
class Chip:
    """From the data sheets, and not from the platforms under test."""

    family: str
    core: str
    device_id: int
    flash_kib: int
    ram_kib: int
    uart: int
    more_ram_kib: int = 0  # at 0x10000000


CHIPS = {
    "stm32f4discovery": Chip("F4", "cortex-m4", 0x413, 1024, 128, 0x40004400, 64),
    "nucleo-l476rg": Chip("L4", "cortex-m4", 0x415, 1024, 96, 0x40004400, 32),
    "nucleo-l4r5zi": Chip("L4", "cortex-m4", 0x470, 2048, 640, 0x40008000),
    "stm32l100c-disco": Chip("L1", "cortex-m3", 0x427, 256, 16, 0x40004400),
    "nucleo-f207zg": Chip("F2", "cortex-m3", 0x411, 1024, 128, 0x40004800),
    "stm32f746g-disco": Chip("F7", "cortex-m7", 0x449, 1024, 320, 0x40011000),
}


class _Constants(WordRegisters):
    def __init__(self, address, value):
        super().__init__(address & -PAGE)
        self.values = {address % PAGE & ~3: value << 8 * (address & 3)}

    def reset(self):
        pass


class VirtualBoard:
    """Runs in a thread while it is entered. `options` are those that reach it.

    `wire` sees each line that the board sends, and returns what arrives instead.
    """

    def __init__(self, folder, chip=CHIPS["stm32f4discovery"]):
        folder.mkdir(parents=True, exist_ok=True)
        self.wire = lambda line: line
        self.port, self.probe = folder / "tty", folder / "the probe.cfg"
        self.options = ["--uart", str(self.port), "--probe", str(self.probe)]
        self._build(chip)
        self._line, self._outgoing = bytearray(), bytearray()
        self._terminal = self._debugger = None
        self._pressed = self._closing = False
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.probe.write_text(
            "adapter driver remote_bitbang\nremote_bitbang host 127.0.0.1\n"
            f"remote_bitbang port {self._listener.getsockname()[1]}\ntransport select jtag\n"
        )
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self.plug_in()

    def _build(self, chip):
        aliases = (0x200000,) if chip.family == "F7" else (0,)
        regions = [
            Region("flash", FLASH, chip.flash_kib << 10, writable=False, aliases=aliases),
            Region("ram", 0x20000000, chip.ram_kib << 10),
            *[Region("more", 0x10000000, chip.more_ram_kib << 10)] * bool(chip.more_ram_kib),
        ]
        machine, family = Microcontroller(load_core(chip.core), regions), FAMILIES[chip.family]
        self.flash = CONTROLLERS[chip.family](family.flash_interface, machine.bus)
        Stm32Devices(family, chip.uart)(machine, self._send, self.flash)
        machine.bus.attach(_Constants(self.flash.SIZE_ADDRESS, chip.flash_kib))
        machine.bus.attach(_Constants(0xE0042000, 0x1000 << 16 | chip.device_id))
        self.core = DebuggedCore(machine)
        port = DebugPort(0x5BA00477 if chip.family == "F7" else 0x4BA00477, self.core)
        self._chain = Chain(port, Tap(5, 0x06000041 | chip.device_id << 12))

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._closing = True
        self._thread.join()
        self.unplug()
        self._listener.close()

    def plug_in(self):
        near, far = os.openpty()
        tty.setraw(far)
        os.set_blocking(near, False)
        self.port.symlink_to(os.ttyname(far))
        self._terminal = near, far

    def unplug(self):
        """The cable of the probe and the port. From `wire`, or while the board is idle."""
        terminal, self._terminal = self._terminal, None
        if terminal:
            self.port.unlink()
            for descriptor in terminal:
                os.close(descriptor)

    def press_reset(self):
        self._pressed = True

    def _send(self, byte):
        self._line += byte
        if byte == b"\n":
            line, self._line = bytes(self._line), bytearray()
            self._outgoing += self.wire(line)

    def _serve(self):
        while not self._closing:
            if self._pressed:
                self._pressed = False
                self.core.reset()
            if self.core.runs:
                self.core.run(20_000 if self._debugger else 2_000_000)
            if not self._terminal:
                self._outgoing.clear()
            elif self._outgoing:
                with suppress(BlockingIOError):
                    del self._outgoing[: os.write(self._terminal[0], self._outgoing)]
            waiting = self._debugger or self._listener
            if select.select([waiting], [], [], 0 if self.core.runs else 0.005)[0]:
                self._answer()

    def _answer(self):
        if self._debugger is None:
            self._debugger = self._listener.accept()[0]
            self._debugger.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return
        with suppress(ConnectionError):
            if self._terminal and (characters := self._debugger.recv(1 << 16)):
                self._debugger.sendall(self._chain.drive(characters))
                return
        self._debugger.close()
        self._debugger = None

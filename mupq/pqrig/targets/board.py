"""A Cortex-M board: OpenOCD flashes it and a serial port reads it, or the simulator stands in."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

from pydantic import Field

from pqrig.build import Image
from pqrig.catalog.manifest import Manifest, Name, validate
from pqrig.catalog.platforms import Memory, Platform
from pqrig.errors import JobFailure
from pqrig.plan.jobs import Machine
from pqrig.sim.elf import Elf, read_elf
from pqrig.targets import openocd, usb
from pqrig.targets.base import (
    DeviceLost,
    Finding,
    Limits,
    Output,
    Ready,
    Receiver,
    Target,
    TargetOptions,
)
from pqrig.targets.cortex_m import memory_flags, reported_fault, require_room
from pqrig.targets.openocd import OpenOcd
from pqrig.targets.serial_port import Silence, discard_input, open_port, read_report
from pqrig.targets.simulator import Devices, SimulatorTarget, plain_devices
from pqrig.targets.workers import in_worker

_ST_LINK = "interface/stlink.cfg"


class BoardTable(Manifest):
    kind: str
    openocd: str
    device_ids: list[int] = Field(default_factory=list)
    baud: int = Field(default=38400, gt=0)
    serial_adapter: bool = False  # True if the UART is not wired to the probe's own port
    layouts: dict[Name, dict[Literal["ram", "stack"], Memory]] = Field(default_factory=dict)
    uncached: list[Name] = Field(default_factory=list)  # layouts in slow RAM, with the cache off


@dataclass(frozen=True)
class Firmware:
    """What a kind of board adds to the build, and to the simulator."""

    devices: Devices = plain_devices
    cflags: tuple[str, ...] = ()
    ldflags: tuple[str, ...] = ()
    missing: str | None = None
    pin: str = "the board's TX pin"


class BoardTarget(Target):
    """Looks for its probe and port anew for each image, so a cable can be put back in mid-run."""

    def __init__(
        self, twin: SimulatorTarget, options: TargetOptions, table: BoardTable, pin: str
    ) -> None:
        self.options, self.table, self.pin = options, table, pin
        self.simulation = twin.simulation
        self.machine = replace(twin.machine, source="measured", origin=None)
        self.device = f"the probe {options.probe or 'of ' + self.machine.platform.name}"
        with suppress(JobFailure):
            debugger = self._debugger()
            self.device = f"the probe {debugger.serial or debugger.interface}"

    def run(
        self, image: Image, limits: Limits, *, timed: bool = False, stdin: bytes = b""
    ) -> bytes:
        elf = read_elf(image.path)
        require_room(self.machine.platform, elf)
        debugger = self._debugger()
        wiring = f"that it is this board's port, and is wired to {self.pin} and to ground"
        # The port is open before the image starts, so that its first bytes are not lost.
        with open_port(self._port(debugger), self.table.baud) as port:
            debugger.flash(image.path, partial(discard_input, port))
            receiver = Receiver(image, limits)
            try:
                output = read_report(port, image, receiver, wiring)
            except Silence as silence:
                raise _located(silence, elf, debugger.halt()) from None
        if fault := reported_fault(output, elf.symbols):
            # The board cannot say how much stack it would have needed, but its twin can.
            if "stack overflow" in fault:
                used = in_worker(self.simulation.stack_used, image, limits)
                require_room(self.machine.platform, elf, used)
            raise receiver.failure(f"had a {fault}")
        return output

    def debug(self, image: Image, port: int, ready: Ready, output: Output) -> None:
        """The serial port is left to the user's terminal."""
        require_room(self.machine.platform, read_elf(image.path))
        debugger = self._debugger()
        debugger.flash(image.path, lambda: None)
        debugger.serve_gdb(port, ready)

    def examine(self) -> Iterator[Finding]:
        def probe() -> str:
            debugger = self._debugger()
            debugger.check()
            return f"{debugger.serial or debugger.interface}, and the chip answers"

        def port() -> str:
            path = self.options.uart or self._port(self._debugger())
            with open_port(path, self.table.baud):
                return f"{path} at {self.table.baud} baud"

        yield _finding("openocd", openocd.version)
        yield _finding("probe", probe)
        yield _finding("port", port)

    def _debugger(self) -> OpenOcd:
        probe, chip = self.options.probe, (self.table.openocd, self.table.device_ids)
        if probe and probe.endswith(".cfg"):
            own = Path(probe).expanduser()
            return OpenOcd(str(own.resolve()) if own.exists() else probe, None, *chip)
        return OpenOcd(_ST_LINK, usb.find_probe(probe, self.options.uart), *chip)

    def _port(self, debugger: OpenOcd) -> str:
        adapter = self.table.serial_adapter or debugger.interface != _ST_LINK
        return self.options.uart or usb.find_port(debugger.serial, adapter=adapter)


def _located(silence: Silence, elf: Elf, pc: int | None) -> JobFailure:
    """Explains a timeout by where the debugger found the core."""
    if pc is None:
        return DeviceLost(f"{silence}. The probe gets no answer either: check it", silence.log)
    if elf.symbols.name_at(pc) == "hal_exit":
        reason = "the program ended, but its output stopped arriving. Check the serial wires"
        return DeviceLost(reason, silence.log)
    return JobFailure(f"{silence}. It was in {elf.symbols.describe(pc)}", silence.log)


def _finding(subject: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding(subject, "ok", check())
    except JobFailure as failure:
        return Finding(subject, "error", failure.reason)


def connect_board(
    platform: Platform, options: TargetOptions, table: BoardTable, firmware: Firmware
) -> Target:
    def laid_out(name: str, memory: dict[str, Memory]) -> Target:
        facts = platform.facts.model_copy(update={"memory": memory})
        twin = SimulatorTarget(replace(platform, facts=facts), firmware.devices)
        twin.machine = _for_firmware(twin.machine, firmware, name and f"memory={name}")
        if name in table.uncached:
            twin.machine = replace(
                twin.machine,
                variant=f"{twin.machine.variant} data-cache=off",
                origin=f"{twin.machine.origin}, which takes this RAM to be as fast as TCM",
            )
        return twin if options.simulate else BoardTarget(twin, options, table, firmware.pin)

    target = laid_out("", platform.facts.memory)
    common = {k: v for k, v in platform.facts.memory.items() if k != "stack"}
    target.fallbacks = [
        laid_out(name, common | {str(role): each for role, each in layout.items()})
        for name, layout in table.layouts.items()
    ]
    return target


def _for_firmware(machine: Machine, firmware: Firmware, variant: str) -> Machine:
    return replace(
        machine,
        cflags=firmware.cflags,
        ldflags=(*memory_flags(machine.platform), *firmware.ldflags),
        missing=firmware.missing,
        variant=variant,
    )


def connect(platform: Platform, options: TargetOptions) -> Target:
    """A board with a HAL of its own."""
    table = validate(BoardTable, platform.facts.target.model_dump(), platform.path, "target")
    return connect_board(platform, options, table, Firmware())

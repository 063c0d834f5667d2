"""A simulated Cortex-M under gdb. Its cycle counter means nothing once it has been stopped."""

from unicorn import arm_const as arm

from pqrig.sim.gdb.debuggee import SEGMENTATION_FAULT, TRAP, Debuggee, Register, general
from pqrig.sim.hooks import Pause
from pqrig.sim.machine import CORE_REGISTERS, Microcontroller, Stop

_CYCLES_A_WHILE = 2_000_000


def vfp_registers(count: int) -> list[Register]:
    doubles = (
        Register("arm.vfp", f"d{n}", arm.UC_ARM_REG_D0 + n, 64, "ieee_double") for n in range(count)
    )
    return [*doubles, Register("arm.vfp", "fpscr", arm.UC_ARM_REG_FPSCR)]


class CortexMDebuggee(Debuggee):
    architecture = "arm"

    def __init__(self, machine: Microcontroller) -> None:
        super().__init__(machine.uc)
        self.machine = machine
        numbers = {name: getattr(arm, f"UC_ARM_REG_{name.upper()}") for name in CORE_REGISTERS}
        core = [general("arm.m-profile", *each) for each in numbers.items()]
        self.registers = core + vfp_registers(16) * ("fpu" in machine.core.features)

    @property
    def executing(self) -> bool:
        return bool(self.machine.meter.native.stop == Pause.RUNNING)

    @property
    def pc(self) -> int:
        return self.machine.read_register("pc")

    def jump(self, address: int) -> None:
        self.machine.write_register("pc", address)

    def load(self, address: int, size: int) -> bytes:
        return self.machine.bus.read(address, size)

    def store(self, address: int, data: bytes) -> None:
        bus = self.machine.bus
        (bus.program if bus.locate(address, len(data)) else bus.write)(address, data)

    def pause(self) -> None:
        self.machine.meter.native.stop = Pause.DEADLINE
        self.machine.meter.drain()
        self.machine.halt()
        self.uc.emu_stop()

    def run_a_while(self) -> int | None:
        machine = self.machine
        if machine.fault:
            self.exit_status = 1
            return None
        stop = machine.run(_CYCLES_A_WHILE)
        if machine.fault:  # gdb is shown the instruction, and not the handler.
            for name, value in machine.fault.registers.items():
                machine.write_register(name, value)
            return SEGMENTATION_FAULT
        if stop is Stop.IDLE and machine.symbols.name_at(self.pc) == "hal_exit":
            self.exit_status = 0
        return TRAP if stop is Stop.BREAKPOINT else None

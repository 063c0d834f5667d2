"""A simulated Linux program under gdb."""

from unicorn import arm64_const as a64
from unicorn import arm_const as arm

from pqrig.sim.gdb.cortex_m import vfp_registers
from pqrig.sim.gdb.debuggee import SEGMENTATION_FAULT, Debuggee, Register, general
from pqrig.sim.linux import LinuxProcess

_MICROSECONDS_A_WHILE = 200_000


class LinuxDebuggee(Debuggee):
    def __init__(self, process: LinuxProcess) -> None:
        super().__init__(process.uc)
        self.process, named = process, process.abi.registers.items()
        if process.arch == "aarch64":
            self.architecture, fpu = "aarch64", "aarch64.fpu"
            self.registers = [
                *(general("aarch64.core", k, v, 32 if k == "cpsr" else 64) for k, v in named),
                *(Register(fpu, f"v{n}", a64.UC_ARM64_REG_Q0 + n, 128, "lanes") for n in range(32)),
                Register(fpu, "fpsr", a64.UC_ARM64_REG_FPSR),
                Register(fpu, "fpcr", a64.UC_ARM64_REG_FPCR),
            ]
        else:
            self.architecture = "arm"
            self.registers = [*(general("arm.core", *each) for each in named), *vfp_registers(32)]

    @property
    def pc(self) -> int:
        return self.process.register(self.process.abi.pc)

    def jump(self, address: int) -> None:
        thumb = self.architecture == "arm" and self.process.register(arm.UC_ARM_REG_CPSR) >> 5 & 1
        self.uc.reg_write(self.process.abi.pc, address | thumb)

    def load(self, address: int, size: int) -> bytes:
        return bytes(self.uc.mem_read(address, size))

    def store(self, address: int, data: bytes) -> None:
        self.uc.mem_write(address, data)

    def pause(self) -> None:
        self.uc.emu_stop()

    def run_a_while(self) -> int | None:
        process = self.process
        if process.status is None:
            process.resume(_MICROSECONDS_A_WHILE)
            if process.crashed:
                return SEGMENTATION_FAULT
        self.exit_status = process.status
        return None

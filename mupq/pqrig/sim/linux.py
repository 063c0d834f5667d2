"""`python -m pqrig.sim.linux ARCH IMAGE NAME=VALUE…` runs a static Linux executable for Arm in
Unicorn, with that environment. It serves the system calls that the HAL and the C library make, and
no others. With PQRIG_FOLLOW_STACK=1 it ends by printing the depths of `StackWatch`."""

import errno
import os
import struct
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import unicorn
from elftools.elf.elffile import ELFFile
from unicorn import arm64_const as a64
from unicorn import arm_const as arm

from pqrig.sim.elf import read_elf
from pqrig.sim.stack_depth import StackWatch

PAGE = 4096
_MAPS, _STACK_TOP, _STACK_BYTES = 0x4000_0000, 0xC000_0000, 8 << 20
_SUPERVISOR_CALL = 2  # QEMU's number for the exception


@dataclass(frozen=True)
class _Abi:
    engine: tuple[int, int]  # Unicorn's architecture and processor
    enable_vectors: Mapping[int, int]  # values of system registers
    word: str  # for `struct`
    pc: int
    sp: int
    tls: int
    first_argument: int
    call_number: int
    calls: Mapping[int, str]  # the method for each system call
    ignored: Sequence[int]  # munmap, mprotect, setrlimit, rt_sigaction, rt_sigprocmask, madvise
    hwcap: Sequence[int]  # its bits


_ABIS = {
    "armv7a": _Abi(
        engine=(unicorn.UC_ARCH_ARM, arm.UC_CPU_ARM_CORTEX_A15),
        enable_vectors={arm.UC_ARM_REG_C1_C0_2: 0xF << 20, arm.UC_ARM_REG_FPEXC: 1 << 30},
        word="I",
        pc=arm.UC_ARM_REG_PC,
        sp=arm.UC_ARM_REG_SP,
        tls=arm.UC_ARM_REG_C13_C0_3,
        first_argument=arm.UC_ARM_REG_R0,
        call_number=arm.UC_ARM_REG_R7,
        calls={1: "end_thread", 3: "read", 4: "write", 45: "brk", 120: "clone", 192: "mmap2"}
        | {248: "exit", 268: "tgkill", 0xF0005: "set_tls"},
        ignored=(91, 125, 75, 174, 175, 220),
        # Half-words, Thumb, long multiplies, VFP, DSP, Neon, VFPv3, TLS, VFPv4, division, D32.
        hwcap=(1, 2, 4, 6, 7, 12, 13, 15, 16, 17, 18, 19),
    ),
    "aarch64": _Abi(
        engine=(unicorn.UC_ARCH_ARM64, a64.UC_CPU_ARM64_MAX),
        enable_vectors={a64.UC_ARM64_REG_CPACR_EL1: 3 << 20},
        word="Q",
        pc=a64.UC_ARM64_REG_PC,
        sp=a64.UC_ARM64_REG_SP,
        tls=a64.UC_ARM64_REG_TPIDR_EL0,
        first_argument=a64.UC_ARM64_REG_X0,
        call_number=a64.UC_ARM64_REG_X8,
        calls={93: "end_thread", 63: "read", 64: "write", 214: "brk", 220: "clone", 222: "mmap2"}
        | {94: "exit", 131: "tgkill"},
        ignored=(215, 226, 164, 134, 135, 233),
        hwcap=(0, 1),  # floating point, Advanced SIMD
    ),
}


def _pages(size: int) -> int:
    return -(-size // PAGE) * PAGE


class LinuxProcess:
    def __init__(self, arch: str, image: Path, environment: Sequence[str]) -> None:
        self.arch, self.abi = arch, _ABIS[arch]
        self.uc = uc = unicorn.Uc(self.abi.engine[0], unicorn.UC_MODE_ARM)
        uc.ctl_set_cpu_model(self.abi.engine[1])
        for register, value in self.abi.enable_vectors.items():
            uc.reg_write(register, value)
        self.image, self.next_map = image, _MAPS
        self.status: int | None = None
        self.parent: tuple[unicorn.unicorn.UcContext, int] | None = None
        self.load(environment)
        uc.hook_add(unicorn.UC_HOOK_INTR, self.interrupted)
        follows = "PQRIG_FOLLOW_STACK=1" in environment
        self.watch = StackWatch(uc, read_elf(image), arch) if follows else None

    def load(self, environment: Sequence[str]) -> None:
        with self.image.open("rb") as stream:
            elf = ELFFile(stream)
            segments = [(each.header, each.data()) for each in elf.iter_segments("PT_LOAD")]
            self.entry = elf["e_entry"]
        for header, data in segments:
            start = header.p_vaddr // PAGE * PAGE
            self.heap_end = _pages(header.p_vaddr + header.p_memsz)
            access = unicorn.UC_PROT_EXEC if header.p_flags & 1 else unicorn.UC_PROT_WRITE
            self.uc.mem_map(start, self.heap_end - start, unicorn.UC_PROT_READ | access)
            self.uc.mem_write(header.p_vaddr, data)
        self.base, self.code = next((h.p_vaddr, data) for h, data in segments if h.p_flags & 1)

        # The stack holds argc, argv, the environment and the auxiliary vector, below their text.
        self.map(_STACK_TOP - _STACK_BYTES, _STACK_BYTES)
        strings, pointers = _STACK_TOP - PAGE, []
        for text in ("image", *environment):
            strings -= len(text) + 1
            self.uc.mem_write(strings, text.encode())
            pointers.append(strings)
        headers = {3: segments[0][0].p_vaddr + elf["e_phoff"], 5: elf["e_phnum"]}
        hwcap = sum(1 << bit for bit in self.abi.hwcap)
        auxiliary = {**headers, 6: PAGE, 16: hwcap, 25: _STACK_TOP - 16, 0: 0}
        words = [1, pointers[0], 0, *pointers[1:], 0, *(n for e in auxiliary.items() for n in e)]
        packed = struct.pack(f"<{len(words)}{self.abi.word}", *words)
        top = (strings - len(packed)) // 16 * 16
        self.uc.mem_write(top, packed)
        self.uc.reg_write(self.abi.sp, top)

    def map(self, address: int, size: int) -> None:
        self.uc.mem_map(address, size, unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE)

    def run(self) -> int:
        address = self.entry
        try:
            while self.status is None:
                self.uc.emu_start(address, 0)
                address = self.register(self.abi.pc)
                if address == 0:
                    raise unicorn.UcError(unicorn.UC_ERR_FETCH_UNMAPPED)
                if self.arch == "armv7a":
                    address |= self.register(arm.UC_ARM_REG_CPSR) >> 5 & 1
        except unicorn.UcError as error:
            self.fail(str(error))
        if self.watch:
            os.write(1, f"\nstack depths: {' '.join(map(str, self.watch.depths))}\n".encode())
        return self.status or 0

    def fail(self, what: str) -> None:
        address = self.register(self.abi.pc)
        name = read_elf(self.image).symbols.name_at(address)
        os.write(1, f"\nERROR crashed at {address:#x}, in {name}: {what}\n".encode())
        self.exit(1)

    def register(self, number: int) -> int:
        return int(self.uc.reg_read(number))

    def interrupted(self, uc: unicorn.Uc, exception: int, _: object) -> None:
        if exception != _SUPERVISOR_CALL:
            return self.fail(f"exception {exception}")
        abi, number = self.abi, self.register(self.abi.call_number)
        result = 0 if number in abi.ignored else -errno.ENOSYS
        if number in abi.calls:
            arguments = (self.register(abi.first_argument + i) for i in range(5))
            result = getattr(self, abi.calls[number])(*arguments)
        uc.reg_write(abi.first_argument, result % 256 ** struct.calcsize(abi.word))

    def exit(self, status: int, *_: int) -> int:
        self.status = status % 256
        self.uc.emu_stop()
        return 0

    def tgkill(self, _group: int, _thread: int, signal: int, *_: int) -> int:
        self.fail(f"it raised signal {signal}")
        return 0

    def read(self, descriptor: int, address: int, size: int, *_: int) -> int:
        if descriptor != 0:
            return -errno.EBADF
        self.uc.mem_write(address, data := os.read(0, size))
        return len(data)

    def write(self, descriptor: int, address: int, size: int, *_: int) -> int:
        known = descriptor in (1, 2)
        return os.write(descriptor, self.uc.mem_read(address, size)) if known else -errno.EBADF

    def brk(self, wanted: int, *_: int) -> int:
        if self.heap_end < wanted <= _MAPS:
            self.map(self.heap_end, _pages(wanted) - self.heap_end)
            self.heap_end = _pages(wanted)
        return wanted if 0 < wanted <= self.heap_end else self.heap_end

    def mmap2(self, _hint: int, size: int, _access: int, _flags: int, descriptor: int) -> int:
        address, size = self.next_map, _pages(size)
        if address + size >= _STACK_TOP - _STACK_BYTES:
            return -errno.ENOMEM
        self.map_file(address, size, descriptor)
        self.next_map += size + PAGE
        return address

    def map_file(self, address: int, size: int, descriptor: int) -> None:
        """Every file reads as zeros."""
        self.map(address, size)

    def set_tls(self, pointer: int, *_: int) -> int:
        self.uc.reg_write(self.abi.tls, pointer)
        return 0

    def clone(self, _flags: int, stack: int, _parent_id: int, tls: int, child_id: int) -> int:
        """A thread runs to its end before its parent goes on, which only ever waits for it."""
        if self.parent:
            return -errno.EAGAIN
        self.parent = self.uc.context_save(), child_id
        self.uc.reg_write(self.abi.sp, stack)
        return self.set_tls(tls)

    def end_thread(self, status: int, *_: int) -> int:
        if not self.parent:
            return self.exit(status)
        (context, child_id), self.parent = self.parent, None
        self.uc.mem_write(child_id, bytes(4))
        self.uc.context_restore(context)
        self.uc.emu_stop()
        return 2


if __name__ == "__main__":
    sys.exit(LinuxProcess(sys.argv[1], Path(sys.argv[2]), sys.argv[3:]).run())

"""Runs a static Linux executable for Arm in Unicorn. It serves the system calls that the HAL and
the C library make, and no others."""

import ctypes
import errno
import mmap
import os
import struct
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import unicorn
from elftools.elf.elffile import ELFFile
from unicorn import arm64_const as a64
from unicorn import arm_const as arm

from pqrig.sim.crash import crash_report
from pqrig.sim.elf import Elf, read_elf

PAGE = 4096
_MAPS, _STACK_TOP, _STACK_BYTES = 0x4000_0000, 0xC000_0000, 8 << 20
_METER_DESCRIPTOR, _MOST_CALLERS = 1000, 16
_UNDEFINED, _SUPERVISOR_CALL = 1, 2  # Unicorn's numbers for these exceptions


@dataclass(frozen=True)
class _Abi:
    engine: int  # Unicorn's architecture
    processors: Mapping[str, int]  # by QEMU's names. The first stands in for any other
    enable_vectors: Mapping[int, int]  # values of system registers
    word: str  # for `struct`
    pc: int
    sp: int
    tls: int
    first_argument: int
    call_number: int
    calls: Mapping[int, str]  # the method for each system call
    ignored: Sequence[int]  # mprotect, setrlimit, rt_sigaction, rt_sigprocmask, madvise
    hwcap: Sequence[int]  # its bits
    registers: Mapping[str, int]  # the general ones, by gdb's names


_ABIS = {
    "armv7a": _Abi(
        engine=unicorn.UC_ARCH_ARM,
        processors={"cortex-a15": arm.UC_CPU_ARM_CORTEX_A15, "max": arm.UC_CPU_ARM_MAX},
        enable_vectors={arm.UC_ARM_REG_C1_C0_2: 0xF << 20, arm.UC_ARM_REG_FPEXC: 1 << 30},
        word="I",
        pc=arm.UC_ARM_REG_PC,
        sp=arm.UC_ARM_REG_SP,
        tls=arm.UC_ARM_REG_C13_C0_3,
        first_argument=arm.UC_ARM_REG_R0,
        call_number=arm.UC_ARM_REG_R7,
        calls={1: "end_thread", 3: "read", 4: "write", 45: "brk", 120: "clone", 192: "mmap2"}
        | {91: "munmap", 248: "exit", 268: "tgkill", 384: "getrandom", 403: "clock_gettime"}
        | {0xF0005: "set_tls"},
        ignored=(125, 75, 174, 175, 220),
        # Half-words, Thumb, long multiplies, VFP, DSP, Neon, VFPv3, TLS, VFPv4, division, D32.
        hwcap=(1, 2, 4, 6, 7, 12, 13, 15, 16, 17, 18, 19),
        registers={
            name: getattr(arm, f"UC_ARM_REG_{name.upper()}")
            for name in (*(f"r{n}" for n in range(13)), "sp", "lr", "pc", "cpsr")
        },
    ),
    "aarch64": _Abi(
        engine=unicorn.UC_ARCH_ARM64,
        processors={"max": a64.UC_CPU_ARM64_MAX}
        | dict.fromkeys(
            ("cortex-a35", "cortex-a53", "cortex-a57", "cortex-a72"), a64.UC_CPU_ARM64_A72
        ),
        enable_vectors={a64.UC_ARM64_REG_CPACR_EL1: 3 << 20},
        word="Q",
        pc=a64.UC_ARM64_REG_PC,
        sp=a64.UC_ARM64_REG_SP,
        tls=a64.UC_ARM64_REG_TPIDR_EL0,
        first_argument=a64.UC_ARM64_REG_X0,
        call_number=a64.UC_ARM64_REG_X8,
        calls={93: "end_thread", 63: "read", 64: "write", 214: "brk", 220: "clone", 222: "mmap2"}
        | {94: "exit", 113: "clock_gettime", 131: "tgkill", 215: "munmap", 278: "getrandom"},
        ignored=(226, 164, 134, 135, 233),
        hwcap=(0, 1),  # floating point, Advanced SIMD
        registers={f"x{n}": getattr(a64, f"UC_ARM64_REG_X{n}") for n in range(31)}
        | {"sp": a64.UC_ARM64_REG_SP, "pc": a64.UC_ARM64_REG_PC, "cpsr": a64.UC_ARM64_REG_NZCV},
    ),
}


def _pages(size: int) -> int:
    return -(-size // PAGE) * PAGE


class LinuxProcess:
    """`meter` is the page that hal/qemu_counter.c reads. Hooks make it count."""

    def __init__(self, arch: str, image: Path, environment: Sequence[str], cpu: str = "") -> None:
        self.arch, self.abi = arch, _ABIS[arch]
        self.uc = uc = unicorn.Uc(self.abi.engine, unicorn.UC_MODE_ARM)
        known = self.abi.processors
        uc.ctl_set_cpu_model(known.get(cpu.partition(",")[0], next(iter(known.values()))))
        for register, value in self.abi.enable_vectors.items():
            uc.reg_write(register, value)
        self.image, self.next_map = image, _MAPS
        self.maps: set[tuple[int, int]] = set()
        self.meter = (ctypes.c_char * PAGE).from_buffer(mmap.mmap(-1, PAGE))
        self.receive: Callable[[int], bytes] = partial(os.read, 0)
        self.send: Callable[[bytes], object] = partial(os.write, 1)
        self.status: int | None = None
        self.error: Exception | None = None
        self.crashed = False
        self.parent: tuple[unicorn.unicorn.UcContext, int] | None = None
        self.load([*environment, f"PQRIG_METER={_METER_DESCRIPTOR}"])
        uc.hook_add(unicorn.UC_HOOK_INTR, self.interrupted)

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
        self.uc.reg_write(self.abi.pc, self.entry)

    def map(self, address: int, size: int) -> None:
        self.uc.mem_map(address, size, unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE)

    def run(self) -> int:
        while self.status is None:
            self.resume()
        if self.error:
            raise self.error
        return self.status or 0

    def resume(self, microseconds: int = 0) -> None:
        """Runs until something stops the engine, or for so long."""
        address = self.register(self.abi.pc)
        if self.arch == "armv7a":
            address |= self.register(arm.UC_ARM_REG_CPSR) >> 5 & 1
        try:
            if address == 0:
                raise unicorn.UcError(unicorn.UC_ERR_FETCH_UNMAPPED)
            self.uc.emu_start(address, 0, microseconds)
        except unicorn.UcError as error:
            self.fail(str(error))

    @contextmanager
    def ended_by_errors(self) -> Iterator[None]:
        """For a native hook's callback, or another thread: `run` raises what they raise."""
        try:
            yield
        except Exception as error:
            self.error = self.error or error
            self.exit(1)

    def fail(self, what: str) -> None:
        registers = {name: self.register(each) for name, each in self.abi.registers.items()}
        elf, address = read_elf(self.image), registers["pc"]
        line, report = crash_report(elf, address, self._callers(elf, registers), registers)
        place = ", ".join(filter(None, [elf.symbols.name_at(address), line]))
        self.send(f"\n{report}\nERROR crashed at {address:#x}, in {place}: {what}\n".encode())
        self.crashed = True
        self.exit(1)

    def _callers(self, elf: Elf, registers: Mapping[str, int]) -> list[int]:
        """From the link register, and on AArch64 the chain of frame records."""
        found, record = list[int](), registers.get("x29", 0)
        with suppress(unicorn.UcError):
            while record and len(found) < _MOST_CALLERS:
                record, back = struct.unpack("<2Q", self.uc.mem_read(record, 16))
                found.append(back)
        link, name_at = registers.get("lr", registers.get("x30", 0)) & ~1, elf.symbols.name_at
        has_no_record = link not in found[:1] and name_at(link - 2) != name_at(registers["pc"])
        return [
            each for each in [link] * has_no_record + found if elf.symbols.function_at(each - 2)
        ]

    def register(self, number: int) -> int:
        return int(self.uc.reg_read(number))

    def interrupted(self, uc: unicorn.Uc, exception: int, _: object) -> None:
        if exception != _SUPERVISOR_CALL:
            return self.fail(
                "Invalid instruction" if exception == _UNDEFINED else f"exception {exception}"
            )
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
        self.uc.mem_write(address, data := self.receive(size))
        return len(data)

    def write(self, descriptor: int, address: int, size: int, *_: int) -> int:
        if descriptor not in (1, 2):
            return -errno.EBADF
        self.send(bytes(self.uc.mem_read(address, size)))
        return size

    def getrandom(self, address: int, size: int, *_: int) -> int:
        self.uc.mem_write(address, os.urandom(size))
        return size

    def clock_gettime(self, _clock: int, address: int, *_: int) -> int:
        self.uc.mem_write(address, struct.pack("<2q", *divmod(time.time_ns(), 10**9)))
        return 0

    def brk(self, wanted: int, *_: int) -> int:
        if self.heap_end < wanted <= _MAPS:
            self.map(self.heap_end, _pages(wanted) - self.heap_end)
            self.heap_end = _pages(wanted)
        elif 0 < wanted < self.heap_end:  # calloc counts on zeros when the heap grows again
            self.uc.mem_write(_pages(wanted), bytes(self.heap_end - _pages(wanted)))
        return wanted if 0 < wanted <= self.heap_end else self.heap_end

    def mmap2(self, _hint: int, size: int, _access: int, _flags: int, descriptor: int) -> int:
        address, size = self.next_map, _pages(size)
        if address + size >= _STACK_TOP - _STACK_BYTES:
            return -errno.ENOMEM
        self.map_file(address, size, descriptor)
        self.maps.add((address, size))
        self.next_map += size + PAGE
        return address

    def munmap(self, address: int, size: int, *_: int) -> int:
        """Only of a whole mapping. A part stays."""
        if (address, _pages(size)) in self.maps:
            self.maps.remove((address, _pages(size)))
            self.uc.mem_unmap(address, _pages(size))
            self.next_map = max((sum(each) + PAGE for each in self.maps), default=_MAPS)
        return 0

    def map_file(self, address: int, size: int, descriptor: int) -> None:
        """Every file but the meter reads as zeros."""
        if descriptor != _METER_DESCRIPTOR:
            return self.map(address, size)
        access = unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE
        self.uc.mem_map_ptr(address, PAGE, access, ctypes.addressof(self.meter))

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

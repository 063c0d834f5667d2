"""Runs the generated 512-bit kernels on any processor, from their text. The instructions are as in
Intel's Software Developer's Manual, Volume 2."""

import re

import numpy as np

_OPERAND = re.compile(r"(?:\$|%|[\w+-]*\()[^,]*")
_MEMORY = re.compile(r"(?:([a-z_]+)\+?)?(-?\d*)\(%(\w+)\)(\{1to\d+\})?")
_ARGUMENTS = ("rdi", "rsi", "rdx", "rcx")


class Program:
    def __init__(self, path):
        self.code, self.labels, self.constants = [], {}, b""
        for line in map(str.strip, path.read_text().splitlines()):
            name, _, rest = line.partition(" ")
            if name in ("function", "local_function"):
                self.labels[rest.removeprefix("GLOBAL(").removesuffix(")")] = len(self.code)
            elif name in (".quad", ".long"):
                words = (int(each, 0) for each in rest.split(","))
                self.constants += b"".join(
                    w.to_bytes(8 if name == ".quad" else 4, "little") for w in words
                )
            elif re.fullmatch(r"[a-z_]+:", name):
                self.labels[name[:-1]] = len(self.constants)
            elif re.fullmatch(r"[a-z0-9]+:?", name):
                self.code.append((name, _OPERAND.findall(rest) or [rest]))

    def call(self, function, *arguments):
        """Arrays are passed by address, and changed in place."""
        run = _Run(self)
        places = [4096 * (n + 2) for n in range(len(arguments))]
        for name, at, each in zip(_ARGUMENTS, places, arguments, strict=False):
            run.registers[name] = each if isinstance(each, int) else at
            if not isinstance(each, int):
                run.memory[at : at + each.nbytes] = each.view(np.uint8).ravel()
        run.execute(self.labels[function])
        first = arguments[0].view(np.uint8).ravel()
        first[:] = run.memory[places[0] : places[0] + first.size]


class _Run:
    def __init__(self, program):
        self.program, noise = program, np.random.default_rng(0)
        self.memory = noise.integers(0, 256, 1 << 16, np.uint8)
        self.memory[: len(program.constants)] = np.frombuffer(program.constants, np.uint8)
        self.registers = {f"zmm{n}": noise.integers(0, 256, 64, np.uint8) for n in range(32)}
        self.registers |= {"rsp": (1 << 16) - 8, "rbp": 0, "rip": 0}

    def address(self, operand):
        label, offset, base, _ = _MEMORY.fullmatch(operand).groups()
        return self.program.labels.get(label, 0) + int(offset or 0) + self.registers[base]

    def read(self, operand, kind, broadcast=False):
        if operand[0] == "$":
            return int(operand[1:], 0)
        if operand[0] == "%":
            value = self.registers[operand[1:].replace("ecx", "rcx")]
            return value if isinstance(value, int) else value.view(kind)
        at, size = self.address(operand), np.dtype(kind).itemsize
        size = size if broadcast or operand.endswith("}") else 64
        return np.resize(self.memory[at : at + size].copy(), 64).view(kind)

    def vector(self, name, operands):
        kind = np.uint32 if name.endswith("d") else np.uint64
        a, *b = (self.read(each, kind, "broadcast" in name) for each in operands)
        if name.startswith("vpternlog"):
            rows = (i for i in range(8) if a >> i & 1)
            terms = [[x if i >> n & 1 else ~x for n, x in enumerate(b)] for i in rows]
            return np.bitwise_or.reduce([x & y & z for x, y, z in terms])
        bits = 8 * np.dtype(kind).itemsize
        return {
            "vmovdqa6": lambda: a,
            "vmovdqu6": lambda: a,
            "vpbroadcast": lambda: a,
            "vpadd": lambda: a + b[0],
            "vpxor": lambda: a ^ b[0],
            "vpsrl": lambda: b[0] >> kind(a),
            "vpsll": lambda: b[0] << kind(a),
            "vprol": lambda: b[0] << kind(a) | b[0] >> kind(bits - a),
        }[name[:-1].replace("vmovdqa3", "vmovdqa6")]()

    def execute(self, at):
        registers, loop, equal = self.registers, None, False
        while True:
            name, operands = self.program.code[at]
            at, to = at + 1, operands[-1].lstrip("%").replace("ecx", "rcx")
            if name == "ret":
                return
            if name == "1:":
                loop = at
            elif name == "jne":
                at = at if equal else loop
            elif name == "jmp":
                at = self.program.labels[to]
            elif name == "call":
                self.execute(self.program.labels[to])
            elif name == "lea":
                registers[to] = self.address(operands[0])
            elif name in ("add", "sub", "cmp", "and", "mov"):
                a, b = self.read(operands[0], None), registers[to]
                result = {"add": b + a, "and": b & a, "mov": a}.get(name, b - a)
                registers[to], equal = b if name == "cmp" else result, result == 0
            elif name in ("push", "leave", "vzeroupper"):
                pass  # Each call starts with a stack of its own.
            elif to in registers:
                registers[to] = self.vector(name, operands).view(np.uint8)
            else:
                place = self.address(operands[-1])
                self.memory[place : place + 64] = self.vector(name, operands).view(np.uint8)

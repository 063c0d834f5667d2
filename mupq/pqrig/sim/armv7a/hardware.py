"""An extension's `units.v`: simulated by Icarus against its semantics, and synthesized by Yosys."""

import random
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pqrig import children, packages
from pqrig.errors import InputError, JobFailure, PqrigError
from pqrig.sim.armv7a.extension import Extension, Form

# Each cell's function, and its transistors in static CMOS. Four make a gate equivalent.
CELLS = {
    "INV": ("!A", 2),
    "BUF": ("A", 4),
    "NAND2": ("!(A&B)", 4),
    "NOR2": ("!(A|B)", 4),
    "AND2": ("A&B", 6),
    "OR2": ("A|B", 6),
    "NAND3": ("!(A&B&C)", 6),
    "NOR3": ("!(A|B|C)", 6),
    "AOI21": ("!((A&B)|C)", 6),
    "OAI21": ("!((A|B)&C)", 6),
    "AOI22": ("!((A&B)|(C&D))", 8),
    "OAI22": ("!((A|B)&(C|D))", 8),
    "XOR2": ("A^B", 10),
    "XNOR2": ("!(A^B)", 10),
    "MUXI2": ("!((A&!C)|(B&C))", 10),
    "MUX2": ("(A&!C)|(B&C)", 12),
}

_BENCH = """
module pqrig_bench;
    reg [391:0] cases [0:{last}];
    reg [127:0] n, m, expected;
    reg [7:0] immediate;
    wire [127:0] d;
    integer i, agreed = 0;
    {unit} unit(.opcode(4'd{opcode}), .n(n), .m(m), .immediate(immediate[4:0]), .d(d));
    initial begin
        $readmemh("cases.hex", cases);
        for (i = 0; i <= {last} && agreed == i; i = i + 1) begin
            {{immediate, n, m, expected}} = cases[i];
            #1 if (d[{top}:0] === expected[{top}:0]) agreed = agreed + 1;
        end
        $display("agreed %0d; n=%h m=%h immediate=%0d gives %h", agreed, n, m, immediate, d);
    end
endmodule
"""


@contextmanager
def _workshop(extension: Extension) -> Iterator[Path]:
    """The tools read their own command languages, so they see only these plain file names."""
    if not (units := extension.folder / "units.v").is_file():
        raise InputError(f"the extension {extension.folder} has no units.v")
    with tempfile.TemporaryDirectory(prefix="pqrig-") as folder:
        shutil.copy(units, folder)
        yield Path(folder)


def _run(folder: Path | None, *command: str) -> str:
    if not shutil.which(command[0]):
        raise PqrigError(packages.missing(command[0], command[0].replace("vvp", "iverilog")))
    done = children.run(command, cwd=folder, text=True, errors="replace")
    if done.returncode:
        raise JobFailure(f"{command[0]} failed:\n{(done.stderr or done.stdout)[-2000:]}")
    return str(done.stdout)


def verify(extension: Extension, form: Form, count: int) -> None:
    """Raises JobFailure unless the unit agrees with the simulator on that many random operands."""
    draw, lines = random.Random(form.mnemonic), []
    for _ in range(count):
        n, m, k = draw.getrandbits(128), draw.getrandbits(128), draw.randrange(form.immediates or 1)
        lines.append(f"{k:02x}{n:032x}{m:032x}{extension.evaluate(form, n, m, k):032x}\n")
    facts = {"unit": form.instruction, "opcode": form.opcode, "top": form.bits[0] - 1}
    with _workshop(extension) as folder:
        (folder / "cases.hex").write_text("".join(lines), encoding="ascii")
        (folder / "bench.v").write_text(_BENCH.format(last=count - 1, **facts), encoding="utf-8")
        _run(folder, "iverilog", "-g2005", "-s", "pqrig_bench", "-o", "bench", "bench.v", "units.v")
        said = _run(folder, "vvp", "bench")
    if f"agreed {count};" not in said:
        raise JobFailure(
            f"the unit of {form.mnemonic} disagrees with the simulator: {said.strip()}"
        )


def _liberty() -> str:
    cells = [
        f"cell({name}) {{ area: {transistors / 4};\n"
        + "".join(f"pin({pin}) {{ direction: input; }}\n" for pin in "ABCD" if pin in function)
        + f'pin(Y) {{ direction: output; function: "{function}"; }} }}\n'
        for name, (function, transistors) in CELLS.items()
    ]
    return f"library(gates) {{\n{''.join(cells)}}}\n"


def area(extension: Extension, instruction: str) -> float:
    """In gate equivalents, mapped to CELLS for the least area."""
    script = (
        f"read_verilog units.v; synth -flatten -noabc -top {instruction}; "
        "abc -liberty cells.lib -script +strash;dch;amap,-m; clean; stat -liberty cells.lib"
    )
    with _workshop(extension) as folder:
        (folder / "cells.lib").write_text(_liberty(), encoding="ascii")
        (folder / "area.ys").write_text(script, encoding="ascii")  # Some split -p at its commas.
        said = _run(folder, "yosys", "-s", "area.ys")
    if re.search(r"(?<!\$scopeinfo) is unknown!", said):  # That cell only remembers a name.
        raise JobFailure(f"the unit of {instruction} holds state, which has no weight here")
    found = re.search(r"Chip area for .*: ([\d.]+)", said)
    return float(found[1]) if found else 0.0


def synthesizer() -> str:
    return " ".join(_run(None, "yosys", "-V").split()[:2])

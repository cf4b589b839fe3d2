"""A plain gdb with the extension, on a program that launches bare kernels."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from opsmath.direct import compile_kernels
from support.gdb import needs_gdb, stops_in
from support.programs import line_with

pytestmark = needs_gdb

SOURCE = Path(__file__).with_name("bare.cpp")
PROGRAM = """
import sys, numpy as np
from pathlib import Path
from opsmath.build.simulator import Simulator
from opsmath.direct import Kernels, Tensor
kernels = Kernels(Path(sys.argv[1]), Simulator(Path(sys.argv[2])))
x = np.zeros(32, np.float16)
x[16:20] = 0.1, -65504, 6e-8, np.inf
kernels.run("values", Tensor(x, name="x"))
y = np.zeros(72, np.int32)
print("rules", kernels.launch("findings", Tensor(y, name="y"), blocks=3).rules, "sum", y.sum())
"""
EXPRESSIONS = {
    "third": "0.3333",
    "brain": "-3.14",
    "given": "GlobalTensor<half> of 4 elements from element 16 of 'x' = {0.1, -65504, 6e-08, inf}",
    "bytes": "LocalTensor<int8_t> of 32 elements (24 unwritten) in VECCALC at 0x40 = "
    "{<unwritten>, -2, -1, 0, 1, 2, 3, 4, 5, <unwritten> <repeats 23 times>}",
    "bytes[30]": "LocalTensor<int8_t> of 2 elements (2 unwritten) in VECCALC at 0x5e = {<unwritten>, <unwritten>}",
    "halves.GetValue(1)": "-65504",
    "unbound": "LocalTensor<bfloat16_t> with no memory",
    "queue": "TQue<VECIN> of depth 2 with 2 buffers of 32 bytes = {[0] = queued as number 1, 16 elements of half "
    f"{{0.1, -65504, 6e-08, inf{', 0' * 12}}}, [1] = free, <unwritten>}}",
    "idle": "TQueBind<VECIN> with no memory",
    "buffer": "TBuf<VECCALC> of 32 bytes = {[0] = 32 elements (24 unwritten) of int8_t "
    "{<unwritten>, -2, -1, 0, 1, 2, 3, 4, 5, <unwritten> <repeats 23 times>}}",
}


@pytest.fixture(scope="module")
def session():
    kernels = compile_kernels(SOURCE, "-O0", "-g")
    extension = subprocess.check_output([sys.executable, "-m", "opsmath.debugger"], text=True).strip()
    commands = ["set width 0", "set breakpoint pending on", f"break bare.cpp:{line_with(SOURCE, '// values')}", "run"]
    commands += [f"print {expression}" for expression in EXPRESSIONS]
    commands += ["continue", "print $core() * 10 + tile"] * 3 + ["continue"]
    program = sys.executable, "-c", PROGRAM, kernels.library, kernels.simulator.home
    gdb = "gdb", "-nx", "-q", "-x", extension, "--args", *program
    return subprocess.run(gdb, input="\n".join(commands) + "\n", capture_output=True, text=True, check=True).stdout


def test_values_are_printed(session):
    assert dict(zip(EXPRESSIONS, re.findall(r"\$\d+ = (.*)", session), strict=False)) == EXPRESSIONS


def test_each_finding_stops_on_its_line_core_and_tile_even_if_it_is_found_later(session):
    pattern = r".*?\[([\w-]+)\].*// (\w+)\n\(gdb\) \$\d+ = (\d+)"
    assert [re.match(pattern, stop, re.DOTALL).groups() for stop in stops_in(session)] == [
        ("global-read-out-of-bounds", "bounds", "22"),
        ("core-write-race", "race", "21"),
        ("tensor-leak", "leak", "11"),
    ]


def test_going_back_to_a_finding_changes_neither_the_report_nor_the_result(session):
    assert "rules ['global-read-out-of-bounds', 'core-write-race', 'tensor-leak'] sum 72" in session

"""What g++'s instrumentation of a kernel brings, beyond the faults in sanitizer_cases/raw.h."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

from opsmath.direct import Tensor, compile_kernels
from opsmath.trace import Role, tracing

MOST, LEAST = 2**31 - 1, -(2**31)


@pytest.fixture(scope="module")
def kernels():
    overflow = "-fsanitize=signed-integer-overflow", "-fsanitize-recover=signed-integer-overflow"
    return compile_kernels(Path(__file__).with_name("raw_accesses.cpp"), "-Og", *overflow)


@pytest.mark.parametrize("power", [2, 3])
def test_a_constant_table_is_read_in_every_way(kernels, power):
    y = np.zeros((3, 8), np.int32)
    kernels.run("ReadTable", y, power == 3)
    assert y.tolist() == [[index**power for index in range(8)]] * 3


def test_a_trace_has_a_region_for_a_table(kernels):
    with tracing(kernels.simulator.lib) as launches:
        kernels.run("ReadTable", np.zeros(24, np.int32), False)
    assert [(region.name, region.size) for region in launches[0].regions] == [("argument 0", 96), ("kSquares", 32)]


def test_a_store_that_gcc_does_not_report_is_seen(kernels):
    x, y = Tensor(np.arange(5000, dtype=np.int32), Role.INPUT), np.ones(32, np.int32)
    kernels.run("AddSumTo", y, x, 5000, 16, blocks=2)
    assert y[::16].tolist() == [1 + x.array.sum()] * 2
    assert "core-write-race" in kernels.launch("AddSumTo", y, x, 5000, 0, blocks=2).rules


@pytest.mark.parametrize(
    ("operation", "fitting", "overflowing", "words"),
    [
        ("+", (MOST - 1, 1), (MOST, 1), "2147483647 + 1 does not fit a signed integer of 32 bits"),
        ("-", (-1, MOST), (-2, MOST), "-2 - 2147483647 "),
        ("*", (-65536, 32768), (65536, 32768), "65536 * 32768 "),
        ("n", (MOST, 0), (LEAST, 0), "-(-2147483648) "),
        ("w", (1, MOST), (2, MOST), "8589934592 * 2147483647 does not fit a signed integer of 64 bits"),
    ],
)
def test_signed_overflow_is_blamed_on_its_line(kernels, operation, fitting, overflowing, words):
    y = np.zeros(1, np.int64)
    kernels.run("Overflow", y, ord(operation), *fitting)
    run = kernels.launch("Overflow", y, ord(operation), *overflowing)
    (finding,) = run.findings
    assert (finding.rule, run.failed) == ("signed-overflow", True)
    assert f"case '{operation}'" in finding.source
    assert words in finding.what


@pytest.mark.parametrize("operation", "uh", ids=["unsigned", "in the simulator's headers"])
def test_other_arithmetic_may_wrap(kernels, operation):
    assert kernels.launch("Overflow", np.zeros(1, np.int64), ord(operation), MOST, 8).report == ""


def symbols(library, which):
    listing = subprocess.run(["nm", "-D", which, library], capture_output=True, text=True, check=True).stdout
    return {line.split()[-1] for line in listing.splitlines()}


def test_no_name_is_shared_with_the_libraries_that_check_host_code(kernels):
    wanted = symbols(kernels.library, "--undefined-only")
    assert {"opsim_load4", "opsim_add_overflow"} <= wanted
    assert not {name for name in wanted if re.match(r"__asan|__ubsan_handle_(add|sub|mul|negate)_overflow$", name)}
    offered = symbols(kernels.simulator.lib / "libopsim.so", "--defined-only")
    assert not {name for name in offered if name.startswith(("__asan", "__ubsan"))}

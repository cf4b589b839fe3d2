"""Ascend C functions have the manual's signatures, and findings still name the line of a call."""

from pathlib import Path

import numpy as np
import pytest

from opsmath.direct import compile_kernels

SOURCE = Path(__file__).with_name("function_pointers.cpp")


def test_functions_can_be_passed_as_pointers():
    rows = np.zeros((11, 64), np.float32)
    x = rows[0] = np.arange(-32, 32) / 4
    compile_kernels(SOURCE, "-O0").run("through_pointers", rows)
    expected = x + x, x * x, x * x - x, abs(x), 3 * x, np.full(64, x[5]), np.ceil(x), np.floor(x), np.trunc(x), x
    np.testing.assert_array_equal(rows[1:], expected)


@pytest.mark.parametrize("flags", [("-O0",), ("-O2",), ("-O2", "-gdwarf-4")], ids=" ".join)
def test_a_call_through_a_pointer_is_blamed_on_its_line(flags):
    findings = compile_kernels(SOURCE, *flags).launch("overrun_through_a_pointer").findings
    assert {finding.rule for finding in findings} == {"ub-read-out-of-bounds", "ub-write-out-of-bounds"}
    assert all(finding.source.endswith("// blamed") for finding in findings)


def test_without_debug_information_a_finding_names_the_library():
    kernels = compile_kernels(SOURCE, "-g0")
    finding = kernels.launch("overrun_through_a_pointer").findings[0]
    assert (finding.file.partition("+0x")[0], finding.line) == (str(kernels.library), 0)

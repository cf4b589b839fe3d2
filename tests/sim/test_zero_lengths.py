"""A length of zero does nothing, except where the manual forbids it."""

import re
from pathlib import Path

import numpy as np
import pytest

from opsmath.direct import compile_kernels

SOURCE = Path(__file__).with_name("zero_lengths.cpp")
CALLS = re.findall(r"case (\d+): .*  // (.*)", SOURCE.read_text())


@pytest.fixture(scope="module")
def kernels():
    return compile_kernels(SOURCE)


@pytest.mark.parametrize(("which", "forbidden"), CALLS)
def test_zero_is_refused_or_changes_nothing(kernels, which, forbidden):
    y = np.zeros(256, np.float32)
    kernels.run("call", y, int(which), 8)
    assert (y != 1).any()
    findings = kernels.launch("call", y, int(which), 0).findings
    if forbidden == "no-op":
        assert not findings
        assert (y == 1).all()
    else:
        assert [finding.rule for finding in findings] == ["parameter-out-of-range"]
        assert re.match(rf"{forbidden} of \w+ is 0, but must be from 1 ", findings[0].what)

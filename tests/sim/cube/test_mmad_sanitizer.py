"""The sanitizer on Mmad and Fixpipe: each faulty kernel gives its one finding, and its twin none."""

from pathlib import Path

import pytest

from opsmath.direct import compile_kernels
from support.twins import check_going_on, check_twins, read_cases

SOURCE = Path(__file__).with_name("product_faults.cpp")
each_case = pytest.mark.parametrize("case", read_cases(SOURCE), ids=lambda case: case.name)


@pytest.fixture(scope="module")
def kernels():
    return compile_kernels(SOURCE)


@each_case
def test_twins(kernels, case):
    check_twins(kernels, case)


@each_case
def test_going_on(kernels, monkeypatch, case):
    check_going_on(kernels, monkeypatch, case)

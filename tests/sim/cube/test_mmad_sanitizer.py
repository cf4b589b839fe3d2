"""The sanitizer on Mmad and Fixpipe: each faulty kernel gives its one finding, and its twin none."""

from pathlib import Path

import pytest

from opsmath.direct import compile_kernels
from support.twins import check_going_on, check_twins, launch_case, read_cases

SOURCE = Path(__file__).with_name("product_faults.cpp")
CASES = {case.name: case for case in read_cases(SOURCE)}
each_case = pytest.mark.parametrize("case", CASES.values(), ids=CASES)


@pytest.fixture(scope="module")
def kernels():
    return compile_kernels(SOURCE)


@each_case
def test_twins(kernels, case):
    check_twins(kernels, case)


@each_case
def test_going_on(kernels, monkeypatch, case):
    check_going_on(kernels, monkeypatch, case)


@pytest.mark.parametrize(
    ("name", "what", "remedy"),
    [
        ("sums_sized_without_padding", "past the end of its 3072 bytes in the L0C", "whole fractals"),
        ("factor_at_an_odd_address", "fm of Mmad starts 1 bytes past a multiple of 512", "whole fractals"),
        ("bias_table_never_written", "a part of the BT that nothing had written", "with Fill"),
    ],
)
def test_the_general_rules_speak_of_the_cubes_memories(kernels, name, what, remedy):
    (finding,) = launch_case(kernels, CASES[name]).findings
    assert what in finding.what
    assert remedy in finding.remedy

"""The default verdict passes kernels that round soundly, and fails those that do not. All are imitated in NumPy."""

import re
from typing import get_args

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from opsmath.cases.case import Data
from opsmath.cases.data import make_values
from opsmath.cases.reference import Reference
from opsmath.verify.formula import Formula
from support.numpy_kernels import F32, SOUND, SOUND_ALONG_ROWS, UNSOUND, Kernel, fault_of, softmax

KINDS = st.sampled_from(get_args(Data))
SEEDS = st.integers(0, 2**16)


@pytest.mark.parametrize("name", SOUND)
@settings(max_examples=20)
@given(st.data(), KINDS, st.sampled_from([1, 2, 300, 4099]), SEEDS)
def test_a_sound_elementwise_kernel_passes(name, data, kind, size, seed):
    kernel = SOUND[name]
    assert fault_of(kernel, data.draw(st.sampled_from(kernel.dtypes)), (size,), kind, seed) == ""


@pytest.mark.parametrize("name", SOUND_ALONG_ROWS)
@settings(max_examples=20)
@given(st.data(), KINDS, st.sampled_from([(1, 1), (1, 2), (37, 13), (1, 300), (2, 5003)]), SEEDS)
def test_a_sound_kernel_along_rows_passes(name, data, kind, shape, seed):
    kernel = SOUND_ALONG_ROWS[name]
    assert fault_of(kernel, data.draw(st.sampled_from(kernel.dtypes)), shape, kind, seed) == ""


@pytest.mark.parametrize("kind", ["ordinary", "equal", "ascending", "offset"])
def test_a_million_terms_may_be_added_one_by_one(kind):
    assert fault_of(SOUND_ALONG_ROWS["sum one_by_one"], F32, (1, 2**20), kind) == ""


@pytest.mark.parametrize("name", UNSOUND)
def test_an_unsound_kernel_fails(name):
    kernel, kind, shape = UNSOUND[name]
    assert [dtype for dtype in kernel.dtypes if not fault_of(kernel, dtype, shape, kind)] == []


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("through float16", "allowed: 4 to any kernel, and "),
        ("a bias of 3 ULP", "biased away from zero: 75% of them by 2."),
        ("softmax without its maximum", "No rounding explains that"),
    ],
)
def test_a_failure_says_what_was_allowed(name, words):
    kernel, kind, shape = UNSOUND[name]
    assert words in fault_of(kernel, F32, shape, kind)


@pytest.mark.parametrize("name", SOUND_ALONG_ROWS)
def test_a_sound_kernel_passes_when_only_the_rows_in_question_are_studied(name):
    kernel = SOUND_ALONG_ROWS[name]
    assert fault_of(kernel, kernel.dtypes[0], (521, 67)) == ""


@pytest.mark.parametrize("reference", [softmax, np.exp])
def test_a_large_result_that_is_all_wrong_is_not_studied_to_its_end(reference):
    assert fault_of(Kernel(reference, np.zeros_like), F32, (4100, 128)).startswith("many of 524800")


def test_one_unsound_row_among_many_fails():
    def kernel(x):
        return np.where(np.arange(len(x))[:, None] == 400, softmax(x.astype(np.float16)), softmax(x))

    assert re.match(r"6\d of 34907 elements are off", fault_of(Kernel(softmax, kernel), F32, (521, 67)))


@pytest.mark.parametrize("data", ["ordinary", "equal"])
@pytest.mark.parametrize(
    ("function", "axis"),
    [
        (softmax, (-2, 0)),
        (lambda x: softmax(x.T).T, (-1, 1)),
        (lambda x: x.sum(0), (-1, 0)),
        (lambda x: np.cumsum(x, 0), (-1, 1)),
        (lambda x: x - x.mean(), None),
        (lambda x: softmax(x).T, (-2, 1)),
    ],
)
def test_only_an_axis_that_the_formula_does_not_cross_is_sliced(function, axis, data):
    x = make_values(F32, (99, 99), data, (), 0, 0)
    assert Formula(Reference("", function), [x], {}, (), 0, function(x.astype(float))).free_axis() == axis

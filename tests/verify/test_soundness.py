"""The default verdict passes kernels that round soundly, and fails those that do not. All are imitated in NumPy."""

from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from opsmath.cases.case import Data
from support.numpy_kernels import F32, SOUND, SOUND_ALONG_ROWS, UNSOUND, fault_of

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

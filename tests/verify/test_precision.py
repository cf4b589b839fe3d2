"""Errors in ULP and the precision standard, against NumPy's own stepping and the standard's figures."""

from typing import get_args

import ml_dtypes
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from opsmath.cases.case import Data
from opsmath.cases.data import make_values
from opsmath.cases.reference import Reference
from opsmath.verify.allowance import Allowance
from opsmath.verify.float32 import as_in_float32
from opsmath.verify.formula import Formula
from opsmath.verify.precision import Tolerance, compare

FLOATS = [np.dtype(dtype) for dtype in (np.float16, ml_dtypes.bfloat16, np.float32)]
EXACT = Tolerance(None, 0, lambda: True)


def by_default(actual, expected, formula=np.positive, inputs=None):
    formula = Formula(Reference("", formula), inputs or [expected], {}, (), 0, expected)
    return compare(actual, expected, Tolerance(None, 0, lambda: False, Allowance(formula, actual.dtype)))


@given(st.sampled_from(FLOATS), st.integers(0, 0x7000), st.integers(1, 9))
def test_steps_toward_zero_within_a_binade_are_that_many_ulp(dtype, bits, steps):
    near, far = np.array([bits & ~15, (bits & ~15) + steps], f"u{dtype.itemsize}").view(dtype).reshape(2, 1)
    found = compare(near, far.astype(np.float64), Tolerance(steps, 0, bool))
    assert (found.worst_ulp, found.fault) == (steps, "")
    assert compare(near, far.astype(np.float64), Tolerance(steps - 0.5, 0, bool)).fault


@pytest.mark.parametrize(
    ("actual", "expected", "right"),
    [
        (np.nan, np.nan, True),
        (0.0, -0.0, True),
        (np.inf, 1e6, True),
        (1.0, 1.0004, True),
        (np.nan, 1.0, False),
        (1.0, np.nan, False),
        (65504, np.inf, False),
        (np.inf, -np.inf, False),
        (np.inf, 60000, False),
    ],
)
def test_special_values(actual, expected, right):
    arrays = np.array([actual], np.float16), np.array([expected])
    assert bool(compare(*arrays, EXACT).fault) == bool(by_default(*arrays).fault) != right


@pytest.mark.parametrize(
    ("count", "error", "meets"), [(1000, 2**-10, True), (10, 0.009, True), (11, 0.009, False), (1, 0.011, False)]
)
def test_the_standard_for_float32(count, error, meets):
    actual = np.ones(1000, np.float32)
    actual[:count] += np.float32(error)
    found = by_default(actual, np.ones(1000))
    assert found.meets_standard == meets
    assert found.fault.startswith(f"{count} of 1000 elements")


def test_a_directed_rounding_fails_although_it_meets_the_standard():
    expected = np.random.default_rng(0).uniform(-5, 5, 1000)
    nearest = expected.astype(np.float16)
    upward = np.where(nearest < expected, np.nextafter(nearest, np.float16(np.inf)), nearest)
    found = by_default(upward, expected)
    assert found.meets_standard
    assert "rounded upward" in found.fault
    one = np.flatnonzero(upward != nearest)[:1].repeat(1000)  # as in an expanded view
    assert by_default(upward[one], expected[one]).fault == ""
    noisy = (expected * np.random.default_rng(1).uniform(0.9995, 1.0005, 1000)).astype(np.float16)
    assert not by_default(noisy, expected).fault


def test_integers_are_compared_in_all_their_bits():
    expected = np.array([5, 2**63 - 1, -(2**63)])
    found = compare(expected - [0, 1, 0], expected, EXACT)
    assert (found.worst_ulp, found.worst_index, found.fault) == (1, 1, "1 of 3 elements differ")


@pytest.mark.parametrize(
    ("function", "exact"),
    [(np.floor, True), (np.abs, True), (np.maximum, True), (np.fmod, True), (np.exp, False), (np.hypot, False)],
)
def test_exact_references_are_recognised(function, exact):
    def draw(seed):
        return [make_values(FLOATS[0], (9,), "ordinary", (), seed, index) for index in range(function.nin)]

    assert Reference("", function).gives_exact_results(draw, {}, ["float16"] * 3) == exact


@pytest.mark.parametrize(("function", "exact"), [(lambda x: x + 2j * x, True), (lambda x: np.exp(1j * x), False)])
def test_a_complex_reference_is_exact_only_if_its_parts_are(function, exact):
    def draw(seed):
        return [make_values(FLOATS[2], (9,), "ordinary", (), seed, 0)]

    assert Reference("", function).gives_exact_results(draw, {}, ["float32", "complex64"]) == exact


@pytest.mark.parametrize("dtype", FLOATS[:2])
def test_every_value_means_every_value(dtype):
    assert np.unique(make_values(dtype, (256, 256), "every", (), 0, 0).view(np.uint16)).size == 2**16


@given(
    st.sampled_from([*FLOATS, np.dtype(np.int8), np.dtype(np.uint64)]),
    st.sampled_from(get_args(Data)),
    st.sampled_from([(0.1, 3.3), (1, np.inf), (-np.inf, 0), (7, 7), (1e-3, 1e30)]),
    st.integers(0, 3),
)
def test_values_keep_to_their_range(dtype, kind, bounds, position):
    values = make_values(dtype, (3, 100), kind, bounds, 0, position)
    assert (values.dtype, values.shape) == (dtype, (3, 100))
    assert bounds[0] <= values.astype(np.float64).min() <= values.astype(np.float64).max() <= bounds[1]


@pytest.mark.parametrize(
    ("formula", "inputs", "actual", "right"),
    [
        (lambda a, b, c: a * b + c, (3e38, 2, -np.inf), np.nan, True),
        (lambda a, b, c: a * b + c, (3e38, 2, -3e38), np.inf, True),
        (lambda a, b, c: a * b + c, (3e38, 2, -3e38), np.nan, False),
        (lambda a, b, c: a * b + c, (3e38, 0.5, 1), np.inf, False),
        (lambda a, b, c: a * b + c, (2**24 - 1, 3, -3 * 2**24), -4, True),
        (lambda a, b, c: a * b + c, (2**24 - 1, 3, -3 * 2**24), 0, False),
        (lambda a, b, c: a / b + c, (1, 1e-45, -np.inf), np.nan, True),
        (lambda a, b: np.log(np.exp(a) + np.exp(b)), (100, 1), np.inf, False),
        (lambda a: np.sqrt(a * a), (3e38,), np.inf, False),
    ],
)
def test_only_what_float32_forces_is_excused(formula, inputs, actual, right):
    arrays, actual = [np.float32([value]) for value in inputs], np.float32([actual])
    reference = Reference("formula", formula)
    (wanted,), (narrow,) = (reference(arrays, {}, (), floats) for floats in (np.float64, np.float32))
    assert (not compare(actual, as_in_float32(actual, wanted, arrays, lambda: narrow), EXACT).fault) == right

"""The helpers of host code against NumPy and Python's integers."""

import ctypes
import math
from fractions import Fraction

import ml_dtypes
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

SHAPES = st.lists(st.sampled_from([0, 1, 1, 2, 3]), max_size=4)
Shape = ctypes.c_int64 * 26


@pytest.fixture(scope="module")
def helpers(host_library):
    library = ctypes.CDLL(str(host_library))
    library.Broadcast.restype = library.Stretch.restype = library.Reduce.restype = library.Split.restype = ctypes.c_bool
    return library


def inferred(function, *arguments):
    out = Shape()
    converted = [Shape(len(each), *each) if isinstance(each, list) else each for each in arguments]
    return tuple(out[1 : 1 + out[0]]) if function(*converted, out) else None


def by_numpy(function):
    try:
        return function()
    except ValueError:
        return None


@given(SHAPES, SHAPES)
def test_broadcast(helpers, left, right):
    assert inferred(helpers.Broadcast, left, right) == by_numpy(lambda: np.broadcast_shapes(left, right))


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [([-1, 1], [3], (-1, 3)), ([-1], [4, 5], (4, 5)), ([1], [-1], (-1,)), ([2, 3], [-2], (-2,)), ([-1, 2], [3], None)],
)
def test_broadcast_of_unknowns(helpers, left, right, expected):
    assert inferred(helpers.Broadcast, left, right) == inferred(helpers.Broadcast, right, left) == expected


@given(SHAPES.filter(len), st.lists(st.integers(-4, 3), max_size=3), st.booleans())
def test_reduce(helpers, shape, axes, keep):
    distinct = tuple({axis % len(shape) if -len(shape) <= axis < len(shape) else axis for axis in axes})
    expected = by_numpy(lambda: np.zeros(shape).sum(distinct, keepdims=keep).shape)
    assert inferred(helpers.Reduce, shape, axes, keep) == expected


@given(st.integers(-(2**62), 2**63 - 1) | st.integers(-9, 9), st.integers(0, 2**40) | st.integers(0, 4))
def test_division(helpers, value, unit):
    out = (ctypes.c_int64 * 4)()
    helpers.Divide(ctypes.c_int64(value), ctypes.c_int64(unit), out)
    up, down = (math.ceil(Fraction(value, unit)), math.trunc(Fraction(value, unit))) if unit else (value, value)
    assert list(out) == [up, down, min(up * unit, 2**63 - 1), down * unit]


@given(st.integers(0, 70), st.integers(0, 12), st.booleans())
def test_splitting(helpers, length, number, into_parts):
    out = (ctypes.c_int64 * 4)()
    assert helpers.Split(ctypes.c_int64(length), number, into_parts, out) == bool(length and number)
    assert out[3] == max(2**power for power in range(8) if 2**power <= max(length, 1))
    if length and number:
        step = math.ceil(length / number) if into_parts else number
        pieces = [len(range(length)[start : start + step]) for start in range(0, length, step)]
        assert list(out[:3]) == [len(pieces), step if into_parts or pieces[1:] else 0, pieces[-1]]


def test_a_list_attribute_is_stretched(helpers):
    lists = [7], [1, 2], [1, 2, 3, 4], [1, 2, 3], [], [1, 0]
    assert [inferred(helpers.Stretch, each) for each in lists] == [
        (7, 7, 7, 7),
        (1, 1, 2, 2),
        (1, 2, 3, 4),
        None,
        None,
        None,
    ]


def test_a_list_in_a_message(helpers):
    buffer = ctypes.create_string_buffer(32)
    assert (helpers.Enumerate(buffer, ctypes.c_size_t(32)), buffer.value) == (0, b"DT_BF16, 2 or x")


def test_narrowing_to_16_bits(helpers):
    values = np.random.default_rng(0).integers(0, 2**32, 20000, np.uint32).view(np.float32)
    values = values[~np.isnan(values)]
    halves, brains = np.zeros((2, values.size), np.uint16)
    helpers.Narrow(values.ctypes, ctypes.c_size_t(values.size), halves.ctypes, brains.ctypes)
    with np.errstate(over="ignore"):
        np.testing.assert_array_equal(halves, values.astype(np.float16).view(np.uint16))
    np.testing.assert_array_equal(brains, values.astype(ml_dtypes.bfloat16).view(np.uint16))


@pytest.mark.parametrize(
    ("function", "arguments", "status", "content"),
    [
        ("Copy", (b"abcd", 4), 0, b"abcd.."),
        ("Copy", (b"abcde", 5), 162, b"\0\0\0\0.."),
        ("Copy", (None, 1), 150, b"\0\0\0\0.."),
        ("Fill", (2,), 0, b"xx...."),
        ("Fill", (5,), 162, b"xxxx.."),
        ("Print", (123,), 3, b"123\0.."),
        ("Print", (1234,), -1, b"\x0023\0.."),
    ],
)
def test_checked_functions_stay_inside_their_buffer(helpers, function, arguments, status, content):
    buffer = ctypes.create_string_buffer(b"......", 6)
    sized = [ctypes.c_size_t(each) if isinstance(each, int) else each for each in (4, *arguments)]
    assert (getattr(helpers, function)(buffer, *sized), buffer.raw) == (status, content)

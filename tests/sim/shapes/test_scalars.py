"""Scalar conversions and bit counts, against Python's integers and the manual's examples."""

import math

import ml_dtypes
import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from support.shapes import call


@given(st.integers(0, 2**64 - 1))
@example(0)
@example(2**64 - 1)
@example(2**63)
def test_bit_counts(value):
    bits = f"{value:064b}"
    like_sign = len(bits) - len(bits.lstrip(bits[0])) - 1
    expected = [bits.count("1"), bits.count("0"), bits[::-1].find("1"), bits[::-1].find("0"), 64 - value.bit_length()]
    expected += [-1 if like_sign == 63 else like_sign, 0xC000]
    assert call("BitCounts", np.zeros(14, "i4"), args=[value]).dst.view("i8").tolist() == expected


def casts(value):
    return call("ScalarCasts", np.zeros(8, "i4"), np.full(8, value, "f4")).dst


@given(st.floats(-(2**30), 2**30, width=32) | st.integers(-9, 9).map(lambda twice: twice / 2))
def test_scalar_casts(value):
    result = casts(value)
    away = int(math.copysign(math.floor(abs(value) + 0.5), value))
    assert result[:4].tolist() == [round(value), math.floor(value), math.ceil(value), away]
    assert result.view("f4")[4] == ml_dtypes.bfloat16(value)


@pytest.mark.parametrize(("value", "expected"), [(np.nan, 0), (np.inf, 2**31 - 1), (-3e9, -(2**31))])
def test_scalar_casts_saturate(value, expected):
    assert casts(value)[:4].tolist() == [expected] * 4


def test_scalar_cast_to_half_rounds_to_odd():
    assert casts(3.14159).view("f4")[5] == np.float16(3.142578)


def test_async_runs_only_what_is_meant_for_the_vector_core():
    assert call("Async", np.zeros(8, "i4")).dst[:2].tolist() == [1, 0]


def test_the_register_tells_how_many_elements_were_gathered():
    assert call("GatherMaskCount", np.zeros(64, "i4"), np.ones(64, "i4")).other[0] == 32

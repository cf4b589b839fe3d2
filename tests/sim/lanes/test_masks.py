"""Masks, repeats and strides, against a model that walks the lanes one by one."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.vector_calls import SLOT_BYTES, Calls, assert_same

# p: mask low, mask high, repeats, then the block and repeat strides of dst, x and y.
UNARY = "{mask}, p[2], UnaryRepeatParams(p[3], p[5], p[4], p[6])"
SUB = "Sub<{dst}, {sets}>(dst, x, y, {mask}, p[2], BinaryRepeatParams(p[3], p[5], p[7], p[4], p[6], p[8]))"
CAST = "Cast<{dst}, {src}, {sets}>(dst, x, RoundMode::CAST_NONE, " + UNARY + ")"
COPY = "Copy<{dst}, {sets}>(dst, x, {mask}, p[2], CopyRepeatParams(p[3], p[5], p[4], p[6]))"
OPERATIONS = {
    "Sub half": ("half", "half", SUB),
    "Sub int32": ("int32_t", "int32_t", SUB),
    "Adds": ("float", "float", "Adds<float, {sets}>(dst, x, 0, " + UNARY + ")"),
    "widen": ("half", "float", CAST),
    "narrow": ("half", "int8_t", CAST),
    "int64": ("int32_t", "int64_t", CAST),
    "Copy": ("int16_t", "int16_t", COPY),
}
FORMS = {
    "contiguous": ("", "true", "p[0]", ""),
    "bits": ("uint64_t mask[] = {uint64_t(p[0]), uint64_t(p[1])}", "true", "mask", ""),
    "register": ("SetVectorMask<half>(p[1], p[0])", "false", "MASK_PLACEHOLDER", "ResetMask()"),
    "counter": ("SetMaskCount(); SetVectorMask<half, MaskMode::COUNTER>(p[0])", "false", "0", "SetMaskNorm()"),
}

calls = Calls()
strided = {
    (name, form): calls.add(f"{before}; {text.format(src=src, dst=dst, sets=sets, mask=mask)}; {after}", src, dst)
    for name, (src, dst, text) in OPERATIONS.items()
    for form, (before, sets, mask, after) in FORMS.items()
}
counted = calls.add("Duplicate(dst, 1.0f, n)")
filled = calls.add("Duplicate(dst, 1.0f, p[0], p[1], p[2], p[3])")
left_by_mask = calls.add("Abs(y, x, 5, 1, {}); Duplicate<float, false>(dst, 1, 0, 1, 1, 8)")
left_by_count = calls.add(
    "SetMaskCount(); SetVectorMask<float>(0, 3); Abs(y, x, 5); Duplicate<float, false>(dst, 1, 0, 2, 1, 8)"
)
count_from_register = calls.add(
    "SetMaskCount(); SetVectorMask<float, MaskMode::COUNTER>(130); Adds<float, false>(dst, x, 1, 1); SetMaskNorm()"
)
upper_half = calls.add("SetVectorMask<half>(3, 0); Duplicate<half, false>(dst, 1, 0, 1, 1, 8)", "half")
accumulate = calls.add("Add(dst, x, dst, 64, p[0], {1, 1, 1, 0, 8, 0})")
accumulate_first = calls.add("Add(dst, dst, x, 64, 3, {1, 1, 1, 0, 0, 8})")
shifted = calls.add("Abs(dst[p[0]], dst, 64)")
partly_defined = calls.add("Duplicate(x, 1.0f, p[0]); Muls(dst, x, 2.0f, n)")

words = st.sampled_from([0, 2**64 - 1, 0x5555555555555555]) | st.integers(0, 2**64 - 1)
layouts = st.just((1, 8)) | st.just((1, 4)) | st.tuples(st.integers(0, 3), st.integers(0, 30))


def lanes_of(name, form, per_repeat, low, high, repeats):
    """The repeat and the place within it of each lane, in order."""
    if form == "counter" and name == "Copy":
        return [(repeat, place) for repeat in range(repeats) for place in range(low)]
    if form == "counter":
        return [divmod(lane, per_repeat) for lane in range(low)]
    mask = (1 << low) - 1 if form == "contiguous" else high << 64 | low
    return [(repeat, place) for repeat in range(repeats) for place in range(per_repeat) if mask >> place & 1]


def index(lane, layout, dtype):
    per_block = 32 // dtype.itemsize
    return (lane[0] * layout[1] + lane[1] // per_block * layout[0]) * per_block + lane[1] % per_block


@pytest.mark.parametrize("name", OPERATIONS)
@given(
    form=st.sampled_from(list(FORMS)),
    mask=st.tuples(words, words),
    length=st.integers(0, 300),
    repeats=st.integers(0, 4),
    strides=st.tuples(layouts.filter(lambda layout: layout[0] > 0), layouts, layouts),
)
def test_exactly_the_chosen_lanes_are_written(name, form, mask, length, repeats, strides):
    call = strided[name, form]
    low, high = (length, 0) if form in ("contiguous", "counter") else mask
    x, y = np.random.default_rng(0).integers(1, 100, (2, SLOT_BYTES // call.src.itemsize)).astype(call.src)
    expected = np.zeros(SLOT_BYTES // call.dst.itemsize, call.dst)
    for lane in lanes_of(name, form, 256 // max(call.src.itemsize, call.dst.itemsize), low, high, repeats):
        subtrahend = y[index(lane, strides[2], call.src)] if name.startswith("Sub") else 0
        expected[index(lane, strides[0], call.dst)] = x[index(lane, strides[1], call.src)] - subtrahend
    assert_same(call.whole(x, y, p=[low, high, repeats, *sum(strides, ())]), expected)


@pytest.mark.parametrize("count", [0, 1, 63, 64, 65, 8192])
def test_the_count_form_writes_no_more_than_its_count(count):
    assert list(np.flatnonzero(counted.whole(n=count))) == list(range(count))


def test_what_each_form_leaves_in_the_mask_register():
    assert left_by_mask.whole().sum() == 5
    assert left_by_count.whole().sum() == 128
    assert count_from_register.whole().sum() == 130
    assert list(np.flatnonzero(upper_half.whole())) == [64, 65]


def test_parameters_out_of_range_are_named():
    assert "count" in counted.finding(n=-1).what
    assert "mask" in filled.finding(p=[-1, 1, 1, 8]).what
    assert "dstBlkStride" in filled.finding(p=[9, 1, 0, 8]).what
    assert filled.whole(p=[8, 3, 0, 1]).sum() == 24
    assert "out-of-bounds" in counted.finding(n=8193).rule


def test_only_the_second_source_may_accumulate():
    x = np.arange(64 * 5, dtype=np.float32)
    assert_same(accumulate.whole(x, p=[5])[:64], x.reshape(5, 64).sum(axis=0))
    assert accumulate_first.finding().rule == "illegal-overlap"


def test_operands_coincide_or_lie_apart():
    assert shifted.whole(dst=[-1], p=[0])[0] == shifted.whole(dst=[-1], p=[64])[64] == 1
    assert shifted.finding(p=[8]).rule == "illegal-overlap"


def test_undefined_lanes_stay_apart_from_defined_ones():
    assert partly_defined.whole(n=9, p=[9], loaded="dst").sum() == 18
    assert "init" in partly_defined.finding(n=10, p=[9], loaded="dst").rule

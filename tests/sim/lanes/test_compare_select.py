"""Compare and Select in all their forms."""

import numpy as np
import pytest

from support.vector_calls import Calls, assert_same, samples

# In the order of CMPMODE. The A2's NE is false for NaN.
COMPARISONS = [np.less, np.greater, np.equal, np.less_equal, np.greater_equal, lambda x, y: (x < y) | (x > y)]
LT, GT, EQ = range(3)
REGISTER_MODE, SCALAR_MODE, TENSOR_MODE = range(3)
FLOATS = ["half", "float"]
LESS = "Compare(tmp, x, y, CMPMODE::LT, 1024)"

calls = Calls()
compare = {name: calls.add("Compare(dst, x, y, CMPMODE(p[0]), n)", name, "uint8_t") for name in (*FLOATS, "int32_t")}
compare_scalar = {name: calls.add("CompareScalar(dst, x, s, CMPMODE(p[0]), n)", name, "uint8_t") for name in FLOATS}
compare_strided = calls.add("Compare(dst, x, y, CMPMODE::GT, 1, 3, {1, 2, 0, 8, 16, 0})", "float", "uint8_t")
scalar_strided = calls.add("CompareScalar(dst, x, 0.0f, CMPMODE::GT, 1, 3, {1, 1, 8, 16})", "float", "uint8_t")
compare_operator = calls.add("dst = x >= y", "float", "uint8_t")
through_register = calls.add("Compare(x, y, CMPMODE::LT, 128, {}); GetCmpMask(dst)", "half", "uint8_t")
select = {name: calls.add(f"{LESS}; Select(dst, tmp, x, y, SELMODE(p[0]), n)", name) for name in FLOATS}
select_scalar = calls.add(f"{LESS}; Select(dst, tmp, x, 7.0f, SELMODE(p[0]), n)")
select_masked = calls.add(f"{LESS}; Select(dst, tmp, x, y, SELMODE::VSEL_TENSOR_TENSOR_MODE, 10, 2, {{}})")
select_integers = calls.add("Select(dst, y.ReinterpretCast<uint8_t>(), x, x, SELMODE(2), n)", "int8_t")
from_register = [
    calls.add(f"{LESS}; {text}")
    for text in (
        "SetCmpMask(tmp); Select<float, SELMODE::VSEL_CMPMASK_SPR>(dst, x, y, 2, {})",
        "SetCmpMask(y); Select(dst, tmp, x, 2, {})",
        "auto cell = tmp[512].ReinterpretCast<uint32_t>(); Duplicate(cell, uint32_t(tmp.GetPhyAddr()), 8);"
        "SetCmpMask(cell); Select<float, SELMODE::VSEL_TENSOR_TENSOR_MODE>(dst, x, y, 2, {})",
    )
]
crowded = calls.add(f"TBuf<> rest; stage.pipe.InitBuffer(rest, p[1]); {LESS}; Select(dst, tmp, x, y, SELMODE(p[0]), n)")
select_defined = calls.add(
    "Compares(tmp, x, 0.0f, CMPMODE::GT, 64); Select(dst, tmp, x, y, SELMODE::VSEL_TENSOR_TENSOR_MODE, n)"
)
padded = calls.add(
    "Duplicate(y, 1.0f, p[0]); Compares(tmp, y, 0.0f, CMPMODE::GT, 64);"
    "Select(dst, tmp, x, 0.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, n)"
)


def bits(packed, count):
    return np.unpackbits(packed, bitorder="little")[:count].astype(bool)


@pytest.mark.parametrize("name", FLOATS)
@pytest.mark.parametrize("mode", range(6))
def test_comparisons(name, mode):
    x, y = samples(compare[name].src)[:, :6016]
    assert_same(bits(compare[name].whole(x, y, p=[mode]), x.size), COMPARISONS[mode](x, y))
    for s in y[[20, 40, -1]]:
        assert_same(bits(compare_scalar[name].whole(x, [s], p=[mode]), x.size), COMPARISONS[mode](x, s))


def test_integers_have_equality_only():
    x, y = samples(np.int32)[:, :6016]
    assert_same(bits(compare["int32_t"].whole(x, y, p=[EQ]), x.size), x == y)
    assert "other than EQ" in compare["int32_t"].finding(x, y, p=[LT]).what


def test_only_whole_repeats_of_a_count_are_compared():
    assert bits(compare["float"].whole(n=127, p=[EQ]), 256).sum() == 64


def test_other_forms_of_comparison():
    x, y = np.random.default_rng(0).normal(size=(2, 384)).astype(np.float16)
    assert_same(bits(compare_strided.whole(x, y), 192), (x.reshape(-1, 8)[::2] > y[:8]).ravel())
    assert_same(bits(scalar_strided.whole(x), 192), x.reshape(-1, 64)[::2].ravel() > 0)
    assert_same(bits(compare_operator.whole(x, y), 384), x >= y)
    assert_same(bits(through_register.whole(x, y), 128), (x < y)[:128])


@pytest.mark.parametrize("name", FLOATS)
def test_selection_of_two_tensors(name):
    x, y = samples(select[name].src)[:, :1000]
    assert_same(select[name](x, y, p=[TENSOR_MODE]), np.where(x < y, x, y))
    first_repeat = np.resize((x < y)[: 256 // x.itemsize], x.size)
    assert_same(select[name](x, y, p=[REGISTER_MODE]), np.where(first_repeat, x, y))


def test_other_forms_of_selection():
    x, y = np.random.default_rng(0).normal(size=(2, 128)).astype(np.float32)
    assert_same(select_scalar(x, y, p=[SCALAR_MODE]), np.where(x < y, x, np.float32(7)))
    assert_same(select_masked(x, y), np.where(np.arange(128) % 64 < 10, np.minimum(x, y), np.float32(0)))
    assert_same(from_register[REGISTER_MODE](x, y), np.where(np.tile((x < y)[:64], 2), x, y))
    assert_same(from_register[SCALAR_MODE](x, y), np.where(x < y, x, y[0]))
    assert_same(from_register[TENSOR_MODE](x, y), np.minimum(x, y))


def test_selections_that_the_chip_lacks():
    assert "Select of int8_t" in select_integers.finding(n=32).what
    assert select["float"].finding(n=8, p=[SCALAR_MODE]).rule == "unsupported-combination"
    assert select_scalar.finding(n=8, p=[TENSOR_MODE]).rule == "unsupported-combination"


def test_modes_1_and_2_need_8_kib_left_free():
    assert crowded.whole([-1], p=[TENSOR_MODE, 56 * 1024])[0] == -1
    assert crowded.whole([-1], p=[REGISTER_MODE, 64 * 1024])[0] == -1
    run, dst = crowded.launch([-1], p=[TENSOR_MODE, 56 * 1024 + 32])
    assert (run.rules, run.failed, dst[0]) == (["reserved-ub-in-use"], False, -1)


def test_only_the_chosen_source_and_the_used_choices_must_be_defined():
    assert list(select_defined.whole([1, 2, 3], loaded="dst x")[:3]) == [1, 2, 3]
    assert "init" in select_defined.finding([1, -2, 3], loaded="dst x").rule
    assert list(padded.whole([1, 2, 3], p=[3], loaded="dst x")[:3]) == [1, 2, 3]
    assert "init" in padded.finding([1, 2, 3], p=[2], loaded="dst x").rule

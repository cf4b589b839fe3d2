"""Each arithmetic and comparing intrinsic against NumPy. Every stride differs, so that no two can be confused."""

import numpy as np
import pytest

from support.shapes import lane_places
from support.vector_calls import Calls, assert_same

POINTERS = """using T = decltype(x)::PrimType;
    T *d = (T*)dst.GetPhyAddr(), *a = (T*)x.GetPhyAddr(), *b = (T*)y.GetPhyAddr(); {}"""
REPEATS, SIZE = 2, 1024
DST, FIRST, SECOND = (2, 17), (1, 9), (3, 25)  # the strides of blocks and of repeats
ONE = f"{REPEATS}, {DST[0]}, {FIRST[0]}, {DST[1]}, {FIRST[1]}"
TWO = f"{REPEATS}, {DST[0]}, {FIRST[0]}, {SECOND[0]}, {DST[1]}, {FIRST[1]}, {SECOND[1]}"

OF_FLOATS = {
    f"vrelu(d, a, {ONE})": lambda x, y, dst: np.maximum(x, 0),
    f"vadds(d, a, 1.5F, {ONE})": lambda x, y, dst: x + 1.5,
    f"vmaxs(d, a, 1.5F, {ONE})": lambda x, y, dst: np.maximum(x, 1.5),
    f"vmins(d, a, 1.5F, {ONE})": lambda x, y, dst: np.minimum(x, 1.5),
    f"vlrelu(d, a, 1.5F, {ONE})": lambda x, y, dst: np.where(x < 0, x * 1.5, x),
    f"vaxpy(d, a, 1.5F, {ONE})": lambda x, y, dst: x * 1.5 + dst,
    f"vmul(d, a, b, {TWO})": lambda x, y, dst: x * y,
    f"vdiv(d, a, b, {TWO})": lambda x, y, dst: x / y,
    f"vmax(d, a, b, {TWO})": lambda x, y, dst: np.maximum(x, y),
    f"vmin(d, a, b, {TWO})": lambda x, y, dst: np.minimum(x, y),
    f"vaddrelu(d, a, b, {TWO})": lambda x, y, dst: np.maximum(x + y, 0),
    f"vsubrelu(d, a, b, {TWO})": lambda x, y, dst: np.maximum(x - y, 0),
    f"vmla(d, a, b, {TWO})": lambda x, y, dst: x * y + dst,
    f"vmadd(d, a, b, {TWO})": lambda x, y, dst: x * dst + y,
    f"vmaddrelu(d, a, b, {TWO})": lambda x, y, dst: np.maximum(x * dst + y, 0),
}
OF_WORDS = {
    f"vnot(d, a, {ONE})": lambda x, y, dst: ~x,
    f"vshl(d, a, 3, {ONE})": lambda x, y, dst: x << 3,
    f"vand(d, a, b, {TWO})": lambda x, y, dst: x & y,
    f"vor(d, a, b, {TWO})": lambda x, y, dst: x | y,
}
# With the relative error that each may have.
APPROXIMATE = {
    "vexp": (np.exp, 1e-6),
    "vln": (np.log, 1e-6),
    "vsqrt": (np.sqrt, 1e-7),
    "vrsqrt": (lambda x: x**-0.5, 2**-8),
    "vrec": (np.reciprocal, 2**-8),
}
RELATIONS = {
    "lt": np.less,
    "gt": np.greater,
    "eq": np.equal,
    "le": np.less_equal,
    "ge": np.greater_equal,
    "ne": np.not_equal,
}
COMPARISONS = {
    "vcmp": f"(a, b, 1, 1, {FIRST[0]}, {SECOND[0]}, 8, 8, 8); get_cmpmask(d)",
    "vcmpv": f"((uint8_t*)d, a, b, {REPEATS}, 1, {FIRST[0]}, {SECOND[0]}, 8, {FIRST[1]}, {SECOND[1]})",
    "vcmpvs": f"((uint8_t*)d, a, 1.0F, {REPEATS}, 1, {FIRST[0]}, 8, {FIRST[1]})",
}
BLOCK_REDUCTIONS = {"vcgadd": np.sum, "vcgmin": np.min}

calls = Calls()
floats = calls.add_table(
    {text: text for text in OF_FLOATS}
    | {name: f"{name}(d, a, {ONE})" for name in APPROXIMATE}
    | {(form, name): f"{form}_{name}{rest}" for form, rest in COMPARISONS.items() for name in RELATIONS}
    | {name: f"{name}(d, a, {REPEATS}, 2, {SECOND[0]}, {SECOND[1]})" for name in BLOCK_REDUCTIONS},
    around=POINTERS,
)
words = calls.add_table({text: text for text in OF_WORDS}, "uint16_t", around=POINTERS)


def places(dtype, strides):
    return lane_places(np.dtype(dtype), REPEATS, *strides)


@pytest.mark.parametrize("text", OF_FLOATS | OF_WORDS, ids=lambda text: text.partition("(")[0])
def test_exact_results_land_on_their_lanes_and_no_others(text):
    random = np.random.default_rng(0)
    if text in OF_WORDS:
        call, (x, y, dst) = words[text], random.integers(0, 2**16, (3, SIZE), np.uint16)
    else:
        call, (x, y, dst) = floats[text], random.normal(0, 4, (3, SIZE)).astype(np.float32)
    to, first, second = (places(x.dtype, strides) for strides in (DST, FIRST, SECOND))
    expected = dst.copy()
    expected[to] = (OF_FLOATS | OF_WORDS)[text](x[first], y[second], dst[to])
    assert_same(call.whole(x, y, dst)[:SIZE], expected)


@pytest.mark.parametrize("name", APPROXIMATE)
def test_approximate_results(name):
    function, error = APPROXIMATE[name]
    x, expected = np.random.default_rng(0).uniform(0.01, 20, SIZE).astype(np.float32), np.zeros(SIZE)
    expected[places("f4", DST)] = function(x[places("f4", FIRST)].astype(float))
    np.testing.assert_allclose(floats[name].whole(x)[:SIZE], expected, rtol=error)


@pytest.mark.parametrize("relation", RELATIONS)
@pytest.mark.parametrize("form", COMPARISONS)
def test_comparisons_give_a_bit_for_each_lane(form, relation):
    x, y = np.random.default_rng(0).integers(-1, 3, (2, SIZE)).astype(np.float32)
    truths = RELATIONS[relation](x[places("f4", FIRST)], 1 if form == "vcmpvs" else y[places("f4", SECOND)])
    expected = np.packbits(truths[0] if form == "vcmp" else truths, bitorder="little")
    assert_same(floats[form, relation].whole(x, y).view(np.uint8)[: len(expected)], expected)


@pytest.mark.parametrize("name", BLOCK_REDUCTIONS)
def test_block_reductions(name):
    x = np.random.default_rng(0).permutation(SIZE).astype(np.float32)
    expected = np.zeros((REPEATS, 16), np.float32)
    expected[:, :8] = BLOCK_REDUCTIONS[name](x[places("f4", SECOND)].reshape(REPEATS, 8, 8), axis=2)
    assert_same(floats[name].whole(x)[: expected.size], expected.ravel())

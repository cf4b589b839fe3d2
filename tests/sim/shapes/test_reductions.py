"""Reductions against NumPy and the manual's examples."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.shapes import FLOATS, MASKS, SEEDS, call, fault, lane_places, noise, quick

FOLDS = {"Sum": np.add, "Max": np.maximum, "Min": np.minimum}


def tree(values, fold=np.add):
    """Combine neighbours level by level, rounding each time. None is a lane that the mask leaves out."""
    values = list(values)
    while len(values) > 1:
        pairs = ([value for value in values[i : i + 2] if value is not None] for i in range(0, len(values), 2))
        values = [fold(*pair) if len(pair) == 2 else next(iter(pair), None) for pair in pairs]
    return values[0]


def chosen(src, places, mask):
    return [[src[place] if mask >> lane & 1 else None for lane, place in enumerate(repeat)] for repeat in places]


def as_index(values):
    return values.view(f"u{values.itemsize}")


@quick
@given(FLOATS, st.integers(1, 3000), SEEDS)
def test_sum_of_a_count_is_a_tree_within_repeats_and_a_sequence_between_them(dtype, count, seed):
    src, lanes = noise(dtype, 3008, seed), 256 // dtype.itemsize
    expected = np.cumsum([tree(src[i : min(i + lanes, count)]) for i in range(0, count, lanes)], dtype=dtype)[-1]
    result = call("ReduceSum", np.ones(16, dtype), src, args=[count], scratch=32)
    assert result.dst.tolist() == [expected] + [1] * 15
    assert result.other[0] == expected


@quick
@given(FLOATS, MASKS, st.integers(1, 300), st.sampled_from([0, 1, 8]), SEEDS)
def test_masked_sum_is_a_tree_throughout(dtype, mask, repeats, stride, seed):
    places = lane_places(dtype, repeats, 1, stride)
    src = noise(dtype, places.max() + 1, seed)
    result = call("ReduceSumMasked", np.ones(16, dtype), src, args=[repeats, stride], mask=mask)
    assert result.dst[0] == tree(tree(repeat) for repeat in chosen(src, places, mask))


@quick
@given(FLOATS, st.sampled_from(["Max", "Min"]), st.integers(1, 20000), st.booleans(), SEEDS)
def test_extreme_of_a_count_comes_with_its_first_index(dtype, kind, count, with_index, seed):
    src = noise(dtype, 20000, seed).round()
    dst = call("Reduce" + kind, np.zeros(16, dtype), src, args=[count, with_index]).dst
    index = getattr(src[:count], "arg" + kind.lower())()
    assert (dst[0], as_index(dst)[1]) == (src[index], index * with_index)


@quick
@given(FLOATS, st.sampled_from(["Max", "Min"]), MASKS, st.integers(1, 20), st.integers(8, 10), SEEDS)
def test_index_of_a_masked_extreme_is_its_place_in_the_source(dtype, kind, mask, repeats, stride, seed):
    places = lane_places(dtype, repeats, 1, stride)
    src = noise(dtype, places.max() + 1, seed).round()
    places = places[:, [bool(mask >> lane & 1) for lane in range(places.shape[1])]].ravel()
    dst = call(f"Reduce{kind}Masked", np.zeros(16, dtype), src, args=[repeats, stride], mask=mask).dst
    index = places[getattr(src[places], "arg" + kind.lower())()]
    assert (dst[0], as_index(dst)[1]) == (src[index], index)


@pytest.mark.parametrize(
    "api", ["PairReduceSum", "WholeReduceSum", "BlockReduceSum", "BlockReduceMax", "BlockReduceMin"]
)
@quick
@given(FLOATS, MASKS, st.integers(0, 4), st.integers(1, 3), st.integers(0, 2), st.integers(0, 17), SEEDS)
def test_groups_without_a_chosen_lane_keep_their_old_result(api, dtype, mask, repeats, pitch, block, stride, seed):
    places = lane_places(dtype, repeats, block, stride)
    src, expected = noise(dtype, 1280, seed), noise(dtype, 768, seed + 1)
    dst = call(api, expected.copy(), src, args=[repeats, pitch, block, stride], mask=mask).dst
    group = {"P": 2, "B": 32 // dtype.itemsize, "W": 256 // dtype.itemsize}[api[0]]
    for repeat, lanes in enumerate(chosen(src, places, mask)):
        for first in range(0, len(lanes), group):
            if (value := tree(lanes[first : first + group], FOLDS[api[-3:]])) is not None:
                expected[(repeat * pitch * len(lanes) + first) // group] = value
    np.testing.assert_array_equal(dst, expected)


@pytest.mark.parametrize("order", range(4), ids=["value-index", "index-value", "value", "index"])
@quick
@given(FLOATS, st.sampled_from(["Max", "Min"]), MASKS, st.integers(1, 3), SEEDS)
def test_orders_of_value_and_index(order, dtype, kind, mask, pitch, seed):
    src = noise(dtype, 3 * 256 // dtype.itemsize, seed).round()
    dst = call("WholeReduce" + kind, np.zeros(32, dtype), src, args=[3, pitch, 1, 8, order], mask=mask).dst
    rows = src.reshape(3, -1)
    lanes = np.flatnonzero([mask >> lane & 1 for lane in range(rows.shape[1])])
    index = lanes[getattr(rows[:, lanes], "arg" + kind.lower())(axis=1)]
    value = as_index(rows[range(3), index])
    records = [np.c_[value, index], np.c_[index, value], value[:, None], index.astype("u4")[:, None].view(value.dtype)][
        order
    ]
    expected = np.zeros(32, value.dtype)
    expected[: records.size * pitch].reshape(3, -1)[:, : records.shape[1]] = records
    np.testing.assert_array_equal(as_index(dst), expected)


def test_repeat_reduce_sum_takes_the_first_elements_of_each_repeat():
    dst = call("RepeatReduceSum", np.zeros(8, "f4"), np.arange(128, dtype="f4"), args=[2, 3]).dst
    assert dst[:3].tolist() == [0 + 1 + 2, 64 + 65 + 66, 0]


def test_registers_hold_the_extreme_of_all_repeats():
    src = np.ones(192, "f4")
    src[[70, 150]] = 9
    other = call("MaxInRegisters", np.zeros(8, "f4"), src, args=[3, 64]).other
    assert (other[0], as_index(other)[1]) == (9, 70)


@pytest.mark.parametrize("api", ["ReduceSum", "ReduceMax", "ReduceMin"])
def test_special_values(api):
    src = np.ones(256, "f2")
    src[[3, 200]] = np.inf, np.nan
    assert np.isnan(call(api, np.zeros(16, "f2"), src, args=[256]).dst[0])
    assert np.signbit(call(api, np.zeros(16, "f2"), np.full(16, -0.0, "f2"), args=[5]).dst[0])
    assert call(api, np.ones(16, "f2"), src, args=[0]).dst[0] == 1


@pytest.mark.parametrize(
    ("values", "expected"),
    [([60000, 60000, -30000, 100], 65504 - 29904), ([1] * 15 + [np.nan], 14), ([np.inf] * 16, 65504)],
)
def test_saturation_mode_clamps_each_partial_sum(values, expected):
    dst = call("SaturatedBlockSum", np.zeros(16, "f2"), np.resize(values, 16).astype("f2"), args=[len(values)]).dst
    assert dst[0] == np.float16(expected)


@pytest.mark.parametrize(
    ("dtype", "count", "needed"),
    [("f2", 8320, 352), ("f2", 32640, 1088), ("f2", 65408, 2112), ("f2", 512, 64), ("f4", 8320, 1152)],
)
def test_the_manuals_sizes_of_the_work_tensor_are_just_enough(dtype, count, needed):
    arguments = ("ReduceMax", np.zeros(16, dtype), np.ones(count, dtype))
    assert call(*arguments, args=[count, True], scratch=needed).dst[0] == 1
    assert "sharedTmpBuffer" in fault(*arguments, args=[count, True], scratch=needed - 32)


def test_less_than_a_repeat_needs_no_more_work_space_than_its_source():
    result = call("ReduceMax", np.zeros(16, "f4"), np.array([1, 5, 2, 3], "f4"), args=[4, True], scratch=32)
    assert (result.dst[0], result.dst.view("u4")[1]) == (5, 1)


def test_source_may_serve_as_work_tensor_and_destination():
    dst = call("ReduceMaxInPlace", np.arange(256, dtype="f4"), args=[256], stored=8).dst
    assert (dst[0], as_index(dst)[1]) == (255, 255)


def padded(matrix):
    """Rows padded to whole blocks with a value that would show in any result."""
    filler = 200 if matrix.dtype == np.uint8 else np.nan
    return np.pad(matrix, [(0, 0), (0, -matrix.shape[1] % (32 // matrix.itemsize))], constant_values=filler)


@pytest.mark.parametrize(
    ("name", "dtype"),
    [(name, "f4") for name in ["Sum", "Max", "Min", "Prod", "Mean", "Any", "All"]]
    + [("Max", "f2"), ("Min", "f2"), ("Any", "u1"), ("All", "u1")],
)
@quick
@given(st.sampled_from(["RA", "AR"]), st.integers(1, 40), st.integers(1, 150), SEEDS)
def test_patterns(name, dtype, pattern, rows, columns, seed):
    uniform = np.random.default_rng(seed).uniform(0.5, 1.5, (rows, columns))
    matrix = {"Any": uniform > 1.48, "All": uniform < 1.48}.get(name, uniform).astype(dtype)
    dst = call(f"Reduce{name}{pattern}", np.zeros(160, dtype), padded(matrix), args=[rows, columns, True]).dst
    expected = getattr(matrix.astype("f8"), name.lower())(axis=pattern.index("R")).astype("f8")
    np.testing.assert_allclose(dst, np.pad(expected, (0, 160 - len(expected))), rtol=1e-5)


@quick
@given(FLOATS, st.integers(1, 8), st.integers(1, 400), SEEDS)
def test_sum_and_mean_of_rows(dtype, rows, columns, seed):
    matrix = noise(dtype, rows * columns, seed).reshape(rows, columns)
    src = padded(matrix)
    sums, wide_sums = (np.array([tree(row) for row in values], "f4") for values in (matrix, matrix.astype("f4")))
    for api, expected in {
        "Sum": sums,
        "Mean": sums * dtype.type(1 / np.float32(columns)),
        "MeanInFloat": wide_sums * (1 / np.float32(columns)),
    }.items():
        dst = call(api, np.zeros(16, dtype), src, args=[rows, columns, src.shape[1]]).dst
        np.testing.assert_array_equal(dst[:rows], expected.astype(dtype))


@pytest.mark.parametrize("api", ["CumSumAlongRows", "CumSumDownColumns", "SklanskyAlongRows", "SklanskyDownColumns"])
@quick
@given(FLOATS, st.integers(1, 20), st.sampled_from([16, 48, 80]), SEEDS)
def test_running_sums(api, dtype, rows, columns, seed):
    src = noise(dtype, rows * columns, seed).reshape(rows, columns).round()
    result = call(api, np.zeros_like(src), src, np.zeros(columns, dtype), args=[rows, columns])
    expected = src.cumsum(axis=int(api.endswith("Rows")), dtype="f8")
    np.testing.assert_array_equal(result.dst, expected)
    np.testing.assert_array_equal(result.other, expected[-1])


def test_sklansky_adds_in_another_order():
    src = np.array([[2**24, 0, 1, 1, 0, 0, 0, 0]], "f4")
    totals = [call(api, src * 0, src, args=[1, 8]).dst[0, -1] for api in ("CumSumAlongRows", "SklanskyAlongRows")]
    assert totals == [2**24, 2**24 + 2]


@pytest.mark.parametrize(("left", "right", "expected"), [(5, 3, 6 * 40), (0, 9000, 32767), (-1, 9000, -32768)])
def test_xor_sum_saturates(left, right, expected):
    result = call("ReduceXorSum", np.zeros(16, "i2"), np.full(48, left, "i2"), np.full(48, right, "i2"), args=[40])
    assert result.dst[0] == expected

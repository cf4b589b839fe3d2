"""Gathers, transposes, broadcasts, padding and progressions against NumPy and the manual's examples."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.shapes import ANY_WIDTH, FLOATS, MASKS, SEEDS, WORDS, call, lane_places, noise, quick

NCHW_TO_NHWC, NHWC_TO_NCHW = 11, 12


def chosen_lanes(places, mask):
    return np.broadcast_to([bool(mask >> lane & 1) for lane in range(places.shape[1])], places.shape)


@quick
@given(WORDS, st.integers(0, 700), st.integers(0, 20), SEEDS)
def test_gather_of_a_count(dtype, count, base, seed):
    src, index = noise(dtype, 320, seed), np.random.default_rng(seed).integers(300, size=704)
    offsets = (index * dtype.itemsize).astype("u4")
    dst = call("Gather", np.zeros(704, dtype), src, offsets, args=[base * dtype.itemsize, count]).dst
    np.testing.assert_array_equal(dst, np.where(np.arange(704) < count, src[base + index], 0))


@quick
@given(WORDS, MASKS, st.integers(1, 3), st.integers(8, 12), SEEDS)
def test_masked_gather_ignores_the_offsets_of_other_lanes(dtype, mask, repeats, stride, seed):
    places = lane_places(dtype, repeats, 1, stride)
    chosen = chosen_lanes(places, mask)
    src, index = noise(dtype, 64, seed), np.random.default_rng(seed).integers(64, size=places.shape)
    offsets = np.where(chosen, index * dtype.itemsize, 0x7FFFFFFF).astype("u4")
    expected = np.zeros(640, dtype)
    dst = call("GatherMasked", expected.copy(), src, offsets, args=[0, repeats, stride], mask=mask).dst
    expected[places[chosen]] = src[index[chosen]]
    np.testing.assert_array_equal(dst, expected)


@quick
@given(WORDS, st.integers(0, 3), st.integers(0, 2), st.integers(16, 20), SEEDS)
def test_gatherb(dtype, repeats, block, stride, seed):
    src = noise(dtype, 320 // dtype.itemsize, seed).reshape(10, -1)
    index = np.random.default_rng(seed).integers(10, size=24)
    expected = np.zeros(1024, dtype)
    dst = call("Gatherb", expected.copy(), src, (index * 32).astype("u4"), args=[repeats, block, stride]).dst
    expected[lane_places(dtype, repeats, block or 1, stride).ravel()] = src[index[: repeats * 8]].ravel()
    np.testing.assert_array_equal(dst, expected)


@quick
@given(
    WORDS,
    st.integers(0, 7),
    st.integers(0, 300),
    st.integers(1, 2),
    st.integers(0, 3),
    st.integers(0, 20),
    st.integers(0, 2),
    SEEDS,
)
def test_gather_mask(dtype, pattern, count, block, repeats, stride, pattern_stride, seed):
    """A pattern of 0 stands for a tensor, and a count of 0 for normal mode."""
    src, words = noise(dtype, 2048, seed), np.random.default_rng(seed).integers(256, size=192, dtype="u1")
    per_block = 32 // dtype.itemsize
    lanes, repeat = np.arange(count or 8 * per_block), np.arange(repeats)[:, None]
    places = (repeat * stride + lanes // per_block * block) * per_block + lanes % per_block
    if pattern:
        keep = np.broadcast_to(
            lanes % [2, 2, 4, 4, 4, 4, 1][pattern - 1] == [0, 1, 0, 1, 2, 3, 0][pattern - 1], places.shape
        )
    else:
        keep = np.unpackbits(words, bitorder="little")[repeat * pattern_stride * 256 + lanes] == 1
    args = [count > 0, count, block, repeats, stride, pattern_stride, pattern]
    result = call("GatherMaskFixed" if pattern else "GatherMaskTensor", np.zeros(912, dtype), src, words, args=args)
    assert result.other.view("u4")[0] == keep.sum()
    np.testing.assert_array_equal(result.dst, np.pad(src[places[keep]], (0, 912 - keep.sum())))


def test_gather_mask_works_in_place():
    dst = call("GatherMaskInPlace", np.arange(1, 257, dtype="i4"), args=[4]).dst
    np.testing.assert_array_equal(dst[:128], range(2, 257, 2))


@quick
@given(WORDS, st.integers(0, 3), st.integers(1, 2), st.integers(16, 20), SEEDS)
def test_brcb(dtype, repeats, block, stride, seed):
    src, expected = noise(dtype, 32, seed), np.zeros(1024, dtype)
    dst = call("Brcb", expected.copy(), src, args=[repeats, block, stride]).dst
    expected[lane_places(dtype, repeats, block, stride).ravel()] = src[: repeats * 8].repeat(32 // dtype.itemsize)
    np.testing.assert_array_equal(dst, expected)


@quick
@given(WORDS, st.integers(-500, 500), st.integers(-3, 3), st.integers(0, 400))
def test_progressions(dtype, first, difference, count):
    src = np.resize([first, difference], 16).astype(dtype)
    for api, step in {"CreateVecIndex": 1, **({"Arange": difference} if count else {})}.items():
        dst = call(api, np.zeros(400, dtype), src, args=[count]).dst
        per_block = 32 // dtype.itemsize
        written = count + -count % per_block if api == "Arange" and count > per_block else count
        np.testing.assert_array_equal(dst, np.pad(first + step * np.arange(written), (0, 400 - written)))


def test_arange_extends_by_additions_whose_errors_add_up():
    dst = call("Arange", np.zeros(4096, "f4"), np.resize([3, 0.1], 8).astype("f4"), args=[4096]).dst
    assert dst[4032] == np.cumsum([3] + [np.float32(0.1) * 64] * 63, dtype="f4")[-1] != np.float32(3 + 403.2)


@quick
@given(WORDS, MASKS, st.integers(1, 3), st.integers(1, 2), st.integers(16, 20))
def test_masked_indices_count_the_skipped_lanes(dtype, mask, repeats, block, stride):
    places, expected = lane_places(dtype, repeats, block, stride), np.zeros(1024, dtype)
    dst = call(
        "CreateVecIndexMasked", expected.copy(), np.full(16, 5, dtype), args=[repeats, block, stride], mask=mask
    ).dst
    chosen = chosen_lanes(places, mask)
    expected[places[chosen]] = 5 + np.flatnonzero(chosen)
    np.testing.assert_array_equal(dst, expected)


def test_transpose_works_in_place():
    matrix = np.arange(256, dtype="f2").reshape(16, 16)
    np.testing.assert_array_equal(call("TransposeInPlace", matrix.copy()).dst, matrix.T)


@quick
@given(ANY_WIDTH, st.integers(1, 3), st.integers(1, 5), st.sampled_from([(4, 8), (32, 3)]), SEEDS)
def test_transpose_between_layouts(dtype, n, c, plane, seed):
    nchw = noise(dtype, n * c * plane[0] * plane[1], seed).reshape(n, c, *plane)
    nhwc = nchw.transpose(0, 2, 3, 1).copy()
    for kind, src, expected in [(NCHW_TO_NHWC, nchw, nhwc), (NHWC_TO_NCHW, nhwc, nchw)]:
        dst = call("Transpose", np.zeros_like(expected), src, args=[n, c, *plane, kind], scratch=11 * 1024).dst
        np.testing.assert_array_equal(dst, expected)


@pytest.mark.parametrize("lists", range(3), ids=["tensors", "addresses", "addresses-in-ub"])
@quick
@given(ANY_WIDTH, st.integers(0, 3), st.integers(16, 18), st.integers(0, 18), st.booleans(), st.booleans(), SEEDS)
def test_trans_data(lists, dtype, repeats, dst_stride, src_stride, dst_high, src_high, seed):
    src = noise(dtype, 64 * 32 // dtype.itemsize, seed).reshape(64, -1)
    expected = np.zeros_like(src)
    dst = call(
        "TransDataTo5HD", expected.copy(), src, args=[repeats, dst_stride, src_stride, dst_high, src_high, lists]
    ).dst
    to, source = (
        slice(16 * high, 16 * high + 16) if dtype.itemsize == 1 else slice(None) for high in (dst_high, src_high)
    )
    for repeat in [1] if repeats == 1 else range(repeats):
        expected[repeat * dst_stride :][:16, to] = src[repeat * src_stride :][:16, source].T.reshape(16, -1)
    np.testing.assert_array_equal(dst, expected)


@quick
@given(ANY_WIDTH, st.integers(1, 20), st.integers(1, 70), SEEDS)
def test_broadcast(dtype, rows, columns, seed):
    for api, src_shape, shape in [
        ("BroadcastVector", (1,), (columns,)),
        ("BroadcastVector", (columns,), (columns,)),
        ("BroadcastRows", (1, 64), (rows, 64)),
        ("BroadcastRows", (1, 1), (rows, columns)),
        ("BroadcastColumns", (rows, 1), (rows, columns)),
    ]:
        src = noise(dtype, np.prod(src_shape), seed).reshape(src_shape)
        dst = call(api, np.zeros(shape, dtype), src, args=[*np.resize(shape, 2), *src_shape]).dst
        np.testing.assert_array_equal(dst, np.broadcast_to(src, shape))


@quick
@given(WORDS, st.integers(1, 7), st.integers(0, 7), SEEDS)
def test_pad_and_unpad(dtype, missing, left, seed):
    left, width = min(left, missing), 32 - missing
    src = noise(dtype, 16 * width, seed).reshape(16, width)
    dst = call("Pad", np.zeros((16, 32), dtype), src, args=[16, width, width, left, missing - left, 321]).dst
    np.testing.assert_array_equal(dst, np.pad(src, [(0, 0), (left, missing - left)], constant_values=321))
    refilled = call("Pad", np.zeros_like(dst), dst, args=[16, 32, width, 0, missing, -4]).dst
    np.testing.assert_array_equal(refilled, np.where(np.arange(32) < width, dst, -4))
    np.testing.assert_array_equal(call("UnPad", np.zeros_like(src), dst, args=[16, 32, missing]).dst, dst[:, :width])


@quick
@given(FLOATS, st.integers(1, 5), st.sampled_from([16, 32, 48]), SEEDS)
def test_select_by_whole_elements(dtype, rows, columns, seed):
    src = noise(dtype, rows * columns, seed).reshape(rows, columns)
    flags = np.random.default_rng(seed).integers(2, size=(rows, 64))
    for api, mask, expected in [
        ("SelectScalarWhereSet", flags.astype("u1"), np.where(flags[:, :columns], 7, src)),
        ("SelectScalarWhereClear", flags.astype("u4") << 24, np.where(flags[:, :columns], src, 7)),
    ]:
        dst = call(api, np.zeros_like(src), src, mask, args=[rows, columns, 64], keep_other=False).dst
        np.testing.assert_array_equal(dst, expected)


@pytest.mark.parametrize("weight_per_block", [False, True])
def test_bilinear_interpolation(weight_per_block):
    values, weights = np.arange(1, 513, dtype="f2"), np.arange(2, 34, dtype="f2")
    index = np.random.default_rng(0).permutation(32)
    args = [2, weight_per_block, 1, 144, 2, 512]
    dst = call(
        "Bilinear",
        np.zeros((2, 144), "f2"),
        np.r_[values, weights],
        (index * 32).astype("u4"),
        args=args,
        mask=2**100 - 1,
    ).dst
    terms = values.reshape(32, 16)[index] * (weights if weight_per_block else weights[:4].repeat(8))[:, None]
    np.testing.assert_array_equal(dst, np.pad(terms.reshape(2, 2, 128).sum(axis=1)[:, :100], [(0, 0), (0, 44)]))

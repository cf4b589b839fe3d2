"""TransData and the high-level Transpose against NumPy's reshapes."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.shapes import call, fault, launch, quick


def numbered(shape, dtype="i2"):
    return np.arange(1, np.prod(shape) + 1).astype(dtype).reshape(shape)


def padded(array, *axes):
    """With zeros up to whole fractals."""
    return np.pad(array, [(0, -size % 16 * (axis in axes)) for axis, size in enumerate(array.shape)])


def agree(result, expected, arbitrary=False):
    """Apart from the padding, which `expected` has as 0. To store what is `arbitrary` of it is a finding."""
    assert result.run.rules == ["uninitialized-store"] * arbitrary
    np.testing.assert_array_equal(np.where(expected.ravel() != 0, result.dst, 0), expected.ravel())


def formats(n, c, d, h, w):
    x = numbered((n, c, d, h * w))
    blocked = padded(x, 1).reshape(n, -1, 16, d, h * w).transpose(0, 3, 1, 4, 2)
    fractal = padded(x, 0, 1).reshape(n + -n % 16, -1, 16, d, h * w).transpose(3, 1, 4, 0, 2)
    return padded(x, 3), {"Blocked": blocked, "Fractal": fractal}, [n, c, d, h, w, -(-c // 16), -(-n // 16)]


@pytest.mark.parametrize("shape", [(1, 32, 2, 2, 8), (16, 16, 1, 3, 5), (17, 3, 2, 1, 7), (2, 18, 1, 3, 6)], ids=str)
@pytest.mark.parametrize("name", ["Blocked", "Fractal"])
def test_trans_data_pads_channels_with_zeros_and_comes_back(name, shape):
    plain, packings, args = formats(*shape)
    packed = packings[name].ravel()
    spoilt = np.where(plain == 0, -1, plain).ravel()
    result = call(f"To{name}", np.full_like(packed, -2), spoilt, args=args, scratch=1 << 16)
    np.testing.assert_array_equal(result.dst, packed)
    agree(launch(f"From{name}", np.zeros_like(spoilt), packed, args=args, scratch=1 << 16), plain, not plain.all())


def test_trans_data_refuses_what_does_not_fit():
    plain, packings, args = formats(1, 32, 2, 2, 8)
    x, y = plain.ravel(), packings["Blocked"].ravel()
    least = 2 * 16 * 2 * (1 + 32)
    call("ToBlocked", y, x, args=args, scratch=least)
    assert fault("ToBlocked", y, x, args=args, scratch=least - 32).startswith("scratch-too-small")
    assert "C1 of TransData is 1" in fault("ToBlocked", y, x, args=[*args[:5], 1])
    assert fault("ToBlocked", y[16:], x, args=args).startswith("ub-write-out-of-bounds")
    assert fault("ToBlocked", y, x, args=args, loaded=64).startswith("uninitialized")


def nz(matrices):
    """Of the last two axes."""
    wide = padded(matrices, matrices.ndim - 1)
    return wide.reshape(*wide.shape[:-1], -1, 16).swapaxes(-2, -3)


def scenes(shape, dtype):
    heads = padded(numbered(shape, dtype), 2)
    by_rows = heads.swapaxes(1, 2)
    merged = by_rows.reshape(*by_rows.shape[:2], -1)
    return {
        1: (nz(heads), padded(by_rows, 3)),
        2: (nz(heads), nz(by_rows)),
        3: (nz(merged), nz(heads)),
        4: (nz(merged), padded(heads, 3)),
        5: (nz(heads), padded(merged, 2)),
        6: (nz(heads), nz(merged)),
    }


@quick
@given(st.tuples(*(st.integers(1, most) for most in (2, 3, 33, 33))), st.sampled_from(["i2", "f4"]))
def test_heads_change_their_layout(shape, dtype):
    for scene, (x, y) in scenes(shape, dtype).items():
        args = [*shape, scene, x.itemsize, scene]
        arbitrary = scene > 2 and shape[3] * (shape[1] if scene > 4 else 1) % 16 != 0
        agree(launch("TransposeHeads", np.zeros_like(y).ravel(), x.ravel(), args=args), y, arbitrary)


def test_a_matrix_is_transposed_without_scratch():
    x = numbered((32, 48), "f4")
    result = call("TransposeHeads", np.zeros(x.size, "f4"), x.ravel(), args=[1, 1, 32, 48, 7, 4, 7], scratch=0)
    np.testing.assert_array_equal(result.dst, x.T.ravel())
    assert "the width of ConfusionTranspose is 40" in fault(
        "ConfusionTranspose", x.ravel(), x.ravel(), args=[1, 1, 32, 40, 7, 4, 7]
    )


@pytest.mark.parametrize(
    ("api", "tiling", "scratch", "expected"),
    [
        ("TransposeHeads", [1, 2, 2], 512, None),
        ("TransposeHeads", [1, 2, 2], 480, "scratch-too-small"),
        ("TransposeHeads", [3, 2, 2], 512, "the tiling's scene of ConfusionTranspose is 3"),
        ("TransposeHeads", [2, 4, 2], 512, "the tiling's typeSize of ConfusionTranspose is 4"),
        ("TransposeHeads", [13, 2, 13], 512, "transposeType of ConfusionTranspose is 13"),
        ("TransposeHeadsInPlace", [2, 2, 2], 512, "illegal-overlap"),
    ],
)
def test_a_transposition_must_match_its_tiling(api, tiling, scratch, expected):
    x, y = (array.ravel() for array in scenes((1, 2, 16, 16), "i2")[2])
    if expected:
        assert expected in fault(api, y, x, args=[1, 2, 16, 16, *tiling], scratch=scratch)
    else:
        agree(launch(api, 0 * y, x, args=[1, 2, 16, 16, *tiling], scratch=scratch), y)

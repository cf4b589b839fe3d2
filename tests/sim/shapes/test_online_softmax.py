"""SoftmaxFlash, SoftmaxFlashV3 and AdjustSoftMaxRes against NumPy."""

import numpy as np
import pytest

from support.shapes import call, fault, noise

ROWS = 8
SUM, MAX, FACTOR, MEAN = range(4)


def step(api, x, statistics, more, valid=None, **options):
    """The result, and the statistics as blocks."""
    args = [*x.shape, valid or x.shape[1], more]
    words = x.ravel().view("f4")
    result = call(api, np.zeros_like(words), words, statistics.ravel(), args=args, **options)
    return result.dst.view(x.dtype).reshape(x.shape).astype("f8"), result.other.reshape(4, ROWS, 8)


def factor_of(statistics, dtype):
    return statistics[FACTOR].view(dtype)[:, -1:]


def softmax(x):
    exponentials = np.exp(x - x.max(1, keepdims=True))
    return exponentials / exponentials.sum(1, keepdims=True)


@pytest.mark.parametrize(
    ("api", "dtype", "tolerance"), [("SoftmaxFlash", "f4", 1e-5), ("SoftmaxFlashOfHalf", "f2", 2e-3)]
)
def test_the_first_online_softmax_gives_the_softmax_of_the_whole(api, dtype, tolerance):
    pieces = [noise(dtype, (ROWS, 32), seed) for seed in (1, 2)]
    first, statistics = step(api, pieces[0], np.zeros((4, ROWS, 8), "f4"), False, 27)
    second, statistics = step(api, pieces[1], statistics, True, 27)
    whole = np.hstack([piece[:, :27] for piece in pieces]).astype("f8")
    joined = np.hstack([first[:, :27] * factor_of(statistics, dtype), second[:, :27]])
    np.testing.assert_allclose(joined, softmax(whole), rtol=tolerance, atol=1e-7)
    np.testing.assert_array_equal(statistics[MAX].T, [whole.max(1)] * 8)


def shifted_back(piece):
    """What the algorithm undoes: each eighth of a row has lost 15/16 of its mean."""
    eighths = piece.astype("f8").reshape(ROWS, 8, -1)
    return (eighths + 15 * eighths.mean(2, keepdims=True)).reshape(piece.shape)


def test_the_third_online_softmax_restores_the_means_of_its_pieces():
    pieces = [noise("f2", (ROWS, 512), seed) / 8 for seed in (1, 2)]
    first, statistics = step("SoftmaxFlashV3", pieces[0], np.zeros((4, ROWS, 8), "f4"), 1)
    second, statistics = step("SoftmaxFlashV3Update", pieces[1], statistics, 2, scratch=4512)
    joined = np.hstack([first * factor_of(statistics, "f2"), second]) / statistics[SUM][:, :1]
    np.testing.assert_allclose(joined, softmax(np.hstack(list(map(shifted_back, pieces)))), rtol=2e-3)
    np.testing.assert_allclose(statistics[MEAN][:, 7], np.hstack(pieces).astype("f8").mean(1), atol=1e-6)


def test_beyond_512_columns_a_mean_takes_eight_of_every_sixty_four():
    x = noise("f2", (ROWS, 640), 3) / 8
    wide = x.astype("f8")
    means = (wide[:, :512].reshape(ROWS, 8, 64).sum(2) + wide[:, 512:].reshape(ROWS, 2, 8, 8).sum((1, 3))) / 80
    y, statistics = step("SoftmaxFlashV3", x, np.zeros((4, ROWS, 8), "f4"), 1)
    np.testing.assert_allclose(y / statistics[SUM][:, :1], softmax(wide + 15 * means.repeat(80, 1)), rtol=2e-3)


@pytest.mark.parametrize(
    ("args", "scratch", "expected"),
    [
        ([8, 448, 448, 2], 4512, "srcK of SoftmaxFlashV3 is 448"),
        ([8, 512, 500, 2], 4512, "oriSrcK of SoftmaxFlashV3 is 500"),
        ([4, 512, 512, 2], 4512, "srcM of SoftmaxFlashV3 is 4"),
        ([8, 512, 512, 0], 4512, "loopCnt of SoftmaxFlashV3 is 0"),
        ([8, 512, 512, 2], 4480, "scratch-too-small"),
    ],
)
def test_the_third_online_softmax_has_limits(args, scratch, expected):
    x = np.zeros(ROWS * 256, "f4")
    assert expected in fault("SoftmaxFlashV3Update", x, x, x[:256], args=args, scratch=scratch)


@pytest.mark.parametrize(
    ("api", "dtype", "copies"), [("Adjust", "f4", 8), ("AdjustFractal", "f2", 16), ("AdjustPacked", "f4", 1)]
)
@pytest.mark.parametrize("marker", [-np.inf, 99])
def test_rows_whose_maximum_is_the_marker_are_overwritten(api, dtype, copies, marker):
    def laid_out(matrix):
        return (matrix.reshape(ROWS, -1, 16).swapaxes(0, 1) if api == "AdjustFractal" else matrix).ravel()

    y, maxima = noise("f4", (ROWS, 32), 1), np.array([1, -np.inf, 3, 4, np.inf, 6, 7, -np.inf], dtype)
    bits = np.array(marker, dtype).view(f"u{maxima.itemsize}")
    result = call(api, laid_out(y), maxima.repeat(copies).view("f4"), args=[ROWS, 32, 32, bits])
    np.testing.assert_array_equal(result.dst, laid_out(np.where(maxima[:, None] == marker, -1, y)))
    assert result.other[0] == (marker in maxima)

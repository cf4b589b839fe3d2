"""The softmax, normalisation and quantisation APIs, TopK and DropOut against NumPy and the manual's examples."""

import numpy as np
import pytest

from support.shapes import call, fault, noise, number_of

SLOT, ROWS, COLUMNS, VALID, EPSILON = 256, 4, 32, 27, 0.01
SHAPE = [ROWS, COLUMNS, VALID]
X, OTHER = (noise("f4", (ROWS, COLUMNS), seed) for seed in (1, 2))
GAMMA, BETA = (noise("f4", COLUMNS, seed) for seed in (3, 4))


def slots(*arrays):
    """Each array's bytes at the start of a slot."""
    data = b"".join(np.ascontiguousarray(array).tobytes().ljust(SLOT * 4, b"\0") for array in arrays)
    return np.frombuffer(data, "f4")


def run(api, *sources, args=SHAPE, **options):
    return call(api, np.zeros(6 * SLOT, "f4"), slots(*sources), args=args, **options).dst.reshape(6, SLOT)


def holds(slot, expected, tolerance=2e-5):
    np.testing.assert_allclose(slot[: np.size(expected)], np.ravel(expected), rtol=tolerance, atol=tolerance)


def blocks(values):
    return np.repeat(values, 8).astype("f4")


def softmax(x):
    largest = x[:, :VALID].max(1, keepdims=True)
    total = np.exp(x - largest)[:, :VALID].sum(1, keepdims=True)
    return np.exp(x - largest) / total, blocks(total), blocks(largest)


def layer_norm(x, gamma=GAMMA, beta=BETA, valid=VALID):
    mean, variance = (moment(x[:, :valid], axis=1, keepdims=True) for moment in (np.mean, np.var))
    return (x - mean) / np.sqrt(variance + EPSILON) * gamma + beta, mean, variance


def all_hold(results, expected):
    for slot, values in zip(results, expected, strict=False):
        holds(slot, values)


def test_softmax_leaves_the_padding_out_of_its_sums():
    y, total, largest = softmax(X)
    all_hold(run("SoftMax", X), (y, total, largest))
    holds(run("SimpleSoftMax", X, total, largest)[0], y)
    holds(run("LogSoftMax", X)[0], np.log10(y))
    halves = run("SoftMaxOfHalf", X.astype("f2"))
    y, total, _ = softmax(X.astype("f2").astype("f4"))
    holds(halves[0].view("f2"), y, 1e-3)
    holds(halves[1], total)


def test_softmax_of_fractals_and_in_place():
    def fractal(matrix):
        return matrix.reshape(ROWS, -1, 16).transpose(1, 0, 2)

    y, total, _ = softmax(X)
    all_hold(run("SoftMaxFractal", fractal(X)), (fractal(y), total))
    holds(call("SoftMaxInPlace", X.ravel(), args=SHAPE).dst, np.exp(X) / np.exp(X).sum(1, keepdims=True))


def test_the_online_softmax_joins_its_pieces():
    first, both = X[:, :VALID].max(1), np.hstack([X[:, :VALID], OTHER[:, :VALID]])
    largest = both.max(1, keepdims=True)
    total, factor = np.exp(both - largest).sum(1), np.exp(first - largest.T)
    all_hold(run("SoftmaxFlashV2", X, OTHER), (np.exp(OTHER - largest), *map(blocks, (total, largest, factor))))
    packed = run("SoftmaxFlashV2Packed", OTHER, softmax(X)[1][::8], first)
    all_hold(packed[1:], (total, largest, factor, OTHER[:, :VALID].max(1)))


def test_the_gradient_of_softmax():
    total = (X * OTHER)[:, :VALID].sum(1, keepdims=True)
    all_hold(run("SoftmaxGrad", X, OTHER), ((X - total) * OTHER, blocks(total)))


def test_layer_norm_and_its_kin():
    y, mean, variance = layer_norm(X)
    rstd, whole = 1 / np.sqrt(variance + EPSILON), [ROWS, COLUMNS, COLUMNS]
    all_hold(run("LayerNorm", X, GAMMA, BETA), (y, mean, variance))
    all_hold(run("Normalize", X, GAMMA, BETA, mean, variance, args=whole), (y, rstd))
    y, mean, variance = layer_norm(X, beta=0, valid=COLUMNS)
    all_hold(run("LayerNormRstd", X, GAMMA, BETA, args=whole), (y, mean, 1 / np.sqrt(variance + EPSILON)))
    holds(run("RmsNorm", X, GAMMA)[0], X / np.sqrt(np.mean(X[:, :VALID] ** 2, 1, keepdims=True) + EPSILON) * GAMMA)
    all_hold(run("DeepNorm", X, GAMMA, BETA, OTHER), layer_norm(-5.5 * X + OTHER))
    y, mean, variance = layer_norm(X.T, GAMMA[:ROWS], BETA[:ROWS])
    all_hold(run("BatchNorm", X, GAMMA, BETA), (y.T, mean, variance))


def test_the_manuals_examples_of_deep_norm_and_group_norm():
    ramp = np.arange(128, dtype="f4")
    y, mean, variance = run("DeepNorm", ramp, ramp, ramp, ramp, args=[8, 8, 8])[:3]
    holds(y, [0, 1 + 2.5 / 5.25**0.5], 1e-3)
    holds(mean, [-15.75, -51.75])
    holds(variance, [106.3125] * 8)
    y, mean, variance = run("GroupNorm", ramp, ramp, ramp, args=[4, 8, 8, 2])[:3]
    holds(
        y[8:], [1.1084652, 1.3253956, 1.542326, 1.7592564, 1.9761869, 2.1931171, 2.4100475, 2.6269782, -1.25395], 1e-3
    )
    holds(mean, np.arange(8) * 16 + 7.5)
    holds(variance, [21.25] * 8)


def test_the_gradients_of_layer_norm_are_its_slopes():
    def loss(x):
        return (layer_norm(x, valid=COLUMNS)[0] * OTHER).sum()

    nudges = np.eye(X.size).reshape(-1, *X.shape) * 1e-5
    unit, mean, variance = layer_norm(X, 1, 0, COLUMNS)
    results = run("LayerNormGrad", X, GAMMA, mean, OTHER, variance, args=[ROWS, COLUMNS, COLUMNS])
    slopes = [(loss(X + nudge) - loss(X - nudge)) / 2e-5 for nudge in nudges]
    all_hold(results, (slopes, unit, (unit * OTHER).sum(0), OTHER.sum(0)))


@pytest.mark.parametrize("last", [COLUMNS, 11])
def test_welford_gives_the_moments_of_all_pieces(last):
    values = X.ravel()[: (ROWS - 1) * COLUMNS + last]
    all_hold(run("Welford", X, args=[ROWS, COLUMNS, last]), (values.mean(), values.var()))


def test_quantisation_computes_in_half_and_saturates():
    results = run("AscendQuant", X, GAMMA, BETA).view("i1")
    for slot, scale, offset in zip(results, (20.5, GAMMA), (-3, BETA), strict=False):
        holds(slot, np.clip(np.rint(X.astype("f2") * np.float16(scale) + np.float16(offset)), -128, 127), 0)


def test_dequantisation():
    integers = (X * 50).astype("i4")
    results = run("AscendDequant", integers, GAMMA, args=[ROWS, COLUMNS, COLUMNS])
    holds(results[0], integers * GAMMA)
    holds(results[1].view("f2"), integers.reshape(-1, 16) * GAMMA[::2], 1e-3)
    holds(results[2], integers / 2)
    weights, offset, scale = (X * 14).astype("i1"), OTHER.astype("f2"), noise("f2", (2, COLUMNS), 5)
    results = run("AscendAntiQuant", weights, offset, scale).view("f2")
    holds(results[0], (weights + offset[:2].repeat(2, 0)) * scale.repeat(2, 0), 0)
    holds(run("AntiQuantShapedByOffset", weights, offset, scale).view("f2")[0], results[0], 0)
    holds(results[1], weights * scale[0, : 2 * ROWS].reshape(ROWS, 2).repeat(COLUMNS // 2, 1), 0)
    holds(results[2], (np.stack([weights << 4 >> 4, weights >> 4], -1) + 1) / 2, 0)


def test_top_k_takes_nan_first_and_the_earlier_of_equals():
    x = np.rint(X)
    x[1, 5] = np.nan
    labels, finished = np.arange(COLUMNS, dtype="i4") + 2**30 + 1, np.array([0, 0, 1, 0], bool)
    for api, sign in ("TopK", -1), ("BottomK", 1):
        order = np.argsort(np.nan_to_num(sign * x[:, :VALID], nan=-99), kind="stable")[:, :8]
        values, indices = run(api, x, labels, finished, args=[*SHAPE, 8])[:2]
        holds(values, np.take_along_axis(x, order, 1), 0)
        holds(indices.view("i4"), order if sign < 0 else np.where(finished[:, None], VALID, labels[order]), 0)


def test_dropout_by_bytes_and_by_bits():
    kept = OTHER > 0
    padded_bits = np.pad(np.packbits(kept, axis=1, bitorder="little"), ((0, 0), (0, 2)))
    for mask in kept, np.pad(kept, ((0, 0), (0, 32))), padded_bits:
        holds(run("DropOut", X, mask, args=[*SHAPE, mask.shape[1]])[0], X * kept * 4, 0)


def test_dropout_multiplies_by_a_byte_but_selects_by_a_bit():
    x = np.full(32, np.inf, "f4")
    assert np.isnan(run("DropOut", x, np.zeros(32, "u1"), args=[1, 32, 32, 32])[0, :32]).all()
    holds(run("DropOut", x, np.zeros(4, "u1"), args=[1, 32, 32, 4])[0], np.zeros(32), 0)


@pytest.mark.parametrize(
    ("api", "args", "lanes"),
    [
        ("SoftMax", SHAPE, range(64)),
        ("ReduceMaxAR", [4, 32, True], range(64)),
        ("BroadcastColumns", [8, 8, 8, 1], range(64)),
        ("CumSumAlongRows", [2, 8], range(64)),
        ("Sum", [2, 64, 64], range(64)),
        ("Sum", [2, 320, 320], [0, 2]),  # five partial sums
        ("Mean", [6, 128, 128], [1, 2]),  # six rows
    ],
)
def test_the_mask_that_a_high_level_call_leaves(api, args, lanes):
    arrays = np.zeros((3, 6 * SLOT), "f4")
    probed = call("MaskAfter", *arrays, args=[*args, *[0] * (7 - len(args)), number_of(api)]).other
    assert list(np.flatnonzero(probed)) == list(lanes)


def test_mean_multiplies_by_a_rounded_reciprocal():
    for n in range(40, 49):
        mean = call("Mean", np.zeros(16, "f2"), np.full(48, 3, "f2"), args=[1, n, 48]).dst[0]
        assert mean == np.float16(3 * n) * np.float16(1 / n)
    ones = [call("ReduceMeanAR", np.zeros(8, "f4"), np.ones(48, "f4"), args=[1, n, True]).dst[0] for n in (40, 41)]
    assert ones == [1, np.nextafter(np.float32(1), np.float32(0))]


@pytest.mark.parametrize(
    ("api", "args", "named"),
    [
        ("SoftMax", [2, 12, 12], "srcK"),
        ("SoftMax", [2, 8, 9], "oriSrcK"),
        ("SoftMax", [64, 32, 32], "srcTensor"),
        ("SoftMaxShifted", [2, 32, 32], "illegal-overlap"),
        ("RmsNorm", [2, 0, 0], "hLength"),
        ("GroupNorm", [1, 8, 0, 2], "hw"),
        ("AscendQuant", [2, 16], "scaleCount"),
        ("TopK", [*SHAPE, VALID + 1], "k"),
        ("TopK", [*SHAPE, 5], "uninitialized"),
        ("LayerNormRstd", SHAPE, "uninitialized"),
    ],
)
def test_what_is_refused_or_left_arbitrary(api, args, named):
    assert named in fault(api, np.zeros(6 * SLOT, "f4"), slots(X, X, X), args=args)


@pytest.mark.parametrize(("valid", "defined"), [(8, 40), (9, 32)])
def test_undefined_padding_taints_only_itself_but_an_element_its_row(valid, defined):
    arguments = ("SoftMax", np.zeros(6 * SLOT, "f4"), slots(X))
    options = {"args": [3, 16, valid], "loaded": 160}
    assert call(*arguments, **options, stored=defined * 4).dst.any()
    assert "uninitialized" in fault(*arguments, **options, stored=defined * 4 + 4)

"""The configurations that change what a call does, the newer names of calls, and results left in registers."""

import numpy as np
import pytest

from opsmath.base.errors import OpsmathError
from opsmath.direct import compile_kernels
from support.shapes import noise
from support.vector_calls import PRELUDE, Calls, assert_same

X, Y = (noise("f4", 256, seed) for seed in (1, 2))
WHOLE = np.random.default_rng(0).permutation(256).astype("f4") - 100  # their sums are exact in any order
ROWS, COLUMNS, EPSILON = 4, 32, 0.25

NORMALIZE = """static constexpr NormalizeConfig kConfig = {ReducePattern::AR, -1, %s};
    Normalize<float, float, false, kConfig>(dst, dst[128], y[64], y[96], x, y, y[32], tmp, 0.25F, {4, 32, 32})"""
DEQUANTISE = "AscendDequant<float, float, DeQuantMode::%s>(dst, x.ReinterpretCast<int32_t>(), y, tmp, {1, 32, 8})"
EXTREME = """ReduceRepeat<ReduceType::%s>(dst[8], x, 64, 4, 1, 1, 8);
    float value, index; GetReduceRepeatMaxMinSpr(value, index); dst.SetValue(0, value); dst.SetValue(1, index)"""
BY_BLOCK = {"SUM": np.sum, "MAX": np.max, "MIN": np.min}

calls = Calls()
call = calls.add_table(
    {
        "counted FusedMulAddRelu": "FusedMulAddRelu(dst, x, y, 100)",
        "masked FusedMulAddRelu": "FusedMulAddRelu(dst, x, y, 50, 2, {})",
        "Arange": "Arange(dst, -3.0F, 0.5F, 100)",
        **{("block", kind): f"ReduceDataBlock<ReduceType::{kind}>(dst, x, 64, 4, 1, 1, 8)" for kind in BY_BLOCK},
        "pairs": "ReducePairElem<ReduceType::SUM>(dst, x, 64, 4, 1, 1, 8)",
        "sum": """ReduceSum(dst[8], x, tmp.ReinterpretCast<float>(), 200);
            dst.SetValue(0, GetReduceRepeatSumSpr<float>())""",
        **{("extreme", kind): EXTREME % kind for kind in ("MAX", "MIN")},
        "GatherMask": """uint64_t kept = 0;
            GatherMask<float, GatherMaskMode::VERSION_V2>(dst[8], x, 2, true, 20, {1, 2, 8, 0}, kept);
            dst.SetValue(0, kept)""",
        "MrgSort": """const uint16_t lengths[] = {8, 8, 8, 8}; uint16_t taken[4];
            MrgSort(dst[8], {x, x[16], x[32], x[48]}, MrgSort4Info(lengths, true, 15, 1));
            GetMrgSortResult(taken[0], taken[1], taken[2], taken[3]);
            for (int list = 0; list < 4; ++list) dst.SetValue(list, taken[list])""",
        "no beta": NORMALIZE % "true, false",
        "no gamma": NORMALIZE % "false, true",
        "LayerNormGrad": """LayerNormGrad(dst, dst[128], x[128], x, y[64], y[32], y, tmp, 0.25F, {1, 4, 32, 32},
            LayerNormGradShapeInfo{DataFormat(p[0])})""",
        "WelfordFinalize": """static constexpr WelfordFinalizeConfig kCorrects = {true};
            WelfordFinalize<false, kCorrects>(dst, dst[8], x, y, tmp,
                {4, 32, 4, 32, 0, 0, 1 / 32.F, 1 / 128.F, 1 / 127.F})""",
        "AscendQuant": """static constexpr AscendQuantConfig kConfig = {64, 32, 32, 0};
            AscendQuant<float, false, kConfig>(dst.ReinterpretCast<int8_t>(), x, y, y[32])""",
        **{mode: DEQUANTISE % mode for mode in ("DEQUANT_WITH_SINGLE_ROW", "DEQUANT_WITH_MULTI_ROW")},
    }
)


@pytest.fixture(autouse=True, scope="module")
def kernels():
    return calls.kernels


def starts_with(actual, expected):
    """And holds nothing else."""
    expected = np.ravel(expected).astype(actual.dtype)
    assert_same(actual, np.pad(expected, (0, len(actual) - len(expected))))


@pytest.mark.parametrize(("form", "lanes"), [("counted", np.r_[:100]), ("masked", np.r_[:50, 64:114])])
def test_fused_mul_add_relu(form, lanes):
    expected = WHOLE.copy()
    expected[lanes] = np.maximum(X * WHOLE + Y, 0)[lanes]
    starts_with(call[f"{form} FusedMulAddRelu"].whole(X, Y, WHOLE), expected)


def test_arange():
    starts_with(call["Arange"].whole(), np.arange(104) / 2 - 3)  # 100, to the end of the block


@pytest.mark.parametrize("kind", BY_BLOCK)
def test_reducing_each_block(kind):
    starts_with(call["block", kind].whole(WHOLE), BY_BLOCK[kind](WHOLE.reshape(-1, 8), axis=1))


def test_reducing_each_pair():
    starts_with(call["pairs"].whole(X), X[::2] + X[1::2])


def test_a_register_keeps_the_sum():
    assert call["sum"].whole(WHOLE)[0] == WHOLE[:200].sum()


@pytest.mark.parametrize(("kind", "find"), [("MAX", np.argmax), ("MIN", np.argmin)])
def test_registers_keep_the_extreme_of_all_repeats_and_its_index(kind, find):
    x = np.roll(WHOLE, 150 - find(WHOLE))
    dst = call["extreme", kind].whole(x)
    assert (dst[0], dst.view("u4")[1]) == (x[150], 150)


def test_gather_mask_with_its_mode_named():
    dst = call["GatherMask"].whole(X)
    assert dst[0] == 20
    assert_same(dst[8:28], np.concatenate([X[1:20:2], X[65:84:2]]))


def test_a_merge_that_stops_at_an_exhausted_list_tells_what_it_took():
    scores = np.array([np.arange(8, 0, -1) * step for step in (1.01, 2.02, 4.08, 3.07)], "f4") + np.c_[[7, 5, 4, 9]]
    records = np.stack([scores, 0 * scores], axis=-1)
    taken = (scores >= scores[:, -1].max()).sum(axis=1)
    assert len(set(taken)) == 4
    assert call["MrgSort"].whole(records.ravel())[:4].tolist() == taken.tolist()


def in_slots(*arrays):
    return np.concatenate([np.pad(np.ravel(array), (0, COLUMNS - np.size(array))) for array in arrays])


def normalised():
    x = X[: ROWS * COLUMNS].reshape(ROWS, COLUMNS).astype(float)
    mean, variance = x.mean(1, keepdims=True), x.var(1, keepdims=True)
    return (x - mean) / np.sqrt(variance + EPSILON), mean, variance


def test_normalize_can_leave_out_beta_or_gamma():
    gamma, beta = Y[:COLUMNS], Y[-COLUMNS:]
    unit, mean, variance = normalised()
    for config, expected in ("no beta", unit * gamma), ("no gamma", unit + beta):
        actual = call[config].whole(X, in_slots(gamma, beta, mean, variance))
        np.testing.assert_allclose(actual[: unit.size], expected.ravel(), atol=1e-5)


def test_the_gradient_of_layer_norm_takes_only_the_nd_format():
    nd, nz = 0, 1
    unit, mean, variance = normalised()
    y, scaled = in_slots(Y[:COLUMNS], mean, variance), X[128:].reshape(ROWS, COLUMNS) * Y[:COLUMNS]
    slopes = scaled - scaled.mean(1, keepdims=True) - unit * (scaled * unit).mean(1, keepdims=True)
    expected = np.ravel([slopes / np.sqrt(variance + EPSILON), unit])
    np.testing.assert_allclose(call["LayerNormGrad"].whole(X, y, p=[nd])[:256], expected, atol=1e-4)
    assert "dataFormat" in call["LayerNormGrad"].finding(X, y, p=[nz]).what


def test_welford_can_correct_the_variance():
    x = X[: ROWS * COLUMNS].reshape(ROWS, COLUMNS)
    dst = call["WelfordFinalize"].whole(x.mean(0), x.var(0) * ROWS)
    np.testing.assert_allclose(dst[[0, 8]], [x.mean(), x.var(ddof=1)], rtol=1e-5)


def test_quantisation_takes_its_counts_from_the_configuration():
    x, (scale, offset) = X[:64].astype("f2").reshape(2, 32), Y[:64].astype("f2").reshape(2, 32)
    starts_with(call["AscendQuant"].whole(X, Y).view("i1"), np.rint(x * scale + offset))


@pytest.mark.parametrize(("mode", "rows"), [("DEQUANT_WITH_SINGLE_ROW", 4), ("DEQUANT_WITH_MULTI_ROW", 1)])
def test_the_mode_of_dequantisation_says_whether_one_row_is_folded(mode, rows):
    x = WHOLE.astype("i4")
    starts_with(call[mode].whole(x.view("f4"), Y), WHOLE[: rows * 8].reshape(rows, 8) * Y[:8])


def test_the_pattern_of_later_chips_is_refused():
    reduction = "ReduceSum<float, Pattern::Reduce::R>(x, x, shape, true)"
    with pytest.raises(OpsmathError, match="takes the pattern AR or RA"):
        compile_kernels(f"{PRELUDE} void Reduce(LocalTensor<float> x, const uint32_t* shape) {{ {reduction}; }}")

"""The elementwise high-level API, and the temporary space that tiling is told it needs."""

import math
import re
import subprocess

import numpy as np
import pytest
from ml_dtypes import bfloat16

from opsmath.base.tools import find_compiler
from support.vector_calls import Calls, assert_same, every, samples


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def gelu(x):
    return x / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x**3)))


lgamma = np.vectorize(math.lgamma)
CLOSE = {
    "Sin(dst, x, n)": (-6e4, 6e4, lambda x, y: np.sin(x)),
    "Cos(dst, x, tmp, n)": (-6e4, 6e4, lambda x, y: np.cos(x)),
    "Tan(dst, x, tmp)": (-1.5, 1.5, lambda x, y: np.tan(x)),
    "Asin(dst, x)": (-1, 1, lambda x, y: np.arcsin(x)),
    "Acos(dst, x, n)": (-1, 1, lambda x, y: np.arccos(x)),
    "Atan(dst, x, n)": (-50, 50, lambda x, y: np.arctan(x)),
    "Sinh(dst, x, n)": (-9, 9, lambda x, y: np.sinh(x)),
    "Cosh(dst, x, n)": (-9, 9, lambda x, y: np.cosh(x)),
    "Tanh(dst, x, n)": (-9, 9, lambda x, y: np.tanh(x)),
    "Asinh(dst, x, n)": (-99, 99, lambda x, y: np.arcsinh(x)),
    "Acosh(dst, x, n)": (1, 99, lambda x, y: np.arccosh(x)),
    "Atanh(dst, x, n)": (-0.98, -0.01, lambda x, y: np.arctanh(x)),
    "Log(dst, x, n)": (0, 99, lambda x, y: np.log(x)),
    "Log2(dst, x, tmp, n)": (0, 99, lambda x, y: np.log2(x)),
    "Log10(dst, x, n)": (0, 99, lambda x, y: np.log10(x)),
    "Exp<decltype(x)::PrimType, 12>(dst, x, n)": (-9, 9, lambda x, y: np.exp(x)),
    "Erf(dst, x, n)": (-4, 4, lambda x, y: np.vectorize(math.erf)(x)),
    "Erfc(dst, x, n)": (-4, 4, lambda x, y: np.vectorize(math.erfc)(x)),
    "Lgamma(dst, x, n)": (0.01, 99, lambda x, y: lgamma(x)),
    "Digamma(dst, x, tmp, n)": (0.1, 30, lambda x, y: (lgamma(x + 1e-5) - lgamma(x - 1e-5)) / 2e-5),
    "Power(dst, x, y, n)": (0.1, 5, np.power),
    "Power(dst, x, s, tmp, n)": (0.1, 5, lambda x, y: x ** y[0]),
    "Power(dst, s, x, n)": (0.1, 5, lambda x, y: y[0] ** x),
    "Fmod(dst, x, y, n)": (1, 5, np.fmod),
    "Frac(dst, x, n)": (-99, 99, lambda x, y: np.modf(x)[0]),
    "ClampMax(dst, x, tmp, s, n)": (-5, 5, lambda x, y: np.minimum(x, y[0])),
    "ClampMin(dst, x, s, n)": (-5, 5, lambda x, y: np.maximum(x, y[0])),
    "Duplicate(dst, decltype(s)(1), n); Axpy(dst, x, s, tmp, n)": (0, 5, lambda x, y: x * y[0] + 1),
    "Sigmoid(dst, x, n)": (-9, 9, lambda x, y: sigmoid(x)),
    "Silu(dst, x, n)": (-9, 9, lambda x, y: x * sigmoid(x)),
    "Swish(dst, x, n, s)": (-3, 3, lambda x, y: x * sigmoid(x * y[0])),
    "Gelu(dst, x, n)": (-5, 5, lambda x, y: gelu(x)),
    "FasterGelu(dst, x, tmp, n)": (-5, 5, lambda x, y: x * sigmoid(1.702 * x)),
    "GeGLU(dst, x, y, n)": (-3, 3, lambda x, y: x * gelu(y)),
    "ReGlu(dst, x, y, n)": (-3, 3, lambda x, y: x * np.maximum(y, 0)),
    "SwiGLU(dst, x, y, 1.5F, n)": (-3, 3, lambda x, y: x * y * sigmoid(1.5 * y)),
}
# The relative error that a formula allows itself where it is more than rounding.
COARSE = {
    "float": {"Asin": 8e-5, "Acos": 8e-5},
    "half": dict.fromkeys(("Log10", "Sigmoid", "Silu", "Swish", "Gelu", "FasterGelu"), 3e-3),
}
ROUNDINGS = {"Floor": np.floor, "Ceil": np.ceil, "Round": np.rint, "Trunc": np.trunc}
FLOATS = ["half", "float"]
EXP_12, GELU_IN_FLOAT, GELU_V2_IN_FLOAT, QUICK_GELU = (
    f"{api}<decltype(x)::PrimType, {options}>"
    for api, options in (("Exp", 12), ("Gelu", "true"), ("FasterGeluV2", "true"), ("Gelu", "false, true"))
)
OPTIONS = [f"{api}(dst, x, n)" for api in ("FasterGeluV2", GELU_IN_FLOAT, GELU_V2_IN_FLOAT, QUICK_GELU)]
INF, NAN = math.inf, math.nan

calls = Calls()
close = {
    (text, name): call
    for name in FLOATS
    for text, call in calls.add_table({text: text for text in [*CLOSE, *OPTIONS]}, name).items()
}
by_name = {(re.match(r"\w+(<.*>)?", text)[0], name): call for (text, name), call in reversed(close.items())}
roundings = {(api, name): calls.add(f"{api}(dst, x, tmp, n)", name) for api in ROUNDINGS for name in FLOATS}
sign = calls.add("Sign(dst, x, n)")
compared = calls.add("SetCmpMask(y); p[0] ? Sign(y, x, n) : Tanh(y, x, n); PipeBarrier<PIPE_V>(); GetCmpMask(dst)")
saturated = calls.add("SetSaturationFlag<SaturationMode::FLOAT>(p[0]); Sigmoid(dst, x, n)", "half")
short_series = calls.add("Exp<float, 2>(dst, x, tmp, n)")
integer_power = calls.add("Power(dst, x, y, n)", "int32_t")
xor = calls.add("Xor(dst, x, y, tmp, n)", "uint16_t")
reglu_of_bfloat16 = calls.add("ReGlu(dst, x, y, n)", "bfloat16_t")
small_buffer = calls.add("tmp.SetSize(p[0]); Floor(dst, x, tmp, n)", "half")
crowded = calls.add("TBuf<> rest; stage.pipe.InitBuffer(rest, 65536 - p[0]); Floor(dst, x, n)", "half")
in_place = {
    api: calls.add(f"{api}(dst, dst, tmp, n)") for api in ("Trunc", "Floor", "Tanh", "Frac", "Asin", "Exp<float, 0>")
}
fraction_in_place = calls.add("Frac(dst, dst, tmp, n)", "half")
power_in_place = {name: calls.add(f"Power(dst, dst, {name}(3), n)", name) for name in ("float", "half", "int32_t")}
power_onto_exponent = calls.add("Power(dst, x, dst, n)")
shifted_tanh = calls.add("Tanh(dst, dst[64], tmp, n)")
buffer_on_source = calls.add("Sin(dst, x, x.ReinterpretCast<uint8_t>(), n)")
source_again = calls.add("p[0] ? Sin<float, true>(y, x, n) : Sin(y, x, n); Adds(dst, x, 0.0f, n)")


@pytest.mark.parametrize("name", FLOATS)
@pytest.mark.parametrize("text", CLOSE)
def test_functions(text, name):
    low, high, function = CLOSE[text]
    call = close[text, name]
    x, y = np.random.default_rng(0).uniform(low, high, (2, 1000)).astype(call.src)
    tolerance = COARSE[name].get(text.partition("(")[0], 1e-3 if name == "half" else 2e-6)
    np.testing.assert_allclose(call(x, y), function(x.astype(float), y.astype(float)), tolerance, tolerance / 4)


@pytest.mark.parametrize(("api", "name"), roundings)
def test_roundings_are_exact(api, name):
    x = every(np.float16) if name == "half" else samples(np.float32).ravel()
    assert_same(roundings[api, name](x), ROUNDINGS[api](x) + 0)


def test_the_samples_of_the_manual():
    assert list(sign([-np.inf, -2, -0.0, 0, np.nan, 2, np.inf])) == [-1, -1, 0, 0, 0, 1, 1]
    gelu_v2 = by_name["FasterGeluV2", "half"]
    np.testing.assert_allclose(gelu_v2([-1.251, 1.074, -6.137, 0.0841]), [-0.1411, 0.916, 0, 0.0486], atol=1e-3)
    digamma = close["Digamma(dst, x, tmp, n)", "float"]
    np.testing.assert_allclose(digamma([0.26528683, -2.872628, 9.001339]), [-3.978809, -6.2081366, 2.1407988], 1e-5)


def test_the_manuals_samples_of_gelu_show_steps_in_half():
    x = [-2.56, -2.395, -2.23, -2.066, -1.9, -1.735, -1.571, -1.406, -1.241, -1.076, -0.9116, -0.7466, 0.737, 2.55]
    y = [-0.01295471, -0.01953125, -0.02836609, -0.03991699, -0.05453491, -0.07196045, -0.09130859, -0.11254883]
    y += [-0.13342285, -0.15185547, -0.16516113, -0.17004395, 0.56689453, 2.5390625]
    x, y = np.float16(x), np.float16(y)
    # This sample divides by 1 + exp(-y). The A2's toolkit avoids that overflow, and so rounds a negative x otherwise.
    assert np.abs(by_name["Gelu", "half"](x).view(np.int16) - y.view(np.int16)).max() <= 2
    assert_same(by_name[GELU_IN_FLOAT, "half"](x), gelu(x.astype(float)).astype(np.float16))
    assert np.count_nonzero(by_name["Gelu", "half"](x) != by_name[GELU_IN_FLOAT, "half"](x)) > 3
    x = [-1.83887, -3.60742, 3.12891, -0.620605, 2.0625, -2.77344, -0.04422, -3.54297, -3.16211, 2.67383]
    y = [-0.0769653, -0.00775528, 3.11328, -0.160034, 2.00195, -0.0244446, -0.021286, -0.00849152, -0.0144653, 2.64453]
    assert_same(by_name["FasterGelu", "half"](x), np.float16(y))


def test_the_quick_gelu_has_the_error_of_reciprocal():
    x = np.linspace(0.1, 3, 500)
    assert 2**-10 < np.abs(by_name[QUICK_GELU, "float"](x) / gelu(x) - 1).max() < 2**-8


def once_rounded(function):
    return lambda x: function(x.astype(float)).astype(x.dtype)


exp, log, LN2 = once_rounded(np.exp), once_rounded(np.log), np.float32(math.log(2))
STEPS = {
    ("Tanh", "float"): lambda x: (exp(2 * x) - 1) / (exp(2 * x) + 1),
    ("Sinh", "float"): lambda x: exp(x - LN2) - exp(-x - LN2),
    ("Asinh", "float"): lambda x: np.sign(x) * log(np.abs(x) + np.sqrt(x * x + 1)),
    ("Sigmoid", "half"): lambda x: 1 / (1 + exp(-x)),
    ("Silu", "half"): lambda x: x / (1 + exp(-x)),
}


@pytest.mark.parametrize(("api", "name"), STEPS)
def test_each_step_of_a_formula_rounds(api, name):
    sizes = np.geomspace(1e-9, 8, 500, dtype=np.float32)
    x = every(np.float16) if name == "half" else np.concatenate([sizes, -sizes])
    # The host's expf and logf misround about one argument in a thousand.
    actual, expected = by_name[api, name](x), STEPS[api, name](x)
    assert np.mean((actual != expected) & ~(np.isnan(actual) & np.isnan(expected))) < 0.005


@pytest.mark.parametrize("api", ["Tanh", "Sinh", "Asinh"])
def test_small_arguments_lose_their_digits(api):
    lost, rough = by_name[api, "float"]([1e-8, 1e-6])
    assert lost == 0
    assert 0.01 < abs(rough / 1e-6 - 1) < 0.1


@pytest.mark.parametrize(
    ("api", "name", "x", "expected"),
    [
        ("Asinh", "float", [INF, -INF, 0], [NAN, NAN, 0]),
        ("Asinh", "half", [INF, -INF], [NAN, NAN]),
        ("Acosh", "float", [INF, -1, 0, 1], [NAN, NAN, NAN, 0]),
        ("Acosh", "half", [INF], [NAN]),
        ("FasterGeluV2", "half", [0, -0.0, INF, -INF, 65504], [NAN, NAN, NAN, NAN, 65504]),
        ("FasterGeluV2", "float", [0, -1e-12, INF], [0, NAN, NAN]),
        (GELU_V2_IN_FLOAT, "half", [0, INF], [0, NAN]),
        (EXP_12, "float", [INF, -INF, 89, -200], [NAN, NAN, INF, 0]),
        (EXP_12, "half", [INF, -INF], [NAN, NAN]),
        ("Digamma", "float", [-1e-20, 0, -0.0, -3, -1e7, INF, -INF], [1e20, -INF, INF, NAN, NAN, INF, NAN]),
        ("Digamma", "half", [0, -3, INF, -INF, NAN], [-INF, NAN, INF, NAN, NAN]),
        ("Lgamma", "float", [0, -3, 1, 2, INF, -INF, NAN], [INF, INF, 0, 0, INF, INF, NAN]),
        ("Lgamma", "half", [0, -3, -INF, NAN], [INF, INF, INF, NAN]),
        ("Tanh", "float", [INF, -INF, NAN], [1, -1, NAN]),
        ("Sinh", "float", [INF, -INF, 89], [INF, -INF, math.sinh(89)]),
        ("Cosh", "float", [INF, -INF, -11.089], [INF, INF, 32723.625]),
        ("Atan", "float", [INF, -1e30, NAN], [math.atan(1e4), -math.atan(1e4), NAN]),
        ("Asin", "float", [1e-25, 1.001, -1], [1e-25, NAN, -math.pi / 2]),
        ("Sin", "float", [INF, NAN], [NAN, NAN]),
        ("Erf", "float", [INF, -INF, NAN], [1, -1, NAN]),
        ("Erfc", "float", [0, INF, -INF, NAN], [1, 0, 2, NAN]),
        ("Sigmoid", "half", [-11.1, -INF, INF], [0, 0, 1]),
        ("Silu", "half", [-11.1, -INF, INF], [0, NAN, INF]),
        ("Gelu", "half", [-INF, INF, -65504, 65504], [NAN, INF, 0, 65504]),
    ],
)
def test_special_values(api, name, x, expected):
    np.testing.assert_allclose(by_name[api, name](x), expected, 4e-6, 1e-44)


@pytest.mark.parametrize("name", FLOATS)
def test_special_values_of_power(name):
    cases = [(NAN, 2, 1), (2, NAN, 1), (NAN, INF, 1), (NAN, 0.5, NAN), (-2, NAN, NAN), (NAN, NAN, NAN), (0, 0, 1)]
    cases += [(-2, 3, -8), (-2, 0.5, NAN), (-1, INF, 1), (-0.0, -1, -INF), (-INF, 0.5, INF), (0.5, INF, 0), (1, INF, 1)]
    base, exponent, expected = zip(*cases, strict=True)
    np.testing.assert_allclose(by_name["Power", name](base, exponent), expected, 1e-6)


def test_asin_has_the_error_of_its_short_series():
    x = np.linspace(-1, 1, 2001, dtype=np.float32)[::2]
    assert 5e-5 < np.abs(by_name["Asin", "float"](x) - np.arcsin(x.astype(float))).max() < 6e-5


def test_power_goes_by_way_of_the_logarithm():
    x = np.linspace(1e6, 1e7, 500, dtype=np.float32)
    assert 1e-6 < np.abs(close["Power(dst, x, s, tmp, n)", "float"](x, [5]) / x.astype(float) ** 5 - 1).max() < 1e-5


@pytest.mark.parametrize("name", FLOATS)
def test_the_gamma_functions_of_negative_and_small_numbers(name):
    x = np.array([-6e-5, *np.arange(-8, 8, 1 / 16) + 1 / 32], by_name["Lgamma", name].src).astype(float)
    tolerance = 1e-3 if name == "half" else 2e-4
    np.testing.assert_allclose(by_name["Lgamma", name](x), lgamma(x), tolerance, tolerance)
    slope = (lgamma(x + 1e-7) - lgamma(x - 1e-7)) / 2e-7
    np.testing.assert_allclose(by_name["Digamma", name](x), slope, *[1e-3 if name == "half" else 4e-6] * 2)


def test_steps_in_half_saturate_when_told_to():
    assert saturated([-20], p=[False]) == 0
    assert saturated([-20], p=[True]) == np.float16(1 / 65504)


def test_a_function_that_selects_overwrites_the_compare_register():
    assert list(compared([2] * 4, [7] * 4, p=[False])) == [7] * 4
    assert list(compared([2] * 4, [7] * 4, p=[True])) == [-1] * 4


def test_a_short_series_is_as_rough_as_it_is_short():
    np.testing.assert_allclose(short_series([1.5]), [math.e * (1 + 0.5 + 0.125)], 1e-6)


def test_other_types():
    assert list(integer_power([2, -3, 7, 2, -1, 3], [10, 3, 0, -1, -3, 21])) == [1024, -27, 1, 0, -1, 3**21 % 2**32]
    x, y = samples(np.uint16)
    assert_same(xor(x, y), x ^ y)
    assert_same(reglu_of_bfloat16([2, 3], [1e30, -1]), np.array([2e30, 0], bfloat16))


def test_temporary_space_must_reach_the_minimum():
    for call, named in ((small_buffer, "sharedTmpBuffer"), (crowded, "UB left free")):
        assert list(call(np.full(2000, 1.5), p=[512])) == [1] * 2000
        run, dst = call.launch([1.5], p=[480])
        assert (run.rules, run.failed, dst[0]) == (["scratch-too-small"], True, 1)
        assert named in run.findings[0].what


def test_overlap_follows_each_page_of_the_manual():
    assert in_place["Trunc"].whole(dst=[1.5], n=1)[0] == 1
    for call in (in_place["Frac"], in_place["Asin"], power_in_place["int32_t"], power_onto_exponent):
        assert call.finding(n=1).rule == "illegal-overlap"
    assert shifted_tanh.finding(n=128).rule == "illegal-overlap"
    assert buffer_on_source.finding(n=8).rule == "illegal-overlap"


def test_a_function_that_has_a_result_in_place_gives_it_with_a_warning():
    for call, value, expected in (
        (in_place["Floor"], 1.5, 1),
        (in_place["Exp<float, 0>"], 0, 1),
        (in_place["Tanh"], -2, np.tanh(-2)),
        (fraction_in_place, 1.25, 0.25),
        (power_in_place["half"], -2, -8),
        (power_in_place["float"], -2, 8),
    ):
        run, dst = call.launch(dst=[value], n=1)
        assert (run.rules, run.failed) == (["undocumented-in-place"], False)
        assert dst[0] == pytest.approx(expected, rel=1e-5)
        assert ("loses its sign" in run.findings[0].what) == (call is power_in_place["float"])


def test_a_reused_source_is_lost():
    assert source_again([2], p=[False]) == 2
    assert "init" in source_again.finding([2], p=[True]).rule


def test_leaving_the_documented_domain_is_a_warning():
    run, dst = close["Sin(dst, x, n)", "float"].launch([1e5])
    assert (run.rules, run.failed) == (["outside-documented-domain"], False)
    assert dst[0] == pytest.approx(math.sin(1e5), abs=1e-5)


def test_tiling_is_told_the_sizes(simulator, tmp_path):
    queries = {
        "GetFloorMaxMinTmpSize(shape, 2, false, a, b)": "4000 512",
        "GetFloorMaxMinTmpSize(shape, 4, false, a, b)": "0 0",
        "GetSinMaxMinTmpSize(shape, 4, false, a, b)": "12000 768",
        "GetSinMaxMinTmpSize(shape, 4, true, a, b)": "8000 512",
        "GetSinMaxMinTmpSize(one, 2, false, a, b)": "2048 2048",
        "GetPowerMaxMinTmpSize(one, shape, false, 4, false, a, b)": "20256 1536",
        "GetPowerMaxMinTmpSize(ge::Shape({1, 1}), shape, true, 4, false, a, b)": "1536 1536",
        "GetPowerTmpBufferFactorSize(true, true, false, 4, a, b)": "4 256",
        "GetErfTmpBufferFactorSize(2, a, b)": "8 0",
    }
    body = "".join(f'AscendC::{query}; printf("%u %u\\n", a, b);' for query in queries)
    (tmp_path / "sizes.cpp").write_text(
        '#include <cstdio>\n#include "adv_api/math/floor_tiling.h"\n'
        f"int main() {{ ge::Shape shape({{10, 100}}), one({{1}}); uint32_t a, b; {body} }}"
    )
    links = f"-L{simulator.lib}", f"-Wl,-rpath,{simulator.lib}", "-lregister"
    subprocess.run([find_compiler().path, f"-I{simulator.include}", "sizes.cpp", *links], cwd=tmp_path, check=True)
    assert subprocess.check_output([tmp_path / "a.out"], text=True).splitlines() == list(queries.values())

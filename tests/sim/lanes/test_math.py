"""The elementwise high-level API, and the temporary space that tiling is told it needs."""

import math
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
ROUNDINGS = {"Floor": np.floor, "Ceil": np.ceil, "Round": np.rint, "Trunc": np.trunc}
FLOATS = ["half", "float"]

calls = Calls()
close = {(text, name): calls.add(text, name) for text in CLOSE for name in FLOATS}
roundings = {(api, name): calls.add(f"{api}(dst, x, tmp, n)", name) for api in ROUNDINGS for name in FLOATS}
sign = calls.add("Sign(dst, x, n)")
gelu_v2 = calls.add("FasterGeluV2(dst, x, n)", "half")
short_series = calls.add("Exp<float, 2>(dst, x, tmp, n)")
integer_power = calls.add("Power(dst, x, y, n)", "int32_t")
xor = calls.add("Xor(dst, x, y, tmp, n)", "uint16_t")
reglu_of_bfloat16 = calls.add("ReGlu(dst, x, y, n)", "bfloat16_t")
small_buffer = calls.add("tmp.SetSize(p[0]); Floor(dst, x, tmp, n)", "half")
crowded = calls.add("TBuf<> rest; stage.pipe.InitBuffer(rest, 65536 - p[0]); Floor(dst, x, n)", "half")
in_place = {api: calls.add(f"{api}(dst, dst, tmp, n)") for api in ("Trunc", "Floor", "Erf", "Exp<float, 0>")}
buffer_on_source = calls.add("Sin(dst, x, x.ReinterpretCast<uint8_t>(), n)")
source_again = calls.add("p[0] ? Sin<float, true>(y, x, n) : Sin(y, x, n); Adds(dst, x, 0.0f, n)")


@pytest.mark.parametrize(("text", "name"), close)
def test_functions(text, name):
    low, high, function = CLOSE[text]
    call = close[text, name]
    x, y = np.random.default_rng(0).uniform(low, high, (2, 1000)).astype(call.src)
    tolerance = 1e-3 if name == "half" else 2e-6
    np.testing.assert_allclose(call(x, y), function(x.astype(float), y.astype(float)), tolerance, tolerance / 4)


@pytest.mark.parametrize(("api", "name"), roundings)
def test_roundings_are_exact(api, name):
    x = every(np.float16) if name == "half" else samples(np.float32).ravel()
    assert_same(roundings[api, name](x), ROUNDINGS[api](x) + 0)


def test_the_samples_of_the_manual():
    assert list(sign([-np.inf, -2, -0.0, 0, np.nan, 2, np.inf])) == [-1, -1, 0, 0, 0, 1, 1]
    np.testing.assert_allclose(gelu_v2([-1.251, 1.074, -6.137, 0.0841]), [-0.1411, 0.916, 0, 0.0486], atol=1e-3)
    digamma = close["Digamma(dst, x, tmp, n)", "float"]
    np.testing.assert_allclose(digamma([0.26528683, -2.872628, 9.001339]), [-3.978809, -6.2081366, 2.1407988], 1e-5)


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
    for api, value in (("Floor", 1.5), ("Exp<float, 0>", 0)):
        run, dst = in_place[api].launch(dst=[value], n=1)
        assert (run.rules, run.failed, dst[0]) == (["undocumented-in-place"], True, 1)
    assert in_place["Erf"].finding(n=1).rule == "illegal-overlap"
    assert buffer_on_source.finding(n=8).rule == "illegal-overlap"


def test_a_reused_source_is_lost():
    assert source_again([2], p=[False]) == 2
    assert "init" in source_again.finding([2], p=[True]).rule


def test_leaving_the_documented_domain_is_a_warning():
    run, dst = close["Sin(dst, x, n)", "float"].launch([1e5])
    assert (run.rules, run.failed) == (["outside-documented-domain"], False)
    assert dst[0] == pytest.approx(math.sin(1e5))


def test_tiling_is_told_the_sizes(simulator, tmp_path):
    queries = {
        "GetFloorMaxMinTmpSize(shape, 2, false, a, b)": "4000 512",
        "GetFloorMaxMinTmpSize(shape, 4, false, a, b)": "0 0",
        "GetSinMaxMinTmpSize(shape, 4, false, a, b)": "12000 768",
        "GetSinMaxMinTmpSize(shape, 4, true, a, b)": "8000 512",
        "GetSinMaxMinTmpSize(one, 2, false, a, b)": "2048 2048",
        "GetPowerMaxMinTmpSize(one, shape, false, 4, false, a, b)": "20256 1536",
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

"""Mmad and the ways out of the L0C, against NumPy."""

import os
import pickle
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from opsmath.base.errors import OpsmathError
from opsmath.direct import Tensor, compile_kernels
from opsmath.trace import Role

SOURCE = Path(__file__).with_name("products.cpp")
FIELDS = (
    "a_bytes b_bytes out_bytes m n k form k_align hf32 saturates unit_flag result_type way is_nd through_l1 n_size "
    "m_size src_stride dst_stride quant scale has_table relu nd_num src_nd_stride dst_nd_stride split atomic"
)
PLAIN, BIAS_TENSOR, BIAS_TABLE, TWICE, TWICE_BY_BIAS, TWICE_BY_IS_BIAS, SPARSE, INTRINSIC, INTRINSIC_BIAS = range(9)
FIXPIPE, DATA_COPY, BURSTS, RAW_POINTERS = range(4)
DTYPES = {
    "float16": np.float16,
    "bfloat16": ml_dtypes.bfloat16,
    "float32": np.float32,
    "int8": np.int8,
    "int4": np.int8,
}
DEPTHS = {"float16": 16, "bfloat16": 16, "float32": 8, "int8": 32, "int4": 64}
RESULT_TYPES = {"float32": 0, "int32": 0, "float16": 1, "int8": 2, "uint8": 3, "bfloat16": 4}
# The type of the factors, that of the results, quantPre, and whether it takes a table.
MODES = {
    "float": ("float16", "float32", 0, False),
    "int32": ("int8", "int32", 0, False),
    "F322F16": ("float16", "float16", 1, False),
    "F322BF16": ("float16", "bfloat16", 16, False),
    "DEQF16": ("int8", "float16", 11, False),
    "VDEQF16": ("int8", "float16", 10, True),
    "QF322B8_PRE": ("float16", "int8", 24, False),
    "VQF322B8_PRE": ("float16", "uint8", 23, True),
    "REQ8": ("int8", "uint8", 9, False),
    "VREQ8": ("int8", "int8", 8, True),
}
FENCE = 77
quick = settings(max_examples=25, deadline=None, derandomize=True)
sides = st.integers(1, 70)


@pytest.fixture(scope="module")
def kernels():
    return compile_kernels(SOURCE)


def up(value, step=16):
    return -(-value // step) * step


def sum_type(dtype):
    return np.int32 if dtype.startswith("int") else np.float32


def fractals(lines, dtype, depth_step, order):
    """The rows of A or the columns of B as bytes. The padding holds what would spoil any sum."""
    depth, (count, length) = DEPTHS[dtype], lines.shape
    height = 1 if order is None else 16
    padded = np.full((up(count, height), up(length, depth_step)), 7 if dtype.startswith("int") else np.nan)
    padded = padded.astype(DTYPES[dtype])
    padded[:count, :length] = lines
    if order is not None:
        padded = padded.reshape(-1, 16, padded.shape[1] // depth, depth).transpose(order)
    flat = padded.ravel().view(np.uint8)
    flat = flat[::2] & 15 | flat[1::2] << 4 if dtype == "int4" else flat
    return np.pad(flat, (0, -flat.size % 512))


def launch(kernels, dtype, a, b, out, extra=(), scales=(), **given):
    (m, k), n = a.shape, b.shape[1]
    is_sparse, depth = given.get("form") == SPARSE, DEPTHS[dtype]
    is_even = is_sparse or (given.get("k_align") and dtype == "float32")
    left = fractals(a, dtype, depth * (2 if is_even else 1), None if m == 1 and not is_sparse else (0, 2, 1, 3))
    right = fractals(b.T, dtype, depth, (2, 0, 1, 3))
    fields = dict.fromkeys(FIELDS.split(), 0)
    fields |= {"a_bytes": left.size, "b_bytes": right.size, "out_bytes": out.nbytes, "m": m, "n": n, "k": k}
    fields |= {"result_type": RESULT_TYPES[out.dtype.name], "is_nd": 1, "n_size": n, "m_size": m, "nd_num": 1}
    fields |= {"src_stride": up(m), "dst_stride": n} | given
    tables = (np.asarray(table).view(np.uint8) for table in (extra, scales))
    inputs = (Tensor(each, Role.INPUT) for each in (left, right, *(np.pad(t, (0, 2048 - t.size)) for t in tables)))
    words = np.array([int(value) for value in fields.values()], np.uint64)
    return kernels.launch(f"of_{dtype}", *inputs, out, Tensor(words, Role.PARAMETERS))


def multiply(kernels, dtype, a, b, **given):
    out = np.full((a.shape[0], b.shape[1]), FENCE, sum_type(dtype))
    assert launch(kernels, dtype, a, b, out, **given).report == ""
    return out


def whole_numbers(seed, dtype, m, n, k):
    """Factors whose product is exact in any order."""
    random, limit = np.random.default_rng(seed), 8 if dtype == "int4" else 128
    return (random.integers(-limit, limit, shape).astype(DTYPES[dtype]) for shape in ((m, k), (k, n)))


def exact(a, b):
    return a.astype(np.float64) @ b.astype(np.float64)


@pytest.mark.parametrize("dtype", DTYPES)
@quick
@given(m=sides | st.just(1), n=sides, k=st.integers(1, 150), k_align=st.booleans(), data=st.data())
def test_products_ignore_the_padding(kernels, dtype, m, n, k, k_align, data):
    forms = [PLAIN, BIAS_TABLE, TWICE, TWICE_BY_IS_BIAS, INTRINSIC]
    form = data.draw(st.sampled_from(forms + [BIAS_TENSOR, TWICE_BY_BIAS, INTRINSIC_BIAS] * (dtype != "int4")))
    a, b = whole_numbers(m + n + k, dtype, m, n, k)
    table = np.arange(-100, 156).astype(sum_type(dtype))
    bias = {BIAS_TABLE: table[:n], BIAS_TENSOR: table[16 : 16 + n], INTRINSIC_BIAS: table[16 : 16 + n]}.get(form, 0)
    expected = exact(a, b) * (2 if TWICE <= form <= TWICE_BY_IS_BIAS else 1) + bias
    np.testing.assert_array_equal(multiply(kernels, dtype, a, b, extra=table, form=form, k_align=k_align), expected)


def rounded(value):
    """A fraction as a float32, by one rounding."""
    step = Fraction(2) ** (int(np.frexp(float(value))[1]) - 24)
    return round(value / step) * step


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32"])
def test_sums_have_the_documented_order(kernels, dtype):
    random, depth = np.random.default_rng(0), DEPTHS[dtype]
    a, b = (
        (random.normal(size=shape) * 8.0 ** random.integers(-2, 3, shape)).astype(DTYPES[dtype])
        for shape in ((3, 53), (53, 4))
    )
    expected = np.zeros((3, 4), np.float32)
    for row, column in np.ndindex(expected.shape):
        terms = [Fraction(float(x)) * Fraction(float(y)) for x, y in zip(a[row], b[:, column], strict=True)]
        for start in range(0, len(terms), depth):
            line = Fraction(0)
            for term in terms[start : start + depth]:
                line = rounded(line + term)
            expected[row, column] += np.float32(line)
    np.testing.assert_array_equal(multiply(kernels, dtype, a, b), expected)


def bits_of_all_dtypes(kernels):
    random, results = np.random.default_rng(1), []
    for dtype, kind in DTYPES.items():
        for m in (1, 37):
            a, b = (np.clip(random.normal(0, 3, shape), -8, 7).astype(kind) for shape in ((m, 133), (133, 41)))
            if sum_type(dtype) is np.float32:
                a[0, 0], b[0, :2] = np.inf, 0
            results.append(multiply(kernels, dtype, a, b).tobytes())
    return b"".join(results)


@pytest.mark.parametrize("isa", ["portable", "avx2"])
def test_every_instruction_set_gives_the_same_bits(kernels, isa):
    script = (
        "import pickle, sys, test_mmad as t; from opsmath.direct import Kernels;"
        "sys.stdout.buffer.write(t.bits_of_all_dtypes(Kernels(*pickle.load(sys.stdin.buffer))))"
    )
    other = subprocess.run(
        [sys.executable, "-c", script],
        input=pickle.dumps((kernels.library, kernels.simulator)),
        env=os.environ | {"OPSMATH_SIM_HOST_ISA": isa, "PYTHONPATH": str(SOURCE.parent)},
        stdout=subprocess.PIPE,
        check=True,
    )
    assert other.stdout == bits_of_all_dtypes(kernels)


@pytest.mark.parametrize(("hf32", "ties"), [(1, [0, 2]), (2, [0, 2]), (3, [0, 1]), (4, [0, 1]), (0, [0.5, 1.5])])
def test_hf32_keeps_eleven_bits(kernels, hf32, ties):
    steps = np.array([0.5, 1.5, 0.75, 2.25])
    kept = np.array([*ties, *(np.rint(steps[2:]) if hf32 else steps[2:])])
    values, two = -(1 + steps[:, None] / 2048).astype(np.float32), np.full((1, 1), 2, np.float32)
    expected = -2 * (1 + kept[:, None] / 2048)
    np.testing.assert_array_equal(multiply(kernels, "float32", values, two, hf32=hf32), expected)
    np.testing.assert_array_equal(multiply(kernels, "float32", two, values.T, hf32=hf32), expected.T)


def test_special_values_and_saturation(kernels):
    a = np.array([[np.inf, 1], [-np.inf, 1], [np.inf, -np.inf], [np.nan, 1], [3e38, 3e38], [4e4, 4e4]], np.float32)
    b, largest = np.ones((2, 1), np.float32), np.finfo(np.float32).max
    np.testing.assert_array_equal(
        multiply(kernels, "float32", a, b).ravel(), [np.inf, -np.inf, np.nan, np.nan, np.inf, 8e4]
    )
    np.testing.assert_array_equal(
        multiply(kernels, "float32", a, b, saturates=1).ravel(), [largest, -largest, 0, 0, largest, 8e4]
    )
    for saturates, expected in enumerate((np.inf, 65504)):
        out = np.zeros(6, np.float16)
        assert launch(kernels, "float32", a, b, out, quant=1, saturates=saturates).report == ""
        assert out[5] == expected


def test_integer_sums_saturate(kernels):
    a, b = np.full((2, 4), 100, np.int8), np.array([[100, -100]] * 4, np.int8)
    bias = np.array([2**31 - 9, -(2**31) + 9], np.int32)
    assert multiply(kernels, "int8", a, b, extra=bias, form=BIAS_TABLE).tolist() == [[2**31 - 1, -(2**31)]] * 2


@quick
@given(m=sides, n=sides, groups=st.integers(1, 40), way=st.sampled_from([FIXPIPE, RAW_POINTERS]))
def test_sparse_weights(kernels, m, n, groups, way):
    a, b = whole_numbers(m + n, "int8", m, n, groups * 4)
    places = np.sort(np.random.default_rng(n).random((groups, 4, n)).argsort(axis=1)[:, :2], axis=1)
    weights = np.take_along_axis(b.reshape(groups, 4, n), places, axis=1)
    dense = np.zeros((groups, 4, n), np.int8)
    np.put_along_axis(dense, places, weights, axis=1)
    index = fractals((places - [[0], [1]]).reshape(-1, n).T, "int8", 32, (2, 0, 1, 3)) & 3
    index = (index.reshape(-1, 4) << [0, 2, 4, 6]).sum(axis=1).astype(np.uint8)
    out = multiply(kernels, "int8", a, weights.reshape(-1, n), extra=index, form=SPARSE, way=way)
    np.testing.assert_array_equal(out, exact(a, dense.reshape(-1, n)))


def quantised(sums, result, scales):
    """By the manual's table of the parameter's bits."""
    factor = (scales & 0xFFFFE000).astype(np.uint32).view(np.float32)
    shift, shifts, offset, signed = (
        scales.astype(np.int64) >> at & mask for at, mask in ((32, 15), (36, 1), (37, 511), (46, 1))
    )
    if sums.dtype == np.int32:
        sums = np.where(shifts, np.clip(sums >> (shift + 1), -32768, 32767), sums)
    scaled = sums.astype(np.float32) * factor
    if result == "float16":
        return scaled.astype(np.float16)
    near = np.rint(np.clip(scaled, -256, 255)).astype(np.int64) + np.where(offset > 255, offset - 512, offset)
    return np.clip(near, -128 * signed, 255 - 128 * signed).astype(result)


def random_scales(seed, count, result):
    random = np.random.default_rng(seed)
    factors = (random.uniform(-1, 1, count) / 100).astype(np.float32).view(np.uint32).astype(np.uint64)
    shifts, offsets = random.integers(0, 2, count) << 4 | random.integers(0, 3, count), random.integers(-60, 60, count)
    return factors | ((shifts | (offsets & 511) << 5 | (result == "int8") << 14) << 32).astype(np.uint64)


@pytest.mark.parametrize("mode", MODES)
@quick
@given(
    m=sides,
    n=sides,
    way=st.integers(0, 3),
    layout=st.sampled_from(["ND", "NZ", "L1", "split"]),
    relu=st.booleans(),
    gap=st.integers(0, 2),
)
def test_ways_out(kernels, mode, m, n, way, layout, relu, gap):
    dtype, result, quant, has_table = MODES[mode]
    size = np.dtype(result).itemsize
    splits = layout == "split" and result == "float32" and way != BURSTS
    n = n if layout == "ND" else up(n, 8 if splits else 16)
    a, b = whole_numbers(m * n, dtype, m + 16 * gap, n, 5)
    expected = exact(a, b).astype(sum_type(dtype))[:m].clip(0 if relu else -(2**30))
    scales = random_scales(m + n, n, result)
    if quant in (0, 1, 16):
        expected = expected.astype(result)
    else:
        expected = quantised(expected, result, scales if has_table else scales[:1])
    width = 32 if size == 1 else 8 if splits else 16
    if layout == "ND":
        stride, parts = n + gap, list(expected)
        pitch = stride
    else:
        stride, parts = (
            m * width * size // 32 + gap,
            [expected[:, at : at + width].ravel() for at in range(0, n, width)],
        )
        pitch = stride * 32 // size
    out = np.full(up(len(parts) * pitch, 32), FENCE, result)
    whole = out.copy()
    for number, part in enumerate(parts):
        whole[number * pitch :][: part.size] = part
    run = launch(
        kernels,
        dtype,
        a,
        b,
        out,
        scales=scales,
        way=way,
        is_nd=layout == "ND",
        through_l1=layout == "L1" and size < 4,
        m_size=m,
        dst_stride=stride,
        quant=quant,
        scale=scales[0],
        has_table=has_table,
        relu=relu,
        split=splits,
    )
    assert run.report == ""
    np.testing.assert_array_equal(out, whole)


@pytest.mark.parametrize("way", range(4))
def test_several_matrices_at_once(kernels, way):
    a, b = whole_numbers(0, "float16", 20, 96, 9)
    out = np.full((20, 3, 24), FENCE, np.float32)
    given = {"n_size": 21, "dst_stride": 72, "nd_num": 3, "src_nd_stride": 4, "dst_nd_stride": 24}
    assert launch(kernels, "float16", a, b, out, way=way, **given).report == ""
    np.testing.assert_array_equal(out[..., :21], exact(a, b).reshape(20, 3, 32)[..., :21])
    assert (out[..., 21:] == FENCE).all()


@pytest.mark.parametrize("dtype", ["float16", "int8"])
def test_atomic_results_under_the_unit_flag(kernels, dtype):
    a, b = whole_numbers(0, dtype, 33, 18, 40)
    np.testing.assert_array_equal(multiply(kernels, dtype, a, b, atomic=1, unit_flag=3), exact(a, b) + FENCE)


@pytest.mark.parametrize("idle", [{"m_size": 0}, {"n_size": 0}, {"nd_num": 0}, {"m": 0, "m_size": 0, "unit_flag": 3}])
def test_a_size_of_zero_does_nothing(kernels, idle):
    assert (multiply(kernels, "float16", *whole_numbers(0, "float16", 16, 16, 16), **idle) == FENCE).all()


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"k": 4096}, "k of Mmad is 4096"),
        ({"unit_flag": 1}, "unitFlag (unless 0) of Mmad is 1"),
        ({"n_size": 4096}, "nSize of Fixpipe is 4096"),
        ({"m_size": 8193}, "mSize of Fixpipe is 8193"),
        ({"is_nd": 0, "n_size": 24}, "must be a multiple of 16"),
        ({"dst_stride": 31}, "dstStride (in elements) of Fixpipe is 31, but must be from 32"),
        ({"is_nd": 0, "dst_stride": 31}, "dstStride (in blocks) of Fixpipe is 31, but must be from 32"),
        ({"nd_num": 2, "src_nd_stride": 513}, "srcNdStride of Fixpipe is 513"),
        ({"nd_num": 2, "n_size": 16, "src_nd_stride": 1, "dst_nd_stride": 15}, "two matrices in dst of Fixpipe is 4"),
        ({"nd_num": 65535, "m_size": 8192}, "ndNum * mSize of Fixpipe is 536862720"),
        ({"is_nd": 0, "split": 1, "unit_flag": 3}, "with the channel split"),
        ({"way": DATA_COPY, "relu": 2}, "reluPre of DataCopy is 2"),
    ],
)
def test_limits(kernels, given, words):
    run = launch(kernels, "float16", *whole_numbers(0, "float16", 16, 32, 16), np.zeros(512, np.float32), **given)
    assert run.rules == ["parameter-out-of-range"]
    assert words in run.report


def test_what_the_chip_lacks_is_refused_by_name():
    calls = {
        "Mmad(h, h, h, {})": "Mmad on the Atlas A2 takes only half to float",
        "Mmad(f, h, f, {})": "fm and filter of Mmad must have one type",
        "Fixpipe(f, f, FixpipeParamsV220())": "L0C to the L1 on the Atlas A2 takes only",
        "Fixpipe<half, float, CFG_COLUMN_MAJOR>(h, f, FixpipeParamsV220())": "has no CFG_COLUMN_MAJOR",
        "FixpipeParamsArch3510<CO2Layout::NZ> params": "FixpipeParamsArch3510 is not supported",
        "MmadMx(&f)": "MmadMx is not supported",
        "Gemm(&f)": "Gemm is not supported",
        "SetFixPipeClipRelu(1)": "SetFixPipeClipRelu is not supported",
    }
    head = '#include "kernel_operator.h"\nusing namespace AscendC; LocalTensor<half> h; LocalTensor<float> f;'
    with pytest.raises(OpsmathError) as error:
        compile_kernels(head + 'extern "C" __global__ __cube__ void refused() {' + ";".join(calls) + ";}")
    assert [words for words in calls.values() if words not in str(error.value)] == []

"""The schedule of matrix products, through MatMul and a formula with every kind of input, against NumPy."""

import ml_dtypes
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import opsmath
from opsmath.base.paths import ROOT
from opsmath.build.packages import build_together
from opsmath.build.request import build_request
from opsmath.calling.runtime import CallError
from opsmath.cases.spec import read_spec
from opsmath.genop.create import create_operator
from opsmath.genop.parameters import Parameters
from opsmath.operator.model import Attribute
from opsmath.options import Options
from opsmath.profile.request import requested_case
from support.cli import edit

pytestmark = pytest.mark.filterwarnings("error::opsmath.calling.runtime.SanitizerWarning")
DTYPES = [np.float32, np.float16, ml_dtypes.bfloat16]
lengths = st.one_of(st.integers(0, 18), st.sampled_from([64, 128, 256, 257]), st.integers(1, 600))
# Several of the largest tiles on each core; and rows longer than a copy's stride, in each of the three tensors.
LARGE = [(1300, 1500, 70), (3, 2, 66_000), (2, 66_000, 3), (66_000, 2, 3)]


def load(name, workspace=ROOT):
    """Only the kernels that are called get compiled."""
    request = build_request(Options(ops=(name,), workspace=workspace, backend="sim"))
    build = build_together(request, request.search.with_kernels((name,)), on_demand=True)
    assert not build.failures, build.failures
    return opsmath.load(build.tree)[name]


@pytest.fixture(scope="module")
def mat_mul():
    return load("mat_mul")


def whole_numbers(dtype, *shapes):
    """Their sums are exact in float32, in any order."""
    random = np.random.default_rng(0)
    return [random.integers(-3, 4, shape).astype(dtype) for shape in shapes]


def on_large_shapes(test):
    for shape in LARGE:
        test = example(shape, False, False, True)(example(shape, True, True, False)(test))
    return test


@pytest.mark.parametrize("dtype", DTYPES)
def test_any_shape_with_any_transposes(mat_mul, dtype):
    @settings(max_examples=40)
    @given(st.tuples(lengths, lengths, lengths), st.booleans(), st.booleans(), st.booleans())
    @on_large_shapes
    @example((5, 37, 0), False, False, True)
    @example((5, 37, 0), False, False, False)
    def check(shape, first, second, has_bias):
        m, n, k = shape
        a, b, bias = whole_numbers(dtype, (m, k), (k, n), n)
        stored = (np.ascontiguousarray(x.T if turned else x) for x, turned in ((a, first), (b, second)))
        y = mat_mul(*stored, bias if has_bias else None, transpose_x1=first, transpose_x2=second)
        expected = a.astype(np.float64) @ b.astype(np.float64) + bias.astype(np.float64) * has_bias
        assert np.array_equal(y, expected.astype(dtype))

    check()


@pytest.mark.parametrize(
    ("shapes", "words"),
    [
        ([(4, 5), (6, 7)], r"\[K, N\], where the first gives K = 5"),
        ([(5,), (5, 7)], "must have rank 2"),
        ([(4, 5), (5, 7), (1, 7)], r"bias must have the shape \[N\]"),
    ],
)
def test_shapes_that_do_not_fit_are_refused(mat_mul, shapes, words):
    with pytest.raises(CallError, match=words):
        mat_mul(*whole_numbers(np.float32, *shapes))


@pytest.mark.parametrize(
    ("shapes", "attributes", "expected"),
    [
        ([], [], {"x1": (1024, 1024), "x2": (1024, 1024)}),
        (["64,32"], [], {"x1": (64, 32), "x2": (32, 32)}),
        (["x1=8,4", "x2=4,2"], [], {"x1": (8, 4), "x2": (4, 2)}),
        (["x1=4,8", "bias=2"], ["transpose_x1=true"], {"x1": (4, 8), "x2": (4, 2), "bias": (2,)}),
    ],
)
def test_the_inputs_that_a_profile_does_not_name_follow_the_others(mat_mul, shapes, attributes, expected):
    spec = read_spec(ROOT / "math/mat_mul/op.yaml", mat_mul.description)
    assert requested_case(mat_mul.description, spec, [], shapes, attributes).shapes == expected


def test_an_epilogue_gets_matrices_attributes_and_scratch(tmp_path):
    folder = tmp_path / "math" / "fused"
    parameters = Parameters(("x", "weight", "bias", "residual"), (Attribute("slope", "float", False, 0.5),))
    create_operator(folder, "matmul", "opsmath", parameters)
    edit(folder / "op_kernel/fused_tiling_data.h", "/* scratch */ 0", "/* scratch */ 1")
    formula = folder / "op_kernel/fused.h"
    edit(formula, "Muls(tile.y, tile.x[0], 0.125F", "Muls(Elementwise::Scratch<0>(tile), tile.x[0], slope")
    edit(formula, "Max(tile.y, tile.y,", "Max(tile.y, Elementwise::Scratch<0>(tile),")
    fused = load("fused", tmp_path)
    for m, n, k in [(1, 1, 1), (37, 21, 300), (5, 9, 0), *LARGE[::2]]:
        x, weight, bias, residual = whole_numbers(np.float16, (m, k), (n, k), n, (m, n))
        for given_bias in (bias, None):
            sums = x.astype(np.float64) @ weight.astype(np.float64).T + (0 if given_bias is None else bias)
            y = fused(x, weight, given_bias, residual, transpose_x2=True, slope=0.25)
            assert np.array_equal(y, (np.maximum(sums, sums / 4) + residual).astype(np.float16))

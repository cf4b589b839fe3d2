"""Calls with mixed dtypes, as frameworks make them of the built-ins that our operators replace."""

import ml_dtypes
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import opsmath
from opsmath.base.paths import ROOT
from opsmath.build.packages import build_together
from opsmath.build.request import build_request
from opsmath.calling.runtime import CallError
from opsmath.options import Options

pytestmark = pytest.mark.filterwarnings("error::opsmath.calling.runtime.SanitizerWarning")
BFLOAT16 = np.dtype(ml_dtypes.bfloat16)
# From the table of torch.promote_types. Each is computed by the float32 or the int32 kernel.
PROMOTED = [
    ("float16", "float32", "float32"),
    ("float16", BFLOAT16, "float32"),
    ("int64", "float32", "float32"),
    ("bool", "int32", "int32"),
    ("int8", "uint8", "int16"),
    ("int16", "int16", "int16"),
]


@pytest.fixture(scope="module")
def package():
    request = build_request(Options(workspace=ROOT, backend="sim"))
    build = build_together(request, request.search.find(("mul", "sigmoid", "arg_max", "reduce_sum")), on_demand=True)
    assert not build.failures
    return opsmath.load(build.tree)


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.sampled_from(PROMOTED), st.booleans(), st.sampled_from([(), (0,), (37,), (5, 1)]), st.integers(1, 2))
def test_inputs_are_promoted_as_in_torch(package, dtypes, swapped, shape, step):
    first, second, common = dtypes
    random = np.random.default_rng(len(shape))
    x = random.integers(-500, 500, (5, 0 if shape == (0,) else 37 * step)).astype(first)[:, ::step]
    y = random.integers(-500, 500, shape).astype(second)
    operands = (y, x) if swapped else (x, y)
    result = package.mul(*operands)
    np.testing.assert_array_equal(result, x.astype(common) * y.astype(common), strict=True)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_a_number_is_not_rounded_to_the_tensors_dtype(package, dtype):
    x, out = np.float16([1e-3, -2e-3, 0]), np.empty(3, np.float16)
    package.mul(x, np.array(1e6, dtype), out=out)  # as a float16, it would be infinite
    assert out.tolist() == (x.astype(np.float32) * 1e6).astype(np.float16).tolist()


def test_the_result_wraps_in_the_common_dtype_before_it_is_widened(package):
    x = np.int16([300, -300])
    assert package.mul(x, x, out=np.empty(2, np.int64)).tolist() == [90_000 - 65_536] * 2


def test_in_place_keeps_the_dtype_and_the_gaps_of_a_view(package):
    storage = np.arange(8, dtype=np.float16)
    package.mul.inplace(storage[::2], np.float32([0.5]))
    assert storage.tolist() == [0, 1, 1, 3, 2, 5, 3, 7]


@pytest.mark.parametrize(
    ("first", "second", "out", "words"),
    [
        (np.float32([1]), np.int32([1]), "int32", "out has dtype DT_INT32, to which a result of DT_FLOAT cannot"),
        (np.float32([1]), np.float64([1]), "float32", "other of DT_DOUBLE would be computed in DT_DOUBLE; allowed"),
        (np.int32([1]), np.array(0.1), "float64", "would be computed in DT_DOUBLE"),
        (np.float32([1]), np.complex64([1]), "complex64", "other has dtype DT_COMPLEX64"),
        (np.int32([1]), np.uint32([1]), "int64", "have no common dtype"),
    ],
)
def test_what_would_lose_values_is_refused(package, first, second, out, words):
    with pytest.raises(CallError, match=f"161002.*{words}"):
        package.mul(first, second, out=np.empty(1, out))


def test_sigmoid_takes_integers_as_reals(package):
    np.testing.assert_array_equal(package.sigmoid(np.int32([0, 200])), np.float32([0.5, 1]), strict=True)


def test_an_index_does_not_pass_through_the_inputs_dtype(package):
    x = np.zeros(70_000, np.int16)
    x[-1] = 1
    assert package.arg_max(x, dim=0, keepdim=False) == 69_999
    assert package.arg_max(x, dim=0, keepdim=False, out=np.empty((), np.int32)) == 69_999


@pytest.mark.parametrize(
    ("x", "dtype", "total"),
    [
        (np.full(3, 2**31 - 1, np.int32), "int64", 3 * (2**31 - 1)),
        (np.ones(300, bool), "int64", 300),
        (np.ones(256, bool), "bool", True),
        (np.full(3, 60_000, np.float16), "float32", 180_000),
        (np.float32([0.9, 0.9, 1.9]), "int32", 1),
        (np.full(3, 100, np.int32), "int8", 44),
        (np.ones(0, np.int32), "int64", 0),
    ],
)
def test_a_sum_casts_its_input_to_dtype_first(package, x, dtype, total):
    result = package.reduce_sum(x, dims=[0], keep_dims=False, dtype=dtype)
    np.testing.assert_array_equal(result, np.array(total, dtype), strict=True)


def test_dtype_must_be_the_outputs(package):
    x = np.full(2, 60_000, np.float16)
    assert package.reduce_sum(x, dims=[0], keep_dims=True, out=np.empty(1, np.float32)) == 120_000
    with pytest.raises(CallError, match=r"161002.*dtype is DT_FLOAT16, and out has dtype DT_FLOAT"):
        package.reduce_sum(x, dims=[0], keep_dims=True, dtype="float16", out=np.empty(1, np.float32))

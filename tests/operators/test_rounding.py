"""Ceil, Trunc and Round through aclnn, against NumPy."""

import ml_dtypes
import numpy as np
import pytest

import opsmath
from opsmath.calling.runtime import CallError
from support.cli import build

pytestmark = pytest.mark.filterwarnings("error::opsmath.calling.runtime.SanitizerWarning")
REFERENCES = {"ceil": np.ceil, "trunc": np.trunc, "round": np.rint}
FRACTIONS = np.array([0, 1, 2**22 - 1, 2**22, 2**22 + 1, 2**23 - 1], np.uint32)
VALUES = {
    "every float16": np.arange(65536, dtype=np.uint16).view(np.float16),
    "every bfloat16": np.arange(65536, dtype=np.uint16).view(ml_dtypes.bfloat16),
    "float32 at every exponent": (np.arange(512, dtype=np.uint32)[:, None] << 23 | FRACTIONS).view(np.float32),
}


@pytest.fixture(scope="module")
def tree():
    return build(*REFERENCES).tree


@pytest.fixture(scope="module")
def package(tree):
    return opsmath.load(tree)


@pytest.mark.parametrize(("name", "constness"), [("Ceil", ""), ("Trunc", ""), ("Round", "const ")])
def test_the_signatures_are_those_of_the_built_ins(tree, name, constness):
    header = "".join((tree / f"op_api/include/aclnn_{name.lower()}.h").read_text().split())
    results = "uint64_t* workspaceSize, aclOpExecutor** executor"
    launch = "void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream"
    for prototype in (
        f"aclnn{name}GetWorkspaceSize(const aclTensor* self, aclTensor* out, {results})",
        f"aclnn{name}({launch})",
        f"aclnnInplace{name}GetWorkspaceSize({constness}aclTensor* selfRef, {results})",
        f"aclnnInplace{name}({launch})",
    ):
        assert prototype.replace(" ", "") in header


@pytest.mark.parametrize("values", VALUES)
@pytest.mark.parametrize("name", REFERENCES)
def test_both_entries_are_exact(package, name, values):
    x = VALUES[values]
    with np.errstate(invalid="ignore"):
        for y in (package[name](x), package[name].inplace(x.copy())):
            assert y.dtype == x.dtype
            np.testing.assert_array_equal(y.astype(np.float64), REFERENCES[name](x.astype(np.float64)))


@pytest.mark.parametrize("decimals", [1, 3, 8, -1, -4, -30, 30])
@pytest.mark.parametrize("values", VALUES)
def test_decimals_scale_in_float32_as_numpy_and_torch_do(package, values, decimals):
    x = VALUES[values]
    with np.errstate(all="ignore"):
        wanted = np.round(x.astype(np.float32), decimals).astype(x.dtype).astype(np.float64)
        np.testing.assert_array_equal(package.round(x, decimals=decimals).astype(np.float64), wanted)


def test_decimals_give_the_values_that_torch_documents(package):
    assert package.round(np.float32([0.1234567]), decimals=3) == np.float32(0.123)
    assert package.round.inplace(np.float32([1200.1234567, 2500]), decimals=-3).tolist() == [1000, 2000]
    assert package.round(np.float32([3e38, -3e38]), decimals=1).tolist() == [np.inf, -np.inf]
    for decimals in (39, -39, 2**63 - 1, -(2**63)):
        assert np.isnan(package.round(np.float32([0, 1.5]), decimals=decimals)).all()


def test_integers_are_copied_only_where_that_is_their_rounding(package):
    x = np.int64([15, 2**62 + 1])
    assert package.round(x, decimals=2).tolist() == x.tolist()
    with pytest.raises(CallError, match=r"161002.*decimals is -1; allowed with self of DT_INT64: 0 to inf"):
        package.round(x, decimals=-1)


def test_halves_round_to_even(package):
    assert package.round(np.float32([-2.5, -1.5, 0.5, 1.5, 2.5, 8388606.5])).tolist() == [-2, -2, 0, 2, 2, 8388606]


@pytest.mark.parametrize("dtype", ["int8", "uint8", "int16", "int32", "int64"])
@pytest.mark.parametrize("name", REFERENCES)
def test_integers_are_taken_where_the_built_in_takes_them(package, name, dtype):
    x = np.array([np.iinfo(dtype).min, 1, np.iinfo(dtype).max], dtype)
    if name == "round" and dtype in ("int32", "int64"):
        assert package[name](x).tolist() == x.tolist()
    else:
        with pytest.raises(CallError, match="161002"):
            package[name](x, out=x.copy())

"""References in PyTorch are found and called, and judge as those in NumPy do."""

# ruff: noqa: PLW0108 (fault_of counts the arguments of a lambda, and cannot count those of a compiled function)

import sys

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.nn import functional

from opsmath.base.errors import UsageError
from opsmath.cases.loading import find_reference
from opsmath.cases.pytorch import keep_to_one_thread
from opsmath.operator.model import Attribute, Operator
from support.cli import write_files
from support.numpy_kernels import BF16, SOUND, SOUND_ALONG_ROWS, UNSOUND, fault_of

X = np.array([[-1.5, 0.25, 2], [3, -4, 0.5]], BF16)
WIDE = X.astype(np.float64)


@pytest.fixture(autouse=True)
def one_thread():
    keep_to_one_thread()  # other tests fork this process


def operator(*attributes):
    return Operator("mine", "Mine", (), (), tuple(Attribute(name, "int", False) for name in attributes), ())


def called(name, folder, inputs=(X,), **attributes):
    reference = find_reference(str(name), operator(*attributes), [folder])
    return reference(list(inputs), attributes, ["bfloat16"] * 2)


@pytest.mark.parametrize(
    ("name", "attributes", "wanted"),
    [
        ("torch.nn.functional.softplus", {"beta": 2.0}, [np.logaddexp(0, 2 * WIDE) / 2]),
        ("torch.nn.functional.leaky_relu", {"negativeSlope": 0.5}, [np.maximum(WIDE, WIDE / 2)]),
        ("torch.sum", {"axes": (1,), "keep_dims": True}, [WIDE.sum(1, keepdims=True)]),
        ("torch.max", {"dim": 0}, [WIDE.max(0), WIDE.argmax(0)]),
        ("torch.Tensor.abs", {}, [np.abs(WIDE)]),
    ],
)
def test_a_function_of_torch_gets_float64_and_its_attributes(tmp_path, name, attributes, wanted):
    for got, right in zip(called(name, tmp_path, **attributes), wanted, strict=True):
        np.testing.assert_allclose(got, right, rtol=1e-14, strict=True)


@pytest.mark.parametrize(
    "source",
    [
        "def f(x):\n    x *= 2\n    return torch.t(x)",  # the attempt with arrays must leave no trace
        "def f(x: torch.Tensor):\n    return 2 * x.transpose(0, 1)",  # which an array would take for no change
        "def f(x):\n    return torch.from_numpy(2 * x).t().numpy()",
        "def f(x):\n    return (2 * x.t()).to(torch.bfloat16).requires_grad_()",
    ],
)
def test_an_own_function_takes_tensors_or_arrays(tmp_path, source):
    write_files(tmp_path, {"own.py": f"import torch\n{source}\n"})
    assert called("own.f", tmp_path)[0].tolist() == (2 * WIDE.T).tolist()


def test_an_attribute_that_torchs_function_would_not_get_is_refused(tmp_path):
    with pytest.raises(UsageError, match="no parameter for the attribute alpha, only input, negative_slope"):
        called("torch.nn.functional.leaky_relu", tmp_path, alpha=0.2)


def test_a_function_that_takes_neither_has_both_causes_shown(tmp_path):
    write_files(tmp_path, {"own.py": "import torch\ndef f(x):\n    return torch.abs(x).sqare()\n"})
    with pytest.raises(TypeError, match=r"given arrays, .*numpy.ndarray.*given tensors, .*sqare"):
        called("own.f", tmp_path)


def test_a_golden_file_may_name_a_class(tmp_path):
    source = """import torch
__spec__ = {"mine": "Spec"}
class Spec:
    def golden(x, **_):
        return [-torch.from_numpy(x.view("int16")).view(torch.bfloat16)]
"""
    (got,) = called(write_files(tmp_path, {"golden.py": source}) / "golden.py", tmp_path)
    assert (got.dtype, got.tolist()) == (BF16, (-WIDE).tolist())


@pytest.mark.parametrize("name", ["torch.nn.functional.softplus", "own.f"])
def test_without_torch_the_extra_is_named(tmp_path, monkeypatch, name):
    for loaded in [each for each in sys.modules if each.startswith("torch.nn")]:
        monkeypatch.delitem(sys.modules, loaded)
    monkeypatch.setitem(sys.modules, "torch", None)
    write_files(tmp_path, {"own.py": "import torch.nn.functional as F\n"})
    with pytest.raises(UsageError, match=r"opsmath\[torch\]"):
        called(name, tmp_path)


def test_torchs_arithmetic_is_held_to_one_rounding():
    assert [find_reference(f"torch.{name}", operator(), []).correctly_rounded for name in ("mul", "exp")] == [
        True,
        False,
    ]


def softmax(x):
    return torch.softmax(x, -1)


def softmax_of_arrays(x):
    return softmax(torch.from_numpy(x)).numpy()


# The references of those kernels again.
SOUND_IN_TORCH = {
    "silu": lambda x: functional.silu(x),
    "gelu": lambda x: functional.gelu(x, approximate="tanh"),
    "gelu as a sigmoid": lambda x: functional.gelu(x, approximate="tanh"),
    "lerp by another formula": lambda a, b, w: torch.lerp(a, b, w),
    "three tenths": lambda x: x.mul_(0.3),
    "softmax one_by_one": softmax,
    "softmax in float16": softmax_of_arrays,
    "layer_norm one_by_one": lambda x: functional.layer_norm(x, x.shape[-1:]),
    "rms_norm in_lanes": lambda x: functional.rms_norm(x, x.shape[-1:], eps=1e-6),
    "variance one_by_one": lambda x: torch.var(x, -1, correction=0),
    "mean of scaled terms": lambda x: torch.mean(x, -1),
    "cumsum": lambda x: torch.cumsum(x, -1),
    "dot": lambda a, b: torch.einsum("...i,...i", a, b),
    "logsumexp": lambda x: torch.logsumexp(x, -1),
}
UNSOUND_IN_TORCH = [
    ("a softmax 4 ULP high", softmax),  # which passes against a reference whose steps cannot be seen
    ("a softmax 4 ULP high", softmax_of_arrays),
    ("softmax through float16", softmax),
    ("zeros for very long rows", softmax),
    ("a bias of 3 ULP", lambda x: x / (1 + torch.abs(x))),
    ("naive softplus", lambda x: functional.softplus(x)),
    ("naive expm1", lambda x: torch.expm1(x)),
    ("a long sum without its last term", lambda x: torch.sum(x, -1)),
    ("variance from the squares", lambda x: torch.var(x, -1, correction=0)),
    ("logsumexp, 3e-5 high", lambda x: torch.logsumexp(x, -1)),
    ("a norm without its epsilon", lambda x: functional.rms_norm(x, x.shape[-1:], eps=1e-6)),
]


@pytest.mark.parametrize("name", SOUND_IN_TORCH)
@settings(max_examples=10)
@given(st.data(), st.sampled_from(["ordinary", "wide", "equal", "offset"]), st.sampled_from([(37, 13), (2, 2003)]))
def test_a_sound_kernel_passes(name, data, kind, shape):
    kernel = (SOUND | SOUND_ALONG_ROWS)[name]._replace(reference=SOUND_IN_TORCH[name])
    assert fault_of(kernel, data.draw(st.sampled_from(kernel.dtypes)), shape, kind) == ""


@pytest.mark.parametrize(("name", "reference"), UNSOUND_IN_TORCH)
def test_an_unsound_kernel_fails(name, reference):
    kernel, kind, shape = UNSOUND[name]
    kernel = kernel._replace(reference=reference)
    assert [dtype for dtype in kernel.dtypes if not fault_of(kernel, dtype, shape, kind)] == []

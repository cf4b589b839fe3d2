"""Kernels imitated in NumPy, sound and unsound, and the verdict of --verify on them with default settings."""

import math
from typing import NamedTuple

import ml_dtypes
import numpy as np

from opsmath.cases.data import make_values
from opsmath.cases.reference import Reference
from opsmath.verify.allowance import Allowance
from opsmath.verify.float32 import as_in_float32
from opsmath.verify.formula import Formula
from opsmath.verify.precision import Tolerance, compare

F32, F16, BF16 = map(np.dtype, (np.float32, np.float16, ml_dtypes.bfloat16))
ALL = (F32, F16, BF16)


class Kernel(NamedTuple):
    reference: object
    function: object  # takes float32 arrays, or with `own` those of the dtype
    bounds: tuple = ()
    dtypes: tuple = ALL
    own: bool = False
    estimates: bool = False
    golden: bool = False


def fault_of(kernel, dtype, shape, data="ordinary", seed=0):
    count = getattr(kernel.reference, "nin", None) or _required_arguments(kernel.reference)
    inputs = [make_values(dtype, shape, data, kernel.bounds, seed, position) for position in range(count)]
    reference, names = Reference("", kernel.reference, kernel.golden), [dtype.name] * (count + 1)
    with np.errstate(all="ignore"):
        actual = np.asarray(kernel.function(*(x if kernel.own else x.astype(F32) for x in inputs))).astype(dtype)
    (wanted,) = reference(inputs, {}, names)
    allowance = Allowance(Formula(reference, inputs, {}, names, 0, wanted), dtype, kernel.estimates)
    tolerance = Tolerance(None, 0, lambda: False, allowance)
    found = compare(actual, wanted, tolerance)
    if found.fault:
        wanted = as_in_float32(actual, wanted, inputs, lambda: reference(inputs, {}, names, np.float32)[0])
        found = compare(actual, wanted, tolerance)
    return found.fault and f"{found.fault}. {found.allowed}"


def _required_arguments(function):
    return function.__code__.co_argcount - len(function.__defaults__ or ())


def one_by_one(x):
    return np.cumsum(x, -1)[..., -1:]


def backward(x):
    return one_by_one(x[..., ::-1])


def in_lanes(x):
    padded = np.pad(x, [(0, 0)] * (x.ndim - 1) + [(0, -x.shape[-1] % 64)])
    return as_a_tree(np.cumsum(padded.reshape(*x.shape[:-1], -1, 64), -2)[..., -1, :])


def as_a_tree(x):
    while x.shape[-1] > 1:
        x = np.pad(x, [(0, 0)] * (x.ndim - 1) + [(0, x.shape[-1] % 2)])
        x = x[..., ::2] + x[..., 1::2]
    return x


def row_sum(x):
    return x.sum(-1, keepdims=True)


def softmax(x, total=row_sum):
    e = np.exp(x - x.max(-1, keepdims=True))
    return e * (1 / total(e))


def log_of_sum(x):
    return np.logaddexp.reduce(x, -1)


def layer_norm(x, total=row_sum):
    centred = x - total(x) * x.dtype.type(1 / x.shape[-1])
    return centred / np.sqrt(total(centred * centred) / x.shape[-1] + 1e-5)


def rms_norm(x, total=row_sum, inverse_root=lambda x: 1 / np.sqrt(x)):
    return x * inverse_root(total(x * x) / x.shape[-1] + 1e-6)


def variance(x, total=row_sum):
    return total(np.square(x - total(x) / x.shape[-1])) / x.shape[-1]


def squash(x):
    return x / (1 + np.abs(x))


def gelu(x):
    return 0.5 * x * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))


def softplus(x):
    t = np.exp(-np.abs(x))
    u = 1 + t
    return np.maximum(x, 0) + np.log(u) + (t - (u - 1)) / u


def estimate(x):
    """Eight fraction bits, as Reciprocal and Rsqrt give."""
    return ((x.view(np.uint32) & 0xFFFF8000) | 0x4000).view(F32)


def stepped(y, steps):
    """That many ULP away from zero."""
    return np.where(np.isfinite(y) & (y != 0), (y.view(f"u{y.itemsize}") + steps).view(y.dtype), y)


def hidden(function):
    """The reference as a compiled one is: nothing shows of its steps."""
    return lambda x: function(x.view(np.ndarray))


def golden(function):
    return lambda x, **_: function(x.astype(np.float32)).astype(x.dtype)


def _pickiest_golden(x, **keywords):
    assert x.dtype != np.float64
    return row_sum(x.astype(np.float32)).astype(x.dtype)


MODERATE, HUNDRED, THOUSAND = (-5, 5), (-100, 100), (-1000, 1000)
SOUND = {
    "squash": Kernel(squash, squash),
    "squash in its own dtype": Kernel(squash, squash, own=True),
    "a rounded constant": Kernel(lambda x: x / 3.3, lambda x: x * (1 / 3.3)),
    "a third": Kernel(lambda x: x / 3, lambda x: x * x.dtype.type(1 / 3), own=True),
    "three tenths": Kernel(lambda x: x * 0.3, lambda x: x * x.dtype.type(0.3), own=True),
    "two rounded constants": Kernel(
        lambda x: x * 0.7 / 1.9, lambda x: x * x.dtype.type(0.7) / x.dtype.type(1.9), own=True
    ),
    "exp, always 1 ULP high": Kernel(
        np.exp, lambda x: np.nextafter(np.exp(x.astype(float)).astype(F32), np.exp(x) * 2)
    ),
    "exp by way of exp2": Kernel(np.exp, lambda x: np.exp2(x * math.log2(math.e)), (-80, 80)),
    "exp that flushes subnormals": Kernel(
        np.exp, lambda x: np.exp(x) * (np.exp(x) >= np.finfo(x.dtype).tiny), (-200, 9), (F32, F16), True
    ),
    "cosh": Kernel(np.cosh, lambda x: np.exp(np.abs(x) - math.log(2)) + np.exp(-np.abs(x) - math.log(2))),
    "power by exp and ln": Kernel(np.power, lambda x, y: np.exp(y * np.log(x)), (0.01, 9)),
    "silu": Kernel(
        lambda x: x * np.exp(-np.logaddexp(0, -x)), lambda x: x / (1 + np.exp(-x)), THOUSAND, (F32, F16), True
    ),
    "gelu": Kernel(gelu, gelu, HUNDRED),
    "gelu as a sigmoid": Kernel(gelu, lambda x: x / (1 + np.exp(-1.5957691216 * (x + 0.044715 * x**3))), HUNDRED),
    "softplus": Kernel(lambda x: np.logaddexp(0, x), softplus),
    "a * b + c": Kernel(lambda a, b, c: a * b + c, lambda a, b, c: a * b + c, HUNDRED, own=True),
    "a product in another order": Kernel(lambda a, b, c: a * b * c, lambda a, b, c: a * (b * c)),
    "lerp by another formula": Kernel(
        lambda a, b, w: a + w * (b - a), lambda a, b, w: (1 - w) * a + w * b, (-1, 1), own=True
    ),
    "a difference of squares": Kernel(lambda a, b: (a - b) * (a + b), lambda a, b: a * a - b * b, (-2, 2), (F32,)),
    "Reciprocal": Kernel(squash, lambda x: x * estimate(1 / (1 + np.abs(x))), THOUSAND, estimates=True),
    "a golden squash": Kernel(golden(squash), squash, own=True, golden=True),
}
SOUND_ALONG_ROWS = {
    **{
        f"{formula.__name__} {total.__name__}": Kernel(formula, lambda x, f=formula, t=total: f(x, t), bounds)
        for formula, bounds in ((softmax, THOUSAND), (layer_norm, ()), (rms_norm, ()), (variance, ()))
        for total in (one_by_one, in_lanes)
    },
    **{f"sum {total.__name__}": Kernel(row_sum, total) for total in (one_by_one, backward, in_lanes, as_a_tree)},
    "softmax of small inputs": Kernel(softmax, lambda x: softmax(x, one_by_one), (-1, 1)),
    "softmax in float16": Kernel(softmax, lambda x: softmax(x, as_a_tree), THOUSAND, (F16,), True),
    "sum in 16 bits": Kernel(row_sum, as_a_tree, (-1, 1), (F16, BF16), True),
    "mean of scaled terms": Kernel(lambda x: np.mean(x, -1), lambda x: one_by_one(x / x.shape[-1]), THOUSAND),
    "numpy.var": Kernel(lambda x: np.var(x, -1), lambda x: variance(x, one_by_one)),
    "cumsum": Kernel(lambda x: np.cumsum(x, -1), lambda x: np.cumsum(x, -1)),
    "dot": Kernel(lambda a, b: np.einsum("...i,...i", a, b), lambda a, b: one_by_one(a * b), THOUSAND),
    "norm": Kernel(lambda x: np.linalg.norm(x, axis=-1), lambda x: np.sqrt(one_by_one(x * x)), THOUSAND),
    "Rsqrt": Kernel(
        rms_norm, lambda x: rms_norm(x, inverse_root=lambda x: estimate(x**-0.5)), THOUSAND, estimates=True
    ),
    "a layer norm that converts": Kernel(
        lambda x: layer_norm(np.asarray(x, np.float64)), lambda x: layer_norm(x, one_by_one), THOUSAND
    ),
    "logsumexp": Kernel(log_of_sum, lambda x: x.max(-1) + np.log(np.exp(x - x.max(-1)[:, None]).sum(-1)), THOUSAND),
    "a hidden sum": Kernel(hidden(row_sum), one_by_one, THOUSAND),
    "a hidden softmax": Kernel(hidden(softmax), lambda x: softmax(x, one_by_one), THOUSAND),
    "a hidden layer norm": Kernel(hidden(layer_norm), lambda x: layer_norm(x, one_by_one), THOUSAND),
    "a golden softmax": Kernel(golden(softmax), lambda x: softmax(x, one_by_one), THOUSAND, golden=True),
    "a golden that takes no float64": Kernel(_pickiest_golden, one_by_one, THOUSAND, golden=True),
}


def _long_rows_zero(x):
    return softmax(x) * (x.shape[-1] < 4096)


# Each with a kind of data and a shape that must show it.
ROW, ROWS, SHORT = (4099,), (2, 5_003), (257, 13)
UNSOUND = {
    "zeros for small results": (Kernel(squash, lambda x: squash(x) + 1 - 1, (), (F32, BF16)), "tiny", ROW),
    "zeros for small results in float16": (Kernel(squash, lambda x: squash(x) + 1 - 1, (), (F16,), True), "tiny", ROW),
    "through float16": (Kernel(squash, lambda x: squash(x).astype(F16), (), (F32,)), "ordinary", (3,)),
    "through bfloat16": (Kernel(squash, lambda x: squash(x).astype(BF16), (), (F16,)), "ordinary", ROW),
    "softmax through float16": (Kernel(softmax, lambda x: softmax(x.astype(F16)), (), (F32,)), "ordinary", ROWS),
    "a bias of 3 ULP": (
        Kernel(squash, lambda x: stepped(squash(x.astype(F32)).astype(x.dtype), 3), own=True),
        "ordinary",
        ROW,
    ),
    "a factor 2 to 4 ULP high": (
        Kernel(lambda x: x * 0.3, lambda x: x * 0.3 * (1 + 2**-22), (), (F32,)),
        "ordinary",
        ROW,
    ),
    "a softmax 4 ULP high": (
        Kernel(softmax, lambda x: stepped(softmax(x.astype(F32)).astype(x.dtype), 4), (-1, 1), own=True),
        "ordinary",
        SHORT,
    ),
    "narrowed toward zero": (
        Kernel(squash, lambda x: (squash(x).view(np.uint32) >> 16).astype("u2").view(BF16), (), (BF16,)),
        "ordinary",
        ROW,
    ),
    "a constant of five digits": (Kernel(np.log2, lambda x: np.log(x) * 1.4427, (0, 9), (F32,)), "ordinary", (3,)),
    "naive softplus": (
        Kernel(
            lambda x: np.logaddexp(0, x), lambda x: np.maximum(x, 0) + np.log(1 + np.exp(-np.abs(x))), (), (F32, BF16)
        ),
        "wide",
        ROW,
    ),
    "logsumexp without its last term": (
        Kernel(log_of_sum, lambda x: log_of_sum(x[:, :-1]), (-1, 1)),
        "ordinary",
        SHORT,
    ),
    "logsumexp, 3e-5 high": (Kernel(log_of_sum, lambda x: log_of_sum(x) + 3e-5, (-1, 1), (F32,)), "ordinary", SHORT),
    "naive expm1": (Kernel(np.expm1, lambda x: np.exp(x) - 1, (), (F32,)), "tiny", ROW),
    "a sine that gives up": (Kernel(np.sin, lambda x: np.sin(np.clip(x, -1e4, 1e4))), "wide", ROW),
    "a square that overflows": (
        Kernel(lambda x: x / np.sqrt(1 + x * x), lambda x: x / np.sqrt(1 + x * x), own=True),
        "wide",
        ROW,
    ),
    "a step on the wrong side": (
        Kernel(lambda x: np.where(x > 1, x / 3, x), lambda x: np.where(x >= 1, x / 3, x)),
        "special",
        (29,),
    ),
    "Reciprocal, unannounced": (SOUND["Reciprocal"]._replace(estimates=False, dtypes=(F32,)), "ordinary", (3,)),
    "zeros for long rows": (Kernel(softmax, _long_rows_zero, (-1, 1)), "ordinary", ROWS),
    "zeros for very long rows": (Kernel(softmax, _long_rows_zero, (-1, 1)), "equal", (1, 40_009)),
    "zeros for long rows, hidden": (Kernel(hidden(softmax), _long_rows_zero, (-1, 1)), "ordinary", ROWS),
    "zeros for long rows, golden": (Kernel(golden(softmax), _long_rows_zero, (-1, 1), golden=True), "ordinary", ROWS),
    "a long sum without its last term": (
        Kernel(row_sum, lambda x: row_sum(x[..., :-1]), MODERATE, (F32,)),
        "ordinary",
        ROWS,
    ),
    "a long sum in 16 bits": (Kernel(row_sum, one_by_one, (), (F16, BF16), True), "negative", ROWS),
    "variance from the squares": (
        Kernel(variance, lambda x: row_sum(x * x) / x.shape[-1] - np.square(row_sum(x) / x.shape[-1]), (), (F32,)),
        "offset",
        ROWS,
    ),
    "softmax without its maximum": (Kernel(softmax, lambda x: np.exp(x) / row_sum(np.exp(x))), "offset", SHORT),
    "a maximum that starts at 0": (
        Kernel(softmax, lambda x: (e := np.exp(x - np.maximum(x.max(-1, keepdims=True), 0))) / row_sum(e), THOUSAND),
        "sunken",
        ROWS,
    ),
    "a norm without its epsilon": (
        Kernel(rms_norm, lambda x: x / np.sqrt(row_sum(x * x) / x.shape[-1])),
        "tiny",
        SHORT,
    ),
}

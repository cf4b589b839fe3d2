"""PyTorch's operators, erring as NumPy's functions do on the arrays of rounding.py."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

import numpy as np
import torch
from torch._decomp import decomposition_table
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from opsmath.calling.tensor import Array
from opsmath.verify.rounding import Rounding

_NUMPY_NAMES = {"sub": "subtract", "mul": "multiply", "div": "divide", "pow": "power"}
# One step each, as they are in NumPy. Other functions of an element are taken apart into these.
_STEPS = {
    *("add", "sub", "mul", "div", "pow", "sqrt", "reciprocal", "exp", "exp2", "expm1", "log", "log2", "log10", "log1p"),
    *("sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh"),
    *("erf", "erfc", "hypot", "logaddexp", "logaddexp2"),
}
_EXACT = {
    *("abs", "neg", "sign", "sgn", "copysign", "heaviside", "nextafter", "maximum", "minimum", "fmax", "fmin", "floor"),
    *("ceil", "trunc", "round", "frac", "fmod", "remainder", "floor_divide", "clamp", "clamp_min", "clamp_max", "relu"),
    *("hardtanh", "max", "min", "amax", "amin", "aminmax", "cummax", "cummin", "sort", "topk", "kthvalue"),
    # These move or make values.
    *("where", "masked_fill", "masked_select", "cat", "stack", "clone", "copy", "_to_copy", "_unsafe_view", "flip"),
    *("convert_element_type", "roll", "repeat", "gather", "index", "index_select", "tril", "triu", "constant_pad_nd"),
    *("fill", "zero", "full_like", "zeros_like", "ones_like", "empty_like", "new_zeros", "new_ones", "new_full"),
    *("new_empty", "broadcast_in_dim", "view_of"),
}
_MADE_OF_STEPS = {
    *("_softmax", "_log_softmax", "logsumexp", "linalg_vector_norm", "native_layer_norm", "native_group_norm", "glu"),
    *("var", "std", "var_mean", "std_mean", "log_sigmoid_forward", "hardswish", "mse_loss"),
}


@contextmanager
def following_torch(rounding: Rounding) -> Iterator[None]:
    """Arrays that come out of torch are followed further, so a reference may mix the two."""
    to_numpy = torch.Tensor.numpy
    with (
        patch.object(torch.Tensor, "numpy", lambda tensor, **how: rounding.follow(to_numpy(tensor, **how))),
        _Erring(rounding),
    ):
        yield


class _Erring(TorchDispatchMode):  # type: ignore[misc]
    def __init__(self, rounding: Rounding) -> None:
        super().__init__()
        self._rounding = rounding

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        return False  # nothing is compiled here, and importing the compiler takes seconds

    def __torch_dispatch__(self, function: Any, types: Any, arguments: Any = (), keywords: Any = None) -> Any:
        keywords = keywords or {}
        name = function.overloadpacket.__name__.removesuffix("_")
        floats = any(map(_is_inexact, tree_leaves((arguments, keywords))))
        if function.is_view or name in _EXACT or keywords.get("rounding_mode") or not (floats or name in _STEPS):
            return function(*arguments, **keywords)
        if name in _STEPS and keywords.get("alpha", 1) == 1:
            return self._step(_NUMPY_NAMES.get(name, name), function, arguments, keywords)
        if name in ("sum", "mean", "cumsum") and arguments[0].is_floating_point():
            return self._sum(name, function, arguments, keywords)
        if name in ("mm", "bmm") and arguments[0].is_floating_point():
            return self._product(function, arguments, keywords)
        with self:
            if (result := _formula_of(name, function)(*arguments, **keywords)) is not NotImplemented:
                return result
        result = function(*arguments, **keywords)
        # A number that leaves torch is computed with out of our sight.
        self._rounding.lost_track |= isinstance(result, float) or any(map(_is_inexact, tree_leaves(result)))
        return result

    def _step(self, name: str, function: Any, arguments: Any, keywords: Any) -> Any:
        operands = [_values(x) if isinstance(x, torch.Tensor) else x for x in arguments]
        if name == "power" and isinstance(operands[1], int | float) and operands[1] == 2:
            name = "square"  # as NumPy takes x ** 2
        result = function(*arguments, **keywords)
        if _is_inexact(result):
            # In float64 even after a .float(), which would hide that the step rounds.
            wide = [torch.tensor(x) if isinstance(x, np.ndarray) else x for x in operands]
            exact = _values(function(*self._rounding.with_constants(name, wide), **keywords))
            result.copy_(torch.from_numpy(np.asarray(self._rounding.lanewise(name, operands, exact))))
        return result

    def _product(self, function: Any, arguments: Any, keywords: Any) -> Any:
        result = function(*arguments, **keywords)
        left, right = map(_values, arguments[:2])
        return result.copy_(torch.from_numpy(self._rounding.product(left, right, _values(result))))

    def _sum(self, name: str, function: Any, arguments: Any, keywords: Any) -> Any:
        terms, axes = _values(arguments[0]), arguments[1] if arguments[1:] else None
        result = function(*arguments, **keywords)
        if terms.size and _is_inexact(result):
            count = terms.size // result.numel() if name == "mean" else 1
            total = self._rounding.sum(terms, axes if axes != [] else None, _values(result) * count, name == "cumsum")
            if count > 1:
                total = self._rounding.lanewise("divide", [total, count], np.asarray(total / count))
            result.copy_(torch.from_numpy(np.asarray(total)))
        return result


def _formula_of(name: str, function: Any) -> Any:
    """It gives NotImplemented for an operator that cannot be taken apart."""
    if function is torch.ops.prims.var.default:
        return _variance
    if function is torch.ops.aten.rsqrt.default:
        return lambda x: x.sqrt().reciprocal()
    if function in (torch.ops.aten.addmm.default, torch.ops.aten.baddbmm.default):
        return lambda x, left, right, beta=1, alpha=1: alpha * (left @ right) + (beta * x if beta else 0)
    stated = name in _MADE_OF_STEPS or torch.Tag.pointwise in function.tags
    return (stated and decomposition_table.get(function)) or function.decompose


def _variance(x: torch.Tensor, axes: list[int], correction: float = 1) -> torch.Tensor:
    count = math.prod(x.shape[axis] for axis in axes)
    return (x - x.mean(axes, keepdim=True)).abs().square().sum(axes) / max(0, count - correction)


def _is_inexact(value: Any) -> bool:
    return isinstance(value, torch.Tensor) and (value.is_floating_point() or value.is_complex())


def _values(tensor: torch.Tensor) -> Array:
    """A plain array that outlives a step in place."""
    wide = torch.promote_types(tensor.dtype, torch.float64)
    values: Array = tensor.detach().to(wide, copy=True).resolve_conj().numpy()
    return values.view(np.ndarray)

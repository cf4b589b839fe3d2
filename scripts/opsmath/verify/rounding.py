"""Arrays on which NumPy's functions err as a kernel's instructions may, each time in another way."""

import math
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache, partial
from typing import Any
from unittest.mock import patch

import numpy as np
from numpy import array as copied
from numpy import asarray

from opsmath.calling.tensor import Array, float_facts, is_complex, is_float

FLOAT32 = np.dtype(np.float32)
_EXACT = {
    *("absolute", "fabs", "negative", "positive", "sign", "copysign", "conjugate", "heaviside", "nextafter", "clip"),
    *("maximum", "minimum", "fmax", "fmin", "floor", "ceil", "trunc", "rint", "fmod", "floor_divide", "remainder"),
    *("ldexp", "frexp", "modf", "divmod"),
}
_ARITHMETIC = {"add", "subtract", "multiply", "square"}
_CORRECTLY_ROUNDED = {*_ARITHMETIC, "divide", "reciprocal", "sqrt"}
_ESTIMATED = {"divide", "reciprocal", "sqrt", "power"}  # what Reciprocal and Rsqrt may stand for
ESTIMATE_ERROR = 2.0**-8
# These give plain arrays without having rounded anything.
_MOVES = {
    *("where", "select", "concatenate", "stack", "hstack", "vstack", "pad", "copy", "broadcast_to", "broadcast_arrays"),
    *("tril", "triu", "diag", "sliding_window_view", "unique"),
}
_MANY_ADDITIONS = 32  # a loop in Python, which is a sum too
_PARTIAL_SUMS = 4  # of a matrix product, which show how large its running sums grow


@cache
def unit_of(dtype: np.dtype[Any]) -> float:
    """The largest relative error of one rounding."""
    return float(float_facts(dtype).eps) / 2


def is_inexact(dtype: np.dtype[Any]) -> bool:
    return is_float(dtype) or is_complex(dtype)


def widened(array: Array) -> Array:
    if not is_inexact(array.dtype):
        return array
    wide = np.complex128 if is_complex(array.dtype) else np.float64
    return array.astype(wide if array.itemsize <= 4 else np.result_type(wide, array.dtype), copy=False)


def are_alike(values: Array) -> bool:
    """Such terms are all rounded one way as they are added to a large sum."""
    sample = np.abs(values.flat[:: values.size // 256 + 1].astype(np.complex128))
    return sample.size > 8 and bool(4 * np.unique(sample).size <= sample.size or np.ptp(sample) <= sample.max() / 8)


def keeping_subclasses() -> AbstractContextManager[object]:
    """Many a reference begins with np.asarray, which would shake us off."""
    return patch.multiple(np, asarray=np.asanyarray, array=partial(copied, subok=True))


@dataclass
class Rounding:
    """One way in which a kernel that computes in `dtype` may round, and what was seen of the formula meanwhile."""

    dtype: np.dtype[Any]
    random: np.random.Generator
    elementwise: bool = True
    estimates: bool = False  # the kernel runs Reciprocal or Rsqrt
    gain: float = 1.0

    approximates: bool = False  # it calls a function such as exp, which no kernel need get exactly
    products: int = 0  # and quotients
    lost_track: bool = False  # some of its values were computed out of our sight
    _additions: int = 0

    def follow(self, array: Any) -> Any:
        if isinstance(array, tuple | list):
            return type(array)(map(self.follow, array)) if type(array) in (tuple, list) else array
        if not isinstance(array, np.ndarray | np.generic):
            return array
        followed = asarray(array).view(Followed)
        followed.rounding = self
        return followed

    def apply(self, ufunc: np.ufunc, method: str, inputs: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        name = ufunc.__name__
        self.lost_track |= any(type(x) is np.ndarray and x.size > 1 and is_inexact(x.dtype) for x in inputs)
        operands = [_plain(x) for x in inputs]
        if method == "at":
            self.lost_track = True
            return ufunc.at(*operands)
        outs = keywords.pop("out", None)
        keywords = {key: _plain(value) for key, value in keywords.items()}
        if outs and method == "__call__" and "where" in keywords:
            keywords["out"] = tuple(copied(out) for out in outs)
        operands = [widened(x) if isinstance(x, np.ndarray) else x for x in operands]
        if name not in _EXACT and method == "__call__" and any(_is_inexact_array(x) for x in operands):
            operands = self.with_constants(name, operands)
        result = getattr(ufunc, method)(*operands, **keywords)
        if name not in _EXACT and ufunc.nout == 1:
            result = asarray(result)
            if result.dtype == object:  # np.vectorize
                result = copied(result.tolist())
            if is_inexact(result.dtype):
                result = self._rounded(ufunc, method, operands, keywords, result)
        if not outs:
            return self.follow(result)
        for out, values in zip(outs, result if ufunc.nout > 1 else [result], strict=True):
            np.copyto(asarray(out), values, casting="unsafe")
        return outs if ufunc.nout > 1 else self.follow(outs[0])

    def _rounded(
        self, ufunc: np.ufunc, method: str, operands: list[Any], keywords: dict[str, Any], result: Array
    ) -> Array:
        if method in ("__call__", "outer") and ufunc.signature is None:
            return self.lanewise(ufunc.__name__, operands, result)
        if ufunc is np.add and method in ("reduce", "accumulate") and result.dtype.kind == "f":
            terms = np.where(keywords.get("where", True), operands[0], 0.0)
            return self.sum(terms, keywords.get("axis", 0), result, running=method == "accumulate")
        if ufunc is np.matmul and result.dtype.kind == "f" and not keywords:
            return self.product(operands[0], operands[1], result)
        self.lost_track = True
        if ufunc is np.logaddexp and result.size and np.size(operands[0]) > 1:
            # A sum of exponentials rounds relative to its size, which its logarithm turns into an absolute error.
            error = unit_of(self.dtype) * (2 + np.abs(result))
            result = result + np.where(np.isfinite(error), error, 0) * self._noise(result.shape)
        return result

    def _noise(self, shape: tuple[int, ...]) -> Array:
        noise: Array = (self.random.random(shape, np.float32) - 0.5) * (2 * self.gain)
        return noise

    def with_constants(self, name: str, operands: Sequence[Any]) -> list[Any]:
        """Plain numbers among them are rounded too, unless they are exponents."""
        return [self._constant(x) if isinstance(x, float) and name != "power" else x for x in operands]

    def _constant(self, value: float) -> float:
        held = float(copied(value).astype(self.dtype)) == value
        return value if held else value * (1 + unit_of(self.dtype) * float(self._noise(())))

    def lanewise(self, name: str, operands: list[Any], result: Array) -> Array:
        self.products += name in ("multiply", "divide")
        self._additions += name == "add"
        self.lost_track |= self._additions > _MANY_ADDITIONS
        size = np.abs(result)
        if self.estimates and name in _ESTIMATED:
            error = ESTIMATE_ERROR * size
        elif name not in _CORRECTLY_ROUNDED:
            self.approximates = True
            error = 2 * unit_of(self.dtype) * size  # the manual's 1 ULP
        elif result.dtype.kind == "c":
            error = 2 * unit_of(self.dtype) * size
        else:
            rounds = result.astype(self.dtype) != result
            if name in ("add", "subtract"):  # float64 too can lose the smaller one altogether
                first, second = np.abs(operands[0]), np.abs(operands[1])
                rounds |= ((size == first) | (size == second)) & (first != 0) & (second != 0)
            error = unit_of(self.dtype) * size * rounds
        noisy: Array = result + np.where(np.isfinite(error), error, 0) * self._noise(result.shape)
        return noisy if result.dtype.kind == "c" else self._within_range(name, noisy, size)

    def _within_range(self, name: str, result: Array, size: Array) -> Array:
        facts = float_facts(self.dtype)
        if (small := size < float(facts.smallest_normal)).any():
            flushes = self.elementwise and name not in _ARITHMETIC and self.random.random() < 0.5
            result = np.where(small, 0 if flushes else result.astype(self.dtype).astype(np.float64), result)
        if self.elementwise and name == "exp":  # 1 / (1 + exp(-x)) reaches 0 early
            return np.where(size > float(facts.max), np.inf, result)
        if not self.elementwise and (name in _ARITHMETIC or name == "power"):
            return np.where(size > float(float_facts(FLOAT32).max), result * np.inf, result)
        return result

    def product(self, left: Any, right: Any, result: Array) -> Array:
        """Of two matrices, whose terms are added one after the other in float32. The sums may then be narrowed."""
        left, right = (np.where(np.isfinite(x), x, 0.0).astype(np.float64, copy=False) for x in (left, right))
        right = right[:, None] if right.ndim == 1 else right
        if not (depth := left.shape[-1]) or not result.size:
            return result
        running, peak, step = np.zeros(()), np.zeros(()), -(-depth // _PARTIAL_SUMS)
        for start in range(0, depth, step):
            running = running + left[..., start : start + step] @ right[..., start : start + step, :]
            peak = np.maximum(peak, np.abs(running))
        terms = np.sqrt(np.square(left) @ np.square(right))
        error = unit_of(FLOAT32) * math.sqrt(depth) * (peak + terms)
        if are_alike(left) and are_alike(right):
            error += unit_of(FLOAT32) * depth / 4 * peak
        if self.dtype != FLOAT32:
            error += unit_of(self.dtype) * np.abs(running)
        # In some order these overflow, and then there is no telling what comes out.
        largest = float(float_facts(FLOAT32).max)
        if terms.max() * math.sqrt(depth) > largest:
            error = np.where(np.abs(left) @ np.abs(right) > largest, np.nan, error)
        noisy: Array = result + error.reshape(result.shape) * np.copysign(self.gain, self._noise(result.shape))
        return noisy

    def sum(self, terms: Array, axis: Any, result: Array, running: bool) -> Array:
        """One term after the other in float32, which is the worst sound order; or as a tree in a narrower dtype."""
        axes = tuple(range(terms.ndim)) if axis is None or not terms.ndim else tuple(np.atleast_1d(axis))
        rows = np.moveaxis(terms, axes, range(-len(axes), 0))
        rows = rows.reshape(*rows.shape[: rows.ndim - len(axes)], -1) if terms.size else rows
        if not terms.size or rows.shape[-1] == 1:
            return result
        rows = np.where(np.isfinite(rows), rows, 0)
        if not running and self.random.random() < 0.5:
            rows = rows[..., ::-1]

        def over_row(ufunc: np.ufunc, values: Array) -> Array:
            found: Array = ufunc.accumulate(values, axis=-1) if running else ufunc.reduce(values, axis=-1)
            return found

        # Like terms all round one way, by an amount that depends on their last bits. The factor draws those anew.
        scaled = (rows * self.random.uniform(0.5, 1)).astype(np.float32)
        totals = np.cumsum(scaled, axis=-1, dtype=np.float64)
        drift = np.cumsum(scaled, axis=-1) - totals
        error = 2 * (drift if running else drift[..., -1]) * self._noise(())
        spread = unit_of(FLOAT32) * np.sqrt(over_row(np.add, np.square(totals)) + over_row(np.add, np.square(rows)))
        if self.dtype != FLOAT32:
            leaves = np.sqrt(np.log2(rows.shape[-1]) * over_row(np.add, np.square(rows)))
            spread += unit_of(self.dtype) * (2 * over_row(np.maximum, np.abs(totals)) + leaves)
        error = error + spread * self._noise(spread.shape)
        # In some order these overflow, and then there is no telling what comes out.
        error = np.where(over_row(np.add, np.abs(rows)) > float(float_facts(FLOAT32).max), np.nan, error)
        noisy: Array = result + (np.moveaxis(error, -1, axes[0]) if running else error.reshape(result.shape))
        return noisy


class Followed(np.ndarray[Any, np.dtype[Any]]):
    rounding: Rounding

    def __array_finalize__(self, source: Any) -> None:
        if isinstance(source, Followed):
            self.rounding = source.rounding

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **keywords: Any) -> Any:
        return self.rounding.apply(ufunc, method, inputs, keywords)

    def __array_function__(self, function: Callable[..., Any], types: Any, arguments: Any, keywords: Any) -> Any:
        if function is np.dot and not keywords and [np.ndim(x) for x in arguments] == [2, 2]:
            return np.matmul(*arguments)
        result = super().__array_function__(function, types, arguments, keywords)
        parts = result if isinstance(result, tuple | list) else [result]
        unseen = any(_is_inexact_array(part) and not isinstance(part, Followed) for part in parts)
        if (unseen and function.__name__ not in _MOVES) or function.__name__ in ("dot", "tensordot", "inner"):
            self.rounding.lost_track = True
        return self.rounding.follow(result) if unseen else result

    def dot(self, *arguments: Any, **keywords: Any) -> Any:
        return np.dot(self, *arguments, **keywords)

    def __getitem__(self, index: Any) -> Any:
        item = super().__getitem__(index)
        self.rounding.lost_track |= isinstance(item, np.floating)
        return item


def _is_inexact_array(value: Any) -> bool:
    return isinstance(value, np.ndarray | np.generic) and is_inexact(value.dtype)


def _plain(value: Any) -> Any:
    return asarray(value) if isinstance(value, Followed) else value

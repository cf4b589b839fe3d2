"""Where the reference's own formula goes astray in float32, the widest type that the chip computes in."""

from collections.abc import Callable, Sequence

import numpy as np

from opsmath.calling.tensor import Array, is_float
from opsmath.cases.memory import pieces
from opsmath.verify.ulp import ulp_of

_MODERATE_EXPONENT = 63  # within it, products and quotients are finite
_CANCELLED_ULP = 16  # far more than roundings add up to


def as_in_float32(actual: Array, wanted: Array, inputs: Sequence[Array], in_float32: Callable[[], Array]) -> Array:
    """`wanted`, but with the overflows and cancellations that `actual` shares with `in_float32`.

    For a * b + c with a * b past float32 and c = -inf, float64 gives -inf, and every float32 program gives NaN.
    With one input an operator can steer clear of both, and with moderate inputs of an overflow.
    """
    lanes = [x.reshape(-1) for x in inputs if is_float(x.dtype) and x.size == actual.size]
    if len(lanes) < 2 or not is_float(actual.dtype) or not is_float(wanted.dtype):
        return wanted
    got, wide, narrow = actual.reshape(-1), wanted.reshape(-1), in_float32().reshape(-1)
    result = np.empty(wide.size, np.result_type(wide, narrow))
    with np.errstate(all="ignore"):
        for piece in pieces(got.size):
            result[piece] = _shared(got[piece], wide[piece], narrow[piece], [x[piece] for x in lanes])
    return result.reshape(wanted.shape)


def is_extreme(values: Array) -> Array:
    extreme: Array = np.abs(np.frexp(values.astype(np.float64))[1]) > _MODERATE_EXPONENT
    return extreme


def _shared(got: Array, wide: Array, narrow: Array, lanes: Sequence[Array]) -> Array:
    same = (got == narrow.astype(got.dtype)) | (np.isnan(got) & np.isnan(narrow))
    extreme = np.any([is_extreme(x) for x in lanes], axis=0)
    cancelled = np.abs(narrow - wide) > _CANCELLED_ULP * ulp_of(wide, np.dtype(np.float32))
    return np.where(same & np.where(np.isfinite(narrow), cancelled, extreme), narrow, wide)

"""Where the reference's own formula overflows in float32, the widest type that the chip computes in."""

from collections.abc import Callable, Sequence

import numpy as np

from opsmath.calling.tensor import Array, is_float

_HUGE = 2.0**63  # two smaller numbers have a finite product


def with_overflows(actual: Array, wanted: Array, inputs: Sequence[Array], in_float32: Callable[[], Array]) -> Array:
    """`wanted`, but with the infinities and NaNs that both `actual` and `in_float32` give for huge inputs.

    For a * b + c with a * b past float32 and c = -inf, float64 gives -inf, and every float32 program gives NaN.
    With one input, or with moderate ones, an operator can and should steer clear of overflow.
    """
    lanes = [x.reshape(-1) for x in inputs if is_float(x.dtype) and x.size == actual.size]
    if len(lanes) < 2 or not is_float(actual.dtype):
        return wanted
    with np.errstate(all="ignore"):
        got = actual.reshape(-1).astype(np.float32)
        if (finite := np.isfinite(got)).all():
            return wanted
        huge = np.any([np.isfinite(x) & (np.abs(x.astype(np.float64)) >= _HUGE) for x in lanes], axis=0)
    if not (suspects := huge & ~finite).any():
        return wanted
    narrow = in_float32().reshape(-1)
    same = (got == narrow) | (np.isnan(got) & np.isnan(narrow))
    return np.where(suspects & same, narrow, wanted.reshape(-1)).reshape(wanted.shape)

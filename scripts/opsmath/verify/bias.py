"""Errors that are each small enough, but go one way too often to be chance."""

from typing import Any

import numpy as np

from opsmath.calling.tensor import Array
from opsmath.verify.allowance import Allowance
from opsmath.verify.ulp import ulp_of

_SAMPLE = 8192
# Equal or close results are rounded alike, so there must be many different ones, spread over most of a binade.
_COUNT_FOR_BIAS, _COUNT_FOR_ROUNDING = 100, 250
_SPREAD = 1.6
_BIASED_SHARE, _DIRECTED_SHARE, _MISROUNDED_SHARE = 0.75, 0.99, 0.15
_BIAS_ULP = 1  # the manual allows Exp, Ln, Div and Sqrt as much, in any direction
_SMALLEST = 2.0**-100


def bias_of(actual: Array, expected: Array, allowance: Allowance, absolute: float) -> tuple[str, int]:
    """What is wrong, if anything, and an element that shows it."""
    places = (
        np.arange(actual.size) if actual.size <= _SAMPLE else np.random.default_rng(0).integers(0, actual.size, _SAMPLE)
    )
    want, firsts = np.unique(expected[places].real.astype(np.float64), return_index=True)
    places = places[firsts]
    got = actual[places].astype(np.float64)
    usable = np.isfinite(want) & np.isfinite(got) & (got != 0) & (np.abs(want) > _SMALLEST)
    places, got, want = places[usable], got[usable], want[usable]
    ulps = (got - want) / ulp_of(want, actual.dtype if actual.itemsize <= 4 else np.dtype(np.float32))
    ulps[np.abs(got - want) <= absolute] = 0
    inexact = want.astype(actual.dtype) != want
    ones = np.ones(want.size)
    ways = {"upward": ones, "downward": -ones, "toward zero": -np.sign(want), "away from zero": np.sign(want)}
    if _are_varied(want[inexact], _COUNT_FOR_ROUNDING) and _shows_rounding(want[inexact], actual.dtype):
        for way, directions in ways.items():
            along = (ulps * directions)[inexact]
            if np.mean((along > 0) & (along < 1)) >= _DIRECTED_SHARE and np.mean(along > 0.5) >= _MISROUNDED_SHARE:
                return f"the results are rounded {way} instead of to the nearest", int(places[inexact][along.argmax()])
    if not allowance.estimates and _are_varied(want, _COUNT_FOR_BIAS):
        for way, directions in ways.items():
            along = ulps * directions
            bias = float(np.quantile(along, 1 - _BIASED_SHARE))
            if bias > _BIAS_ULP and bias > (
                allowed := _BIAS_ULP + allowance.shared(places, directions, bias - _BIAS_ULP)
            ):
                fault = f"the results are biased {way}: {_BIASED_SHARE:.0%} of them by {bias:.3g} ULP or more"
                typical = int(places[np.argsort(along)[along.size // 2]])
                return f"{fault}, where the roundings of a sound kernel explain {allowed:.3g}", typical
    return "", 0


def _shows_rounding(values: Array, dtype: np.dtype[Any]) -> bool:
    """Not so for x / 3: it lies only at thirds of a ULP, and a product with the rounded third takes all one way."""
    fractions = np.abs(values) / ulp_of(values, dtype) % 1
    binary = np.mean(fractions * 2**20 % 1 == 0) > 0.9
    return bool(binary) or np.unique(np.round(fractions, 3)).size >= _COUNT_FOR_BIAS


def _are_varied(values: Array, count: int) -> bool:
    if values.size < count:
        return False
    low, high = np.quantile(np.abs(values), (0.1, 0.9))
    return bool(high >= _SPREAD * low)

"""How far a result lies from its reference: in ULP, and by the ecosystem's precision standard."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from opsmath.calling.tensor import Array, float_facts, is_float


@dataclass(frozen=True)
class _Standard:
    """An element passes within atol + rtol * |reference|, and none may be off by more than both `limit` and 32 ULP."""

    rtol: float
    atol: float
    limit: float


# opbase, ops_precision_standard/experimental_standard.md. It has no row for float64, which takes that of float32.
_STANDARDS = {
    "float16": _Standard(2**-9, 2**-9, 0.1),
    "bfloat16": _Standard(2**-6, 2**-6, 1.0),
    "float32": _Standard(2**-10, 2**-16, 0.01),
    "float64": _Standard(2**-10, 2**-16, 0.01),
}
_STANDARD_ULP = 32
_STANDARD_SHARE = 0.99

# So many different numbers misrounded, nearly all one way and half of those that needed rounding, are no chance.
_BIAS_COUNT = 50
_BIAS_SHARE = 0.98
_BIAS_FREQUENCY = 0.35


@dataclass(frozen=True)
class Tolerance:
    ulp: float | None  # None leaves it to the kind of reference
    absolute: float
    reference_is_exact: Callable[[], bool]


@dataclass(frozen=True)
class Comparison:
    worst_ulp: float = 0.0
    meets_standard: bool = True
    fault: str = ""  # empty when the result is good enough
    worst_index: int = 0  # into the flat output


def compare(actual: Array, expected: Array, tolerance: Tolerance) -> Comparison:
    """`expected` has the shape of `actual`, in any dtype. NaN equals NaN, and the sign of a zero does not count."""
    actual, expected = actual.reshape(-1), expected.reshape(-1)
    with np.errstate(all="ignore"):
        if actual.dtype.kind == "c":
            parts = actual.view(np.finfo(actual.dtype).dtype), expected.astype(np.complex128).view(np.float64)
            found = _compare_floats(*parts, tolerance)
            return Comparison(found.worst_ulp, found.meets_standard, found.fault, found.worst_index // 2)
        return (_compare_floats if is_float(actual.dtype) else _compare_integers)(actual, expected, tolerance)


def ulp_of(values: Array, dtype: np.dtype[Any]) -> Array:
    """The distance between the dtype's numbers around each of the float64 values."""
    facts = float_facts(dtype)
    exponents = np.frexp(np.clip(np.abs(values), float(facts.smallest_normal), float(facts.max)))[1]
    spacing: Array = np.ldexp(1.0, exponents - 1 - facts.nmant)
    return spacing


def _compare_integers(actual: Array, expected: Array, tolerance: Tolerance) -> Comparison:
    rounded = expected.astype(actual.dtype)
    if actual.dtype.kind == "b":  # a true is 1, not any byte
        actual, rounded = actual.view(np.uint8), rounded.view(np.uint8)
    elif is_float(expected.dtype):  # what an integer cannot hold has no right answer
        limits = np.iinfo(actual.dtype)
        held = (np.trunc(expected) >= float(limits.min)) & (expected < float(limits.max + 1))
        rounded = np.where(held, rounded, actual)
    places = np.flatnonzero(actual != rounded)
    if not places.size:
        return Comparison()
    larger, smaller = np.maximum(actual[places], rounded[places]), np.minimum(actual[places], rounded[places])
    errors = (larger - smaller).view(f"u{actual.itemsize}").astype(np.float64)
    allowed = max(tolerance.ulp or 0, tolerance.absolute)
    over = int(np.count_nonzero(errors > allowed))
    fault = f"{over} of {actual.size} elements differ" + (f" by more than {allowed:g}" if allowed else "")
    return Comparison(float(errors.max()), False, fault if over else "", int(places[errors.argmax()]))


def _compare_floats(actual: Array, expected: Array, tolerance: Tolerance) -> Comparison:
    rounded = expected.astype(actual.dtype)
    bits = f"u{actual.itemsize}"
    places = np.flatnonzero(actual.view(bits) != rounded.view(bits))
    got, want = actual[places].astype(np.float64), expected[places].real.astype(np.float64)
    # Beside an overflow, infinity is the next number after the largest.
    beyond = float(float_facts(actual.dtype).max) + ulp_of(np.array(np.inf), actual.dtype)
    errors = np.abs(np.where(np.isinf(got) & np.isfinite(want), np.copysign(beyond, got), got) - want)
    errors[np.isnan(errors)] = np.inf
    ulps = errors / ulp_of(want, actual.dtype)
    # Under half a ULP is the nearest number, whatever a cast by way of float32 says.
    off = ~((got == rounded[places].astype(np.float64)) | (np.isnan(got) & np.isnan(want)) | (ulps < 0.5))
    if not off.any():
        return Comparison()
    places, got, want, errors, ulps = places[off], got[off], want[off], errors[off], ulps[off]

    standard = _STANDARDS[actual.dtype.name]
    loose = ~(errors <= standard.atol + standard.rtol * np.abs(want)) | np.isinf(errors)
    gross = (errors > standard.limit) & (ulps > _STANDARD_ULP)
    meets_standard = not gross.any() and np.count_nonzero(loose) <= (1 - _STANDARD_SHARE) * actual.size

    if tolerance.ulp is not None:
        bad, why = ulps > tolerance.ulp, f"are off by more than the tolerance of {tolerance.ulp:g} ULP"
    elif tolerance.reference_is_exact():
        bad, why = ulps > 0, "differ from an exact reference"
    elif not meets_standard:
        bad, why = gross if gross.any() else loose, "are outside the ecosystem's precision standard"
    else:
        way = _direction(got, want, ulps, int(np.count_nonzero(np.isfinite(rounded) & (rounded != expected))))
        bad, why = np.full(got.size, bool(way)), f"are rounded {way} instead of to the nearest"
    bad &= errors > tolerance.absolute
    fault = f"{np.count_nonzero(bad)} of {actual.size} elements {why}" if bad.any() else ""
    return Comparison(float(ulps.max()), bool(meets_standard), fault, int(places[np.where(bad, ulps, 0).argmax()]))


def _direction(got: Array, want: Array, ulps: Array, inexact_count: int) -> str:
    """The way in which the result was rounded, if it is what a directed rounding gives."""
    if got.size >= _BIAS_FREQUENCY * inexact_count and np.unique(want).size >= _BIAS_COUNT:
        ways = {
            "upward": got > want,
            "downward": got < want,
            "toward zero": np.abs(got) < np.abs(want),
            "away from zero": np.abs(got) > np.abs(want),
        }
        shares = {way: float(np.mean(went & (ulps < 1))) for way, went in ways.items()}
        if max(shares.values()) >= _BIAS_SHARE:
            return max(shares, key=shares.__getitem__)
    return ""

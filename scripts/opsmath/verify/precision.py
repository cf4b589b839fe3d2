"""How far a result lies from its reference: in ULP, and by the ecosystem's precision standard."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from opsmath.calling.tensor import Array, float_facts, is_float
from opsmath.cases.memory import pieces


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


@dataclass
class _Tally:
    """How many elements are bad, and the first of the worst."""

    count: int = 0
    worst: float = 0.0
    index: int = 0

    def add(self, places: Array, sizes: Array, bad: Array) -> None:
        self.count += int(np.count_nonzero(bad))
        if bad.any() and sizes[at := np.where(bad, sizes, 0).argmax()] > self.worst:
            self.worst, self.index = float(sizes[at]), int(places[at])


def _integer_errors(actual: Array, expected: Array) -> tuple[Array, Array]:
    """Where they differ, and by how much."""
    rounded = expected.astype(actual.dtype)
    if actual.dtype.kind == "b":  # a true is 1, not any byte
        actual, rounded = actual.view(np.uint8), rounded.view(np.uint8)
    elif is_float(expected.dtype):  # what an integer cannot hold has no right answer
        limits = np.iinfo(actual.dtype)
        held = (np.trunc(expected) >= float(limits.min)) & (expected < float(limits.max + 1))
        rounded = np.where(held, rounded, actual)
    places = np.flatnonzero(actual != rounded)
    larger, smaller = np.maximum(actual[places], rounded[places]), np.minimum(actual[places], rounded[places])
    return places, (larger - smaller).view(f"u{actual.itemsize}").astype(np.float64)


def _compare_integers(actual: Array, expected: Array, tolerance: Tolerance) -> Comparison:
    allowed = max(tolerance.ulp or 0, tolerance.absolute)
    off, over = _Tally(), _Tally()
    for piece in pieces(actual.size):
        places, errors = _integer_errors(actual[piece], expected[piece])
        off.add(places + piece.start, errors, errors > 0)
        over.add(places + piece.start, errors, errors > allowed)
    fault = f"{over.count} of {actual.size} elements differ" + (f" by more than {allowed:g}" if allowed else "")
    return Comparison(off.worst, False, fault if over.count else "", off.index) if off.count else Comparison()


class _Misrounded(NamedTuple):
    """The elements of one piece that are not the correctly rounded result."""

    places: Array
    got: Array
    want: Array
    errors: Array
    ulps: Array


def _misrounded(actual: Array, expected: Array) -> Iterator[_Misrounded]:
    bits = f"u{actual.itemsize}"
    for piece in pieces(actual.size):
        rounded = expected[piece].astype(actual.dtype)
        places = np.flatnonzero(actual[piece].view(bits) != rounded.view(bits))
        if not places.size:
            continue
        got, want = actual[piece][places].astype(np.float64), expected[piece][places].real.astype(np.float64)
        # Beside an overflow, infinity is the next number after the largest.
        beyond = float(float_facts(actual.dtype).max) + ulp_of(np.array(np.inf), actual.dtype)
        errors = np.abs(np.where(np.isinf(got) & np.isfinite(want), np.copysign(beyond, got), got) - want)
        errors[np.isnan(errors)] = np.inf
        ulps = errors / ulp_of(want, actual.dtype)
        # Under half a ULP is the nearest number, whatever a cast by way of float32 says.
        off = ~((got == rounded[places].astype(np.float64)) | (np.isnan(got) & np.isnan(want)) | (ulps < 0.5))
        yield _Misrounded(places[off] + piece.start, got[off], want[off], errors[off], ulps[off])


def _compare_floats(actual: Array, expected: Array, tolerance: Tolerance) -> Comparison:
    standard = _STANDARDS[actual.dtype.name]
    off, over, loose, gross = _Tally(), _Tally(), _Tally(), _Tally()
    loose_count = gross_count = 0  # the standard knows no absolute tolerance of ours
    for places, _, want, errors, ulps in _misrounded(actual, expected):
        is_loose = ~(errors <= standard.atol + standard.rtol * np.abs(want)) | np.isinf(errors)
        is_gross = (errors > standard.limit) & (ulps > _STANDARD_ULP)
        loose_count += int(np.count_nonzero(is_loose))
        gross_count += int(np.count_nonzero(is_gross))
        off.add(places, ulps, ulps > 0)
        for tally, is_bad in ((over, ulps > (tolerance.ulp or 0)), (loose, is_loose), (gross, is_gross)):
            tally.add(places, ulps, is_bad & (errors > tolerance.absolute))
    if not off.count:
        return Comparison()
    meets_standard = not gross_count and loose_count <= (1 - _STANDARD_SHARE) * actual.size

    if tolerance.ulp is not None:
        bad, why = over, f"are off by more than the tolerance of {tolerance.ulp:g} ULP"
    elif tolerance.reference_is_exact():
        bad, why = over, "differ from an exact reference"
    elif not meets_standard:
        bad, why = gross if gross_count else loose, "are outside the ecosystem's precision standard"
    else:
        way = _direction(actual, expected, off.count)
        bad, why = over if way else _Tally(), f"are rounded {way} instead of to the nearest"
    fault = f"{bad.count} of {actual.size} elements {why}" if bad.count else ""
    return Comparison(off.worst, meets_standard, fault, (bad if bad.count else off).index)


def _direction(actual: Array, expected: Array, misrounded_count: int) -> str:
    """The way in which the result was rounded, if it is what a directed rounding gives."""
    inexact_count = 0
    for piece in pieces(actual.size):
        rounded = expected[piece].astype(actual.dtype)
        inexact_count += int(np.count_nonzero(np.isfinite(rounded) & (rounded != expected[piece])))
    if misrounded_count < _BIAS_FREQUENCY * inexact_count:
        return ""
    different: set[float] = set()
    counts: Counter[str] = Counter()
    for _, got, want, _, ulps in _misrounded(actual, expected):
        if len(different) < _BIAS_COUNT:
            different.update(np.unique(want)[:_BIAS_COUNT].tolist())
        ways = {
            "upward": got > want,
            "downward": got < want,
            "toward zero": np.abs(got) < np.abs(want),
            "away from zero": np.abs(got) > np.abs(want),
        }
        counts.update({way: int(np.count_nonzero(went & (ulps < 1))) for way, went in ways.items()})
    ((way, count),) = counts.most_common(1)
    return way if len(different) >= _BIAS_COUNT and count >= _BIAS_SHARE * misrounded_count else ""

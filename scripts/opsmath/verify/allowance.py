"""The error that a sound kernel makes, estimated for the elements that are off by more than a few ULP."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from opsmath.calling.tensor import Array, float_facts, is_complex, is_float
from opsmath.verify.formula import FEWEST_SLICES, Formula, FreeAxis
from opsmath.verify.rounding import ESTIMATE_ERROR, FLOAT32, Rounding, are_alike, is_inexact, unit_of, widened
from opsmath.verify.ulp import STANDARDS, ulp_of

_ULP_IN_FLOAT32, _ULP_IN_16_BITS = 4, 2
_NEGLIGIBLE = 2.0**-120  # where exp(-x) overflows float32, x / (1 + exp(-x)) is 0 instead of this
_MARGIN = 3  # times the largest deviation seen
_SHARED_MARGIN = 1.5
_ROUNDS = 32
_CAP = 4  # times what the standard allows
# More rounds will not save a result that is this far off after the first few.
_HOPELESS_ROUND, _HOPELESS_COUNT, _HOPELESS_FACTOR = 4, 32, 500
_COSTLY_SIZE = 2**15


class Allowance:
    """`dtype` is the output's. `estimates` says that the kernel runs Reciprocal or Rsqrt."""

    def __init__(self, formula: Formula, dtype: np.dtype[Any], estimates: bool = False) -> None:
        self.formula, self.estimates = formula, estimates
        dtype = float_facts(dtype).dtype if is_complex(dtype) else dtype
        self.dtype = dtype if is_float(dtype) and dtype.itemsize == 2 else FLOAT32
        self._own_ulp = _ULP_IN_FLOAT32 if self.dtype == FLOAT32 else _ULP_IN_16_BITS
        # Nothing computes in 8 or 4 bits: such an output is a wider result, rounded once more.
        self._narrow = dtype if is_float(dtype) and dtype.itemsize == 1 else None
        self.least_ulp = self._own_ulp if self._narrow is None else 0.5

    @cached_property
    def elementwise(self) -> bool:
        return self.formula.is_elementwise()

    @cached_property
    def _free_axis(self) -> FreeAxis | None:
        """Along which only the slices in question need to be evaluated, where that saves time."""
        return self.formula.free_axis() if any(x.size > _COSTLY_SIZE for x in self.formula.arrays) else None

    def rounding(self, seed: int, gain: float = 1) -> Rounding:
        return Rounding(self.dtype, np.random.default_rng(seed), self.elementwise, self.estimates, gain)

    def approximates(self) -> bool:
        """Whether a function such as exp takes part, even if its results are exact, as in a softmax of one."""
        rounding = self.rounding(0)
        self._about(np.zeros(1, int))[0].rounded(rounding)
        return rounding.approximates

    def least(self, got: Array, want: Array) -> Array:
        """What is allowed whatever the formula is."""
        size = np.where(np.isfinite(want), np.abs(want), 0)
        allowed: Array = np.maximum(self._own_ulp * ulp_of(size, self.dtype), _NEGLIGIBLE)
        if self._narrow is not None:
            allowed += ulp_of(size, self._narrow) / 2
        if (flushed := (got == 0) & (size < float(float_facts(self.dtype).smallest_normal))).any():
            allowed = np.where(flushed & self.elementwise, np.maximum(allowed, size), allowed)
        return allowed + _CAP * ESTIMATE_ERROR * size if self.estimates else allowed

    def beyond_least(self, places: Array, needed: Array) -> Array:
        """What this formula adds at these elements. The estimate only grows, and ends once it covers what is needed."""
        allowed, open_ = np.zeros(places.size), np.arange(places.size)
        study = _Study(self, *self._about(places))
        for number in range(_ROUNDS):
            for found in study.allowances(number):
                allowed[open_] = np.maximum(allowed[open_], found)
                if (allowed[open_] >= needed[open_]).all():
                    return allowed
            if number >= _HOPELESS_ROUND and self._is_hopeless(needed > _HOPELESS_FACTOR / number**2 * allowed, number):
                break
            left = allowed < needed
            if (self.elementwise or self._free_axis) and 2 * np.count_nonzero(left) <= open_.size:
                open_ = np.flatnonzero(left)
                study = _Study(self, *self._about(places[open_]))
        return allowed

    def _is_hopeless(self, far_off: Array, number: int) -> bool:
        """A few elements may just lie at a step, which only some rounds cross."""
        costly = not self.elementwise and any(x.size > _COSTLY_SIZE for x in self.formula.arrays)
        if costly and number >= 3 * _HOPELESS_ROUND:
            return bool(far_off.any())
        return int(np.count_nonzero(far_off)) >= max(_HOPELESS_COUNT, 0.75 * far_off.size)

    def explain(self, error: float, least: float, more: float) -> str:
        """The figures are in ULP."""
        if not math.isfinite(error):
            return "No rounding explains that"
        whose = "any kernel that uses Reciprocal or Rsqrt" if self.estimates else "any kernel"
        return (
            f"That is {error:.4g} ULP off, and {least + more:.3g} are allowed: {least:.3g} to {whose}, and {more:.3g} "
            f"for what rounding to {self.dtype.name} does to the reference's steps and inputs there"
        )

    def _about(self, places: Array) -> tuple[Formula, Array | slice]:
        """What to evaluate for these elements, and where they are in its result."""
        if self.elementwise:
            return self.formula.at(places), slice(None)
        if (axis := self._free_axis) is None:
            return self.formula, places
        shape = self.formula.wanted.shape
        length, inner = shape[axis.of_output], math.prod(shape[axis.of_output + 1 :])
        outer, rest = np.divmod(places, length * inner)
        along, within = np.divmod(rest, inner)
        chosen = np.arange(length) < FEWEST_SLICES
        chosen[along] = True
        indices, positions = np.flatnonzero(chosen), np.cumsum(chosen) - 1
        return self.formula.slices(axis, indices), (outer * indices.size + positions[along]) * inner + within

    def shared(self, places: Array, directions: Array, needed: float) -> float:
        """In ULP, how far most of these elements may be off in one direction: a rounded constant moves all."""
        study = _Study(self, *self._about(places))
        steps = ulp_of(study.size, self.dtype)
        own, allowed = float(np.median(study.own_error / steps)), 0.0
        if self.elementwise:  # another formula has other constants
            allowed = float(np.median(unit_of(self.dtype) * study.slope(0, together=True) / steps))
        for number in range(_ROUNDS):
            deviation, undefined = study.deviation(number)
            typical = np.median(np.where(undefined, np.inf, np.abs(deviation) + study.of_hidden_sums(number)) / steps)
            shift = abs(np.median(deviation.real * directions / steps))
            allowed = max(allowed, typical, _SHARED_MARGIN * shift - 0.5)
            if own + allowed >= needed:
                break
        return own + allowed

    def may_flip(self, places: Array) -> Array:
        """Which elements of an integer or bool output lie at a step that the rounding of floats can cross."""
        flips = np.zeros(places.size, bool)
        if not any(is_inexact(x.dtype) for x in self.formula.arrays):
            return flips
        formula, where = self._about(places)
        wanted = formula.wanted.reshape(-1)[where]
        for number in range(_ROUNDS):
            result = formula.rounded(self.rounding(number, 2 * _MARGIN), follows_integers=False)
            if result is not None:
                flips |= result[where].astype(np.int64) != wanted.astype(np.int64)
            if flips.all() or (number >= _HOPELESS_ROUND and places.size >= _HOPELESS_COUNT and not flips.any()):
                break
        return flips


class _Study:
    """How some elements of a formula vary."""

    def __init__(self, allowance: Allowance, formula: Formula, where: Array | slice) -> None:
        self._allowance, self._formula, self._where = allowance, formula, where
        self._whole = allowance.formula
        self._dtype, self._elementwise = allowance.dtype, allowance.elementwise
        wanted = widened(formula.wanted.reshape(-1)[where])
        precise = formula.precisely() if formula.reference.golden else None
        self._wanted = wanted if precise is None else widened(precise[where])
        self.own_error = _finite(np.abs(self._wanted - wanted))
        self.size = _finite(np.abs(wanted).astype(np.float64))
        self._cap = _CAP * STANDARDS[self._dtype.name].allows(self.size)
        self._hides_sums = self._lost_track = False
        self._slopes: dict[int, Array] = {}

    def allowances(self, number: int) -> Iterator[Array]:
        """The cheapest first."""
        deviation, undefined = self.deviation(number)
        yield np.where(undefined, np.inf, self.own_error + _MARGIN * np.abs(deviation))
        # A kernel may follow another formula. The cap holds sin(2^31) and a 16-bit softmax of 1000 to an answer.
        slope = _MARGIN * self.slope(number)
        conditioning = np.minimum(unit_of(self._dtype) * slope, self._cap)
        if not self._elementwise:
            conditioning = np.maximum(conditioning, unit_of(FLOAT32) * slope)
        yield self.own_error + conditioning + self.of_hidden_sums(number)
        if self._lost_track and (error := self._formula.float32_error(number)) is not None:
            yield self.own_error + _MARGIN * _finite(error[self._where])

    def deviation(self, number: int) -> tuple[Array, Array]:
        """From one rounded evaluation; and where float32 overflows on the way, so that no result can be asked for."""
        rounding = self._allowance.rounding(number)
        result = self._formula.rounded(rounding)
        self._lost_track = rounding.lost_track
        self._hides_sums = rounding.lost_track and not self._elementwise
        result = self._wanted if result is None else result[self._where]
        changed = ~np.isfinite(result) & (result != self._wanted) & ~(np.isnan(result) & np.isnan(self._wanted))
        floats = sum(is_float(x.dtype) for x in self._formula.arrays)
        # (a * b) * c may overflow where a * (b * c) does not, and a kernel may take either.
        any_order = floats >= 2 and (rounding.products >= 2 or (rounding.lost_track and floats >= 3))
        return _finite(result - self._wanted), (changed & (not self._elementwise)) | (any_order and self._extreme)

    @cached_property
    def _extreme(self) -> Array | bool:
        extreme = self._formula.depends_on_extremes()
        return False if extreme is None else extreme[self._where]

    def slope(self, number: int, together: bool = False) -> Array:
        if number not in self._slopes or together:
            slope = self._formula.slope(number, together)
            self._slopes = {number: np.zeros(self.size.size) if slope is None else _finite(slope[self._where])}
        return self._slopes[number]

    def of_hidden_sums(self, number: int) -> Array:
        """Where we cannot see the formula, it may hold a sum as long as any that its shapes allow."""
        if not self._hides_sums:
            return np.zeros(self.size.size)
        outputs = self._whole.wanted.size
        count = max((max(x.size // outputs, *x.shape, 1) for x in self._whole.arrays), default=1)
        scale = self.size + self.slope(number)
        by_chance = 2 * math.sqrt(count) * unit_of(FLOAT32) * scale
        one_way = count / 2 * unit_of(FLOAT32) * scale
        if not any(map(are_alike, self._whole.arrays)):
            one_way = np.minimum(one_way, STANDARDS["float32"].allows(self.size))
        as_a_tree = math.sqrt(math.log2(count)) * unit_of(self._dtype) * self.size
        allowed: Array = np.maximum(by_chance, one_way) + as_a_tree
        return allowed


def _finite(values: Array) -> Array:
    return np.where(np.isfinite(values), values, 0)

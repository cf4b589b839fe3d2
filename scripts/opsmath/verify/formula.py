"""One output of a reference on the inputs of a case, evaluated in the ways that show how much it may vary."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from opsmath.calling.tensor import Array, is_float
from opsmath.cases import pytorch
from opsmath.cases.reference import Input, Reference, map_input
from opsmath.verify.float32 import is_extreme
from opsmath.verify.rounding import FLOAT32, Followed, Rounding, is_inexact, keeping_subclasses, unit_of, widened

_PROBE = 61
_PROBED_SLICES = 8
FEWEST_SLICES = 64  # that stand for a formula, so that a reference that loops over them still shows a loop


class FreeAxis(NamedTuple):
    """Each slice of the output along it comes from the same slice of the inputs, as a row of a softmax does."""

    of_inputs: int  # counted from the back
    of_output: int


@dataclass(frozen=True)
class Formula:
    """Each evaluation gives the flat output, or None if the reference does not take such inputs."""

    reference: Reference
    inputs: Sequence[Input]
    attributes: Mapping[str, Any]
    dtypes: Sequence[str]
    output: int
    wanted: Array

    @property
    def arrays(self) -> list[Array]:
        return [x for item in self.inputs if item is not None for x in (item if isinstance(item, list) else [item])]

    def at(self, places: Array) -> "Formula":
        """An elementwise formula, for these elements alone."""

        def picked(x: Array) -> Array:
            if x.size == 1:
                return x.reshape(x.shape[:1])
            lane: Array = np.broadcast_to(x, self.wanted.shape).flat[places]
            return lane

        return replace(self._with(picked), wanted=self.wanted.flat[places])

    def is_elementwise(self) -> bool:
        """Found by trying: some elements give alone what they gave in the whole, whatever their neighbours are."""
        if self.reference.is_elementwise:
            return True
        random = np.random.default_rng(0)
        try:
            some = self.at(random.integers(0, self.wanted.size, _PROBE))
        except ValueError:
            return False
        if all(x.size == 1 for x in some.arrays):
            return self.wanted.size == 1
        if not _agree(some._evaluate(some.reference, some.inputs), some.wanted):
            return False
        varied = some._with(lambda x: (x * random.uniform(0.5, 1, x.shape)).astype(x.dtype))
        first = varied.at(np.arange(_PROBE // 2))
        whole, part = (each._evaluate(each.reference, each.inputs) for each in (varied, first))
        return whole is not None and _agree(part, whole[: _PROBE // 2])

    def slices(self, axis: FreeAxis, indices: Array) -> "Formula":
        length = self.wanted.shape[axis.of_output]

        def taken(x: Array) -> Array:
            has_axis = x.ndim >= -axis.of_inputs and x.shape[axis.of_inputs] == length
            return x.take(indices, axis.of_inputs) if has_axis else x

        return replace(self._with(taken), wanted=self.wanted.take(indices, axis.of_output))

    def free_axis(self) -> FreeAxis | None:
        """The longest. It is found by trying, as in `is_elementwise`."""
        shape = max(self.arrays, key=np.size).shape if self.arrays else ()
        pairs = [
            FreeAxis(at - len(shape), out)
            for at, length in sorted(enumerate(shape), key=lambda pair: -pair[1])
            for out, own in enumerate(self.wanted.shape)
            if own == length > FEWEST_SLICES
        ]
        return next(filter(self._is_free, pairs), None)

    def _is_free(self, axis: FreeAxis) -> bool:
        random = np.random.default_rng(0)
        some = self.slices(axis, random.choice(self.wanted.shape[axis.of_output], _PROBED_SLICES, replace=False))
        if not _agree(some._evaluate(some.reference, some.inputs), some.wanted.reshape(-1)):
            return False
        varied = some._with(lambda x: (x * random.uniform(0.5, 1, x.shape)).astype(x.dtype))
        if (whole := varied._evaluate(varied.reference, varied.inputs)) is None:
            return False
        varied = replace(varied, wanted=whole.reshape(varied.wanted.shape))
        last = varied.slices(axis, np.arange(_PROBED_SLICES // 2, _PROBED_SLICES))
        return _agree(last._evaluate(last.reference, last.inputs), last.wanted.reshape(-1))

    def float32_error(self, seed: int) -> Array | None:
        """The reference's own, when it is given float32 inputs. Only seed 0 leaves their last bits as they are."""
        random = np.random.default_rng(seed)

        def jittered(x: Array) -> Array:
            steps = random.integers(-4, 5, x.shape) * bool(seed)
            return (widened(x) * (1 + unit_of(FLOAT32) * steps)).astype(np.float32) if is_float(x.dtype) else x

        nearby = self._with(jittered)
        narrow = nearby._evaluate(partial(self.reference, floats=np.float32), nearby.inputs)
        wide = nearby.precisely()
        return None if narrow is None or wide is None else np.abs(widened(narrow) - widened(wide))

    def precisely(self) -> Array | None:
        """In float64, which a golden function is not otherwise given."""
        return self._widely(lambda x: x)

    def depends_on_extremes(self) -> Array | None:
        """Which elements are touched by an input so large or small that a product with it may leave float32."""

        def with_extremes_as(value: float) -> Array | None:
            return self._widely(
                lambda x: np.where(is_extreme(x), value, np.where(np.isfinite(x), x, 1)) if is_float(x.dtype) else x
            )

        if not any(is_float(x.dtype) and is_extreme(x).any() for x in self.arrays):
            return None
        marked, unmarked = with_extremes_as(np.nan), with_extremes_as(0.5)
        return None if marked is None or unmarked is None else np.isnan(marked) & ~np.isnan(unmarked)

    def rounded(self, rounding: Rounding, follows_integers: bool = True) -> Array | None:
        with _following_torch(rounding), keeping_subclasses():
            result = self._widely(lambda x: rounding.follow(x) if follows_integers or is_inexact(x.dtype) else x)
        rounding.lost_track |= not isinstance(result, Followed)
        return None if result is None else np.asarray(result)

    def slope(self, seed: int, together: bool = False) -> Array | None:
        """The change for a relative change of 1 in each float input and attribute, by chance up or down.

        Seed 0 moves all upward, and `together` all away from zero. It is taken beside the inputs, so that a step in
        the function right at them does not count.
        """

        def moved(step: float, keep_dtypes: bool) -> Array | None:
            random = np.random.default_rng(seed)

            def move(x: Array) -> Array:
                if not is_inexact(x.dtype):
                    return x.copy()
                way = 1 if together else random.integers(0, 2, x.shape, np.int8) * 2 - 1 if seed else np.sign(x.real)
                return np.asarray(widened(x) * (1 + step * widened(np.asarray(way, np.float32))), x.dtype)

            floats = {k: float(move(np.array(v))) for k, v in self.attributes.items() if _is_fraction(v)}
            formula = replace(self, attributes={**self.attributes, **floats})
            if keep_dtypes:
                return formula._evaluate(self.reference.apply, self._with(move).inputs)
            return formula._widely(move)

        own = max((unit_of(x.dtype) for x in self.arrays if is_float(x.dtype)), default=0)
        for unit, keep_dtypes in ((unit_of(FLOAT32), False), (own, True)):
            if unit and (near := moved(2 * unit, keep_dtypes)) is not None:
                far = moved(4 * unit, keep_dtypes)
                return None if far is None else np.abs(widened(far) - widened(near)) / (2 * unit)
        return None

    def _with(self, change: Callable[[Array], Array]) -> "Formula":
        return replace(self, inputs=[map_input(value, lambda x: np.asanyarray(change(x))) for value in self.inputs])

    def _widely(self, change: Callable[[Array], Array]) -> Array | None:
        wide = replace(self, dtypes=["float64" if "float" in name else name for name in self.dtypes])
        return wide._evaluate(self.reference.apply, self._with(lambda x: change(np.array(widened(x)))).inputs)

    def _evaluate(self, call: Callable[..., list[Array]], inputs: Sequence[Input]) -> Array | None:
        try:
            result = call(inputs, self.attributes, self.dtypes)[self.output]
        except MemoryError:
            raise
        except Exception:
            return None
        return result.reshape(-1) if result.size == self.wanted.size else None


def _following_torch(rounding: Rounding) -> AbstractContextManager[None]:
    if not pytorch.is_loaded():
        return nullcontext()
    from opsmath.verify.torch_steps import following_torch

    return following_torch(rounding)


def _is_fraction(value: Any) -> bool:
    """A whole number may be an exponent or a mode, which has no neighbours."""
    return isinstance(value, float) and not value.is_integer()


def _agree(first: Array | None, second: Array) -> bool:
    """Up to the last bits, in which NumPy's vector and scalar loops may differ."""
    if first is None:
        return False
    slack = 8 * unit_of(second.dtype) if is_float(second.dtype) else 1e-14
    return bool(np.allclose(widened(first), widened(second), slack, 0, equal_nan=True))

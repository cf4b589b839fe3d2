"""The tensors of a case: their values, their shapes, and their place on the device between poisoned fences."""

import dataclasses
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from opsmath.calling.operator import items_of
from opsmath.calling.runtime import Runtime
from opsmath.calling.tensor import Array, Tensor, numpy_dtype
from opsmath.model import Operator, Parameter
from opsmath.settings import Shape
from opsmath.verify.case import Case, Layout
from opsmath.verify.data import make_values
from opsmath.verify.memory import pieces
from opsmath.verify.reference import Input

# Bytes that make huge numbers in every dtype, so that a result is seldom taken for them.
POISON, OTHER_POISON = 0x7B, 0xF9
_FENCE_BYTES = 512
_OFFSET = 3  # elements, which is aligned to nothing


def dtypes_of(operator: Operator, case: Case) -> dict[str, np.dtype[Any]]:
    return {parameter.name: numpy_dtype(name) for parameter, name in zip(operator.tensors, case.dtypes, strict=True)}


def as_operand(parameter: Parameter, items: list[Any]) -> Any:
    several = parameter.presence == "dynamic" or parameter.passing == "scalar_list"
    return items if several else next(iter(items), None)


def make_inputs(operator: Operator, case: Case) -> dict[str, Input]:
    dtypes = dtypes_of(operator, case)
    inputs: dict[str, Input] = {}
    position = 0
    for parameter in operator.inputs:
        name, dtype = parameter.name, dtypes[parameter.name]
        bounds = case.ranges.get(name, ())
        arrays: list[Array] = []
        if name in case.values:
            constant = np.array(case.values[name]).astype(dtype)
            if parameter.passing == "scalar_list":
                arrays = [np.array(item) for item in constant.reshape(-1)]
            elif name in case.shapes:
                arrays = [np.resize(constant, shape) for shape in case.shapes_of(name)]
            else:
                arrays = [np.atleast_1d(constant) if parameter.passing == "array" else constant]
        elif name in case.shapes:
            for shape in case.shapes_of(name):
                array = make_values(dtype, shape, case.data, bounds, case.seed, position)
                arrays.append(np.broadcast_to(array[:1], shape) if case.layout == "expanded" and shape else array)
                position += 1
        elif parameter.passing.startswith("scalar") and parameter.presence != "optional":
            arrays = [make_values(dtype, (), "ordinary", bounds, case.seed, len(operator.inputs) + len(inputs))]
        inputs[name] = as_operand(parameter, arrays) if arrays else None
    return inputs


def placeholders(operator: Operator, case: Case) -> dict[str, Any]:
    """The inputs, with no memory behind those that have a shape."""
    dtypes = dtypes_of(operator, case)
    shaped = {name for name in case.shapes if name not in case.values}
    small = dataclasses.replace(case, shapes={k: v for k, v in case.shapes.items() if k not in shaped})
    operands: dict[str, Any] = make_inputs(operator, small)
    for parameter in operator.inputs:
        if (name := parameter.name) in shaped:
            tensors = [Tensor.placeholder(shape, dtypes[name]) for shape in case.shapes_of(name)]
            operands[name] = as_operand(parameter, tensors)
    return operands


def broadcast_shape(inputs: Sequence[Any]) -> Shape:
    shapes = [item.shape for operand in inputs for item in items_of(operand)]
    try:
        return np.broadcast_shapes(*shapes)
    except ValueError:
        return tuple(max(shapes, key=math.prod))


class Staged:
    """A tensor on the device, in a storage that is poison wherever the tensor's own values are not."""

    def __init__(
        self,
        runtime: Runtime,
        dtype: np.dtype[Any],
        shape: Shape,
        layout: Layout,
        values: Array | None,
        poison: int = POISON,
    ) -> None:
        view = _view(Tensor.placeholder(shape, dtype), layout)
        self._fence = _FENCE_BYTES // dtype.itemsize
        self._view = view
        self._values, self._poison = values, poison
        image = np.full((view.storage + 2 * self._fence) * dtype.itemsize, poison, np.uint8).view(dtype)
        if values is not None:
            self._within(image)[...] = values
        self._whole = Tensor.upload(runtime, image)
        inner = self._whole.part(self._fence, (view.storage,))
        self.tensor = dataclasses.replace(view, address=inner.address, memory=inner.memory)

    def is_unchanged(self) -> bool:
        assert self._values is not None
        values, fenced = self.fetch()
        now, before = (np.ascontiguousarray(array).reshape(-1).view(np.uint8) for array in (values, self._values))
        return fenced and all(np.array_equal(now[piece], before[piece]) for piece in pieces(now.size))

    def fetch(self) -> tuple[Array, bool]:
        """The tensor's values, and whether all around them is as it was."""
        after = self._whole.download()
        values = self._within(after)
        if self._view.fills_storage:
            around = np.concatenate([after[: self._fence], after[-self._fence :]])
        else:
            values, around = values.copy(), after
            self._within(around)[...] = np.full(after.itemsize, self._poison, np.uint8).view(after.dtype)[0]
        return values, bool(around.view(np.uint8).min() == around.view(np.uint8).max() == self._poison)

    def _within(self, storage: Array) -> Array:
        return self._view.view_of(storage[self._fence :])


def poisoned(values: Array, poison: int) -> Array:
    """Which elements are the poison, bit for bit."""
    width = min(values.itemsize, 8)
    words = values.reshape(-1).view(f"u{width}")[:: values.itemsize // width]
    matches: Array = words == np.full(width, poison, np.uint8).view(words.dtype)[0]
    return matches


def _view(dense: Tensor, layout: Layout) -> Tensor:
    shape, strides, size = dense.shape, dense.strides, dense.size
    if not size or layout == "contiguous":
        return dense
    views: dict[Layout, tuple[Shape, int, int]] = {
        "offset": (strides, _OFFSET, size + 2 * _OFFSET),
        "strided": (tuple(2 * stride for stride in strides), 1, 2 * size + 1),
        "transposed": (Tensor.placeholder(shape[::-1], dense.dtype).strides[::-1], 0, size),
        "reversed": (tuple(-stride for stride in strides), size - 1, size),
        "expanded": ((0, *strides[1:])[: len(shape)], 0, math.prod(shape[1:])),
    }
    return Tensor(dense.dtype, shape, *views[layout])

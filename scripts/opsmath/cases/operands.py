"""The tensors of a case: their values and their shapes."""

import dataclasses
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from opsmath.calling.operator import items_of
from opsmath.calling.tensor import Array, Tensor, numpy_dtype
from opsmath.cases.case import Case
from opsmath.cases.data import make_values
from opsmath.cases.reference import Input
from opsmath.operator.model import Operator, Parameter, Shape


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

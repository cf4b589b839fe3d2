"""The tensors of a profiled call, on the device."""

import dataclasses
import math
from typing import Any

from opsmath.calling.operator import items_of
from opsmath.calling.runtime import Runtime
from opsmath.calling.tensor import Tensor
from opsmath.cases.case import Case
from opsmath.cases.data import PERIOD
from opsmath.cases.operands import as_operand, dtypes_of, make_inputs, ranges_of
from opsmath.cases.outputs import OutputShapes
from opsmath.operator.model import Operator, Shape
from opsmath.profile.paging import Contents


def tensor_bytes(operator: Operator, case: Case, outputs: OutputShapes) -> int:
    shapes = {name: case.shapes_of(name) for name in case.shapes} | outputs
    dtypes = dtypes_of(operator, case)
    return sum(math.prod(shape) * dtypes[name].itemsize for name, group in shapes.items() for shape in group)


def device_operands(runtime: Runtime, operator: Operator, case: Case, outputs: OutputShapes) -> dict[str, Any]:
    operands: dict[str, Any] = make_inputs(operator, case)
    dtypes = dtypes_of(operator, case)
    for parameter in operator.inputs:
        if parameter.passing == "tensor":
            tensors = [Tensor.upload(runtime, array) for array in items_of(operands[parameter.name])]
            operands[parameter.name] = as_operand(parameter, tensors) if tensors else None
    for parameter in operator.outputs:
        tensors = [Tensor.empty(runtime, shape, dtypes[parameter.name]) for shape in outputs[parameter.name]]
        operands.setdefault(parameter.name, as_operand(parameter, tensors))
    return operands


def hollow_operands(
    runtime: Runtime, operator: Operator, case: Case, outputs: OutputShapes
) -> tuple[dict[str, Any], list[Contents]]:
    """As device_operands, but the large tensors have only addresses. Also gives what belongs in those."""

    def shortened(shape: Shape) -> Shape:
        """Made-up values repeat after this many, unless a task prepares them."""
        return (PERIOD,) if math.prod(shape) > PERIOD and not case.prepared_by else shape

    inputs = [each for each in operator.inputs if each.passing == "tensor" and each.name in case.shapes]
    shapes = {**case.shapes, **{each.name: tuple(map(shortened, case.shapes_of(each.name))) for each in inputs}}
    short = dataclasses.replace(case, shapes=shapes, ranges=ranges_of(operator, case))
    operands = device_operands(runtime, operator, short, outputs)
    contents = []

    def hollow(tensor: Tensor, pattern: bytes = b"") -> Tensor:
        contents.append(Contents(tensor.address, tensor.size * tensor.dtype.itemsize, pattern))
        return tensor

    for parameter in inputs:
        tensors = [
            tensor
            if tensor.shape == shape
            else hollow(Tensor.empty(runtime, shape, tensor.dtype), tensor.download().tobytes())
            for tensor, shape in zip(items_of(operands[parameter.name]), case.shapes_of(parameter.name), strict=True)
        ]
        operands[parameter.name] = as_operand(parameter, tensors)
    for name in outputs.keys() - {parameter.name for parameter in operator.inputs}:
        for tensor in items_of(operands[name]):
            if tensor.size > PERIOD:
                hollow(tensor)
    return operands, contents

"""The tensors of a profiled call, on the device."""

from typing import Any

from opsmath.calling.operator import items_of
from opsmath.calling.runtime import Runtime
from opsmath.calling.tensor import Tensor
from opsmath.cases.case import Case
from opsmath.cases.operands import as_operand, dtypes_of, make_inputs
from opsmath.cases.outputs import OutputShapes
from opsmath.operator.model import Operator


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

"""The tensors of a profiled call, on the device."""

from typing import Any

from opsmath.calling.operator import items_of
from opsmath.calling.runtime import Runtime
from opsmath.calling.tensor import Tensor
from opsmath.errors import UsageError
from opsmath.model import Operator
from opsmath.settings import Shape
from opsmath.verify.case import Case
from opsmath.verify.operands import as_operand, broadcast_shape, dtypes_of, make_inputs, placeholders
from opsmath.verify.subject import Bench
from opsmath.verify.trial import EndOfTrialError, output_shapes

OutputShapes = dict[str, list[Shape]]


def outputs_of(bench: Bench, case: Case) -> OutputShapes:
    inputs = placeholders(bench.operator, case)
    try:
        shapes = output_shapes(bench, case, inputs)
    except EndOfTrialError as end:
        message = f"{bench.operator.name} refuses these shapes: {end.outcome.faults[0].message}"
        if not bench.subject.checks_shapes:
            flags = " ".join(f"--shape={parameter.name}=N,N" for parameter in bench.operator.outputs)
            message += f"\nTo do without its infershape, give {flags}"
        raise UsageError(message) from None
    return shapes or {parameter.name: [broadcast_shape(list(inputs.values()))] for parameter in bench.operator.outputs}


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

"""What the OpDef of a task's operator says."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from opsmath.base.dtypes import BY_NAME
from opsmath.base.errors import UsageError
from opsmath.cases.tasks.calls import Call
from opsmath.cases.tasks.proto import Task, TaskTensor
from opsmath.chips import SOCS
from opsmath.operator.model import Attribute, AttrValue, Operator, Parameter, Presence
from opsmath.operator.names import snake_case, type_of

_EMPTY: dict[str, AttrValue] = {"int": 0, "float": 0.0, "bool": False, "string": "", "list_int": (), "list_float": ()}


def operator_of(name: str, task: Task, calls: Sequence[Call]) -> Operator:
    """Raises UsageError for what an OpDef with generated aclnn functions cannot say."""
    for each in (each for each in task.outputs if each.optional):
        raise UsageError(f"the output '{each.name}' of {task.name} is optional, which --genop does not write")
    for each in (each for each in task.inputs if each.optional and each.is_list):
        raise UsageError(f"the input '{each.name}' of {task.name} is an optional list, which an OpDef cannot declare")
    columns = dict(zip(task.inputs, zip(*_rows(task, calls), strict=True), strict=True))

    def parameter(tensor: TaskTensor, dtypes: Sequence[str]) -> Parameter:
        presence: Presence = "dynamic" if tensor.is_list else "optional" if tensor.optional else "required"
        return Parameter(
            snake_case(tensor.name), presence, tuple(map(BY_NAME.__getitem__, dtypes)), ("ND",) * len(dtypes)
        )

    def output(tensor: TaskTensor) -> Parameter:
        """It has the dtype of the input that is declared alike, or else of the first that fits, or its own first."""
        fitting = [each for each in task.inputs if set(columns[each]) <= set(tensor.dtypes)]
        source = min(fitting, key=lambda each: set(each.dtypes) != set(tensor.dtypes), default=None)
        return parameter(tensor, columns[source] if source else tensor.dtypes[:1] * len(columns[task.inputs[0]]))

    inputs = tuple(parameter(tensor, dtypes) for tensor, dtypes in columns.items())
    attributes = tuple(_attribute(attribute, task, calls) for attribute in task.attributes)
    return Operator(name, type_of(name), inputs, tuple(map(output, task.outputs)), attributes, SOCS)


def _rows(task: Task, calls: Sequence[Call]) -> list[tuple[str, ...]]:
    """proto.yaml does not say which dtypes go together. There is a row for each that it lists, and for each case."""

    def completed(given: dict[str, str]) -> tuple[str, ...]:
        leader = next(iter(given.values()))
        return tuple(given.get(t.name, leader if leader in t.dtypes else t.dtypes[0]) for t in task.inputs)

    first = task.inputs[0]
    rows = [completed(dict(call.dtypes)) for call in calls]
    for index, tensor in enumerate(task.inputs):
        for dtype in tensor.dtypes:
            if all(row[index] != dtype for row in rows):
                rows.append(completed({tensor.name: dtype}))
    order = [*first.dtypes, *(row[0] for row in rows)]
    return sorted(dict.fromkeys(rows), key=lambda row: order.index(row[0]))


def _attribute(attribute: Attribute, task: Task, calls: Sequence[Call]) -> Attribute:
    if attribute.kind not in _EMPTY:
        raise UsageError(
            f"the attribute '{attribute.name}' of {task.name} is a {attribute.kind}, which --genop does not write"
        )
    if attribute.kind.endswith("float") and not all(map(math.isfinite, np.ravel(np.array(attribute.default or 0)))):
        raise UsageError(f"the default of the attribute '{attribute.name}' of {task.name} is not finite")
    renamed = replace(attribute, name=snake_case(attribute.name))
    if attribute.default is not None:
        return renamed
    required = attribute.required or (bool(calls) and all(attribute.name in call.attributes for call in calls))
    return replace(renamed, required=required, default=None if required else _EMPTY[attribute.kind])

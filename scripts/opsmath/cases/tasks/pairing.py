"""Which of an OpDef's names each of a task's stands for, and so the task's calls as the operator's cases."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from opsmath.base.errors import UsageError
from opsmath.cases.case import Case
from opsmath.cases.cells import attribute_value, finished, text_of
from opsmath.cases.namesakes import namesakes
from opsmath.cases.tasks.calls import Call, calls_of
from opsmath.cases.tasks.proto import Task
from opsmath.operator.model import Operator
from opsmath.operator.names import folded


@dataclass(frozen=True)
class Pairing:
    """From the task's names to the operator's. An attribute may stand for one of its inputs."""

    inputs: dict[str, str]
    attributes: dict[str, str]
    outputs: dict[str, str]

    @property
    def renamings(self) -> list[str]:
        pairs = (pair for names in (self.inputs, self.attributes, self.outputs) for pair in names.items())
        return [f"{theirs} is {ours}" for theirs, ours in pairs if folded(theirs) != folded(ours)]


def pairing_of(task: Task, operator: Operator) -> Pairing:
    """By name, and then by position."""
    if len(task.outputs) != len(operator.outputs):
        theirs, ours = (", ".join(_names(each.outputs)) or "nothing" for each in (task, operator))
        raise UsageError(f"the task {task.name} gives {theirs}, and {operator.name} gives {ours}")
    attributes = namesakes(_names(task.attributes), _names(operator.attributes))
    attributes |= namesakes(_unpaired(task.attributes, attributes), _names(operator.inputs))
    left = [each for each in task.attributes if each.name not in attributes]
    free = [each for each in operator.attributes if each.name not in attributes.values()]
    if [each.kind for each in left] == [each.kind for each in free]:
        attributes |= zip(_names(left), _names(free), strict=True)
    inputs = [each for each in operator.inputs if each.name not in attributes.values()]
    return Pairing(_paired(task.inputs, inputs), attributes, _paired(task.outputs, operator.outputs))


def _names(items: Sequence[Any]) -> list[str]:
    return [item.name for item in items]


def _unpaired(items: Sequence[Any], pairs: dict[str, str]) -> list[str]:
    return [name for name in _names(items) if name not in pairs]


def _paired(theirs: Sequence[Any], ours: Sequence[Any]) -> dict[str, str]:
    pairs = namesakes(_names(theirs), _names(ours))
    free = [name for name in _names(ours) if name not in pairs.values()]
    return pairs | dict(zip(_unpaired(theirs, pairs), free, strict=False))


def cases_for(task: Task, operator: Operator) -> list[Case]:
    pairing, cases = pairing_of(task, operator), []
    # Read, not run: --profile needs torch only for a task that has this function.
    prepares = task.golden.is_file() and re.search(r"^def get_input\b", text_of(task.golden), re.M)
    for call in calls_of(task):
        try:
            cases.append(_case(call, task, operator, pairing, str(task.golden) if prepares else ""))
        except ValueError as error:
            raise UsageError(f"{task.cases}:{call.line}: {error}") from None
    return cases


def _case(call: Call, task: Task, operator: Operator, pairing: Pairing, prepared_by: str) -> Case:
    inputs = {parameter.name: parameter for parameter in operator.inputs}
    for tensor in (each for each in task.inputs if each.name in call.shapes):
        if tensor.name not in pairing.inputs:
            raise ValueError(f"{operator.name} has no input for the task's '{tensor.name}'")
        if tensor.is_list and inputs[pairing.inputs[tensor.name]].presence != "dynamic":
            raise ValueError(f"the task's '{tensor.name}' is a list of tensors, which {operator.name} does not take")
    known = {attribute.name: attribute for attribute in operator.attributes}
    attributes, values = {}, {}
    for theirs in (each for each in task.attributes if each.name in call.attributes):
        value, name = call.attributes[theirs.name], pairing.attributes.get(theirs.name)
        if name in known:
            attributes[name] = attribute_value(value, known[name])
        elif name is not None:
            values[name] = value
        elif value != theirs.default:
            raise ValueError(f"{operator.name} has no attribute for the task's '{theirs.name}', which is {value!r}")
    for missing in (name for name, attribute in known.items() if attribute.required and name not in attributes):
        raise ValueError(f"{operator.name} needs the attribute '{missing}', which the task does not give")

    def renamed(items: Mapping[str, Any]) -> dict[str, Any]:
        return {pairing.inputs[name]: item for name, item in items.items()}

    shapes, dtypes, ranges = map(renamed, (call.shapes, call.dtypes, call.ranges))
    dtypes |= {pairing.outputs[each.name]: each.dtypes[0] for each in task.outputs if len(each.dtypes) == 1}
    case = Case((), shapes, values, ranges, attributes, call.data, prepared_by=prepared_by, label=call.label)
    return finished(case, dtypes, operator)

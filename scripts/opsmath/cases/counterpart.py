"""The call of another operator, or of another version of one, that corresponds to a case."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from opsmath.base.errors import UsageError
from opsmath.cases.case import Case
from opsmath.cases.operands import ranges_of
from opsmath.cases.plain import plain_case
from opsmath.cases.spec import Spec
from opsmath.operator.model import Operator, is_of_kind

_Item = TypeVar("_Item")


def counterpart(case: Case, operator: Operator, other: Operator, spec: Spec, same_outputs: bool) -> Case:
    """Tensors correspond by position, and attributes by name. What the case lacks comes from the other's `spec`."""
    pairs = list(zip(operator.inputs, other.inputs, strict=False))
    pairs += zip(operator.outputs, other.outputs, strict=False) if same_outputs else ()
    names = {ours.name: theirs.name for ours, theirs in pairs}

    def renamed(items: Mapping[str, _Item]) -> dict[str, _Item]:
        return {names[name]: item for name, item in items.items() if name in names}

    dtypes = renamed({tensor.name: dtype for tensor, dtype in zip(operator.tensors, case.dtypes, strict=True)})
    plain = plain_case(other, spec, _row_with(dtypes, other), case.seed)
    shapes, values = renamed(case.shapes), renamed(case.values)
    values |= {name: value for name, value in plain.values.items() if name not in {*shapes, *values}}
    for parameter in other.inputs:
        if parameter.presence != "optional" and parameter.name in plain.shapes.keys() - {*shapes, *values}:
            raise UsageError(f"{other.name} needs the input '{parameter.name}' too")
    kinds = {attribute.name: attribute.kind for attribute in other.attributes}
    stated = {a.name: a.default for a in operator.attributes if a.default is not None} | dict(case.attributes)
    shared = {name: value for name, value in stated.items() if name in kinds and is_of_kind(value, kinds[name])}
    ranges = {**plain.ranges, **renamed(ranges_of(operator, case))}
    attributes = {**plain.attributes, **shared}
    return replace(
        plain, shapes=shapes, values=values, ranges=ranges, attributes=attributes, prepared_by=case.prepared_by
    )


def _row_with(dtypes: Mapping[str, str], operator: Operator) -> tuple[str, ...]:
    for row in map(operator.dtypes_of_row, range(operator.row_count)):
        if all(dtypes.get(tensor.name, dtype) == dtype for tensor, dtype in zip(operator.tensors, row, strict=True)):
            return row
    raise UsageError(f"{operator.name} has no kernel for {', '.join(dict.fromkeys(dtypes.values()))}")

"""The call that other cases start from."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from opsmath.cases.case import Case
from opsmath.cases.namesakes import AXIS_NAMES
from opsmath.cases.relations import transposed
from opsmath.cases.spec import Example, Spec
from opsmath.operator.model import Attribute, AttrValue, Operator, Parameter

MEDIUM = 4_099


def plain_case(operator: Operator, spec: Spec, dtypes: tuple[str, ...], seed: int = 0) -> Case:
    """A call with vectors of a medium size, and with what op.yaml says of values and attributes."""
    inputs = operator.inputs
    shapes: dict[str, Any] = {
        p.name: ((MEDIUM,),) * 2 if p.presence == "dynamic" else (MEDIUM,) for p in inputs if is_shaped(p, spec)
    }
    values = {p.name: (0 if is_axis(p.name) else 1,) for p in inputs if p.passing == "array"}
    ranges = {p.name: spec.ranges[p.name] for p in inputs if p.name in spec.ranges}
    stated = {a.name: choices(a, spec, False)[0] for a in operator.attributes}
    attributes = {a.name: stated[a.name] for a in operator.attributes if stated[a.name] != a.default}
    return Case(dtypes, shapes, {**values, **spec.values}, ranges, attributes, indexes=spec.indexes, seed=seed)


def stated_case(operator: Operator, plain: Case, example: Example) -> Case:
    """A required input that the example does not name takes its first shape, and an optional one is absent."""
    optional = {p.name for p in operator.inputs if p.presence == "optional" and example.shapes}
    shapes = {k: v for k, v in plain.shapes.items() if k not in optional and k not in example.values}
    first = next((example.shapes[name] for name in shapes if name in example.shapes), None)
    return replace(
        plain,
        dtypes=tuple(
            example.dtypes.get(p.name, usual) for p, usual in zip(operator.tensors, plain.dtypes, strict=True)
        ),
        shapes={**(shapes if first is None else dict.fromkeys(shapes, first)), **example.shapes},
        values={**plain.values, **example.values},
        attributes={**plain.attributes, **example.attributes},
    )


def with_attributes(operator: Operator, spec: Spec, case: Case, values: Mapping[str, AttrValue]) -> Case:
    """The inputs that these attributes transpose turn with them."""
    before = {**{a.name: a.default for a in operator.attributes}, **case.attributes}
    shapes: dict[str, Any] = dict(case.shapes)
    for name, flag in spec.transposes.items():
        if name in shapes and bool(values.get(flag, before[flag])) != bool(before[flag]):
            turned = tuple(map(transposed, case.shapes_of(name)))
            shapes[name] = turned if case.shapes_of(name) == shapes[name] else turned[0]
    return replace(case, shapes=shapes, attributes={**case.attributes, **values})


def choices(attribute: Attribute, spec: Spec, followed: bool) -> tuple[AttrValue, ...]:
    """The values to try. The first is the one for all other cases."""
    name, kind = attribute.name, attribute.kind
    if name in spec.attributes:
        return spec.attributes[name]
    if name in spec.ranges:
        lowest, highest = (max(-(2.0**31), min(end, 2.0**31)) for end in spec.ranges[name])
        return tuple(map(int if kind == "int" else float, ((lowest + highest) / 2, lowest, highest)))
    axis = is_axis(name) and kind in ("int", "list_int")
    guesses: Mapping[str, tuple[AttrValue, ...]] = {
        "int": (0, -1) if axis else (1,),
        "float": (1.0,),
        "bool": (False, True),
        "string": ("",),
        "list_int": ((0,), (-1,)) if axis else ((1,),),
        "list_float": ((1.0,),),
        "list_bool": ((False,),),
        "list_list_int": (((1,),),),
    }
    first = guesses[kind][0] if attribute.default is None else attribute.default
    varied = (axis or kind == "bool") and followed
    return (first, *(guesses[kind] if varied else ()))


def is_axis(name: str) -> bool:
    return name.lower() in AXIS_NAMES


def is_shaped(parameter: Parameter, spec: Spec) -> bool:
    return parameter.passing == "tensor" and parameter.name not in spec.values

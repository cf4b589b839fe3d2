"""An operator's aclnn functions, written on CANN's public opdev interface."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from opsmath.errors import OpsmathError
from opsmath.generate.render import c_string, render
from opsmath.generate.signature import Argument, checks_shapes, signature
from opsmath.model import Attribute, AttrValue, Operator, Parameter


@dataclass(frozen=True)
class _Entry:
    """A first phase: its C arguments, and which of them stands for each parameter of the OpDef."""

    name: str
    arguments: tuple[Argument, ...]
    inputs: tuple[Argument, ...]
    outputs: tuple[Argument, ...]


def aclnn_sources(operator: Operator, backend: str) -> dict[str, str]:
    """By file name, the public header first."""
    values = _values(operator)
    stem = _stem(operator)
    sources = {f"{stem}.h": render("aclnn/api.h.j2", **values)}
    if backend == "cann" and not operator.tensors:
        return sources | {f"{stem}.cpp": render("aclnn/forward.cpp.j2", **values)}
    sources[f"{stem}.cpp"] = render("aclnn/api.cpp.j2", **values)
    if operator.tensors:
        sources[_call_header(operator)] = render("aclnn/call.h.j2", **values)
    return sources


def shapes_sources(operator: Operator, entry: str = "") -> dict[str, str]:
    """<entry>InferShapes, with which Python allocates the outputs. It is compiled beside aclnn_sources."""
    if not operator.outputs:
        return {}
    return {
        f"{_stem(operator)}_shapes.cpp": render(
            "aclnn/shapes.cpp.j2", prefix=entry or operator.entry, **_values(operator)
        )
    }


def _stem(operator: Operator) -> str:
    name = re.sub(r"\W", "_", operator.name, flags=re.ASCII)
    return f"{operator.entry.removesuffix(operator.type)}_{name}"


def _call_header(operator: Operator) -> str:
    # Packages ship every aclnn_*.h, and this one is private.
    return f"call_{_stem(operator)}.h"


def _values(operator: Operator) -> dict[str, object]:
    _refuse_what_c_cannot_say(operator)
    entries = [_entry(operator, inplace=False)]
    if operator.settings.inplace:
        entries.append(_entry(operator, inplace=True))
    attributes = [argument for argument in entries[0].arguments if argument.role == "attribute"]
    rows = [[tensor.dtypes[row] for tensor in operator.tensors] for row in range(operator.row_count)]
    return {
        "operator": operator,
        "header": f"{_stem(operator)}.h",
        "call_header": _call_header(operator),
        "entries": entries,
        "attributes": attributes,
        "kernel_rows": rows if operator.tensors else [],
        "copied_rows": [[dtype] * len(operator.tensors) for dtype in operator.settings.passthrough],
        "checks_shapes": checks_shapes(operator),
        "passings": {parameter.passing for parameter in operator.inputs},
        "has_values": any(parameter.passing != "tensor" for parameter in operator.inputs),
        "has_lists": any(_is_list(tensor) for tensor in operator.tensors),
        "all_nd": all(set(tensor.formats) <= {"ND"} for tensor in operator.tensors),
        "operands": _operands(operator, attributes),
    }


def _refuse_what_c_cannot_say(operator: Operator) -> None:
    if not re.fullmatch(r"[A-Za-z_]\w*", operator.type, re.ASCII):
        raise OpsmathError(f"the operator type {operator.type!r} cannot be part of a C function's name")
    for index, attribute in enumerate(operator.attributes):
        later = operator.attributes[index:]
        if attribute.kind == "list_list_int" and any(other.required or other.kind != attribute.kind for other in later):
            raise OpsmathError(
                f"aclnn has no type for the list of lists {attribute.name!r} of {operator.type}; "
                "such an attribute must be optional and come last, and then keeps its default"
            )


def _entry(operator: Operator, inplace: bool) -> _Entry:
    arguments = signature(operator, inplace)
    inputs = arguments[: len(operator.inputs)]
    by_name = {argument.source.name: argument for argument in arguments if argument.role in ("output", "ref")}
    if inplace:
        by_name[operator.outputs[0].name] = inputs[0]
    outputs = tuple(by_name[output.name] for output in operator.outputs)
    return _Entry(operator.inplace_entry if inplace else operator.entry, arguments, inputs, outputs)


def _is_list(parameter: Parameter) -> bool:
    return parameter.presence == "dynamic" and parameter.passing == "tensor"


def _operands(operator: Operator, attributes: Sequence[Argument]) -> list[str]:
    """What INFER_SHAPE and the launch are given."""

    def tensors(side: str, parameters: Sequence[Parameter]) -> list[str]:
        return [
            f"call.{side}[{index}].{'AsList(executor)' if _is_list(parameter) else 'AsTensor()'}"
            for index, parameter in enumerate(parameters)
        ]

    groups = {
        "OP_INPUT": tensors("inputs", operator.inputs),
        "OP_OUTPUT": tensors("outputs", operator.outputs),
        "OP_ATTR": [_attribute_value(argument) for argument in attributes],
    }
    return [f"{macro}({', '.join(values)})" for macro, values in groups.items() if values]


def _attribute_value(argument: Argument) -> str:
    attribute = argument.source
    assert isinstance(attribute, Attribute)
    if attribute.kind == "float":
        return f"static_cast<float>({argument.name})"
    if not argument.optional:
        return argument.name
    if attribute.kind == "string":
        return f"{argument.name} != nullptr ? {argument.name} : {c_string(str(attribute.default or ''))}"
    element, array = {"list_int": ("int64_t", "Int"), "list_float": ("float", "Float"), "list_bool": ("bool", "Bool")}[
        attribute.kind
    ]
    default = attribute.default if isinstance(attribute.default, tuple) else ()
    values = f"std::initializer_list<{element}>{{{', '.join(_literal(value, element) for value in default)}}}.begin()"
    return f"{argument.name} != nullptr ? {argument.name} : executor->Alloc{array}Array({values}, {len(default)})"


def _literal(value: AttrValue, element: str) -> str:
    assert isinstance(value, int | float)
    if element == "bool":
        return "true" if value else "false"
    if element == "int64_t":
        return "INT64_MIN" if value == -(2**63) else str(value)
    return f"{float(value)!r}F" if math.isfinite(value) else str(value).upper().replace("INF", "INFINITY")

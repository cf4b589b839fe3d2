"""The REG_OP prototype, from which a graph gets the class ge::op::<Type>."""

import math

from opsmath.generate.render import c_string, render
from opsmath.operator.model import Attribute, AttrValue, Operator, Parameter

_INPUT_MACROS = {"required": "INPUT", "optional": "OPTIONAL_INPUT", "dynamic": "DYNAMIC_INPUT"}


def proto_sources(operator: Operator) -> dict[str, str]:
    links = [
        *(_tensor_link(_INPUT_MACROS[each.presence], each) for each in operator.inputs),
        *(
            _tensor_link("DYNAMIC_OUTPUT" if each.presence == "dynamic" else "OUTPUT", each)
            for each in operator.outputs
        ),
        *map(_attribute_link, operator.attributes),
    ]
    return {f"{operator.name}_proto.h": render("proto.h.j2", operator=operator, links=links)}


def _tensor_link(macro: str, parameter: Parameter) -> str:
    dtypes = ", ".join(dict.fromkeys(dtype.ge for dtype in parameter.dtypes))
    return f"{macro}({parameter.name}, TensorType({{{dtypes}}}))"


def _attribute_link(attribute: Attribute) -> str:
    kind = attribute.kind.title().replace("_", "")
    if attribute.default is None:
        return f"REQUIRED_ATTR({attribute.name}, {kind})"
    return f"ATTR({attribute.name}, {kind}, {_literal(attribute.default)})"


def _literal(value: AttrValue) -> str:
    match value:
        case tuple():
            return "{" + ", ".join(map(_literal, value)) + "}"
        case str():
            return c_string(value)
        case bool():
            return str(value).lower()
        case int():
            return "INT64_MIN" if value == -(2**63) else str(value)
    return f"{value!r}f" if math.isfinite(value) else repr(value).replace("inf", "INFINITY").replace("nan", "NAN")

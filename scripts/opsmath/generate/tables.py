"""What an operator's pages say of its OpDef: parameters, dtypes and C prototypes, as data and as Markdown."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from opsmath.generate.signature import entries, signature
from opsmath.operator.model import Attribute, AttrValue, Operator, Parameter, Presence

_SECOND_PHASE = ("void* workspace", "uint64_t workspaceSize", "aclOpExecutor* executor", "aclrtStream stream")


@dataclass(frozen=True)
class ParameterRow:
    name: str
    role: Literal["input", "output", "attribute"]
    presence: Presence
    types: tuple[str, ...]  # "float16", or an attribute's kind such as "list_int"
    formats: tuple[str, ...] = ()
    default: AttrValue | None = None


def parameter_row(source: Parameter | Attribute, operator: Operator) -> ParameterRow:
    if isinstance(source, Attribute):
        presence: Presence = "required" if source.required else "optional"
        return ParameterRow(source.name, "attribute", presence, (source.kind,), default=source.default)
    types = tuple(dict.fromkeys(dtype.name for dtype in source.dtypes))
    formats = tuple(dict.fromkeys(source.formats))
    is_input = any(source is each for each in operator.inputs)
    return ParameterRow(source.name, "input" if is_input else "output", source.presence, types, formats)


def parameter_rows(operator: Operator) -> list[ParameterRow]:
    """Inputs, attributes, then outputs, as in the aclnn call."""
    sources: list[Parameter | Attribute] = [*operator.inputs, *operator.attributes, *operator.outputs]
    return [parameter_row(source, operator) for source in sources]


def prototypes(operator: Operator) -> dict[str, str]:
    """The declarations of both phases of each entry, by function name, with one argument a line."""
    functions: dict[str, Sequence[str]] = {}
    for entry in entries(operator):
        own = [f"{argument.c_type} {argument.name}" for argument in signature(operator, entry)]
        functions[f"{entry}GetWorkspaceSize"] = [*own, "uint64_t* workspaceSize", "aclOpExecutor** executor"]
        functions[entry] = _SECOND_PHASE
    return {name: f"aclnnStatus {name}(\n    " + ",\n    ".join(items) + ")" for name, items in functions.items()}


def markdown_text(text: str) -> str:
    """One line in which no character of `text` is markup."""
    return re.sub(r"[\\`*\[\]<>|&$~]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *([markdown_text(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)

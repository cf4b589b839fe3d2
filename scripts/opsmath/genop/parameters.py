"""The inputs and attributes that --inputs and --attributes give a new operator."""

import keyword
import re
from collections.abc import Sequence
from dataclasses import dataclass

from opsmath.base.errors import UsageError
from opsmath.genop.templates import Template
from opsmath.operator.model import Attribute, is_of_kind
from opsmath.operator.names import MAX_LENGTH, SNAKE_CASE, folded

MAX_PARAMETERS = 8  # of each kind
_FLOAT32_MAX = 3.4028234e38
# What the templates' own code calls things in the same scopes.
_TAKEN = ("workspace", "tiling", "schedule", "op", "tile", "lines", "np")


@dataclass(frozen=True)
class Parameters:
    inputs: tuple[str, ...]
    attributes: tuple[Attribute, ...] = ()  # beyond the template's own; the formula gets these


def read_parameters(template: Template, inputs: str | None, attributes: str | None) -> Parameters:
    if not template.has_schedule and (inputs, attributes) != (None, None):
        raise UsageError("the plain template takes no --inputs or --attributes; its kernel is written for x and scale")
    parameters = Parameters(
        template.inputs if inputs is None else _items("--inputs", inputs),
        () if attributes is None else tuple(map(_attribute, _items("--attributes", attributes))),
    )
    if len(parameters.inputs) < template.fewest_inputs:
        raise UsageError(f"--inputs needs at least {template.fewest_inputs} names for the {template.folder} template")
    names = [*parameters.inputs, *(attribute.name for attribute in parameters.attributes)]
    check_names(names, [attribute.name for attribute in template.attributes], (*_TAKEN, "y"))
    return parameters


def check_names(names: Sequence[str], others: Sequence[str] = (), taken: Sequence[str] = _TAKEN) -> None:
    """`others` are further parameters of the operator."""
    seen = set(map(folded, others))
    for name in names:
        if not SNAKE_CASE.fullmatch(name) or len(name) > MAX_LENGTH:
            raise UsageError(f"cannot name a parameter {name!r}: use snake_case, of up to {MAX_LENGTH} characters")
        if name in taken or keyword.iskeyword(name):
            raise UsageError(f"cannot name a parameter {name!r}: the operator's C++ or Python already uses that word")
        if folded(name) in seen:
            raise UsageError(f"cannot name a parameter {name!r}: the operator already has one of that name")
        seen.add(folded(name))


def _items(flag: str, text: str) -> tuple[str, ...]:
    items = tuple(filter(None, map(str.strip, text.split(","))))
    if not 1 <= len(items) <= MAX_PARAMETERS:
        raise UsageError(f"{flag} takes 1 to {MAX_PARAMETERS} items with commas between them, not {len(items)}")
    return items


def _attribute(item: str) -> Attribute:
    name, _, default = map(str.strip, item.partition("="))
    default = default.lower()
    if default in ("true", "false"):
        return Attribute(name, "bool", False, default == "true")
    try:
        if re.fullmatch(r"[-+]?\d+", default) and is_of_kind(int(default), "int"):
            return Attribute(name, "int", False, int(default))
        if abs(float(default)) <= _FLOAT32_MAX:
            return Attribute(name, "float", False, float(default))
    except ValueError:
        pass
    raise UsageError(
        f"--attributes takes NAME=DEFAULT, not {item!r}; the default is finite and gives the type, "
        "as in epsilon=1e-6, alpha=1.0, steps=2 or exact=true"
    )

"""Filling the templates of templates/genop, in whose file names NAME stands for the operator's."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, repeat
from pathlib import Path

from opsmath.base.dtypes import BY_NAME
from opsmath.base.files import write_tree
from opsmath.base.paths import PACKAGE
from opsmath.generate import built_ins, readme
from opsmath.generate.formatting import format_sources
from opsmath.generate.render import render
from opsmath.genop.parameters import Parameters
from opsmath.genop.templates import TEMPLATES, Template
from opsmath.operator.model import Contract, Operator, Parameter
from opsmath.operator.names import custom_type, type_of

_FILES = PACKAGE / "templates"


def _record(name: str, template: Template, parameters: Parameters) -> Operator:
    """What the new OpDef will say, so that the README can be written before anything is compiled."""
    dtypes = tuple(BY_NAME[dtype] for dtype in template.dtypes)
    *inputs, output = (Parameter(each, "required", dtypes, ("ND",) * len(dtypes)) for each in (*parameters.inputs, "y"))
    if (at := template.optional_input) is not None and at < len(inputs):
        inputs[at] = replace(inputs[at], presence="optional")
    attributes, contract = template.attributes + parameters.attributes, Contract(inplace=template.inplace)
    return Operator(name, type_of(name), tuple(inputs), (output,), attributes, template.socs, contract=contract)


def beside_built_ins(operator: Operator) -> tuple[Operator, str]:
    """It gets other names if they would break the callers of a built-in."""
    found = built_ins.replacements(built_ins.generated_functions(operator))
    if not (breaking := [each for each in found if each.breaks_callers]):
        return operator, f"Where it is installed, {built_ins.summary(found)}." if found else ""
    cause = f"CANN's built-in {breaking[0].entry} has another signature, so this one is {built_ins.free_name(operator)}"
    if built_ins.is_built_in_type(operator.type):
        renamed = replace(operator, type=custom_type(operator.type))
        return renamed, f"{cause}, and its class {renamed.type}."
    return replace(operator, contract=replace(operator.contract, entry_name=built_ins.free_name(operator))), f"{cause}."


def create_operator(folder: Path, template_name: str, program: str, parameters: Parameters | None = None) -> str:
    """`folder` must not exist, and is not left half made. `program` is how the README spells the command.

    Returns what its author should know of built-ins with its name, if there are any.
    """
    template = TEMPLATES[template_name]
    parameters = parameters or Parameters(template.inputs)
    operator, remark = beside_built_ins(_record(folder.name, template, parameters))
    shapes = dict(zip(parameters.inputs, chain(template.input_shapes, repeat(template.input_shapes[-1])), strict=False))
    values = {
        "attributes": parameters.attributes,
        "inplace": template.inplace,
        "shapes": shapes | {"y": template.output_shape},
    }
    write_operator(folder, operator, ("every", template.folder), program, values)
    return remark


def write_operator(
    folder: Path, operator: Operator, layers: Sequence[str], program: str, own_values: Mapping[str, object]
) -> None:
    """`layers` are folders of templates/genop. A file of a later one replaces its namesake."""
    values = {
        "name": operator.name,
        "type": type_of(operator.name),
        "registered": operator.type,
        "entry": operator.entry,
        "operator": operator,
        "inputs": [parameter.name for parameter in operator.inputs],
        "output": operator.outputs[0].name,
        "all_attributes": operator.attributes,
        "program": program,
        "parameters": readme.parameter_table(operator),
        "declarations": readme.declarations(operator),
        **own_values,
    }
    sources = {
        str(path.relative_to(top).with_suffix("")).replace("NAME", operator.name): str(path.relative_to(_FILES))
        for top in (_FILES / "genop" / layer for layer in layers)
        for path in top.rglob("*.j2")
    }
    files = {name: render(source, **values) for name, source in sources.items()}
    folder.mkdir(parents=True)
    try:
        write_tree(folder, files)
        format_sources(folder)
    except BaseException:
        shutil.rmtree(folder)
        raise

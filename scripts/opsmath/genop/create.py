"""Filling the templates of templates/genop, in whose file names NAME stands for the operator's."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from opsmath.base.dtypes import BY_NAME
from opsmath.base.files import write_tree
from opsmath.base.paths import PACKAGE
from opsmath.chips import SOCS
from opsmath.generate import readme
from opsmath.generate.formatting import format_sources
from opsmath.generate.render import render
from opsmath.operator.model import Attribute, Contract, Operator, Parameter
from opsmath.operator.names import type_of

_FILES = PACKAGE / "templates"


@dataclass(frozen=True)
class _Template:
    folder: str  # what it adds to the files in every/
    inputs: tuple[str, ...]
    dtypes: tuple[str, ...] = ("float32", "float16", "bfloat16")
    attributes: tuple[Attribute, ...] = ()
    inplace: bool = True


_TEMPLATES = {
    "unary": _Template("elementwise", ("x",)),
    "binary": _Template("elementwise", ("x1", "x2")),
    "plain": _Template("plain", ("x",), ("float32", "float16"), (Attribute("scale", "float", True),), inplace=False),
}


def _record(name: str, template: _Template) -> Operator:
    """What the new OpDef will say, so that the README can be written before anything is compiled."""
    dtypes = tuple(BY_NAME[dtype] for dtype in template.dtypes)
    *inputs, output = (Parameter(each, "required", dtypes, ("ND",) * len(dtypes)) for each in (*template.inputs, "y"))
    contract = Contract(inplace=template.inplace)
    return Operator(name, type_of(name), tuple(inputs), (output,), template.attributes, SOCS, contract=contract)


def create_operator(folder: Path, template_name: str, program: str) -> None:
    """`folder` must not exist, and is not left half made. `program` is how the README spells the command."""
    template = _TEMPLATES[template_name]
    operator = _record(folder.name, template)
    values = {
        "name": operator.name,
        "type": operator.type,
        "inputs": list(template.inputs),
        "dtypes": operator.outputs[0].dtypes,
        "socs": operator.socs,
        "plain": template.folder == "plain",
        "program": program,
        "parameters": readme.parameter_table(operator),
        "declarations": readme.declarations(operator),
    }
    files = {}
    for top in (_FILES / "genop" / "every", _FILES / "genop" / template.folder):
        for path in top.rglob("*.j2"):
            name = str(path.relative_to(top).with_suffix("")).replace("NAME", operator.name)
            files[name] = render(str(path.relative_to(_FILES)), **values)
    folder.mkdir(parents=True)
    try:
        write_tree(folder, files)
        format_sources(folder)
    except BaseException:
        shutil.rmtree(folder)
        raise

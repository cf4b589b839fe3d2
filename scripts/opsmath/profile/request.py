"""The call that --dtype, --shape and --attr describe."""

import ast
import dataclasses
import re
from collections.abc import Sequence
from typing import Any

from opsmath.base.dtypes import SPELLINGS
from opsmath.base.errors import UsageError
from opsmath.calling.tensor import UNHELD_DTYPES
from opsmath.cases.case import Case, as_tuples, check_case
from opsmath.cases.operands import attributes_of
from opsmath.cases.plain import plain_case, stated_case, with_attributes
from opsmath.cases.relations import filled, learned, names_in, transposed
from opsmath.cases.spec import Spec
from opsmath.operator.model import Operator, Shape

DEFAULT_SHAPE = (1024, 1024)
_EVERY = ""  # stands for each input that is not named


def requested_case(
    operator: Operator,
    spec: Spec,
    dtypes: Sequence[str] = (),
    shapes: Sequence[str] = (),
    attributes: Sequence[str] = (),
) -> Case:
    """Each text is VALUE, for every input, or NAME=VALUE. What is not given comes from op.yaml and the OpDef."""
    names = [parameter.name for parameter in operator.tensors]
    case = plain_case(operator, spec, _dtype_row(operator, _by_name("--dtype", dtypes, names)))
    given = {name: _shape(text) for name, text in _by_name("--shape", shapes, names).items()}
    kinds = {attribute.name: attribute.kind for attribute in operator.attributes}
    chosen = {
        name: text if kinds.get(name) == "string" else _literal(name, text)
        for name, text in _by_name("--attr", attributes, list(kinds)).items()
    }
    if not given and not spec.derive_shapes and not (spec.summed and spec.example_is_derived):
        case = with_attributes(operator, spec, stated_case(operator, case, spec.examples[0]), chosen)
    else:
        common = given.pop(_EVERY, DEFAULT_SHAPE)
        case = dataclasses.replace(case.with_shape(common), attributes={**case.attributes, **chosen})
        shapes_of_all = _of_a_product(operator, spec, case, given) if spec.summed else {**case.shapes, **given}
        case = dataclasses.replace(case, shapes=shapes_of_all)
    try:
        check_case(case, operator)
    except ValueError as error:
        raise UsageError(f"{operator.name}: {error}") from None
    return case


def _of_a_product(operator: Operator, spec: Spec, case: Case, given: dict[str, Shape]) -> dict[str, Any]:
    """An input that is not named and that the common shape does not fit follows the others, or else is absent."""
    flags, common = attributes_of(operator, case), case.common_shape or DEFAULT_SHAPE
    optional = [parameter.name for parameter in operator.inputs if parameter.presence == "optional"]
    shapes: dict[str, Any] = {**case.shapes, **given}
    lengths: dict[str, int] = {}
    for name in sorted((name for name in spec.shapes if name in shapes), key=lambda name: name not in given):
        pattern = spec.shapes[name][0]
        pattern = transposed(pattern) if flags.get(spec.transposes.get(name, "")) else pattern
        if (found := learned(pattern, given.get(name, common), lengths)) is not None:
            lengths = found
        elif name in optional and name not in given:
            del shapes[name]
        elif name not in given and lengths:
            lengths = dict.fromkeys(names_in({name: (pattern,)}), common[-1] if common else 1) | lengths
            shapes[name] = filled(pattern, (), lengths)
    return shapes


def describe_case(operator: Operator, case: Case) -> str:
    dtypes = {parameter.name: dtype for parameter, dtype in zip(operator.tensors, case.dtypes, strict=True)}
    tensors = [f"{name}: {dtypes[name]}{list(shape)}" for name in case.shapes for shape in case.shapes_of(name)]
    return ", ".join([*tensors, *(f"{name}={value!r}" for name, value in case.attributes.items())])


def _by_name(flag: str, texts: Sequence[str], names: Sequence[str]) -> dict[str, str]:
    given: dict[str, str] = {}
    for text in texts:
        name, value = text.split("=", 1) if "=" in text else (_EVERY, text)
        if name not in names and (name != _EVERY or flag == "--attr"):
            raise UsageError(f"{flag}={text}: write {flag}=NAME=VALUE, with one of: {', '.join(names) or 'none'}")
        if given.setdefault(name, value) != value:
            raise UsageError(
                f"{flag} is given twice for {name or 'every input'}; write {flag}=NAME=VALUE once for each"
            )
    return given


def _dtype_row(operator: Operator, wanted: dict[str, str]) -> tuple[str, ...]:
    """The row in which most inputs have the common dtype, since a mask or an index has its own."""
    names = [parameter.name for parameter in operator.tensors]
    rows = [tuple(parameter.dtypes[row].name for parameter in operator.tensors) for row in range(operator.row_count)]
    wanted = {name: SPELLINGS.get(dtype.strip().lower(), dtype) for name, dtype in wanted.items()}
    common = wanted.pop(_EVERY, None) if names else None
    fitting = [row for row in rows if all(row[names.index(name)] == wanted[name] for name in wanted if name)]
    if common is not None:
        fitting = [row for row in fitting if common in row[: len(operator.inputs) or None]]
    if not fitting:
        choices = "; ".join(dict.fromkeys(", ".join(dict.fromkeys(row)) for row in rows))
        raise UsageError(f"--dtype: {operator.name} has no kernel for that; it has {choices}")
    return max(fitting, key=lambda row: (set(row).isdisjoint(UNHELD_DTYPES), row.count(common or "")))


def _shape(text: str) -> Shape:
    lengths = re.split(r"[\s,x\N{FULLWIDTH COMMA}]+", text.strip(" ,[]()").lower())
    if not all(re.fullmatch("[0-9]{0,19}", length) for length in lengths):
        raise UsageError(f"--shape={text}: write whole numbers with commas between them, such as 1024,1024")
    return tuple(int(length) for length in lengths if length)


def _literal(name: str, text: str) -> Any:
    try:
        return as_tuples(ast.literal_eval({"true": "True", "false": "False"}.get(text.lower(), text)))
    except (ValueError, SyntaxError, RecursionError, MemoryError):
        raise UsageError(f"--attr={name}={text}: write a number, true, false or a list such as [0,1]") from None

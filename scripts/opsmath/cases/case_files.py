"""Reading upstream's case files: TTK's CSV and ATK's JSON."""

import ast
import csv
import dataclasses
import io
import json
import math
import random
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from opsmath.base.dtypes import SPELLINGS
from opsmath.base.errors import UsageError
from opsmath.base.files import users_text
from opsmath.cases.case import Case, as_tuples, check_case
from opsmath.operator.model import Attribute, Operator, Parameter

MAX_BYTES = 64 << 20
MAX_CELL = 1 << 16

_DTYPE_NAMES = SPELLINGS | {"int": "int64"}
_WORDS = {"inf": math.inf, "infinity": math.inf, "nan": math.nan, "true": True, "false": False, "none": None}
# The names under which TTK's kernel, older kernel and aclnn files give each column.
_COLUMNS = {
    "input_shapes": ("input_shapes", "stc_inputs", "tensor_view_shapes"),
    "input_dtypes": ("input_dtypes", "stc_input_dtypes", "tensor_dtypes"),
    "output_shapes": ("output_shapes", "stc_outputs"),
    "op_name": ("op_name", "api_name"),
}
_TTK_OWN_KEYWORDS = ("dynamic_shape", "is_contiguous")
_COLUMN_OF = {spelling: column for column, spellings in _COLUMNS.items() for spelling in spellings}


def read_cases(path: Path, operator: Operator, alone: bool = False) -> list[Case | None]:
    """One entry for each case of the file: None where it is disabled, or is another operator's.

    ATK names aclnn functions, such as LtTensor for less. So an operator that is `alone` takes all of such a file.
    """
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UsageError(f"{path}: larger than the limit of {MAX_BYTES >> 20} MiB")
        if path.suffix.lower() in (".xlsx", ".xls"):
            raise UsageError(f"{path}: save the sheet as 'CSV UTF-8'")
        if "\0" in (text := users_text(path.read_bytes())):
            raise UsageError(f"{path}: holds NUL characters, as UTF-16 without a BOM does; save it as UTF-8")
        if path.suffix.lower() == ".json":
            return list(_atk_cases(path, json.loads(text), operator, alone))
        return list(_ttk_cases(path, text, operator))
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    except json.JSONDecodeError as error:
        raise UsageError(f"{path}:{error.lineno}: not valid JSON: {error.msg}") from None
    except RecursionError:
        raise UsageError(f"{path}: nested too deeply") from None


def _plain(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower())


def _word(value: object) -> str:
    """One of a format's own words, however it was typed."""
    return unicodedata.normalize("NFKC", str(value)).strip().lower()


def _is_for(name: str, operator: Operator) -> bool:
    return _plain(name).removeprefix("aclnn").removeprefix("inplace") in (
        "",
        *map(_plain, (operator.name, operator.type)),
    )


def _dtype(name: object) -> str:
    if (known := _DTYPE_NAMES.get(_word(name))) is None:
        raise ValueError(f"unknown dtype {name!r}")
    return known


def _finished(case: Case, dtypes: dict[str, str], operator: Operator) -> Case:
    """Parameters whose dtype the file leaves open take that of the first row that fits the others."""
    for parameter in operator.inputs:
        if parameter.presence == "required" and parameter.name not in {*case.shapes, *case.values}:
            raise ValueError(f"{operator.type}'s input '{parameter.name}' is missing")
    rows = [{p.name: p.dtypes[row].name for p in operator.tensors} for row in range(operator.row_count)]
    rows += [{p.name: dtype.name for p in operator.tensors} for dtype in operator.contract.passthrough]
    row = next((row for row in rows if dtypes.items() <= row.items()), rows[0] | dtypes)
    case = dataclasses.replace(case, dtypes=tuple(row[p.name] for p in operator.tensors), family="file")
    check_case(case, operator)
    return case


def _unquoted(value: Any) -> Any:
    """Where a number is due, "inf", "-1e3" and "None" mean what they do without quotes."""
    if isinstance(value, tuple):
        return tuple(map(_unquoted, value))
    if not isinstance(value, str):
        return value
    word = value.strip().lower()
    if word in _WORDS:
        return _WORDS[word]
    return int(word) if re.fullmatch(r"[+-]?\d+", word) else float(value)


def _attribute_value(value: Any, attribute: Attribute) -> Any:
    if attribute.kind.endswith("float"):
        value = _unquoted(value)
    if attribute.kind.startswith("list_"):
        return value if isinstance(value, tuple) else (value,)
    value = value[0] if isinstance(value, tuple) and len(value) == 1 else value
    return bool(value) if attribute.kind == "bool" and value in (0, 1) else value


# TTK: one row a case, with Python literals in its cells.


def _ttk_cases(path: Path, text: str, operator: Operator) -> Iterator[Case | None]:
    header = re.search(r"^.*\b(?:input|stc|tensor.view).(?:shapes|inputs)\b.*$", text, re.I | re.M)
    if header is None:
        raise UsageError(f"{path}: no row names the column input_shapes; a case file is TTK's CSV or ATK's .json")
    skipped = text.count("\n", 0, header.start())
    rows = csv.reader(
        io.StringIO(text[header.start() :]), delimiter=max(",;\t|", key=header[0].count), skipinitialspace=True
    )
    try:
        names = [re.sub(r"[ -]", "_", name.strip().lower()) for name in next(rows)]
        names = [_COLUMN_OF.get(name, name) for name in names]
        if repeated := [name for name in names if name and names.count(name) > 1]:
            raise ValueError(f"the column {repeated[0]} is repeated")
        for row in rows:
            cells = {name: cell.strip() for name, cell in zip(names, row, strict=False) if cell.strip()}
            if any(cell.strip() for cell in row[len(names) :]):
                raise ValueError("the row has more cells than the header; cells that hold commas need double quotes")
            enabled = cells.get("is_enabled", "true").lower()
            if enabled not in ("true", "false", "1", "0", "1.0", "0.0", "yes", "no"):
                raise ValueError(f"is_enabled is {enabled!r}, not True or False")
            if cells and enabled[0] in "t1y" and _is_for(cells.get("op_name", ""), operator):
                yield _ttk_case(cells, cells.get("testcase_name", f"line{skipped + rows.line_num}"), operator)
            elif cells:
                yield None
    except (ValueError, TypeError, csv.Error) as error:
        raise UsageError(f"{path}:{skipped + rows.line_num}: {error}") from None


def _ttk_case(cells: dict[str, str], label: str, operator: Operator) -> Case:
    def column(name: str, depth: int) -> tuple[Any, ...]:
        """One entry a parameter. People leave out the comma of a 1-tuple, which loses a level."""
        value = _literal(name, cells[name]) if name in cells else ()
        flat = not isinstance(value, tuple) or (depth == 2 and value and not any(isinstance(v, tuple) for v in value))
        return (value,) if flat else value

    if operator.inputs and not {"input_shapes", "input_dtypes"} <= cells.keys():
        raise ValueError("the row needs input_shapes and input_dtypes")
    given_shapes, given_dtypes = column("input_shapes", 2), column("input_dtypes", 1)
    if "output_tensor_indexes" in cells:  # aclnn files list outputs with the inputs
        parameters = operator.tensors
    elif len(given_shapes) > len(operator.inputs):
        raise ValueError(f"{len(given_shapes)} input shapes are given, and {operator.type} has {len(operator.inputs)}")
    else:
        parameters = operator.inputs
    shapes = {p.name: shape for p, shape in zip(parameters, given_shapes, strict=False) if shape is not None}
    dtypes = _ttk_dtypes(parameters, given_dtypes) | _ttk_dtypes(operator.outputs, column("output_dtypes", 1))
    if not cells.get("output_shapes", "").isalpha():  # a word such as ELEWISE says to infer them
        outputs = zip(operator.outputs, column("output_shapes", 2), strict=False)
        shapes |= {p.name: shape for p, shape in outputs if shape is not None}

    keywords = _literal("attributes", cells.get("attributes", "{}"))
    if not isinstance(keywords, dict):
        raise ValueError(f"attributes is {keywords!r}, not a {{dictionary}}")
    keywords = {str(k).removesuffix("_in__"): v for k, v in keywords.items() if k not in _TTK_OWN_KEYWORDS}
    # Constant inputs stand among the attributes.
    values = {p.name: _unquoted(keywords.pop(p.name)) for p in operator.inputs if p.name in keywords}
    known = {attribute.name: attribute for attribute in operator.attributes}
    attributes = {k: _attribute_value(v, known[k]) if k in known else v for k, v in keywords.items() if v is not None}

    bounds = [_ttk_range(entry) for entry in column("input_data_ranges", 2)]
    ranges = {p.name: bounds[min(index, len(bounds) - 1)] for index, p in enumerate(operator.inputs) if bounds}
    dtypes = {name: dtype for name, dtype in dtypes.items() if name not in values}
    case = Case((), shapes, values, {name: ends for name, ends in ranges.items() if ends}, attributes, label=label)
    return _finished(case, dtypes, operator)


def _ttk_dtypes(parameters: Sequence[Parameter], names: tuple[Any, ...]) -> dict[str, str]:
    pairs = zip(parameters, names, strict=False)
    return {p.name: _dtype(name[0] if isinstance(name, tuple) else name) for p, name in pairs if name}


def _ttk_range(entry: Any) -> tuple[float, ...]:
    """(lowest, highest, values to mix in...), where None leaves an end open. The tensors of a list share the first."""
    while isinstance(entry, tuple) and entry and isinstance(entry[0], tuple):
        entry = entry[0]
    entry = _unquoted(entry)
    if entry in (None, (), (None, None)):
        return ()
    if not isinstance(entry, tuple) or len(entry) < 2:
        raise ValueError(f"input_data_ranges holds {entry!r}, not (lowest, highest)")
    ends = -math.inf if entry[0] is None else entry[0], math.inf if entry[1] is None else entry[1]
    return tuple(number + 0 for number in (*sorted(ends), *entry[2:]))


def _literal(column: str, text: str) -> Any:
    """A Python literal that may also hold inf, nan and float('inf'). Nothing of it is run."""

    def value_of(node: ast.expr | None) -> Any:
        match node:
            case ast.Constant(value):
                return value
            case ast.Tuple(items) | ast.List(items):
                return tuple(map(value_of, items))
            case ast.Dict(keys, values):
                return dict(zip(map(value_of, keys), map(value_of, values), strict=True))
            case ast.UnaryOp(ast.USub(), operand):
                return -value_of(operand)
            case ast.UnaryOp(ast.UAdd(), operand):
                return +value_of(operand)
            case ast.Name(word) | ast.Attribute(ast.Name("np" | "numpy" | "math"), "inf" | "nan" as word):
                return _WORDS.get(word.lower(), word)
            case ast.Call(ast.Name("float"), [ast.Constant(str(number))]):
                return float(number)
        raise ValueError

    if len(text) > MAX_CELL:
        raise ValueError(f"{column} is longer than the limit of {MAX_CELL} characters")
    try:
        return value_of(ast.parse(text, mode="eval").body)
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        raise ValueError(f"{column} is not a Python literal: {text[:80]}") from None


# ATK: a list of calls, each with its arguments in the order of the aclnn function.


def _atk_cases(path: Path, entries: Any, operator: Operator, alone: bool) -> Iterator[Case | None]:
    for index, entry in enumerate(entries if isinstance(entries, list) else [entries]):
        try:
            ours = alone or _is_for(entry.get("aclnn_name") or "", operator)
            yield _atk_case(as_tuples(entry), str(entry.get("id", index)), operator) if ours else None
        except (ValueError, TypeError, KeyError, IndexError, AttributeError) as error:
            cause = f"the key {error} is missing" if isinstance(error, KeyError) else error
            raise UsageError(f"{path}: case {index + 1} of the file: {cause}") from None


def _atk_case(entry: dict[str, Any], label: str, operator: Operator) -> Case:
    shapes, values, ranges, attributes, dtypes = {}, {}, {}, {}, {}
    inputs: list[Parameter | Attribute] = list(operator.inputs)
    outputs: list[Parameter | Attribute] = list(operator.outputs)
    others: list[Parameter | Attribute] = [*(p for p in operator.inputs if p.passing != "tensor"), *operator.attributes]
    draw = random.Random(label)
    for argument in entry["inputs"]:
        items = argument if isinstance(argument, tuple) else (argument,)
        first = items[0]
        if _word(first.get("dtype")) == "non_param":
            continue
        kind, name = _word(first["type"]), _plain(first.get("name") or "").removesuffix("optional")
        named = [candidate for candidate in inputs + others if _plain(candidate.name) == name]
        free = named or (inputs + outputs if kind.startswith("tensor") else inputs + others)
        if not free:
            raise ValueError(f"{operator.type} has no parameter left for the {kind} '{first.get('name')}'")
        target = free[0]
        for group in (inputs, outputs, others):
            group[:] = [item for item in group if item is not target]
        if kind.startswith("tensor") and isinstance(target, Parameter):
            dtypes[target.name] = _dtype(first["dtype"])
            shapes[target.name] = tuple(map(_atk_shape, items)) if len(items) > 1 else _atk_shape(first)
            if ends := _atk_range(first.get("range_values")):
                ranges[target.name] = ends
            continue
        drawn = tuple(_atk_value(item, draw) for item in items)
        if isinstance(target, Attribute):
            attributes[target.name] = _attribute_value(drawn, target)
        else:
            values[target.name] = drawn if isinstance(argument, tuple) else drawn[0]
    inplace = "inplace" in (entry.get("aclnn_name") or "").lower() and operator.contract.inplace
    return _finished(Case((), shapes, values, ranges, attributes, inplace=inplace, label=label), dtypes, operator)


def _atk_shape(item: dict[str, Any]) -> tuple[Any, ...]:
    """Converters from spreadsheets write 64 as 64.0 or "64"."""
    return tuple(int(float(size)) if re.fullmatch(r"\d+(\.0+)?", str(size)) else size for size in item["shape"] or ())


def _atk_range(given: Any) -> tuple[float, ...]:
    if given in (None, "null", "default", ("null",), ("null", "null")):
        return ()
    if isinstance(given, dict):  # a normal distribution, whose mean and deviation have ranges themselves
        means, deviation = _atk_range(given["mean"]), _atk_range(given["std"])[1]
        return means[0] - 3 * deviation, means[1] + 3 * deviation
    ends = [
        float(end) if isinstance(end, str) else end + 0 for end in (given if isinstance(given, tuple) else (given,))
    ]
    return min(ends), max(ends), *(end for end in ends if not math.isfinite(end))


def _atk_value(item: dict[str, Any], draw: random.Random) -> Any:
    given, dtype = item["range_values"], _word(item.get("dtype"))
    choices = given if isinstance(given, tuple) else (given,)
    if "bool" in dtype:
        return draw.choice(choices) not in (False, "false", "False", "FALSE")
    if dtype in ("string", "str", "torch_dtype"):
        return draw.choice(choices)
    lowest, highest = _atk_range(given)[:2]
    if lowest == highest or not math.isfinite(highest - lowest):
        return draw.choice((lowest, highest))
    return draw.randint(int(lowest), int(highest)) if "int" in dtype else draw.uniform(lowest, highest)

"""A task's cases.csv, under the task's own names."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from opsmath.base.errors import UsageError
from opsmath.cases.case import Data
from opsmath.cases.cells import attribute_value, dtype_named, literal, read_rows, text_of, unquoted
from opsmath.cases.tasks.proto import HEADER, Task, TaskTensor
from opsmath.operator.model import AttrValue, Shape, is_of_kind


@dataclass(frozen=True)
class Call:
    """Inputs without a shape are absent. Attributes that the row leaves out have the task's defaults."""

    label: str
    line: int
    shapes: Mapping[str, Shape | tuple[Shape, ...]]
    dtypes: Mapping[str, str]
    ranges: Mapping[str, tuple[float, ...]]
    attributes: Mapping[str, AttrValue]

    @property
    def data(self) -> Data:
        """An open range asks for infinities among ordinary values."""
        return "sparse" if any(math.isinf(end) for ends in self.ranges.values() for end in ends) else "ordinary"

    def shapes_of(self, name: str) -> tuple[Shape, ...]:
        entry: Any = self.shapes[name]
        return entry if _is_nested(entry) else (entry,)


def calls_of(task: Task) -> list[Call]:
    """Columns other than these, such as notes and timings, are not looked at."""
    if (header := HEADER.search(text_of(task.cases))) is None:
        raise UsageError(f"{task.cases}: no row names the column input_shape")
    return read_rows(task.cases, header, lambda cells, line: _call(task, cells, line), {})


def _call(task: Task, cells: dict[str, str], line: int) -> Call:
    if not {"input_shape", "dtype"} <= cells.keys():
        raise ValueError("the row needs input_shape and dtype")
    given, dtypes, ranges = (
        literal(column, cells.get(column, "null")) for column in ("input_shape", "dtype", "value_range")
    )
    given = given if _is_nested(given) else (given,)
    if len(given) > len(task.inputs):
        raise ValueError(f"{len(given)} input shapes are given, and {task.name} has {len(task.inputs)}")
    present = {
        index: tensor for index, tensor in enumerate(task.inputs) if index < len(given) and given[index] is not None
    }
    for missing in (each for each in task.inputs if not each.optional and each not in present.values()):
        raise ValueError(f"{task.name}'s input '{missing.name}' is missing")
    dtypes = dtypes if isinstance(dtypes, tuple) else (dtypes,)
    ranges = ranges if _is_nested(ranges) else (ranges,)
    named = {tensor.name: dtype_named(_first(_entry(dtypes, index))) for index, tensor in present.items()}
    return Call(
        cells.get("case_id", f"line{line}"),
        line,
        {tensor.name: _shapes(given[index], tensor) for index, tensor in present.items()},
        named,
        {tensor.name: _range(_entry(ranges, index), named[tensor.name]) for index, tensor in present.items()},
        _attributes(task, literal("attrs", cells.get("attrs", "{}"))),
    )


def _is_nested(value: Any) -> bool:
    return isinstance(value, tuple) and any(isinstance(item, tuple) for item in value)


def _entry(entries: tuple[Any, ...], index: int) -> Any:
    """The last one stands for all further inputs."""
    return entries[min(index, len(entries) - 1)] if entries else None


def _first(entry: Any) -> Any:
    return entry[0] if isinstance(entry, tuple) and entry else entry


def _shapes(entry: Any, tensor: TaskTensor) -> Any:
    shapes = entry if _is_nested(entry) and tensor.is_list else (entry,)
    if not all(is_of_kind(shape, "list_int") and min(shape, default=0) >= 0 for shape in shapes):
        raise ValueError(f"{entry!r} is no shape for '{tensor.name}'")
    return shapes if tensor.is_list else entry


def _range(entry: Any, dtype: str) -> tuple[float, ...]:
    """The tensors of a list share the first."""
    ends = unquoted(_first(entry) if _is_nested(entry) else entry)
    if ends is None:
        return (0, 1) if "int" not in dtype else (0, 100)  # as cann-bench has it
    ends = ends if isinstance(ends, tuple) else (ends,)
    if not is_of_kind(ends, "list_float") or len(ends) not in (1, 2):
        raise ValueError(f"value_range holds {entry!r}, not [lowest, highest]")
    return (-1, 1, math.nan) if any(map(math.isnan, ends)) else (min(ends), max(ends))


def _attributes(task: Task, given: Any) -> dict[str, AttrValue]:
    if not isinstance(given, dict):
        raise ValueError(f"attrs is {given!r}, not a {{dictionary}}")
    known = {attribute.name: attribute for attribute in task.attributes}
    values = {name: attribute.default for name, attribute in known.items() if attribute.default is not None}
    for name, value in given.items():
        if value is None:
            continue
        if name not in known:
            raise ValueError(f"unknown attribute {name!r}; {task.name} has {', '.join(known) or 'none'}")
        values[name] = attribute_value(value, known[name])
        if not is_of_kind(values[name], known[name].kind):
            raise ValueError(f"attribute '{name}' is of type {known[name].kind}, and {value!r} is not")
    for missing in (name for name, attribute in known.items() if attribute.required and name not in values):
        raise ValueError(f"{task.name}'s attribute '{missing}' is missing")
    return values

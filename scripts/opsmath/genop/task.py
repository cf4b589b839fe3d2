"""--genop with --proto: the start of an operator for a task of cann-bench."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from opsmath.base.errors import UsageError
from opsmath.cases import pytorch
from opsmath.cases.cells import text_of
from opsmath.cases.namesakes import KEEP_NAMES, namesakes
from opsmath.cases.plain import choices
from opsmath.cases.spec import Spec
from opsmath.cases.tasks.calls import Call, calls_of
from opsmath.cases.tasks.proto import Task, read_task
from opsmath.generate.tables import markdown_text
from opsmath.genop.create import beside_built_ins, write_operator
from opsmath.genop.names import parameter_fault
from opsmath.genop.parameters import check_names
from opsmath.genop.task_form import Form, axis_attribute, fits_all, form_by_category, form_by_trial, telling_call
from opsmath.genop.task_record import operator_of
from opsmath.genop.templates import TEMPLATES
from opsmath.operator.model import MAX_RANK, Attribute, Operator
from opsmath.operator.names import snake_case

_FLOATS = set(TEMPLATES["unary"].dtypes)
_REDUCED = {*_FLOATS, "int32", "int64"}
_TRIED_VALUES = 4
_SOME_SHAPE = (2, 3)


@dataclass(frozen=True)
class Made:
    task: Task
    template: str
    is_complete: bool
    remarks: tuple[str, ...]


def create_from_task(folder: Path, proto: Path, program: str, plain: bool) -> Made:
    task = read_task(proto)
    calls = calls_of(task) if task.cases.is_file() else []
    call = telling_call(calls) if calls else None
    form, doubt = _form(task, call, plain)
    operator = operator_of(folder.name, task, calls)
    template = _template(form, task, operator, calls) if not plain and fits_all(form, task, calls) else "plain"
    leading = _schedule_attributes(template, task, operator)
    own = tuple(attribute for attribute in operator.attributes if attribute not in leading)
    added = [
        f"The schedule needs the attribute {a.name}, which the task lacks."
        for a in leading
        if a not in operator.attributes
    ]
    operator, remark = beside_built_ins(replace(operator, attributes=leading + own))
    names = [each.name for each in operator.tensors] + [each.name for each in operator.attributes]
    check_names(names)
    if fault := parameter_fault(operator.name, names):
        raise UsageError(fault)

    usual = _usual_call(task, operator, call, form)
    seen = {
        snake_case(name): list(dict.fromkeys(c.attributes[name] for c in (call, *calls) if c and name in c.attributes))
        for name in (attribute.name for attribute in task.attributes)
    }
    words = {a.name: list(dict.fromkeys([usual["attributes"][a.name], a.default, *seen[a.name]])) for a in own}
    index = form.kind.title().replace("_", "") if template == "reduce" and form.kind != "reduce" else ""
    values = {
        "task": task,
        "attributes": own,
        "inplace": False,
        "usual": usual,
        "index": index,
        "words": {name: [word for word in group if word is not None] for name, group in words.items()},
        "longest_list": max([MAX_RANK, *(len(v) for group in seen.values() for v in group if isinstance(v, tuple))]),
        "test_keys": _test_keys(template, operator, own, usual, seen, call),
        "golden": text_of(task.golden).rstrip() if task.golden.is_file() else "",
        "snake_case": snake_case,
        "markdown_text": markdown_text,
    }
    schedule = TEMPLATES[template].folder
    write_operator(folder, operator, ("every", schedule, "task/every", f"task/{schedule}"), program, values)
    return Made(task, template, bool(index), tuple(filter(None, (doubt, *added, remark))))


def _form(task: Task, call: Call | None, plain: bool) -> tuple[Form, str]:
    """And what the author should know if it is only a guess."""
    if call is None or not task.golden.is_file():
        cause = "the task has no golden.py or no cases"
    else:
        try:
            return form_by_trial(task, call, allows_cube=plain), ""
        except UsageError:
            raise
        except (Exception, SystemExit) as error:
            cause = f"golden.py could not be tried ({pytorch.cause_of(error)})"
    return form_by_category(task), f"The template and the shapes in the example are a guess, since {cause}."


def _template(form: Form, task: Task, operator: Operator, calls: Sequence[Call]) -> str:
    """The schedule that fits, if it also takes these tensors and attributes."""
    required = all(tensor.presence == "required" for tensor in operator.tensors)
    if len(operator.outputs) > 1 or not required or any(a.kind.startswith("list_") for a in operator.attributes):
        return "plain"
    alike = len({tensor.dtypes for tensor in operator.tensors}) == 1
    dtypes = {dtype.name for dtype in operator.inputs[0].dtypes}
    if form.kind == "elementwise":
        one_shape = task.category != "Broadcast" and all(len(set(call.shapes.values())) == 1 for call in calls)
        if alike and dtypes <= _FLOATS and one_shape:
            return "unary" if len(operator.inputs) == 1 else "binary"
        return "broadcast"
    if form.kind == "axis" and alike and dtypes <= _FLOATS:
        return "axis"
    if form.kind == "reduce" and alike and dtypes <= _REDUCED:
        return "reduce"
    needs_no_formula = set(operator.attributes) <= set(_schedule_attributes("reduce", task, operator))
    is_index = form.kind.startswith("index") and needs_no_formula and dtypes <= _REDUCED
    return "reduce" if is_index and operator.outputs[0].dtypes[0].name in ("int32", "int64") else "plain"


def _schedule_attributes(template: str, task: Task, operator: Operator) -> tuple[Attribute, ...]:
    """Those that the schedule reads, by their positions."""
    named = {attribute.name: attribute for attribute in operator.attributes}
    axis = named.get(snake_case(axis_attribute(task) or ""), TEMPLATES["axis"].attributes[0])
    keep = named.get(namesakes(KEEP_NAMES[:1], named).get(KEEP_NAMES[0], ""), TEMPLATES["reduce"].attributes[1])
    return {"axis": (axis,), "reduce": (axis, keep)}.get(template, ())


def _usual_call(task: Task, operator: Operator, call: Call | None, form: Form) -> dict[str, Any]:
    """The example's: the shapes of each tensor that is present, the dtypes and all attributes."""
    shapes = {snake_case(name): call.shapes_of(name) for name in call.shapes} if call else {}
    shapes = shapes or {each.name: (_SOME_SHAPE,) for each in operator.inputs}
    for theirs, ours in zip(task.outputs, operator.outputs, strict=True):
        shapes[ours.name] = form.output_shapes.get(theirs.name, next(iter(shapes.values())))
    dtypes = {snake_case(name): dtype for name, dtype in call.dtypes.items()} if call else {}
    row = next(
        row
        for row in range(operator.row_count)
        if all(dtypes.get(each.name) in (None, each.dtypes[row].name) for each in operator.inputs)
    )
    given = {snake_case(name): value for name, value in call.attributes.items() if _is_finite(value)} if call else {}
    attributes = {a.name: given.get(a.name, choices(a, Spec(), False)[0]) for a in operator.attributes}
    return {"shapes": shapes, "row": row, "attributes": attributes}


def _is_finite(value: Any) -> bool:
    return all(map(_is_finite, value)) if isinstance(value, tuple) else isinstance(value, str) or math.isfinite(value)


def _test_keys(
    template: str,
    operator: Operator,
    own: Sequence[Attribute],
    usual: dict[str, Any],
    seen: dict[str, list[Any]],
    call: Call | None,
) -> str:
    """Of op.yaml, so that --verify derives only calls that the task means."""
    keys: dict[str, Any] = {}
    first, *others = (parameter.name for parameter in operator.inputs)
    if template == "plain":
        shapes = {p.name: usual["shapes"][p.name] for p in operator.inputs if p.name in usual["shapes"]}
        keys["derive_shapes"] = False
        keys["examples"] = [{"shapes": {name: group if group[1:] else group[0] for name, group in shapes.items()}}]
        keys["attributes"] = {name: [value] for name, value in usual["attributes"].items()}
        # Integers may be positions.
        integers = [name for name, dtype in call.dtypes.items() if "int" in dtype] if call else []
        keys["ranges"] = {snake_case(name): call.ranges[name][:2] for name in integers if call}
    else:
        tried = {a.name: list(filter(_is_finite, seen[a.name]))[:_TRIED_VALUES] for a in own}
        keys["attributes"] = {name: values for name, values in tried.items() if values}
        keys["broadcast"] = template == "broadcast" or None
        keys["empty"] = False if template == "reduce" else None
        if template == "axis" and others:
            keys["shapes"] = {first: ["...", "length"]} | {name: ["length"] for name in others}
    stated = {key: value for key, value in keys.items() if value not in (None, {})}
    return "".join(f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in stated.items())

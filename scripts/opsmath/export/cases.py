"""An exported operator's golden function and case file, in the forms of upstream's test kit."""

import csv
import io
import keyword
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import numpy as np

from opsmath.base.errors import UsageError
from opsmath.cases.case import Case
from opsmath.cases.operands import attributes_of, make_inputs, ranges_of
from opsmath.cases.outputs import outputs_of
from opsmath.cases.plain import plain_case, stated_case, with_attributes
from opsmath.cases.reference import GOLDEN, Reference
from opsmath.cases.spec import Spec
from opsmath.cases.subject import Bench
from opsmath.generate.render import render
from opsmath.operator.model import Operator, Parameter, Shape

# One element; a ragged tail; a few cores; the highest rank; several tiles on every core.
_SHAPES: tuple[Shape, ...] = ((1,), (67,), (257, 67), (2, 1, 3, 2, 2, 3, 5, 7), (1031, 1021))


def kit_files(bench: Bench) -> dict[str, bytes]:
    """Runs in a worker, since it loads the operator's reference and asks its infershape."""
    files = _golden(bench)
    if rows := list(_rows(bench)):
        table = io.StringIO()
        writer = csv.DictWriter(table, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
        files[f"tests/st/ttk_kernel_{bench.operator.name}_st.csv"] = table.getvalue().encode()
    return files


def _golden(bench: Bench) -> dict[str, bytes]:
    """With the reference's own module, where that is a file of the author's and not an installed one."""
    operator, name = bench.operator, bench.subject.reference
    reference = bench.reference if name else None
    if reference is None and operator.outputs:
        return {}
    module, _, function = (name or "").rpartition(".")
    file = f"{module.replace('.', '/')}.py"
    own = next((folder / file for folder in bench.subject.reference_folders if (folder / file).is_file()), None)
    text = render(
        "export/golden.py.j2",
        operator=operator,
        module=module if operator.outputs else "",
        function=function,
        own_file=own and file,
        inputs=[_python_name(parameter) for parameter in operator.inputs],
        attributes=reference.keywords_for(each.name for each in operator.attributes) if reference else {},
        tensors=reference is not None and _takes_tensors(reference, bench),
    )
    return {str(GOLDEN): text.encode()} | ({file: own.read_bytes()} if own else {})


def _takes_tensors(reference: Reference, bench: Bench) -> bool:
    """A function of the author's may show that only when it is called."""
    for case in islice(_cases(bench.operator, bench.spec), 2):
        with suppress(Exception):  # --verify reports that
            inputs = make_inputs(bench.operator, case)
            reference(list(inputs.values()), attributes_of(bench.operator, case), case.dtypes)
    return reference.tensors


def _python_name(parameter: Parameter) -> str:
    name = re.sub(r"\W|^(?=\d)", "_", parameter.name)
    return f"{name}_" if keyword.iskeyword(name) or name in ("kwargs", "_evaluate") else name


def _cases(operator: Operator, spec: Spec) -> Iterator[Case]:
    rows = (tuple(tensor.dtypes[row].name for tensor in operator.tensors) for row in range(operator.row_count))
    for dtypes in dict.fromkeys(rows):
        plain = plain_case(operator, spec, dtypes)
        cases = [stated_case(operator, plain, example) for example in spec.examples]
        if spec.derive_shapes:
            shapes = [shape for shape in _SHAPES if len(shape) in spec.ranks] or [(3,) * spec.ranks[-1]]
            cases += map(plain.with_shape, shapes)
        yield from cases
        for name, values in spec.attributes.items():
            yield from (with_attributes(operator, spec, cases[0], {name: each}) for each in values)
        yield from (with_attributes(operator, spec, cases[0], {flag: True}) for flag in spec.transposes.values())


def _rows(bench: Bench) -> Iterator[dict[str, object]]:
    """Shapes that the operator's infershape refuses are left out."""
    cases = {case.to_json(): case for case in _cases(bench.operator, bench.spec)}
    for number, case in enumerate(cases.values(), 1):
        with suppress(UsageError):
            yield _row(bench, case, f"{bench.operator.name}_{number:03}")


def _row(bench: Bench, case: Case, name: str) -> dict[str, object]:
    inputs, outputs = bench.operator.inputs, bench.operator.outputs
    inferred = outputs_of(bench, case)
    input_shapes = tuple(
        np.shape(np.asarray(case.values[p.name])) if p.name in case.values else case.shapes.get(p.name) for p in inputs
    )
    output_shapes = tuple(tuple(inferred[p.name]) if p.presence == "dynamic" else inferred[p.name][0] for p in outputs)
    input_formats, output_formats = (tuple(p.formats[0] for p in side) for side in (inputs, outputs))
    ranges = (ranges_of(bench.operator, case).get(p.name, (-math.inf, math.inf))[:2] for p in inputs)
    return {
        "testcase_name": "_".join([name, *case.dtypes[:1]]),
        "network_name": "UNKNOWN",
        "op_name": bench.operator.name,
        "input_dtypes": case.dtypes[: len(inputs)],
        "input_ori_shapes": input_shapes,
        "output_ori_shapes": output_shapes,
        "input_ori_formats": input_formats,
        "output_ori_formats": output_formats,
        "attributes": {**case.attributes, **case.values},
        "input_shapes": input_shapes,
        "output_dtypes": case.dtypes[len(inputs) :],
        "output_shapes": output_shapes,
        "input_formats": input_formats,
        "output_formats": output_formats,
        "input_data_ranges": tuple(tuple(end if math.isfinite(end) else None for end in ends) for ends in ranges),
        "precision_tolerances": "",
        "absolute_precision": 1e-08,
        "output_inplace_indexes": (),
        "output_shape_unknown_indexes": (),
        "is_enabled": True,
        "remark": "",
        "soc_series": "",
        "priority": 0,
        "dump_file_prefix": "",
        "manual_input_binaries": (),
        "manual_golden_binaries": (),
    }

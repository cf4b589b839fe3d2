"""Cases that differ in how their tensors lie in memory, and dtypes that need no kernel."""

from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

from opsmath.cases.case import Case, Layout
from opsmath.cases.plain import MEDIUM
from opsmath.verify.survey import Survey, named, shape_text


def view_cases(survey: Survey, usual: Case) -> Iterator[Case]:
    written_input = bool({p.name for p in survey.operator.inputs} & {p.name for p in survey.operator.outputs})
    for layout in get_args(Layout):
        # Only the simulator promises negative strides, and no output can repeat its elements.
        if (layout == "reversed" and not survey.facts.simulated) or (layout == "expanded" and written_input):
            continue
        yield named(replace(usual, layout=layout), "view", layout)
        if survey.can_be_inplace(usual) and layout != "expanded":
            yield named(replace(usual, layout=layout, inplace=True), "inplace", layout)


def passthrough_cases(survey: Survey, plain: Case) -> Iterator[Case]:
    plain = replace(plain, data="wide", ranges={})
    for shape in ((), (0,), (MEDIUM,)):
        yield named(plain.with_shape(shape), "passthrough", shape_text(shape))
    view = replace(plain.with_shape((37, 13)), layout="strided")
    yield named(view, "passthrough", "strided")
    if survey.operator.contract.inplace:
        yield named(replace(view, inplace=True), "passthrough", "inplace")

"""Calls that are wrong on purpose."""

from collections.abc import Iterator
from dataclasses import replace

from opsmath.calling.handwritten import further_entries
from opsmath.cases.case import Case
from opsmath.verify.misuse import foreign_dtype, handwritten_entries, pointer_arguments
from opsmath.verify.survey import Survey, named


def misuse_cases(survey: Survey, usual: Case) -> Iterator[Case]:
    operator = survey.operator
    for inplace in (False, True) if operator.tensors and survey.can_be_inplace(usual) else (False,):
        for name in pointer_arguments(operator, operator.inplace_entry if inplace else operator.entry):
            label = f"inplace_{name}" if inplace else name
            yield named(replace(usual, misuse="null", argument=name, inplace=inplace), "null", label)
    for entry in further_entries(operator):
        for name in pointer_arguments(operator, entry):
            yield named(replace(usual, misuse="null", argument=name, entry=entry), "null", f"{entry}_{name}")
    for entry, types in handwritten_entries(survey.subject.folder).items() if operator.handwritten_api else ():
        for name in (name for name, c_type in types.items() if "*" in c_type):
            yield named(Case(usual.dtypes, misuse="null", argument=name, entry=entry), "null", f"{entry}_{name}")
    for parameter in operator.tensors:
        name = parameter.name
        if parameter.passing != "tensor" or parameter.presence == "optional":
            continue
        if foreign_dtype(operator, name):
            yield named(replace(usual, misuse="dtype", argument=name), "mismatch", f"dtype_{name}")
        if name in usual.shapes:
            # A hand-written aclnn function may bring its inputs to one shape before the kernel sees them.
            tried = survey.derives_shapes and len(usual.shapes) > 1 and not operator.handwritten_api
        else:
            tried = parameter in operator.outputs and survey.operator.checks_shapes
        if tried:
            yield named(replace(usual, misuse="shape", argument=name), "mismatch", f"shape_{name}")
    if usual.shapes:
        yield named(replace(usual, misuse="rank"), "mismatch", "rank")

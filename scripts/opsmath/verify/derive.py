"""The cases of an operator, from its OpDef, its op.yaml and what it is seen to do."""

from collections.abc import Iterator
from dataclasses import replace

from opsmath.calling.tensor import UNHELD_DTYPES
from opsmath.cases.case import Case
from opsmath.cases.plain import MEDIUM, choices, plain_case
from opsmath.verify.families.huge import huge_cases
from opsmath.verify.families.misuses import misuse_cases
from opsmath.verify.families.shapes import shape_cases, size_cases
from opsmath.verify.families.survey import Survey, named
from opsmath.verify.families.values import value_cases
from opsmath.verify.families.views import passthrough_cases, view_cases
from opsmath.verify.judge import is_refused


def derive_cases(survey: Survey) -> list[Case]:
    operator, rows = survey.operator, _rows(survey)
    cases = [case for row in rows for case in _row_cases(survey, row)]
    if rows:
        cases += misuse_cases(survey, survey.usual(rows[0]))
    if rows and survey.derives_shapes:
        cases += huge_cases(survey, rows)
    for dtype in operator.contract.passthrough:
        dtypes = (dtype.name,) * len(operator.tensors)
        cases += passthrough_cases(survey, plain_case(operator, survey.spec, dtypes, survey.subject.seed))
    return list({case.to_json(): case for case in reversed(cases)}.values())[::-1]


def _row_cases(survey: Survey, plain: Case) -> Iterator[Case]:
    yield from survey.examples(plain)
    usual = survey.usual(plain)
    if survey.derives_shapes:
        yield from shape_cases(survey, plain)
        yield from size_cases(survey, plain)
        usual = survey.at(plain, (37, 13))
    for attribute in survey.operator.attributes:
        if _goes_with_shapes(survey, attribute.name):
            continue
        followed = attribute.name in survey.facts.followed_attributes
        for value in dict.fromkeys(choices(attribute, survey.spec, followed)):
            varied = replace(usual, attributes={**usual.attributes, attribute.name: value})
            yield named(varied, "attribute", f"{attribute.name}_{value}".replace(" ", ""))
    for parameter in survey.operator.inputs:
        if parameter.presence == "optional":
            shapes = {name: shape for name, shape in usual.shapes.items() if name != parameter.name}
            values = {name: value for name, value in usual.values.items() if name != parameter.name}
            yield named(replace(usual, shapes=shapes, values=values), "absent", parameter.name)
    if not usual.shapes:
        yield named(usual, "call")
        return
    yield from view_cases(survey, usual)
    yield from value_cases(survey, plain if survey.derives_shapes else usual)


def _goes_with_shapes(survey: Survey, attribute: str) -> bool:
    """Where only examples give shapes, a value that the first one sets may be the only one that fits them."""
    spec = survey.spec
    listed = attribute in spec.attributes or attribute in spec.ranges
    return not (spec.derive_shapes or listed) and attribute in spec.examples[0].attributes


def _rows(survey: Survey) -> list[Case]:
    """For each dtype row a call to start from, at the lowest rank that the operator takes."""
    tensors = survey.operator.tensors
    rows = dict.fromkeys(tuple(p.dtypes[row].name for p in tensors) for row in range(survey.operator.row_count))
    held = [row for row in rows if not set(row) & set(UNHELD_DTYPES)]
    if len(held) < len(rows):
        survey.notes.append(f"rows with {' or '.join(UNHELD_DTYPES)} are left out: NumPy has no such arrays")
    cases = [plain_case(survey.operator, survey.spec, row, survey.subject.seed) for row in held]
    if not cases or not survey.derives_shapes:
        return cases
    shapes = [(1,) * (rank - 1) + (MEDIUM,) for rank in survey.spec.ranks if rank] or [()]
    taken = (shape for shape in shapes if not survey.ask(is_refused, cases[0].with_shape(shape)))
    shape = next(taken, shapes[0])
    return [case.with_shape(shape) for case in cases]

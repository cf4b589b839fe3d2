"""The cases of an operator, from its OpDef, its op.yaml and what it is seen to do."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from opsmath.base.dtypes import BY_NAME
from opsmath.calling.tensor import UNHELD_DTYPES, why_unheld
from opsmath.cases.case import Case
from opsmath.cases.plain import MEDIUM, choices, plain_case, stated_case, with_attributes
from opsmath.verify.families.handwritten import handwritten_cases
from opsmath.verify.families.huge import huge_cases
from opsmath.verify.families.inferred_dtypes import inferred_dtype_cases
from opsmath.verify.families.misuses import misuse_cases
from opsmath.verify.families.searched import Searcher
from opsmath.verify.families.shapes import shape_cases, size_cases
from opsmath.verify.families.values import value_cases
from opsmath.verify.families.views import passthrough_cases, view_cases
from opsmath.verify.keywords import Keywords
from opsmath.verify.launcher import is_refused
from opsmath.verify.search.settings import goes_with_shapes
from opsmath.verify.survey import Survey, named


def derive_cases(survey: Survey, show: Callable[[str, int, int], None], keywords: str | None = None) -> list[Case]:
    """`show` is told what is being done, and for how many of the dtype rows. `keywords` will select among the cases."""
    operator, rows = survey.operator, _rows(survey)
    wanted = Keywords.of(keywords)
    searcher = Searcher(survey, rows)
    calls: list[Case] = []
    for done, row in enumerate(rows):
        show(f"Deriving the cases of {operator.name}, by dtype row", done, len(rows))
        if wanted.need_row(row):
            calls += [*_row_cases(survey, row, wanted.need_sizes(row)), *_refused(survey, row, row is rows[0])]
            calls += searcher.product_cases(row) if survey.spec.summed else ()
    others = [*misuse_cases(survey, survey.usual(rows[0]))] if rows else []
    others += huge_cases(survey, rows) if rows and wanted.need_huge() else ()
    for dtype in operator.contract.passthrough:
        dtypes = (dtype.name,) * len(operator.tensors)
        others += passthrough_cases(survey, plain_case(operator, survey.spec, dtypes, survey.subject.seed))
    for done, row in enumerate(rows) if wanted.need_search else ():
        show(f"Searching the tiling of {operator.name}, by dtype row", done, len(rows))
        calls += searcher.cases(row)
    if searcher.calls:
        survey.notes.append(f"the search took {searcher.calls:,} calls through tiling")
    cases = [*calls, *handwritten_cases(survey, calls), *inferred_dtype_cases(survey, calls), *others]
    distinct: dict[str, Case] = {}
    for case in sorted(cases, key=lambda case: case.guessed):  # of twins, the one that must work
        distinct.setdefault(replace(case, guessed=False).to_json(), case)
    kept = set(map(id, distinct.values()))
    return [case for case in cases if id(case) in kept]


def _refused(survey: Survey, plain: Case, is_first: bool) -> Iterator[Case]:
    for number, call in enumerate(survey.spec.refused, 1):
        if is_first or not call.dtypes:
            start = plain if call.shapes else survey.usual(plain)
            yield named(replace(stated_case(survey.operator, start, call), misuse="call"), "refused", str(number))


def _row_cases(survey: Survey, plain: Case, with_sizes: bool) -> Iterator[Case]:
    yield from survey.examples(plain)
    usual = survey.usual(plain)
    if survey.derives_shapes:
        yield from shape_cases(survey, plain)
        yield from size_cases(survey, plain) if with_sizes else ()
        usual = survey.at(plain, (37, 13))
    for attribute in survey.operator.attributes:
        if goes_with_shapes(survey, attribute.name):
            continue
        followed = attribute.name in survey.facts.followed_attributes
        for value in dict.fromkeys(choices(attribute, survey.spec, followed)):
            varied = with_attributes(survey.operator, survey.spec, usual, {attribute.name: value})
            yield named(varied, "attribute", f"{attribute.name}_{value}".replace(" ", ""))
    for parameter in survey.operator.inputs:
        if parameter.presence == "optional":
            shapes = {name: shape for name, shape in usual.shapes.items() if name != parameter.name}
            values = {name: value for name, value in usual.values.items() if name != parameter.name}
            yield named(replace(usual, shapes=shapes, values=values), "absent", parameter.name)
    if not usual.shapes:
        yield named(usual, "call")
        return
    is_packed = any(BY_NAME[name].bits < 8 for name in usual.dtypes)  # no view begins in the middle of a byte
    yield from (case for case in view_cases(survey, usual) if case.layout == "contiguous" or not is_packed)
    yield from value_cases(survey, plain)


def _rows(survey: Survey) -> list[Case]:
    """For each dtype row a call to start from, at the lowest rank that the operator takes."""
    rows = dict.fromkeys(map(survey.operator.dtypes_of_row, range(survey.operator.row_count)))
    held = [row for row in rows if not set(row) & set(UNHELD_DTYPES)]
    for name in (name for name in UNHELD_DTYPES if any(name in row for row in rows)):
        survey.notes.append(f"rows with {name} are left out: {why_unheld(name)}")
    cases = [plain_case(survey.operator, survey.spec, row, survey.subject.seed) for row in held]
    if not cases or not survey.derives_shapes:
        return cases
    shapes = [(1,) * (rank - 1) + (MEDIUM,) for rank in survey.spec.ranks if rank] or [()]
    taken = (shape for shape in shapes if not survey.ask(is_refused, cases[0].with_shape(shape)))
    shape = next(taken, shapes[0])
    return [case.with_shape(shape) for case in cases]

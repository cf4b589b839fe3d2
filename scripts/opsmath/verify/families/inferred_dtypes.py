"""Cases that ask the operator for the dtypes of its outputs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from opsmath.cases.case import Case
from opsmath.verify.families.survey import Survey, named
from opsmath.verify.inferred_dtype import infers_dtypes


def inferred_dtype_cases(survey: Survey, cases: Sequence[Case]) -> Iterator[Case]:
    """One for each set of dtypes, attributes and inputs among the calls. Shapes play no part."""
    calls = [case for case in cases if not case.inplace]
    if (
        not (calls and survey.operator.outputs and survey.facts.simulated)
        or survey.ask(infers_dtypes, calls[0]) is False
    ):
        return
    distinct: dict[str, Case] = {}
    for case in sorted(calls, key=lambda case: case.family not in ("example", "view", "attribute", "absent", "call")):
        counts = {name: len(case.shapes_of(name)) for name in case.shapes}
        distinct.setdefault(repr((case.dtypes, sorted(case.attributes.items()), counts, sorted(case.values))), case)
    for case in distinct.values():
        label = case.label if case.family in ("attribute", "absent") else ""
        yield named(replace(case, layout="contiguous", inferred_dtype=True), "inferred_dtype", label)

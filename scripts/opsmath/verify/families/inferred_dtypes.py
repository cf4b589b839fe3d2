"""Cases that ask the operator for the dtypes of its outputs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from opsmath.cases.case import Case
from opsmath.verify.families.choosing import for_each_setting, is_plain_call
from opsmath.verify.inferred_dtype import infers_dtypes
from opsmath.verify.survey import Survey, named


def inferred_dtype_cases(survey: Survey, cases: Sequence[Case]) -> Iterator[Case]:
    """One for each set of dtypes, attributes and inputs among the calls. Shapes play no part."""
    calls = for_each_setting(list(filter(is_plain_call, cases)))
    if (
        not (calls and survey.operator.outputs and survey.facts.simulated)
        or survey.ask(infers_dtypes, calls[0]) is False
    ):
        return
    for case in calls:
        label = case.label if case.attributes or case.family == "absent" else ""
        yield named(replace(case, layout="contiguous", inferred_dtype=True), "inferred_dtype", label)

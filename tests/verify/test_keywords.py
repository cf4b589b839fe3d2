"""Cases are left underived only if -k could not have selected them."""

import pytest

from opsmath.cases.case import Case
from opsmath.verify.keywords import Keywords


@pytest.mark.parametrize(
    ("expression", "row", "sizes", "huge", "search"),
    [
        *(
            (each, True, True, True, True)
            for each in (None, "float16", "not rank", "rank or edge", "example", "(rank)")
        ),
        ("rank", True, False, False, False),
        ("rank-float1", True, False, False, False),
        ("matrix-float16-int32-3x", True, False, False, False),
        ("rank-float32", False, False, False, False),
        ("rank-float16-1", False, False, False, False),
        ("rank-float32 or float16 and boundary", True, True, False, False),
        ("huge-float16", False, False, True, False),
    ],
)
def test_what_an_expression_needs(expression, row, sizes, huge, search):
    wanted, case = Keywords.of(expression), Case(("float16", "float16", "int32"))
    needs = wanted.need_row(case), wanted.need_sizes(case), wanted.need_huge(), wanted.need_search
    assert needs == (row, sizes, huge, search)

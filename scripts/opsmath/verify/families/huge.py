"""Cases that are too large to hold data."""

from collections.abc import Iterator
from dataclasses import replace

from opsmath.calling.tensor import numpy_dtype
from opsmath.cases.case import Case
from opsmath.verify.huge import can_rehearse
from opsmath.verify.survey import Survey, named, shape_text

# Past a signed 32-bit count; and past an unsigned one by so much that what is left of it is plainly too little.
_REHEARSED_SIZES = (2**31 + 2**16, 2**32 + 2**30)
_TILED_SIZES = (2**31, 2**32, 2**32 + 1)


def huge_cases(survey: Survey, rows: list[Case]) -> Iterator[Case]:
    if not rows[0].common_shape:
        return
    for row in rows:
        for size in _TILED_SIZES:
            yield named(replace(row.with_size(size), huge="tiling"), "huge", f"tiling_{size}")
    # The narrowest row leaves the most room in the chip's memory.
    row = min(rows, key=lambda row: sum(max(2, numpy_dtype(name).itemsize) for name in row.dtypes))
    if survey.facts.simulated and survey.ask(can_rehearse, row):
        signed, unsigned = _REHEARSED_SIZES
        for case in (row.with_size(signed), survey.at(row, (unsigned // 2**16, 2**16))):
            yield named(replace(case, huge="rehearsal"), "huge", shape_text(case.common_shape or ()))
    else:
        survey.notes.append("at huge sizes only tiling was run, since the kernel cannot be rehearsed without data")

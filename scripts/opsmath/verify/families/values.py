"""Cases that differ in their data."""

import math
from collections.abc import Iterator
from dataclasses import replace

from opsmath.calling.tensor import numpy_dtype
from opsmath.cases.case import Case
from opsmath.cases.data import special_count
from opsmath.verify.survey import Survey, named


def value_cases(survey: Survey, plain: Case) -> Iterator[Case]:
    dtypes = [
        numpy_dtype(dtype)
        for parameter, dtype in zip(survey.operator.inputs, plain.dtypes, strict=False)
        if parameter.name in plain.shapes and parameter.name not in plain.values
    ]

    def sized(size: int) -> Case:
        return plain.with_size(min(size, 2**16)) if survey.derives_shapes and plain.common_shape else plain

    yield named(replace(sized(max(map(special_count, dtypes), default=1) ** len(dtypes)), data="special"), "special")
    yield named(replace(sized(2**15), data="wide"), "wide")
    if dtypes and dtypes[0].itemsize <= 2 and survey.derives_shapes:
        yield named(replace(sized(math.prod(256**dtype.itemsize for dtype in dtypes)), data="every"), "every")

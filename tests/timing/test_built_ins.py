"""The benchmark against the built-ins."""

import dataclasses

import pytest
from benchmarks import built_ins
from benchmarks.floor_schedule import floor_bench

from opsmath.cases.worker import in_worker


@pytest.mark.parametrize("elements", [2**8, 2**24])
def test_a_streaming_operator_nears_the_roofline_and_never_passes_it(elements):
    subject = floor_bench().subject
    row = dataclasses.replace(next(built_ins.sigmoid_rows()), dtype="float32", shapes=((elements,),))
    ours, least = in_worker(120, built_ins.modelled_times, subject, row.case(subject), row.chip)
    assert least < ours <= built_ins.AT_ROOFLINE * least

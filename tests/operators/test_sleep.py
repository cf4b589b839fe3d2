"""Sleep through aclnn. Only lower bounds of time are asserted, which hold on any machine."""

import pytest

import opsmath
from opsmath.calling.runtime import CallError
from opsmath.trace import CLOCK_TICKS, tracing
from support.cli import build


@pytest.fixture(scope="module")
def sleep():
    return opsmath.load(build("floor", "sleep").tree).sleep


@pytest.mark.parametrize(
    ("cycles", "ticks"), [(-(2**63), 0), (-1, 0), (0, 0), (1, 1), (32, 1), (65, 1), (66, 2), (1_650_000, 50_000)]
)
def test_one_block_waits_for_a_33rd_of_the_cycles(sleep, cycles, ticks):
    with tracing(sleep.runtime.folder) as launches:
        sleep(cycles=cycles)
    (core,) = launches[0].cores
    assert core.steps["repeats"][core.steps["kind"] == CLOCK_TICKS].sum() == ticks


def test_later_work_on_the_stream_waits(sleep):
    call = sleep.prepare(cycles=82_500_000)
    assert call.workspace_bytes == 0
    start = sleep.runtime.stream.record()
    call.launch()
    assert sleep.runtime.stream.record().seconds_since(start) >= 0.04999


def test_more_than_the_task_timeout_is_refused(sleep):
    sleep.prepare(cycles=1_800_000_000_000)
    with pytest.raises(CallError, match=r"1800000000001.*1800000000000"):
        sleep.prepare(cycles=1_800_000_000_001)

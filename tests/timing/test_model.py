"""The timing model, on kernels whose slowness is known, and against published board timings."""

import itertools
from pathlib import Path

import numpy as np
import pytest
from benchmarks import floor_schedule
from benchmarks.schedules.published import read_rows, trace_row
from hypothesis import given, settings
from hypothesis import strategies as st

from opsmath.chips import find_chip
from opsmath.direct import Tensor, compile_kernels
from opsmath.profile.profile import Profile
from opsmath.profile.spans import spans_of
from opsmath.profile.summary import Summary
from opsmath.timing.hardware import Hardware
from opsmath.timing.replay import replay
from opsmath.trace import Role, tracing

HARDWARE = Hardware.of(find_chip("Ascend910B3"))


@pytest.fixture(autouse=True)
def restore_what_benchmarks_set(monkeypatch):
    monkeypatch.setenv("OPSMATH_SIM_CHIP", "Ascend910B3")
    monkeypatch.setenv("OPSMATH_SIM_ON_ERROR", "")


@pytest.fixture(scope="module")
def kernels():
    return compile_kernels(Path(__file__).with_name("kernels.cpp"))


def summarise(kernels, name, *arguments, blocks, warm=False):
    with tracing(kernels.simulator.lib) as launches:
        kernels.run(name, *arguments, blocks=blocks)
    return Summary(replay(launches[0], HARDWARE, warm))


def find_bottleneck(summary):
    return Profile("", False, summary).bottleneck


def aligned_floats(size):
    whole = np.zeros(size + 128, np.float32)
    return whole[-whole.ctypes.data % 512 // 4 :][:size]


def stream(kernels, tiles=24, count=8192, buffers=2, passes=1, gap=64, skew=0, extra=0, blocks=40, warm=False):
    size = blocks * (tiles + extra) * count + skew
    x, y = aligned_floats(size), aligned_floats(size)
    arguments = tiles, count, buffers, passes, gap, skew, extra
    return summarise(kernels, "stream", Tensor(x, Role.INPUT), y, *arguments, blocks=blocks, warm=warm)


@pytest.mark.parametrize(
    ("kind", "shape"), [("memory", {}), ("vector", {"passes": 30}), ("launch", {"tiles": 1, "count": 128})]
)
def test_a_sound_kernel_is_told_its_limit(kernels, kind, shape):
    assert find_bottleneck(stream(kernels, **shape)).kind == kind


def test_a_scalar_loop_is_not_blamed_on_its_queue(kernels):
    cause = find_bottleneck(summarise(kernels, "read_each", Tensor(aligned_floats(3 * 2048), Role.INPUT), 3, blocks=40))
    assert (cause.kind, cause.site.name) == ("scalar work", "GetValue")


def test_more_blocks_than_cores_take_turns(kernels):
    filled, fourfold, one_more = (
        stream(kernels, tiles, passes=30, blocks=blocks) for tiles, blocks in ((16, 40), (4, 160), (16, 41))
    )
    assert filled.duration < fourfold.duration < 1.3 * filled.duration
    assert find_bottleneck(fourfold).kind == "vector"
    assert one_more.duration > 1.8 * filled.duration
    assert find_bottleneck(one_more).kind == "unbalanced cores"


def test_a_warm_l2_is_faster(kernels):
    assert stream(kernels, warm=True).duration < 0.6 * stream(kernels).duration


def test_scalar_reads_and_meetings_wait(kernels):
    def duration(repeats, reads, ticks):
        return summarise(kernels, "read_then_meet", repeats, reads, ticks, blocks=2).duration

    assert duration(720, 900, 0) - duration(720, 0, 0) == pytest.approx(900 * 11.3 / 1800, rel=0.02)
    assert duration(720, 1, 5000) - duration(360, 1, 2500) == pytest.approx(2500 / 50 + 2 * 360 / 1800, rel=0.001)


@settings(max_examples=25)
@given(st.integers(1, 6), st.integers(1, 60), st.integers(1, 2), st.integers(1, 3), st.integers(1, 90), st.booleans())
def test_nothing_beats_the_hardware(kernels, tiles, repeats, buffers, passes, blocks, warm):
    summary = stream(kernels, tiles, 64 * repeats, buffers, passes, blocks=blocks, warm=warm)
    assert summary.bytes_moved == (blocks * tiles * repeats * 256,) * 2
    assert summary.duration > max(summary.roofline, tiles * passes * repeats / 1800, tiles * repeats * 256 / 187e3)
    assert all(0 <= share <= 1 for share in summary.shares.values())
    spans = spans_of(summary.timeline)
    assert all(a.end <= b.start for a, b in itertools.pairwise(spans) if (a.core, a.pipe) == (b.core, b.pipe))


def test_the_short_published_timings_are_met():
    rows = [row for row in read_rows() if row.measured < 12 or row.operator.startswith("AddInUb")]
    errors = [abs(trace_row(row).modelled(Hardware.of(row.chip)) / row.measured - 1) for row in rows]
    assert len(errors) > 50
    assert np.median(errors) < 0.1
    assert np.percentile(errors, 90) < 0.25


@pytest.mark.parametrize("chip", ["Ascend910B2", "Ascend910B3"])
@pytest.mark.parametrize("dtype", ["float32", "float16"])
def test_floor_keeps_up_with_its_baselines(chip, dtype):
    bench, chip = floor_schedule.floor_bench(), find_chip(chip)
    for size in (size for size in floor_schedule.SIZES if size < 2**23):
        ours = floor_schedule.floor_time(bench, size, dtype, chip)
        assert ours <= floor_schedule.tbe_time(size, dtype, chip) * (1 + 1e-9), size
        assert size < floor_schedule.COPY_FROM or ours <= 1.03 * floor_schedule.copy_time(size, dtype, chip), size

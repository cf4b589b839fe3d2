"""Calls that are rehearsed, kept in a file or sampled give what they would with everything in memory."""

import os
from pathlib import Path

import numpy as np
import pytest
from benchmarks.large_calls import timed_subject
from hypothesis import given, settings
from hypothesis import strategies as st

from opsmath.base.errors import OpsmathError
from opsmath.cases.operands import make_inputs
from opsmath.cases.subject import Bench
from opsmath.cases.worker import in_worker
from opsmath.chips import find_chip
from opsmath.direct import compile_kernels
from opsmath.profile import modelled
from opsmath.profile.profile import Profile
from opsmath.profile.request import requested_case
from opsmath.profile.summary import Summary
from opsmath.timing.hardware import Hardware
from opsmath.timing.records import Mend
from opsmath.timing.replay import replay
from opsmath.timing.trials import Trials
from opsmath.trace import GLOBAL, Manner, tracing

HARDWARE = Hardware.of(find_chip("Ascend910B3"))
COURSES = ["fixed", "own mask", "element", "pointer", "reduction", "gather", "mask left behind"]


@pytest.fixture(scope="module")
def kernels():
    return compile_kernels(Path(__file__).with_name("courses.cpp"), chip=HARDWARE.chip, counted=True)


@pytest.fixture(scope="module")
def naive():
    return timed_subject("naive")


@pytest.fixture(autouse=True)
def restore_what_tracing_sets(monkeypatch):
    monkeypatch.setenv("OPSMATH_SIM_CHIP", HARDWARE.chip.name)


@pytest.fixture(autouse=True)
def seek_no_causes(monkeypatch):
    """The headline figures would ask for them, at many replays."""
    monkeypatch.setattr(Profile, "causes", ())


def traced(kernels, manner, name, *arguments, blocks=1):
    with tracing(kernels.simulator.lib, manner) as launches:
        kernels.run(name, *arguments, blocks=blocks)
    return launches[0]


def case_of(subject, size, *attributes):
    return requested_case(subject.operator, subject.spec, shapes=[str(size)], attributes=attributes)


def profile_of(bench, case):
    launch, findings = modelled.trace_case(bench, case, HARDWARE.chip.name)
    return Profile("", False, Summary(replay(launch, HARDWARE)), findings=findings)


@pytest.mark.parametrize("course", COURSES)
def test_a_rehearsal_is_exact_or_refused(kernels, course):
    arguments = "course", np.ones(64, np.float32), COURSES.index(course)
    rehearsed = traced(kernels, Manner.REHEARSED, *arguments)
    if course in ("fixed", "own mask"):
        (core,), (expected,) = rehearsed.cores, traced(kernels, Manner.CHECKED, *arguments).cores
        assert (core.steps.tolist(), core.touches.tolist()) == (expected.steps.tolist(), expected.touches.tolist())
    else:
        with pytest.raises(OpsmathError, match="may depend on its data"):
            replay(rehearsed, HARDWARE)


@settings(max_examples=10)
@given(st.integers(0, 2**32), st.sampled_from([0, 1, 2, 5, 9000]))
def test_an_irregular_trace_comes_back_from_its_file(kernels, seed, count):
    places = np.random.default_rng(seed).integers(0, 2**20, count + 1, np.int32)
    launch = traced(kernels, Manner.LIGHT, "scattered", np.zeros(2**20, np.uint8), places, count)
    touches = launch.cores[0].touches
    assert touches["begin"][(touches["space"] == GLOBAL) & (touches["owner"] == 0)].tolist() == places[:-1].tolist()


@pytest.mark.parametrize(("peek", "manner"), [("false", Manner.REHEARSED), ("true", Manner.LIGHT)])
def test_a_large_call_is_timed_as_a_small_one_and_says_what_was_checked(naive, monkeypatch, peek, manner):
    bench, case = Bench(naive), case_of(naive, 300_007, "tile=200", f"peek={peek}")
    small = profile_of(bench, case)
    monkeypatch.setattr(modelled, "_MOST_CHECKED_BYTES", 2**20)
    large = profile_of(bench, case)
    assert large.summary.timeline.launch.manner == manner
    assert (large.summary.duration, large.lines) == (small.summary.duration, small.lines)
    negatives = np.count_nonzero(make_inputs(naive.operator, case)["x"][::200] < 0)
    assert sum(line.instructions for line in large.lines if "Maxs" in line.names) == negatives * (peek == "true")
    assert "Sanitizer" not in dict(small.figures())
    assert "only operands are checked" in dict(large.figures())["Sanitizer"]


def test_an_overrun_is_still_found_in_a_large_call(naive, monkeypatch):
    monkeypatch.setenv("OPSMATH_SIM_ON_ERROR", "continue")
    case = requested_case(naive.operator, naive.spec, shapes=[f"x={2**24}", "y=64"], attributes=["tile=8192"])
    profile = profile_of(Bench(naive), case)
    assert not profile.fully_checked
    assert {finding.rule for finding in profile.findings} == {"global-write-out-of-bounds"}


def growth_in_mib(bench, small, large):
    def peak_after(case):
        timeline = profile_of(bench, case).summary.timeline
        assert os.fstat(timeline.launch.spool.file).st_size < 4 * timeline.launch.step_count + 2**16
        return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024

    return -peak_after(small) + peak_after(large)


@pytest.mark.parametrize(("peek", "sizes"), [("false", (2**26, 2**30)), ("true", (2**23, 2**25))])
def test_memory_does_not_follow_the_size(naive, peek, sizes):
    """The tensors grow by 7.5 GiB in the rehearsal, and by 192 MiB in the call that needs their data."""
    cases = (case_of(naive, size, "tile=16384", f"peek={peek}") for size in sizes)
    assert in_worker(300, growth_in_mib, naive, *cases) < 48


def test_a_sample_foretells_what_the_whole_does(naive):
    timeline = profile_of(Bench(naive), case_of(naive, 2**17, "tile=16")).summary.timeline
    sampled, mends = Trials(timeline, timeline.launch.step_count // 2), [Mend.SMALL_COPIES, Mend.SINGLE_BUFFERS]
    assert sampled.sample.stride == 2
    assert sampled.savings(mends) == pytest.approx(Trials(timeline).savings(mends), rel=0.03)


def test_a_sample_that_misses_a_phase_is_not_used(kernels):
    timeline = replay(traced(kernels, Manner.REHEARSED, "two_phases", 20_000), HARDWARE)
    steps = timeline.launch.step_count
    assert Trials(timeline, steps // 200).sample is timeline


def test_a_very_long_call_is_scaled_up_from_a_sample_and_says_so(naive):
    whole = profile_of(Bench(naive), case_of(naive, 2**17, "tile=16"))
    launch = whole.summary.timeline.launch
    sampled = Profile("", False, Summary(replay(launch, HARDWARE, sample_steps=launch.step_count // 3)))
    assert sampled.summary.duration == pytest.approx(whole.summary.duration, rel=0.03)
    assert sampled.summary.bytes_moved == whole.summary.bytes_moved
    assert "one step in 3" in dict(sampled.figures())["Sample"]
    assert "Sample" not in dict(whole.figures())


def test_the_duration_is_not_taken_from_a_sample_that_misses_a_phase(kernels):
    launch = traced(kernels, Manner.REHEARSED, "two_phases", 4000)
    timeline = replay(launch, HARDWARE, sample_steps=500)
    assert timeline.stride < launch.step_count // 500
    assert timeline.duration == pytest.approx(replay(launch, HARDWARE).duration, rel=0.01)

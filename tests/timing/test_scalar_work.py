"""Plain C++ in a kernel takes time in the model."""

import linecache
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from opsmath.chips import find_chip
from opsmath.direct import compile_kernels
from opsmath.timing.hardware import Hardware
from opsmath.timing.replay import replay
from opsmath.trace import SCALAR_WORK, tracing

HARDWARE = Hardware.of(find_chip("Ascend910B3"))
LOOP = 2  # a step of the counter, and a branch


@pytest.fixture(scope="module")
def kernels():
    return compile_kernels(Path(__file__).with_name("scalar_kernels.cpp"), chip=HARDWARE.chip, counted=True)


def traced(kernels, name, trips, blocks=1):
    with tracing(kernels.simulator.lib) as launches:
        kernels.run(name, np.zeros(64 * blocks, np.uint8), trips, 24, blocks=blocks)
    return launches[0]


def operations_by_line(core):
    counts = Counter()
    for step in core.steps[core.steps["kind"] == SCALAR_WORK]:
        site = core.sites[step["site"]]
        counts[linecache.getline(site.file, site.line).partition("// ")[2].strip()] += int(step["repeats"])
    return counts


@pytest.mark.parametrize(
    ("name", "cycles"),
    [
        ("arithmetic", (LOOP + 3) * HARDWARE.operation_cycles),
        ("by_variable", (LOOP + 1) * HARDWARE.operation_cycles + HARDWARE.division_cycles),
        ("by_constant", (LOOP + 2) * HARDWARE.operation_cycles),
        ("raw_stores", 2 * HARDWARE.scalar_access_cycles),  # which include so small a loop
    ],
)
def test_each_trip_costs_what_the_source_says(kernels, name, cycles):
    short, long = (replay(traced(kernels, name, trips), HARDWARE).duration for trips in (1000, 3000))
    assert long - short == pytest.approx(HARDWARE.cycles_us(2000 * cycles))


def test_a_long_loop_is_a_step_for_each_of_its_lines(kernels):
    (core,) = traced(kernels, "arithmetic", 10**6).cores
    assert len(core.steps) < 6
    expected = {"the loop": LOOP * 10**6, "three operations": 3 * 10**6}
    assert operations_by_line(core) == pytest.approx(expected, abs=2)


def test_short_stretches_add_up_to_each_lines_share(kernels):
    (core,) = traced(kernels, "between_accesses", 1000).cores
    assert operations_by_line(core) == pytest.approx({"the loop": LOOP * 1000, "three operations": 3 * 1000}, abs=10)


def test_each_core_counts_its_own_work(kernels):
    totals = [operations_by_line(core).total() for core in traced(kernels, "uneven", 1000, blocks=8).cores]
    assert np.diff(totals[1:]).tolist() == [2 * 1000 * (LOOP + 2)] * 6

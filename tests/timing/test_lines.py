"""The cost of each source line."""

import linecache
import re
from pathlib import Path

import numpy as np
import pytest

from opsmath.base.paths import ROOT
from opsmath.chips import find_chip
from opsmath.direct import Tensor, compile_kernels
from opsmath.profile.profile import Profile
from opsmath.profile.summary import Summary
from opsmath.profile.terminal import details_of
from opsmath.timing.hardware import Hardware
from opsmath.timing.replay import replay
from opsmath.trace import Role, tracing

HARDWARE = Hardware.of(find_chip("Ascend910B3"))
BLOCKS, TILES, TILE = 4, 5, 4096


@pytest.fixture(scope="module")
def profile():
    source = Path(__file__).with_name("formula.cpp")
    kernels = compile_kernels(source, f"-I{ROOT}/common/inc", chip=HARDWARE.chip, counted=True)
    x = np.ones(BLOCKS * TILES * TILE, np.float32)
    with tracing(kernels.simulator.lib) as launches:
        kernels.run("power", Tensor(x, Role.INPUT), x.copy(), TILES, blocks=BLOCKS)
    return Profile("", False, Summary(replay(launches[0], HARDWARE)))


def line_with(profile, text):
    (line,) = (line for line in profile.lines if text in linecache.getline(line.file, line.line))
    return line


@pytest.mark.parametrize(("comment", "times"), [("// once", 1), ("// three times", 3)])
def test_a_helpers_instructions_are_charged_to_the_formula(profile, comment, times):
    line = line_with(profile, comment)
    assert (line.names[0], line.instructions) == ("Mul", times * TILES * BLOCKS)
    each = HARDWARE.cycles_us(HARDWARE.vector_start_cycles + TILE // 64)
    assert line.busy_us["vector"] == pytest.approx(times * TILES * each)
    assert re.search(rf"formula.cpp:{line.line} +Mul.* {line.busy_us['vector']:.2f}", details_of(profile))


def test_the_schedules_copies_keep_their_lines_and_bytes(profile):
    moved = {(Path(line.file).name, line.bytes_read, line.bytes_written) for line in profile.lines}
    size = 4 * BLOCKS * TILES * TILE
    assert {each for each in moved if any(each[1:])} == {("loop.h", size, 0), ("loop.h", 0, size)}


def test_a_wait_names_the_line_and_the_pipe_that_it_is_for(profile):
    (read,) = (line for line in profile.lines if line.bytes_read)
    (write,) = (line for line in profile.lines if line.bytes_written)
    for waiting, pipes, awaited in (
        (line_with(profile, "// once"), ("vector", "mte2"), read),
        (write, ("mte3", "vector"), line_with(profile, "// three times")),
    ):
        wait = waiting.waits[0]
        assert (wait.pipe, wait.for_pipe, wait.for_file, wait.for_line) == (*pipes, awaited.file, awaited.line)


def test_work_and_waits_fill_a_pipes_time(profile):
    """The last copy out ends each block."""
    spent = sum(line.busy_us.get("mte3", 0) for line in profile.lines)
    spent += sum(wait.time_us for line in profile.lines for wait in line.waits if wait.pipe == "mte3")
    assert spent == pytest.approx(profile.summary.core_times.mean() - HARDWARE.core_start_us, abs=0.02)

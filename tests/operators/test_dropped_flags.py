"""The sanitizer notices when any flag, wait or barrier is dropped from the mixed kernel of the matmul template."""

from pathlib import Path

import numpy as np
import pytest

from opsmath.base.paths import ROOT
from opsmath.direct import Tensor, compile_kernels
from opsmath.trace import Role

CALLS = SET, WAIT, CROSS_CORE_SET, CROSS_CORE_WAIT, BARRIER = range(5)
# Five tiles on each of two blocks, and three panels along K, so that every buffer is used again.
M, N, K = 70, 50, 530
SYSTEM_WORKSPACE = 16 << 20
RACES = {"pipe-race", "same-pipe-race", "core-read-race", "core-write-race"}


@pytest.fixture(scope="module")
def launch():
    kernels = compile_kernels(Path(__file__).with_name("dropped_flags.cpp"), f"-I{ROOT}/common/inc")
    random = np.random.default_rng(0)
    a, b, bias = (random.integers(-2, 3, shape).astype(np.float16) for shape in ((M, K), (K, N), N))

    def run(*dropped):
        """The run, whether its result is right, and the (call, line, event) of each switch that it met."""
        switches, y = np.zeros((2, len(CALLS), 256, 64), bool), np.zeros((M, N), np.float16)
        for switch in dropped:
            switches[0][switch] = True
        workspace = Tensor(np.empty(SYSTEM_WORKSPACE + 2**14, np.uint8), Role.WORKSPACE)
        inputs = (Tensor(each, Role.INPUT) for each in (a, b, bias))
        result = kernels.launch("doubled_product", *inputs, y, workspace, M, N, K, switches.ctypes.data, blocks=2)
        is_right = np.array_equal(y, 2 * (a.astype(int) @ b.astype(int) + bias))
        return result, is_right, list(map(tuple, np.argwhere(switches[1]).tolist()))

    return run


def test_the_whole_kernel_is_clean_and_right(launch):
    run, is_right, switches = launch()
    assert (run.report, is_right) == ("", True)
    # Three hand-overs between pipes, each with three sets and three waits. Two slots each way between cores.
    assert [sum(call == each for each, _, _ in switches) for call in CALLS] == [9, 9, 4, 4, 1]


def test_dropping_any_one_is_found(launch):
    assert [switch for switch in launch()[2] if not launch(switch)[0].failed] == []


def test_dropping_a_flag_with_its_wait_is_found_as_a_race(launch):
    """Nothing is then left over or waited for in vain, and the simulated result may still be right."""
    flags = {}
    for call, line, event in launch()[2]:
        flags.setdefault((call // 2, event), []).append((call, line, event))
    assert len(flags) == 11
    assert [flag for flag, switches in flags.items() if not RACES & set(launch(*switches)[0].rules)] == []

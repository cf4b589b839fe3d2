"""Vector cores have the cube cores of a CubeResGroupHandle work for them."""

from pathlib import Path

import numpy as np
import pytest

from opsmath.base.errors import OpsmathError
from opsmath.direct import compile_kernels
from support.ascend950 import CHIP

FAULTS = {
    "no wait": "core-read-race",
    "a post on the scalar pipe": "core-read-race",
    "no quit": "deadlock",
    "a queue out of range": "cube-group-argument",
    "a message that is never freed": "deadlock",
    "an odd blockStart": "cube-group-argument",
}


@pytest.fixture(scope="module")
def kernels():
    return compile_kernels(Path(__file__).with_name("cube_groups.cpp"))


def workspace():
    return np.zeros(4096, np.uint8)


def relay(kernels, blocks, first_cube, cubes, fault=0):
    x = np.arange(1, 1 + blocks * 2 * 128, dtype=np.float32).reshape(blocks * 2, 16, 8)
    staged, served, y = (np.zeros_like(x) for _ in range(3))
    return x, y, kernels.launch("relay", x, staged, served, y, workspace(), first_cube, cubes, fault, blocks=blocks)


@pytest.mark.parametrize(("blocks", "first_cube", "cubes"), [(1, 0, 1), (3, 1, 1), (4, 1, 3), (5, 0, 5)])
def test_every_message_of_every_queue_is_served(kernels, blocks, first_cube, cubes):
    x, y, run = relay(kernels, blocks, first_cube, cubes)
    assert run.report == ""
    is_sent = np.arange(16) < 3 + np.arange(blocks * 2)[:, None]
    np.testing.assert_array_equal(y, x * is_sent[..., None])


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_of_a_client_or_a_server_is_found(kernels, fault):
    *_, run = relay(kernels, 2, 0, 2, 1 + list(FAULTS).index(fault))
    assert set(run.rules) == {FAULTS[fault]}


def test_merged_messages_in_two_groups(kernels):
    x = np.arange(1, 65, dtype=np.float32)
    y = np.zeros_like(x)
    kernels.run("merge", x, np.zeros_like(x), y, workspace(), blocks=2)
    np.testing.assert_array_equal(y, x)


def test_a_query_does_not_wait_for_a_cube_core_that_waits_for_the_caller(kernels):
    x, answers = np.arange(1, 17, dtype=np.float32), np.full(64, 7, np.uint8)
    y = np.zeros_like(x)
    kernels.run("ask_early", x, y, answers, workspace())
    assert answers[:2].tolist() == [0, 1]
    np.testing.assert_array_equal(y, x)


def test_the_ascend_950_refuses_groups_and_mode_2_by_name():
    source = """#include "kernel_operator.h"
    template <class, class> struct Serve;
    void F(GM_ADDR workspace) {
        AscendC::KfcWorkspace places(workspace);
        AscendC::CreateCubeResGroup<1, int, Serve, int>(places, 0, 2, 2, nullptr);
        AscendC::CrossCoreSetFlag<2, PIPE_MTE3>(0);
    }"""
    with pytest.raises(OpsmathError) as error:
        compile_kernels(source, chip=CHIP)
    assert "CubeResGroupHandle is not supported" in str(error.value)
    assert "CrossCoreSetFlag supports mode 0 only" in str(error.value)

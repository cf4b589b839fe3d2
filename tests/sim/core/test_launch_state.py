"""What a kernel learns of its launch, and the registers that it sets for the whole core."""

import itertools
from pathlib import Path

import numpy as np
import pytest

from opsmath.direct import Tensor, compile_kernels
from opsmath.trace import Role

SYSTEM_WORKSPACE = 16 << 20


@pytest.fixture(scope="module")
def kernels():
    return compile_kernels(Path(__file__).with_name("launch_state.cpp"))


def test_the_intrinsics_number_the_blocks(kernels):
    y = np.zeros((5, 8), np.int64)  # a cache line for each
    kernels.run("number_blocks", y, blocks=5)
    assert y[:, :2].tolist() == [[block, 5] for block in range(5)]


def test_the_program_counter_tells_places_apart(kernels):
    y = np.zeros(4, np.int64)
    kernels.run("read_program_counter", y)
    assert y[0] == y[2] != y[1] == y[3]


def test_the_users_workspace_follows_the_systems_which_only_force_replaces(kernels):
    y = np.zeros(5, np.int64)
    kernels.run("set_workspaces", Tensor(np.zeros(128, np.uint8), Role.WORKSPACE), y)
    assert y.tolist() == [SYSTEM_WORKSPACE, 32, 32, 96, 96 + SYSTEM_WORKSPACE]


def test_init_soc_state_restores_the_mask_and_ends_atomics(kernels):
    x, y = np.arange(64, dtype=np.int32), np.full(64, 1000, np.int32)
    kernels.run("init_soc_state", x, y)
    np.testing.assert_array_equal(y, x + 1)


def test_the_type_of_atomics_can_change_and_they_can_end(kernels):
    x, y = np.arange(8, dtype=np.float32), np.full((2, 8), 0.5, np.float32)
    kernels.run("add_as_floats_then_overwrite", x, y)
    np.testing.assert_array_equal(y, [x + 0.5, x])


@pytest.mark.parametrize("flags", list(itertools.product([False, True], repeat=2)))
def test_each_saturation_flag_reads_as_it_was_set(kernels, flags):
    y = ~np.array(flags)
    kernels.run("read_saturation", y, *flags)
    assert tuple(y) == flags


def test_tiling_data_is_read_whole_by_member_and_as_a_copy(kernels):
    y = np.zeros(7, np.int32)
    kernels.run("read_tiling", y, Tensor(np.int32([7, 30, 500]), Role.PARAMETERS), tiling_key=1)
    assert y.tolist() == [7, 500, 30, 500, 30, 500, True]


@pytest.mark.parametrize(("key", "branch"), [(0, 0), (1, 12), (2, 12), (3, 340), (4, 0), (40, 340)])
def test_a_list_of_keys_matches_either(kernels, key, branch):
    y = np.zeros(1, np.int32)
    kernels.run("branch_on_keys", y, tiling_key=key)
    assert y[0] == branch


@pytest.mark.parametrize("index", [0, 1])
def test_a_tensor_list_gives_indices_and_addresses(kernels, index):
    addresses, y = [0x1000, 0x5000], np.zeros(3, np.uint64)
    kernels.run("find_in_list", np.array([48, 2, 2, 3, 1 | 1 << 32, 5, *addresses], np.uint64), y, index)
    assert y.tolist() == [index, addresses[index], addresses[index]]

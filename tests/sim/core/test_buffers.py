"""Views of tensors, the ways to get a part of the UB, and giving it back."""

from pathlib import Path

import numpy as np
import pytest

from opsmath.chips import find_chip
from opsmath.direct import Tensor, compile_kernels
from opsmath.trace import Role

UB_BYTES = find_chip("Ascend910B3").ub_bytes_reported


@pytest.fixture(scope="module")
def kernels():
    return compile_kernels(Path(__file__).with_name("buffers.cpp"))


def numbered(count):
    return np.arange(100, 100 + count, dtype=np.int32)


def test_views_count_in_bytes_or_elements_as_the_manual_says(kernels):
    x, y = numbered(16), np.zeros(6, np.int32)
    kernels.run("describe_views", x, y)
    assert y.tolist() == [x.nbytes, x[8], x[9], x[9], 6, 4]


def test_a_tensor_knows_its_position(kernels):
    y = np.zeros(3, bool)
    kernels.run("tell_positions", y)
    assert y.tolist() == [True] * 3


def test_a_tensor_keeps_its_shape(kernels):
    local, in_memory = np.zeros(7, np.uint32), np.zeros(6, np.uint32)
    kernels.run("keep_shapes", local, in_memory)
    assert local.tolist() == [2 * 3 * 8, 1, 2, 3, 8, 6, 5]
    assert in_memory.tolist() == [6 * 5, 0, 6, 5, 6, 5]


def test_the_allocator_lays_tensors_end_to_end(kernels):
    sizes, ub, addresses = [8, 16, 24, 8], np.zeros(56, np.int32), np.ones(5, np.uint32)
    kernels.run("allocate_without_a_pipe", ub, addresses)
    np.testing.assert_array_equal(ub, np.repeat([1, 2, 3, 4], sizes))
    np.testing.assert_array_equal(addresses, np.cumsum([0, *sizes]) * 4)


@pytest.mark.parametrize("taken", [32, 100 * 1024, UB_BYTES])
def test_the_stack_is_the_rest_of_the_ub(kernels, taken):
    x, facts = numbered(8), np.full(2, 9, np.uint32)
    kernels.run("pop_stack", x, facts, taken)
    assert facts.tolist() == [taken < UB_BYTES, (UB_BYTES - taken) // 4]
    np.testing.assert_array_equal(x, numbered(8))


def test_spilling_counts_elements_or_blocks_at_an_offset_in_bytes(kernels):
    x, workspace, y = numbered(32).reshape(4, 8), np.zeros((8, 8), np.int32), np.zeros((4, 8), np.int32)
    kernels.run("spill", x, workspace, y)
    expected = np.zeros_like(workspace)
    expected[[1, 2, 4, 5]] = x[[0, 1, 1, 3]]
    np.testing.assert_array_equal(workspace, expected)
    np.testing.assert_array_equal(y, x[[1, 3, 0, 1]])


def test_a_destroyed_pipe_begins_again_but_only_destroy_waits_for_the_copies(kernels):
    x, y = numbered(16), np.zeros(16, np.int32)
    kernels.run("begin_again", x, y, True)
    np.testing.assert_array_equal(y, x)
    assert kernels.launch("begin_again", x, y, False).rules == ["pipe-race"]
    assert kernels.launch("use_after_destroying").rules == ["use-after-free"]


def test_a_configured_queue_counts_its_tensors(kernels):
    x, y, counts = numbered(16), np.zeros(16, np.int32), np.full(5, -1, np.int32)
    kernels.run("count_queued", Tensor(x, Role.INPUT), y, counts)
    assert counts.tolist() == [0, 1, 2, 1, 0]
    np.testing.assert_array_equal(y, x)


def test_freeing_a_queues_events_makes_room_for_more_queues(kernels):
    assert kernels.launch("use_nine_queues", False).rules == ["too-many-queue-events"]
    assert kernels.launch("use_nine_queues", True).rules == []


def test_a_tbuf_takes_the_calls_of_a_queue_but_orders_and_frees_nothing(kernels):
    x, y = numbered(8), np.zeros((2, 8), np.int32)
    kernels.run("use_a_tbuf_as_a_queue", x, y, True)
    np.testing.assert_array_equal(y, [x, x])
    assert kernels.launch("use_a_tbuf_as_a_queue", x, y, False).rules == ["pipe-race"]

"""The rarer ways to move data, the caches on its path, and what orders two copies."""

from pathlib import Path

import numpy as np
import pytest

from opsmath.direct import compile_kernels
from opsmath.trace import tracing

UNORDERED, BY_INTRINSIC, BY_QUE_SYNC = range(3)


@pytest.fixture(scope="module")
def kernels():
    return compile_kernels(Path(__file__).with_name("transfers.cpp"))


def numbered(count, dtype=np.int32):
    return np.arange(1, 1 + count, dtype=dtype)


@pytest.mark.parametrize(("dtype", "pad"), [(np.dtype("u1"), 0x7A), (np.dtype("u4"), 0x7A7B7C7D)])
def test_an_intrinsic_pads_with_elements_of_its_width(kernels, dtype, pad):
    x, ub = numbered(32, np.uint8), np.zeros((3, 32 // dtype.itemsize), dtype)
    expected = ub.copy()
    expected[[0, 2]] = pad
    expected[[0, 2], 1 : 1 + 12 // dtype.itemsize] = x.reshape(2, 16)[:, :12].view(dtype)
    kernels.run("pad_in", x, ub, dtype.itemsize)
    np.testing.assert_array_equal(ub, expected)


@pytest.mark.parametrize(("width", "length"), [(1, 3), (4, 12)])
def test_an_intrinsic_stores_exactly_its_bytes(kernels, width, length):
    ub, y = numbered(96, np.uint8), np.zeros(2 * length + 8, np.uint8)
    kernels.run("pad_out", ub, y, width)
    assert y.tolist() == [*ub[:length], 0, 0, 0, 0, *ub[64 : 64 + length], 0, 0, 0, 0]


def test_enhanced_parameters_leave_a_copy_into_the_ub_as_it_is(kernels):
    x, y = numbered(24).reshape(3, 8), np.zeros((2, 8), np.int32)
    kernels.run("copy_enhanced", x, y)
    np.testing.assert_array_equal(y, x[::2])


@pytest.mark.parametrize("count", [1, 37, 64])
def test_filling_writes_exactly_its_elements(kernels, count):
    y = np.full((4, 3, 64), -1, np.float32)
    expected = y.copy()
    expected[:, :, :count] = [[[block], [2.5], [0]] for block in range(4)]
    kernels.run("fill_rows", y, count, blocks=4)
    np.testing.assert_array_equal(y, expected)


@pytest.mark.parametrize("uses_cache", [False, True])
def test_the_l2_hint_reaches_the_trace_and_changes_no_data(kernels, uses_cache):
    x, y = numbered(16), np.zeros(8, np.int32)
    with tracing(kernels.simulator.lib) as launches:
        kernels.run("copy_with_cache_hint", x, y, uses_cache)
    (core,) = launches[0].cores
    assert [core.global_touches(region)["bypass_l2"].tolist() for region in (0, 1)] == [[not uses_cache], [False]]
    np.testing.assert_array_equal(y, x[8:])


def test_only_a_flush_towards_global_memory_publishes_a_scalar_store(kernels):
    y = np.zeros(8, np.int32)
    kernels.run("flush_then_copy", numbered(16), y, True)
    assert y.tolist() == [7, *numbered(8)[1:]]
    assert kernels.launch("flush_then_copy", numbered(16), y, False).rules == ["stale-scalar-cache"]


@pytest.mark.parametrize("order", [BY_INTRINSIC, BY_QUE_SYNC])
def test_each_spelling_of_a_flag_pairs_with_the_others(kernels, order):
    x, y = numbered(8), np.zeros(8, np.int32)
    kernels.run("copy_through", x, y, order)
    np.testing.assert_array_equal(y, numbered(8))


def test_hints_marks_and_scalar_barriers_do_not_order_two_copies(kernels):
    assert kernels.launch("copy_through", numbered(8), np.zeros(8, np.int32), UNORDERED).rules == ["pipe-race"]

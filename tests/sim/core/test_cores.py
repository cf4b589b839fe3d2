"""Many cores: their numbers, meetings and atomic writes; queues; the clock."""

import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from ml_dtypes import bfloat16

from opsmath.direct import Tensor, compile_kernels
from opsmath.trace import Role

BARRIERS = ["SyncAll", "SyncAll through memory", "CrossCoreWaitFlag", "IBWait", "groups"]
ATOMIC_TYPES = [np.float32, np.float16, bfloat16, np.int32, np.int16, np.int8]
ATOMIC_MODES = [np.add, np.maximum, np.minimum]


@pytest.fixture(scope="module")
def kernels():
    return compile_kernels(Path(__file__).with_name("cores.cpp"))


@pytest.fixture(params=[1, 5])
def threads(request, monkeypatch):
    monkeypatch.setenv("OPSMATH_SIM_THREADS", str(request.param))


def large_zeros():
    """Large enough for a launch to call on other threads."""
    return np.zeros(1 << 16, np.int32)


@pytest.mark.parametrize(("blocks", "key"), [(1, 0), (40, 7), (1000, 7)])
def test_each_block_knows_its_number_and_the_tiling(kernels, threads, blocks, key):
    y, tiling = large_zeros().view(np.int64), Tensor(np.array([100, 2, 3]), Role.PARAMETERS)
    kernels.run("identify", y, tiling, blocks=blocks, tiling_key=key)
    np.testing.assert_array_equal(y[: blocks * 8 : 8], 100 + blocks + np.arange(blocks) * (3 if key else 2))


@pytest.mark.parametrize("barrier", BARRIERS)
@pytest.mark.parametrize("blocks", [1, 7, 40])
def test_cores_exchange_rows(kernels, threads, barrier, blocks):
    rows = np.arange(blocks * 8, dtype=np.int32).reshape(blocks, 8)
    want = np.roll(rows, -3, axis=0)
    kernels.run("rotate", rows, large_zeros(), BARRIERS.index(barrier), 3, blocks=blocks)
    np.testing.assert_array_equal(rows, want)


def test_wait_pre_block_runs_cores_in_order(kernels, threads):
    number = np.zeros(8, np.int32)
    kernels.run("chain", number, large_zeros(), blocks=9)
    assert number[0] == 12345678


@pytest.mark.parametrize("dtype", ATOMIC_TYPES)
@pytest.mark.parametrize("combine", ATOMIC_MODES)
def test_atomic_writes_come_in_the_order_of_the_blocks(kernels, threads, dtype, combine):
    values = np.random.default_rng(0).uniform(-100, 100, (51, 4096)).astype(dtype)
    y, want = values[0].copy(), values[0]
    for row in values[1:]:
        want = combine(want, row)
    x = Tensor(values[1:], Role.INPUT)
    kernels.run("accumulate", x, y, ATOMIC_TYPES.index(dtype), ATOMIC_MODES.index(combine), y.size, blocks=50)
    assert y.tobytes() == want.tobytes()


def test_a_core_that_polls_memory_lets_the_others_run(kernels, threads):
    run = kernels.launch("poll", large_zeros(), blocks=8)
    assert "time-limit" not in run.rules


def test_one_group_of_cores_waits_for_another(kernels, threads):
    rows, length = np.arange(32 + 5 * 16, dtype=np.int32), np.zeros(16, np.int32)
    kernels.run("two_groups", rows, large_zeros(), 2, length, blocks=7)
    np.testing.assert_array_equal(rows, np.tile(np.arange(16), 7))
    assert length[0] == 5 * 512


@pytest.mark.parametrize(
    ("arrivals", "words", "rule"),
    [(3, 1024, "deadlock"), (2, 512, "sync-workspace-too-small")],
)
def test_a_group_barrier_that_is_set_up_wrongly(kernels, arrivals, words, rule):
    rows, zeros, length = (np.zeros(size, np.int32) for size in (112, words, 16))
    assert set(kernels.launch("two_groups", rows, zeros, arrivals, length, blocks=7).rules) == {rule}


@pytest.mark.parametrize("waiting", ["looks once", "through the cache", "past the cache"])
def test_waiting_for_several_flags_orders_the_cores_but_looking_at_them_does_not(kernels, waiting):
    x, flags, rows, y = np.arange(1, 25, dtype=np.int32), *(np.zeros(size, np.int32) for size in (64, 24, 24))
    way = ["looks once", "through the cache", "past the cache"].index(waiting)
    run = kernels.launch("gather_rows", flags, x, rows, y, way, blocks=4)
    assert run.rules == (["core-read-race"] * 2 if waiting == "looks once" else [])
    assert np.array_equal(y, x) == (waiting != "looks once")


def test_the_clock_counts_50_mhz_and_is_spared_the_time_limit(kernels, monkeypatch):
    monkeypatch.setenv("OPSMATH_SIM_TIME_LIMIT", "0.4")
    start = time.monotonic()
    kernels.run("spin", 40_000_000)
    assert time.monotonic() - start >= 0.8


def test_launches_from_several_threads_keep_apart(kernels, threads):
    def rotate(blocks):
        rows = np.arange(blocks * 8, dtype=np.int32).reshape(blocks, 8)
        kernels.run("rotate", rows, large_zeros(), 0, blocks + 1, blocks=blocks)
        return rows[0, 0]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(rotate, range(2, 18))) == [8] * 16


@pytest.mark.parametrize("kernel", ["stages", "bound_queue"])
@pytest.mark.parametrize("tiles", [1, 2, 7])
def test_queues_and_pools_carry_tiles_in_order(kernels, kernel, tiles):
    x, y = np.arange(tiles * 8, dtype=np.int32), np.zeros(tiles * 8, np.int32)
    kernels.run(kernel, Tensor(x, Role.INPUT), y, tiles, 30)
    np.testing.assert_array_equal(y, x)

"""SIMT threads, warps, groups and atomics compute what NumPy does."""

import ctypes
import json
import operator
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

from opsmath.direct import Tensor, compile_kernels
from opsmath.trace import Role
from opsmath.verify.stores import _Search
from support.ascend950 import CHIP
from support.programs import line_with

SOURCE = Path(__file__).with_name("threads.cpp")


@pytest.fixture(scope="module")
def kernels():
    return compile_kernels(SOURCE, "-Og", chip=CHIP)


def mask_of(flags):
    return sum(1 << lane for lane, flag in enumerate(flags) if flag)


@pytest.mark.parametrize("shape", [(1, 1, 1), (33, 1, 1), (5, 4, 3), (32, 64, 1)])
def test_each_thread_knows_its_place(kernels, shape):
    out = np.zeros((2, np.prod(shape), 24), np.uint32)
    kernels.run("Indices", out, *shape, blocks=2)
    block, rank = np.indices(out.shape[:2])
    z, y, x = np.unravel_index(rank, shape[::-1])
    own = 1 << rank % 32
    places = [x, y, z, *shape, block, 2]
    lanes = [rank % 32, own, own - 1, 2 * own - 1, -2 * own, -own]
    expected = np.stack(np.broadcast_arrays(*places, *places, *lanes, 32, np.prod(shape)), -1)
    np.testing.assert_array_equal(out, expected.astype(np.uint32))


@pytest.mark.parametrize("threads", [1, 45, 2048])
def test_a_barrier_holds_every_thread_with_its_variables(kernels, threads):
    x = np.random.default_rng(0).integers(-99, 99, (3, threads), np.int32)
    y = np.zeros_like(x)
    kernels.run("PrefixSums", Tensor(x, Role.INPUT), y, threads, blocks=3)
    np.testing.assert_array_equal(y, x.cumsum(1))


def test_the_lanes_of_a_warp_may_pass_data_through_the_ub_without_a_barrier(kernels):
    x, y = np.random.default_rng(0).integers(1, 99, 32, np.int32), np.zeros(64, np.int32)
    kernels.run("InStep", x, y)
    assert y[:33].tolist() == [*np.roll(x[::-1], -1), x.sum()]


@pytest.mark.parametrize("profiled", [False, True])
def test_a_lane_does_not_see_what_lanes_in_step_store_after_its_load(kernels, profiled):
    if profiled:
        kernels = compile_kernels(SOURCE, chip=CHIP, counted=True)
    x, y = np.random.default_rng(1).integers(1, 99, 32, np.int32), np.zeros(64, np.int32)
    kernels.run("ScansInStep", x, y)
    assert y.tolist() == [*x.cumsum(), *[x.sum()] * 32]


@pytest.mark.parametrize("threads", [32, 75, 256])
def test_a_word_that_a_whole_warp_adds_to_gets_one_addition(kernels, threads):
    x, y = np.random.default_rng(2).integers(1, 2**40, 8), np.zeros((threads, 2), np.int64)
    kernels.run("WarpsUpdateAsOne", x, y, threads)
    np.testing.assert_array_equal(y, np.stack([x.cumsum() + x[0], 3 * x], 1)[np.arange(threads) // 32])


def test_a_long_function_computes_every_element(kernels):
    x = np.random.default_rng(0).integers(1, 256, 5_000_002, np.uint8)
    expected = x[:-2] + np.resize(x[-2:], x.size - 2)
    kernels.run("AddsToMany", x, x.size - 2)
    np.testing.assert_array_equal(x[:-2], expected)


@pytest.mark.parametrize("bits", [16, 32, 64])
@pytest.mark.parametrize("width", [1, 2, 8, 32])
def test_shuffles_stay_within_their_width(kernels, bits, width):
    x = np.random.default_rng(1).integers(0, 2**bits, 64, f"u{bits // 8}")
    y, t = np.zeros((4, 64), x.dtype), np.arange(64)
    start, place = t // width * width, t % width
    for where in (0, 1, 5, 16, 31):
        kernels.run(f"Shuffle{bits}", x, y, where, width)
        sources = [
            start + where % width,
            np.where(place >= where, t - where, t),
            np.where(place + where < width, t + where, t),
            np.where(t ^ where < start + width, t ^ where, t),
        ]
        np.testing.assert_array_equal(y, x[np.array(sources)])


@pytest.mark.parametrize("choices", [(-1, 0, 3), (-1, 0), (-1, 2), (1,)])
def test_votes_count_the_lanes_that_take_the_branch(kernels, choices):
    x = np.random.default_rng(2).choice(np.int32(choices), 75)
    y = np.zeros((75, 10), np.uint32)
    kernels.run("Votes", x, y, 75)
    for t, row in enumerate(y.tolist()):
        warp = x[t // 32 * 32 :][:32]
        votes = warp[warp >= 0] != 0
        inside = [mask_of(warp >= 0), mask_of(warp > 0), votes.all(), votes.any()]
        expected = [*inside, votes.all() or not votes.any(), *inside] if x[t] >= 0 else [0] * 9
        assert row == [*expected, 2**warp.size - 1]


def tree_sum(values):
    half = 1 << (len(values) - 1).bit_length() >> 1
    return values if half == 0 else tree_sum(values[:half]) + tree_sum(values[half:])


@pytest.mark.parametrize("dtype", ["int32", "uint32", "float32", "float16"])
def test_a_warp_reduces_as_a_tree(kernels, dtype):
    rng = np.random.default_rng(3)
    x = rng.normal(0, 50, 85).astype(dtype) if "float" in dtype else rng.integers(0, 2**32, 85).astype(dtype)
    y = np.zeros((85, 3), dtype)
    kernels.run(f"Reduce_{dtype}", x, y, 85)
    warps = [x[t // 32 * 32 :][:32] for t in range(85)]
    np.testing.assert_array_equal(y, [(*tree_sum(warp), warp.max(), warp.min()) for warp in warps])


@pytest.mark.parametrize("seed", range(8))
def test_lanes_join_again_behind_a_branch_and_behind_a_loop(kernels, seed):
    trips = np.random.default_rng(seed).integers(0, 4, (3, 32), np.uint32)
    masks = np.zeros((3, 6, 32), np.uint32)
    kernels.run("Rejoin", trips, masks)
    for counts, logged in zip(trips, masks, strict=True):
        present = [counts >= 0, counts % 2 == 1, counts > 0, counts > 1, counts > 2, counts >= 0]
        np.testing.assert_array_equal(logged, [flags * mask_of(flags) for flags in present])


def described(x, t, members, meta):
    rank, values = members.index(t), x[members].tolist()
    near = [values[at if 0 <= at < len(members) else rank] for at in (5 % len(members), rank - 1, rank + 2)]
    odd = [value % 2 for value in values]
    return [len(members), rank, *meta, *near, mask_of(odd), any(odd), all(odd)]


@pytest.mark.parametrize("seed", range(3))
def test_cooperative_groups_rank_their_own_members(kernels, seed):
    x = np.random.default_rng(seed).integers(0, 1000, 64, np.uint32)
    y, rest = np.zeros((5, 64, 10), np.uint32), np.zeros((64, 3), np.uint32)
    kernels.run("Groups", x, y, rest)
    chosen = x % 3 == 0
    for t in range(64):
        tile, four = ([u for u in range(64) if u // size == t // size] for size in (16, 4))
        alike = [u for u in tile if chosen[u] == chosen[t]]
        groups = [(tile, (t // 16, 4)), (four, (t % 16 // 4, 4)), (alike, (chosen[t], 2))]
        if not chosen[t]:
            active = [u for u in range(64) if u // 32 == t // 32 and not chosen[u]]
            part = active.index(t) // 4
            groups += [(active, (0, 1)), (active[4 * part :][:4], (part, -(-len(active) // 4)))]
        assert y[: len(groups), t].tolist() == [described(x, t, *group) for group in groups]
        assert rest[t].tolist() == [80 + t % 8, 1, x[t ^ 3]]


# In the order of the kernel's operations. A dtype takes the first few.
ATOMICS = (
    *(operator.add, np.maximum, np.minimum, operator.sub, lambda _, value: value, None),
    *(operator.and_, operator.or_, operator.xor),
    lambda old, value: np.where(old >= value, 0, old + 1),
    lambda old, value: np.where((old == 0) | (old > value), value, old - 1),
)
TAKES = {"float16": 3, "bfloat16": 3, "float16_pair": 6, "bfloat16_pair": 6, "float32": 6}
TAKES |= {"int32": 9, "int64": 9, "uint32": 11, "uint64": 11}


@pytest.mark.parametrize("name", TAKES)
def test_atomics_take_effect_in_the_order_of_blocks_and_threads(kernels, name):
    element, _, pair = name.partition("_")
    dtype, rng = ml_dtypes.bfloat16 if element == "bfloat16" else np.dtype(element), np.random.default_rng(4)
    for number, formula in enumerate(ATOMICS[: TAKES[name]]):
        shape = (26, 2 if pair else 1)
        if "float" in name:
            drawn = rng.normal(0, 9, shape).astype(dtype)
        else:
            drawn = rng.integers(0, 4 if number >= 9 else 2**64, shape, np.uint64).astype(dtype)
        values, cell, old = drawn[:24], drawn[[24, 24]], np.zeros_like(drawn[:24])
        values[:3] = cell[1] if formula is None else values[:3]
        expected = [cell[0].copy()]
        for value in values:
            swapped = value if (expected[-1] == cell[1]).all() else expected[-1]
            expected.append(formula(expected[-1], value).astype(dtype) if formula else swapped)
        kernels.run(f"Atomics_{name}", values, cell, old, number, blocks=3)
        assert [*old.tolist(), cell[0].tolist()] == np.array(expected).tolist(), number


def test_a_thread_that_waits_lets_other_warps_and_blocks_run(kernels):
    turn, order = np.zeros(1, np.uint32), np.zeros(9, np.uint32)
    kernels.run("Relay", turn, order, blocks=3)
    assert (turn[0], order.tolist()) == (9, np.arange(9)[::-1].cumsum().tolist())


@pytest.mark.parametrize("host_threads", ["1", "5"])
def test_a_float_sum_does_not_depend_on_the_hosts_threads(kernels, monkeypatch, host_threads):
    monkeypatch.setenv("OPSMATH_SIM_THREADS", host_threads)
    x = np.random.default_rng(5).normal(0, 1e3, (80, 8, 64)).astype(np.float32)
    out = np.zeros(1 + 80 * 64, np.float32)
    kernels.run("FloatSum", Tensor(x, Role.INPUT), out, 512, blocks=80)
    assert out[0] == x.transpose(0, 2, 1).cumsum(dtype=np.float32)[-1]
    np.testing.assert_array_equal(out[1:], np.arange(80 * 64))


def test_threads_print_in_order_and_read_the_clock(kernels, capfd):
    cycles = np.zeros(4, np.uint64)
    kernels.run("Prints", cycles, blocks=2)
    assert capfd.readouterr().out.splitlines() == [f"thread {t} of block {b}" for b in (0, 1) for t in (0, 1)]
    assert ((cycles > 0) & (cycles < 10**11)).all()


def test_the_older_spelling_starts_as_many_threads_as_its_bound(kernels):
    marks = np.zeros(96, np.uint8)
    kernels.run("Marks", marks)
    assert marks.tolist() == [1] * 64 + [0] * 32


def test_a_trap_ends_the_kernel(kernels, capfd):
    never = np.zeros(1, np.uint32)
    (finding,) = kernels.launch("Traps", never).findings
    assert (finding.what, never[0]) == ("the kernel called Trap, in thread 3", 0)
    assert "last words" in capfd.readouterr().out


def test_a_wait_that_nothing_ends_meets_the_time_limit(kernels, monkeypatch):
    monkeypatch.setenv("OPSMATH_SIM_TIME_LIMIT", "0.1")
    (finding,) = kernels.launch("WaitsForEver", np.zeros(1, np.uint32)).findings
    assert finding.rule == "time-limit"
    assert "the threads have stored nothing for long" in finding.what


@pytest.fixture
def runtime(kernels):
    runtime = ctypes.CDLL(str(kernels.simulator.lib / "libopsim.so"))
    runtime.opsim_rehearse.restype = runtime.opsim_end_store_search.restype = ctypes.c_char_p
    runtime.opsim_rehearse.argtypes = ctypes.c_uint64, ctypes.c_void_p, ctypes.c_uint64, ctypes.c_uint64
    return runtime


def test_the_store_of_an_element_is_found(kernels, runtime):
    x, y = np.ones(128, np.int32), np.zeros(128, np.int32)
    search = _Search(b"PrefixSums", b"y", None, 0, y.size, 70)
    runtime.opsim_begin_store_search(ctypes.byref(search))
    kernels.launch("PrefixSums", x, Tensor(y, name="y"), 64, blocks=2)
    store = json.loads(runtime.opsim_end_store_search())["store"]
    assert (store["core"], store["line"], store["hits"]) == ("core 1", line_with(SOURCE, "// stores the sums"), 1)


def test_a_rehearsal_runs_no_thread_and_says_so(kernels, runtime):
    x, y = np.ones(64, np.int32), np.zeros(64, np.int32)
    runtime.opsim_rehearse(1000, None, 0, 0)
    kernels.launch("PrefixSums", x, y, 64)
    report = json.loads(runtime.opsim_rehearse(0, None, 0, 0))
    assert (report["finished"], report["starts_threads"], y.any()) == (False, True, False)

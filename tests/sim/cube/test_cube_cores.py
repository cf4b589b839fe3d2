"""The cores of a block, and a cube core's memories, queues and events. The figures are the manual's."""

from pathlib import Path

import numpy as np
import pytest

from opsmath.base.errors import OpsmathError
from opsmath.chips import find_chip
from opsmath.direct import compile_kernels

PIPES = {"S": 0, "M": 2, "MTE1": 3, "MTE2": 4, "MTE3": 5, "FIX": 10}


@pytest.fixture(scope="module")
def kernels():
    return compile_kernels(Path(__file__).with_name("cores.cpp"))


def lines(count):
    memory = np.full(count * 8 + 8, -1, np.int64)
    start = -memory.ctypes.data % 64 // 8
    return memory[start : start + count * 8].reshape(count, 8)


@pytest.mark.parametrize("blocks", [1, 3, 20])
@pytest.mark.parametrize(
    ("kernel_type", "cubes", "vectors"),
    [
        ("AIV_ONLY", 0, 1),
        ("MIX_AIV_1_0", 0, 1),
        ("AIC_ONLY", 1, 0),
        ("MIX_AIC_1_0", 1, 0),
        ("MIX_AIC_1_1", 1, 1),
        ("MIX_AIC_1_2", 1, 2),
    ],
)
def test_each_core_knows_its_place(kernels, kernel_type, cubes, vectors, blocks):
    tables = lines(2 * blocks), lines(2 * blocks)
    assert kernels.launch("introduce", *tables, blocks=blocks, kernel_type=kernel_type).report == ""
    for table, ratio in zip(tables, (cubes, vectors), strict=True):
        expected = [[block, part, ratio, ratio, blocks] for block in range(blocks) for part in range(ratio)]
        assert table[: len(expected), :5].tolist() == expected
        assert (table[len(expected) :] == -1).all()


def test_more_blocks_than_cube_cores_take_turns(kernels):
    cubes = lines(50)
    assert kernels.launch("introduce", cubes, lines(1), blocks=50, kernel_type="AIC_ONLY").report == ""
    assert cubes[:, 0].tolist() == list(range(50))


def test_buffers_are_aligned_as_their_memory_demands_and_a1_and_b1_share_one(kernels):
    offsets = np.zeros(7, np.uint32)
    kernels.run("place", offsets)
    assert offsets.tolist() == [32, 96, 512, 512, 64, 64, 64]


@pytest.mark.parametrize(
    ("memory", "name", "kib"),
    [(0, "L1", 512), (1, "L0A", 64), (2, "L0B", 64), (3, "L0C", 128), (4, "BT", 1), (5, "FB", 2)],
)
def test_each_memory_has_its_size(kernels, memory, name, kib):
    kernels.run("take", memory, kib * 1024)
    (found,) = kernels.launch("take", memory, kib * 1024 + 1).findings
    assert found.rule == "ub-over-budget"
    assert f"the {name} has {kib * 1024}" in found.what


def launch_unguarded(kernels, **settings):
    a, b = np.random.default_rng(0).integers(-4, 5, (2, 3, 16, 16)).astype(np.float16)
    y, twice = np.zeros(a.shape, np.float32), np.zeros_like(a)
    run = kernels.launch("unguarded", a, b, y, twice, len(a), **settings)
    return run, np.array_equal(y, a @ b), np.array_equal(twice, 2 * a)


def test_each_core_acts_only_on_its_own_calls_and_its_queues_keep_them_in_order(kernels):
    run, multiplied, doubled = launch_unguarded(kernels)
    assert (run.report, multiplied, doubled) == ("", True, True)


@pytest.mark.parametrize(("kernel_type", "idle"), [("AIV_ONLY", "Mmad"), ("AIC_ONLY", "Add")])
def test_a_call_that_no_core_of_the_kernel_acts_on_is_a_finding(kernels, kernel_type, idle):
    run, multiplied, doubled = launch_unguarded(kernels, kernel_type=kernel_type)
    assert set(run.rules) == {"wrong-core"}
    assert any(found.what.startswith(f"{idle} does nothing") for found in run.findings)
    assert (multiplied, doubled) == (idle != "Mmad", idle != "Add")


def test_the_scalar_unit_cannot_reach_l1_and_the_finding_names_the_core(kernels):
    kernels.run("read_l1_by_value", -1, blocks=3)
    run = kernels.launch("read_l1_by_value", 2, blocks=3)
    assert [(found.rule, found.core_name, found.count) for found in run.findings] == [
        ("wrong-memory", "cube core 2", 1)
    ]
    assert "\n    cube core 2" in run.report


@pytest.mark.parametrize("event", ["M_MTE1", "M_MTE2", "M_FIX", "MTE1_FIX", "MTE3_MTE1", "FIX_M", "FIX_MTE1"])
def test_a_cube_core_has_the_manuals_events(kernels, event):
    assert kernels.launch("pass_flag", *map(PIPES.get, event.split("_"))).report == ""


@pytest.mark.parametrize("event", ["M_MTE3", "MTE3_M", "S_M", "MTE1_S"])
def test_and_not_those_that_it_rules_out(kernels, event):
    assert kernels.launch("pass_flag", *map(PIPES.get, event.split("_"))).rules == ["no-such-event"]


def test_the_ascend_950s_cube_unit_is_refused_by_name():
    source = '#include "kernel_operator.h"\nvoid F() { AscendC::Mmad(1); AscendC::TQue<AscendC::TPosition::A1, 1> q; }'
    with pytest.raises(OpsmathError, match=r"(?s)(?=.*no cube unit for the Ascend 950: Mmad)(?=.*950: a queue)"):
        compile_kernels(source, chip=find_chip("Ascend950PR_9589"))

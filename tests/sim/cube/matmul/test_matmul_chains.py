"""Data that stays in the L1 or the UB between Matmul's calls, against NumPy, and calls without end."""

import numpy as np
import pytest

from opsmath.direct import Tensor
from opsmath.trace import Role
from support import matmuls

pytestmark = pytest.mark.parametrize("varies", [False, True])
CORE = np.dtype([("a", "f2", (32, 32)), ("b", "f2", (32, 32)), ("c", "f4", (32, 32)), ("spare", "u8", 512)])


@pytest.fixture(scope="module")
def kernels():
    return matmuls.compiled()


@pytest.fixture
def cores():
    memory = np.zeros(2, CORE)
    memory["a"], memory["b"] = np.random.default_rng(7).integers(-1, 2, (2, 2, 32, 32))
    return memory


def launch(kernels, name, cores, varies):
    system = Tensor(np.empty(4 * matmuls.UB_BYTES, np.uint8), Role.WORKSPACE, "system")
    return kernels.launch(name, cores.view(np.uint8), system, varies)


RESULTS = {
    "through_the_l1": lambda a, b: a @ b @ b + b @ b @ b,
    "through_global_memory": lambda a, b: a @ b @ b,
    "one_buffer_for_the_block": lambda a, b: np.hstack([a[0, :, :16], a[1, :, 16:]]) @ b,
    "queue_at_a1": np.matmul,
    "atomics_in_the_ub": lambda a, b: np.maximum(a @ b, 1) + 2 * a @ b,
}


@pytest.mark.parametrize("name", RESULTS)
def test_a_chain_of_calls_gives_numpys_result(kernels, cores, name, varies):
    assert launch(kernels, name, cores, varies).report == ""
    np.testing.assert_array_equal(cores["c"], RESULTS[name](cores["a"].astype(int), cores["b"].astype(int)))


def test_global_objects_keep_nothing_of_an_earlier_launch(kernels, cores, varies):
    for order in (varies, not varies):
        assert launch(kernels, "global_objects", cores, order).report == ""
        core = cores[0]
        np.testing.assert_array_equal(core["c"], core["a"] @ core["b"])
        np.testing.assert_array_equal(core["spare"].view(np.float32).reshape(32, 32), core["b"] @ core["a"])


def test_scales_in_the_l1_are_each_cores_own_and_can_be_replaced(kernels, cores, varies):
    factors = np.random.default_rng(8).choice([1, 2, -1, 3], (2, 2, 1, 32)).astype(np.float32)
    cores["spare"][:, :64] = factors.view(np.uint32).reshape(2, 64) | np.uint64(1 << 46)
    assert launch(kernels, "scales_in_the_l1", cores, varies).report == ""
    results = cores["c"].copy().view(np.int8).reshape(2, 4, 32, 32)[:, :2]
    np.testing.assert_array_equal(results, (cores["a"] @ cores["b"])[:, None] * factors)


@pytest.mark.parametrize("name", ["endless_on_the_cube", "endless_for_vector_cores"])
def test_an_endless_loop_of_calls_reaches_the_time_limit(kernels, cores, monkeypatch, name, varies):
    monkeypatch.setenv("OPSMATH_SIM_TIME_LIMIT", "0.1")
    run = launch(kernels, name, cores, varies)
    assert set(run.rules) == {"time-limit"}, run.report

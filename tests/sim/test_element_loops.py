"""Loops of GetValue and SetValue reach the checks as ranges. That must change no result and no finding."""

import enum
import random
from pathlib import Path

import numpy as np
import pytest

from opsmath.direct import Tensor, compile_kernels
from opsmath.trace import Role, tracing

Op = enum.IntEnum("Op", "GET SET GET_GLOBAL SET_GLOBAL BUMP BUMP_GLOBAL LOAD STORE FILL BARRIER FLUSH REQUEUE SYNC_ALL")
ALL = -1


@pytest.fixture(scope="module")
def kernels():
    return compile_kernels(Path(__file__).with_name("element_loops.cpp"))


def run(kernels, steps, size=1024, role=Role.OUTPUT, raw=False, **options):
    memory = np.arange(size, dtype=np.uint32)
    program = np.array([*((*step, 0, 0, 0)[:5] for step in steps), (0,) * 5], np.int32)
    tensors = Tensor(memory, role), Tensor(program, Role.PARAMETERS)
    return kernels.launch("RunLoops", *tensors, min(size, 1024), raw, **options).findings, memory


def test_long_loops_compute_what_numpy_does(kernels):
    size = 300_000  # far more than a first window
    steps = [(Op.SET_GLOBAL, 0, size - 1, -3, size // 3), (Op.BUMP_GLOBAL, 0, 0, 2, size // 2)]
    findings, memory = run(kernels, steps, size)
    expected = np.arange(size, dtype=np.uint32)
    expected[::-3] = np.arange(size // 3)
    expected[1::2] = expected[::2] + 1
    assert not findings
    np.testing.assert_array_equal(memory, expected)


@pytest.mark.parametrize(
    ("rule", "element", "steps"),
    [
        ("ub-write-out-of-bounds", 1024, [(Op.SET, 0, 0, 1, 1025)]),
        ("global-write-out-of-bounds", -1, [(Op.SET_GLOBAL, 0, 500, -1, 502)]),
        ("uninitialized-read", 600, [(Op.SET, 0, 0, 1, 600), (Op.SET, 0, 601, 1, 99), (Op.GET, 0, 0, 1, 700)]),
        ("uninitialized-read", 41, [(Op.SET, 0, 0, 2, 400), (Op.GET, 0, 0, 2, 400), (Op.GET, 0, 41, 1, 1)]),
        ("use-after-free", 50, [(Op.SET, 0, 0, 1, 50), (Op.REQUEUE, 0, 0, 0, 1), (Op.SET, 0, 50, 1, 1)]),
        ("core-write-race", 777, [(Op.SET_GLOBAL, 0, 0, 7, 140), (Op.SET_GLOBAL, 1, 777, 1, 1)]),
    ],
)
def test_the_one_wrong_element_of_a_loop_is_found(kernels, rule, element, steps):
    findings, _ = run(kernels, steps, blocks=2)
    assert [(found.rule, list(found.bytes)) for found in findings] == [(rule, [4 * element, 4 * element + 4])]


def random_step(rng, cores):
    op, core = rng.choices(list(Op), [3, 3, 3, 3, 1, 1, 2, 2, 1, 2, 1, 0.3, 1])[0], rng.randrange(cores)
    if op < Op.LOAD:
        return op, core, rng.randrange(200, 700), rng.choice([1, 1, 1, -1, 2, 5, 0]), rng.randrange(1, 150)
    if op == Op.SYNC_ALL:
        return op, ALL
    return op, core, rng.randrange(100, 700), 0, rng.randrange(2 if op == Op.REQUEUE else 30)


def test_random_loops_give_the_findings_of_single_accesses(kernels, monkeypatch):
    """The tracer wants every access by itself, so under it the checks get no ranges."""
    monkeypatch.setenv("OPSMATH_SIM_ON_ERROR", "continue")
    rules = set()
    for seed in range(300):
        rng = random.Random(seed)
        options = {"blocks": rng.choice([1, 2]), "auto_sync": rng.random() < 0.6}
        options["role"] = rng.choice([Role.OUTPUT, Role.OUTPUT, Role.WORKSPACE, Role.INPUT])
        steps = [(Op.FILL, ALL, 0, 0, rng.choice([0, 60, 128])), (Op.BARRIER, ALL)]
        steps += [random_step(rng, options["blocks"]) for _ in range(rng.randrange(3, 14))]
        together, _ = run(kernels, steps, **options)
        with tracing(kernels.simulator.lib):
            singly, _ = run(kernels, steps, **options)
        assert together == singly, (seed, steps, options)
        rules |= {finding.rule for finding in singly}
    assert rules >= {
        *("pipe-race", "stale-scalar-cache", "core-read-race", "core-write-race", "shared-cache-line"),
        *("uninitialized-read", "uninitialized-store", "use-after-free", "write-to-input", "ub-write-out-of-bounds"),
    }


def test_random_loops_through_raw_pointers_give_the_findings_of_get_value_and_set_value(kernels, monkeypatch):
    monkeypatch.setenv("OPSMATH_SIM_ON_ERROR", "continue")
    rules = set()
    for seed in range(200):
        rng = random.Random(seed)
        options = {"blocks": rng.choice([1, 2]), "auto_sync": rng.random() < 0.6, "size": 2048}
        options["role"] = rng.choice([Role.OUTPUT, Role.OUTPUT, Role.WORKSPACE, Role.INPUT])
        steps = [(Op.FILL, ALL, 0, 0, rng.choice([0, 60, 128])), (Op.BARRIER, ALL)]
        steps += [random_step(rng, options["blocks"]) for _ in range(rng.randrange(3, 14))]
        # A pointer does not tell one AllocTensor from the next.
        steps = [step for step in steps if step[0] != Op.REQUEUE]
        called, raw = (
            {(found.rule, found.core, found.bytes, found.count) for found in run(kernels, steps, raw=raw, **options)[0]}
            for raw in (False, True)
        )
        assert called == raw, (seed, steps, options)
        rules |= {found[0] for found in raw}
    assert rules >= {"pipe-race", "stale-scalar-cache", "core-read-race", "core-write-race", "uninitialized-read"}


@pytest.mark.parametrize("name", ["TwoWriters", "CrashAfterALoop"])
def test_neither_a_second_writer_nor_a_crash_changes_a_race(kernels, name):
    together = kernels.launch(name, np.zeros(256, np.uint32), blocks=2).findings
    with tracing(kernels.simulator.lib):
        singly = kernels.launch(name, np.zeros(256, np.uint32), blocks=2).findings
    assert together == singly
    assert "core-write-race" in [finding.rule for finding in together]

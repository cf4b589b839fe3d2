"""Flags between cube and vector cores order only what they join, and wrong uses of them are findings."""

import collections
import enum
import random
from pathlib import Path

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from opsmath.direct import Tensor, compile_kernels
from opsmath.trace import Role
from support.twins import check_going_on, check_twins, launch_case, read_cases

SOURCE = Path(__file__).with_name("between_cores.cpp")
CASES = {case.name: case for case in read_cases(SOURCE)}
CROWDED = ["BlocksThatTakeTurns", "AllCubeCoresOfTooManyBlocks"]


@pytest.fixture(scope="module")
def kernels():
    return compile_kernels(SOURCE)


@pytest.mark.parametrize("name", [name for name in CASES if name not in CROWDED])
def test_a_fault_is_blamed_on_its_line_and_its_twin_is_silent(kernels, name):
    check_twins(kernels, CASES[name])


@pytest.mark.parametrize("name", CROWDED)
def test_the_same_with_more_blocks_than_run_at_once(kernels, name):
    case = CASES[name]
    assert launch_case(kernels, case, faulty=False).rules == ["too-many-blocks"]
    findings = launch_case(kernels, case).findings
    assert [(found.rule, found.line, found.other_line) for found in findings if found.fails] == [case[3:]]


@pytest.mark.parametrize(
    "name", ["OneVectorCoreDoesNotSet", "AllCubeCoresOfTooManyBlocks", "SetsWithoutEnd", "ModeThatDoesNotExist"]
)
def test_only_a_wait_or_loop_without_end_cannot_be_gone_past(kernels, monkeypatch, name):
    check_going_on(kernels, monkeypatch, CASES[name])


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("FlagOnTheWrongPipe", "the flag that vector core 0 sets does not wait for its pipe MTE3"),
        ("FixpipeIsNotWaitedFor", "the flag that cube core 0 sets does not wait for its pipe FIX"),
        (
            "OneVectorCoreDoesNotSet",
            "flag 3: in mode 2, 1 of the 2 cores have set it, but not vector core 1, which has ended",
        ),
        ("BothWaitFirst", "must come from vector core 0, which waits in CrossCoreWaitFlag at between_cores.cpp:"),
        ("SetWithAnotherId", "; flag 5 is set for this core instead"),
        ("SetInAnotherMode", "; cube core 0 has set it in mode 0, which does not reach this core"),
        ("CubeMissesSyncAll", "2 of the 3 cores that it waits for came, but not cube core 0, which has ended"),
        ("AllCubeCoresOfTooManyBlocks", "21 blocks were launched, and the chip runs only 20 at once"),
        ("SecondVectorCoreDoesNotWait", "flag 6 is set in mode 2, and vector core 1 ends without waiting for it"),
    ],
)
def test_a_finding_names_the_flag_and_the_cores(kernels, name, words):
    assert words in launch_case(kernels, CASES[name]).findings[0].what


@pytest.mark.parametrize("kernel_type", ["AIC_ONLY", "MIX_AIV_1_0"])
def test_sync_all_with_both_kinds_of_core_needs_both(kernels, kernel_type):
    case = CASES["CubeMissesSyncAll"]._replace(settings={"kernel_type": kernel_type})
    assert launch_case(kernels, case, faulty=False).rules == ["deadlock"]


@pytest.mark.parametrize("is_cube", [False, True])
@pytest.mark.parametrize("rule", ["kernel-crash", "time-limit"])
def test_a_lost_core_ends_the_launch_for_those_that_wait(kernels, monkeypatch, is_cube, rule):
    if rule == "time-limit":
        monkeypatch.setenv("OPSMATH_SIM_TIME_LIMIT", "0.3")
    run = kernels.launch("lose_a_core", is_cube, rule == "time-limit", 8, blocks=2)
    assert run.rules == [rule]
    assert ("cube core 1" if is_cube else "vector core 2") in run.report


def test_a_polling_core_does_not_keep_flags_from_the_others(kernels):
    kernels.run("poll_beside_flags", np.zeros(16, np.int32))


Op = enum.IntEnum("Op", "LOAD STORE ACCUMULATE ORDER BARRIER SET WAIT SET_BLOCK WAIT_BLOCK MEET END", start=0)
MTE2, MTE3 = range(2)


class Model:
    """Keeps, for each pipe of each core, the set of all accesses that are complete before its next one starts."""

    def __init__(self, blocks, vectors):
        self.size = 1 + vectors
        self.cores = range(blocks * self.size)
        self.steps = []
        self.before = {(core, pipe): set() for core in self.cores for pipe in (MTE2, MTE3)}
        self.issued = {key: set() for key in self.before}
        self.accesses = collections.defaultdict(list)  # by block of 32 bytes
        self.sets = collections.defaultdict(list)  # by core and mode, which is also the flag's id
        self.waits = collections.Counter()
        self.slots = collections.defaultdict(list)

    def is_cube(self, core):
        return core % self.size == 0

    def complete(self, core, *pipes):
        return set().union(*(self.before[core, pipe] | self.issued[core, pipe] for pipe in pipes))

    def hold(self, core, complete, pipes=(MTE2, MTE3)):
        for pipe in pipes:
            self.before[core, pipe] |= complete

    def rivals(self, op, core, first, rows, gap):
        """The cores whose accesses race with this one."""
        before = self.before[core, MTE2 if op == Op.LOAD else MTE3]
        return {
            other
            for row in range(rows)
            for index, other, other_op in self.accesses[first + row * (1 + gap)]
            if index not in before and (op != other_op or op == Op.STORE)
        }

    def access(self, op, core, first, rows, gap):
        for row in range(rows):
            self.accesses[first + row * (1 + gap)].append((len(self.steps), core, op))
        self.issued[core, MTE2 if op == Op.LOAD else MTE3].add(len(self.steps))
        self.steps.append((op, core, first, rows, gap))

    def order(self, core, pipe, is_barrier):
        self.hold(core, self.complete(core, pipe), [pipe if is_barrier else 1 - pipe])
        self.steps.append((Op.BARRIER if is_barrier else Op.ORDER, core, pipe, 0, 0))

    def senders(self, core, mode):
        return [
            other
            for other in self.cores
            if (mode == 0 or other // self.size == core // self.size)
            and (self.is_cube(other) == self.is_cube(core)) == (mode != 2)
        ]

    def set(self, core, mode, pipe):
        self.sets[core, mode].append(self.complete(core, pipe))
        self.steps.append((Op.SET, core, pipe, mode, 0))

    def wait(self, core, mode, rng):
        """Has the senders set the flag, where they have not yet."""
        count = self.waits[core, mode]
        for sender in self.senders(core, mode):
            if len(self.sets[sender, mode]) == count:
                self.set(sender, mode, rng.choice([MTE2, MTE3]))
            self.hold(core, self.sets[sender, mode][count])
        self.waits[core, mode] += 1
        self.steps.append((Op.WAIT, core, mode, 0, 0))

    def hand_over(self, sender, receiver):
        self.hold(sender, self.complete(sender, MTE2, MTE3))
        self.hold(receiver, self.complete(sender, MTE2, MTE3) | self.complete(receiver, MTE2, MTE3))
        slot = sender * len(self.cores) + receiver
        self.steps += [(Op.SET_BLOCK, sender, slot, 0, 0), (Op.WAIT_BLOCK, receiver, slot, 0, 0)]

    def meet(self, with_cubes):
        members = [core for core in self.cores if with_cubes or not self.is_cube(core)]
        complete = set().union(*(self.complete(core, MTE2, MTE3) for core in members))
        for core in members:
            self.hold(core, complete)
            self.steps.append((Op.MEET, core, with_cubes, 0, 0))


def random_program(rng, blocks, vectors):
    """Many accesses that do not race and, in two programs of three, one that races with a single core."""
    model, expected = Model(blocks, vectors), set()
    fault_at = rng.choice([rng.randrange(50, 400), rng.randrange(50, 400), 1000])
    span, busy = rng.choice([(30, 0.4), (600, 0.9)])
    while len(model.steps) < 450:
        core, chance = rng.choice(model.cores), rng.random()
        mode = rng.choice([0, 2, 2] if model.is_cube(core) else [0, 1, 2, 2])
        if rng.random() < busy:
            op = rng.choice([Op.LOAD, Op.STORE, Op.ACCUMULATE])
            access = op, core, rng.randrange(span), rng.choice([1, 1, 3, 8]), rng.randrange(3)
            rivals = model.rivals(*access)
            if len(rivals) == 1 and len(model.steps) > fault_at and not expected:
                model.access(*access)
                expected = {"pipe" if rivals == {core} else "core"}
            elif not rivals:
                model.access(*access)
        elif chance < 0.4:
            model.order(core, rng.choice([MTE2, MTE3]), chance < 0.1)
        elif chance < 0.55:
            model.set(core, mode, rng.choice([MTE2, MTE3]))
        elif chance < 0.93:
            model.wait(core, mode, rng)
        elif chance < 0.99 and not model.is_cube(core):
            model.hand_over(core, rng.choice([other for other in model.cores if not model.is_cube(other)]))
        elif chance >= 0.99:
            model.meet(rng.choice([0, 1]))
    return np.array([*model.steps, (Op.END, 0, 0, 0, 0)], np.int32), expected


@settings(max_examples=150, phases=[Phase.generate])
@given(seed=st.integers(0, 2**32), blocks=st.integers(1, 3), vectors=st.integers(1, 2))
def test_races_are_those_of_a_naive_model_on_any_number_of_threads(kernels, seed, blocks, vectors):
    program, expected = random_program(random.Random(seed), blocks, vectors)
    runs = []
    for threads in (1, 4):
        x, words, work = np.ones(64, np.float32), np.zeros(1024, np.int32), np.zeros(1 << 16, np.float32)
        arguments = Tensor(x, Role.INPUT), words, work, Tensor(program, Role.PARAMETERS), vectors
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("OPSMATH_SIM_THREADS", str(threads))
            run = kernels.launch("run_program", *arguments, blocks=blocks, kernel_type=f"MIX_AIC_1_{vectors}")
        runs.append(run.report)
    assert runs[0] == runs[1]
    rules = {rule for rule in run.rules if not rule.startswith("cross-core-flag-")}
    assert {"core" if rule.startswith("core-") else "pipe" if "pipe" in rule else rule for rule in rules} == expected

"""The sanitizer's clocks and ranges against naive models that keep every access to every byte.

A model builds a long program without a fault, in which any finding is a false alarm, and ends it with one.
"""

import collections
import enum
import itertools
import random
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from opsmath.direct import Tensor, compile_kernels
from opsmath.trace import Role

Op = enum.IntEnum(
    "Op",
    "LOAD STORE ACCUMULATE FILL ADD NARROW WIDEN GET SET GET_GLOBAL SET_GLOBAL SET_FLAG WAIT_FLAG BARRIER SYNC_ALL",
)
S, V, MTE2, MTE3, ALL = 0, 1, 4, 5, 6
PIPES = (S, V, MTE2, MTE3)
MOST_STEPS = 1400
seeds = st.integers(0, 2**32)
unshrunk = settings(phases=[Phase.generate])  # a smaller seed gives no smaller program


class Step(NamedTuple):
    op: Op
    dst: int = 0
    src: int = 0
    length: int = 1
    core: int = -1


# The pipe, and what is done to dst and to src.
EFFECTS = {
    Op.LOAD: (MTE2, ("ub", "write"), ("global", "read")),
    Op.STORE: (MTE3, ("global", "write"), ("ub", "read")),
    Op.ACCUMULATE: (MTE3, ("global", "atomic"), ("ub", "read")),
    Op.FILL: (V, ("ub", "write"), None),
    Op.ADD: (V, ("ub", "write"), ("ub", "read")),
    Op.GET: (S, None, ("ub", "read")),
    Op.SET: (S, ("ub", "write"), None),
    Op.GET_GLOBAL: (S, None, ("global", "read")),
    Op.SET_GLOBAL: (S, ("global", "write"), None),
}
FILLED = [Step(Op.FILL, length=16384), Step(Op.BARRIER, ALL)]


def touches(step):
    for place, effect in zip((step.dst, step.src), EFFECTS[step.op][1:], strict=True):
        if effect:
            yield from (((effect[0], byte), effect[1]) for byte in range(place, place + step.length))


def conflict(kind, other):
    return kind != other or kind == "write"


def random_access(rng, blocks):
    op = rng.choice(list(EFFECTS))
    if EFFECTS[op][0] == S:
        return Step(op, rng.randrange(32 * blocks), rng.randrange(32 * blocks))
    dst, src = rng.sample(range(blocks), 2)
    return Step(op, 32 * dst, 32 * src, 32 if op == Op.ADD else 32 * rng.randint(1, 2))


@pytest.fixture(scope="module")
def run():
    steps = "STEP\n" * MOST_STEPS
    kernels = compile_kernels(f"""{Path(__file__).with_name("sanitizer_programs.cpp").read_text()}
        namespace {{
        void ExecuteOnItsLine(const Step& step, const LocalTensor<uint8_t>& ub, GlobalTensor<uint8_t>& global)
        {{
            switch (step.line) {{
        #line 1 "program"
            {steps} }}
        }}
        }}""")

    def run(steps, role=Role.OUTPUT, **options):
        assert len(steps) <= MOST_STEPS
        program = np.array([*((*step, line) for line, step in enumerate(steps, 1)), (0,) * 6], np.int32)
        memory = Tensor(np.zeros(16384, np.uint8), role)
        return kernels.launch("RunProgram", memory, Tensor(program, Role.PARAMETERS), **options).findings

    return run


class PipeModel:
    """Happens-before as plain sets: for each pipe, the lines that are complete before its next instruction starts."""

    def __init__(self, auto_sync):
        self.auto_sync = auto_sync
        self.steps = list(FILLED)
        self.issued = {pipe: set() for pipe in PIPES}
        self.complete = {pipe: set() for pipe in PIPES}
        self.flags = {}
        self.history = collections.defaultdict(list)

    def fired(self, pipe):
        return self.issued[pipe] | self.complete[pipe] | self.complete[S]

    def toggle_flag(self, source, target, event):
        if (source, target, event) in self.flags:
            self.complete[target] |= self.flags.pop((source, target, event))
            self.steps.append(Step(Op.WAIT_FLAG, target, source, event))
        else:
            self.flags[source, target, event] = self.fired(source)
            self.steps.append(Step(Op.SET_FLAG, target, source, event))

    def barrier(self, pipe):
        for source, target in itertools.product(PIPES if pipe == ALL else [pipe], repeat=2):
            self.complete[target] |= self.issued[source]
        self.steps.append(Step(Op.BARRIER, pipe))

    def attempt(self, step):
        """Appends the step, unless it would race; returns the lines that it would race with."""
        pipe = EFFECTS[step.op][0]
        known = self.complete[pipe] | self.complete[S]
        earlier = {
            (line, other_pipe)
            for byte, kind in touches(step)
            for line, other_pipe, other_kind in self.history[byte]
            if conflict(kind, other_kind) and line not in known and not pipe == other_pipe == S
        }
        for other_pipe in PIPES:
            compiler_orders = self.auto_sync and (S in (pipe, other_pipe) or pipe == other_pipe == V)
            if compiler_orders and any(p == other_pipe and line not in known for line, p in earlier):
                known = known | self.fired(other_pipe)
        if racing := {line for line, _ in earlier} - known:
            return racing
        self.steps.append(step)
        self.complete[pipe] = known
        self.issued[pipe].add(len(self.steps))
        for byte, kind in touches(step):
            self.history[byte].append((len(self.steps), pipe, kind))
        return set()


@unshrunk
@given(seeds, st.booleans(), st.sampled_from([(4, 40), (12, 120), (400, 900)]))
def test_pipe_races_are_those_of_a_naive_model(run, seed, auto_sync, size):
    rng = random.Random(seed)
    blocks, length = size
    model = PipeModel(auto_sync)
    while True:
        draw = rng.random() * max(1, blocks / 100)
        if draw < 0.4:
            model.toggle_flag(*rng.sample(PIPES, 2), rng.randrange(2))
        elif draw < 0.43:
            model.barrier(rng.choice([V, MTE2, MTE3, V, MTE2, MTE3, ALL]))
        elif (racing := model.attempt(step := random_access(rng, blocks))) and len(model.steps) > length:
            break

    races = [f for f in run([*model.steps, step], auto_sync=auto_sync) if f.rule != "stale-scalar-cache"]
    assert {(race.rule.removeprefix("same-"), race.line) for race in races} == {("pipe-race", len(model.steps) + 1)}
    assert {race.other_line for race in races} <= racing


@unshrunk
@given(seeds, st.integers(2, 5))
def test_core_races_are_those_of_a_naive_model(run, seed, cores):
    rng = random.Random(seed)
    steps, expected = list(FILLED), set()
    history = collections.defaultdict(list)
    for _ in range(80):
        if rng.random() < 0.05:
            steps.append(Step(Op.SYNC_ALL))
            history.clear()
        op, place = rng.choice([Op.LOAD, Op.STORE, Op.ACCUMULATE]), rng.randrange(200)
        step = Step(op, *((0, place) if op == Op.LOAD else (place, 32)), rng.randint(1, 12), rng.randrange(cores))
        used = [(byte, kind) for byte, kind in touches(step) if byte[0] == "global"]
        racing = {
            line
            for byte, kind in used
            for line, core, other_kind in history[byte]
            if core != step.core and conflict(kind, other_kind)
        }
        if not racing:
            steps += [step, Step(Op.BARRIER, ALL)]
            for byte, kind in used:
                history[byte].append((len(steps) - 1, step.core, kind))
        elif len(steps) > 60:
            steps.append(step)
            expected = racing
            break

    races = [f for f in run(steps, blocks=cores) if f.rule.startswith("core-")]
    assert bool(races) == bool(expected)
    for race in races:
        assert {race.line, race.other_line} in [{len(steps), line} for line in expected]


class DefinedModel:
    """One flag a byte, for 512 bytes of UB and 512 of workspace."""

    def __init__(self):
        self.ub = np.zeros(512, bool)
        self.workspace = np.zeros(512, bool)

    def elements(self, place, count, size):
        return self.ub[place : place + count * size].reshape(count, size).all(axis=1)

    def apply(self, step):
        op, dst, src, length, _ = step
        count = length // 4
        if op == Op.LOAD:
            self.ub[dst : dst + -(-length // 32) * 32] = False
            self.ub[dst : dst + length] = self.workspace[src : src + length]
        elif op == Op.STORE:
            self.workspace[dst : dst + length] = self.ub[src : src + length]
        elif op == Op.SET_GLOBAL:
            self.workspace[dst] = True
        elif op in (Op.FILL, Op.SET):
            self.ub[dst : dst + length] = True
        else:
            src_size, dst_size = {Op.ADD: (4, 4), Op.NARROW: (4, 2), Op.WIDEN: (2, 4)}[op]
            defined = self.elements(src, count, src_size)
            if op == Op.ADD:
                defined &= self.elements(dst, count, 4)
            self.ub[dst : dst + count * dst_size] = defined.repeat(dst_size)


def random_move(rng):
    op = rng.choice([Op.LOAD, Op.STORE, Op.FILL, Op.FILL, Op.ADD, Op.NARROW, Op.WIDEN, Op.SET, Op.SET_GLOBAL])
    dst, src = (128 * quarter + 32 * rng.randrange(2) for quarter in rng.sample(range(4), 2))
    if op in (Op.SET, Op.SET_GLOBAL):
        return Step(op, rng.randrange(512))
    if op == Op.LOAD:
        return Step(op, dst, rng.randrange(416), rng.randint(1, 96))
    if op == Op.STORE:
        return Step(op, rng.randrange(416), src, rng.randint(1, 96))
    return Step(op, dst, src, 4 * rng.randint(1, 24))


@unshrunk
@given(seeds, st.sampled_from([10, 30, 90]))
def test_undefined_bytes_are_those_of_a_naive_model(run, seed, length):
    rng = random.Random(seed)
    model = DefinedModel()
    steps = []
    for _ in range(length):
        steps += [random_move(rng), Step(Op.SYNC_ALL) if rng.random() < 0.1 else Step(Op.BARRIER, ALL)]
        model.apply(steps[-2])
    places = [(Op.GET, *pair) for pair in enumerate(model.ub)]
    places += [(Op.GET_GLOBAL, *pair) for pair in enumerate(model.workspace)]
    reads = [Step(op, src=byte) for op, byte, defined in places if defined]
    assert "uninitialized-read" not in {finding.rule for finding in run([*steps, *reads], Role.WORKSPACE)}

    # Mistakes hide at the edges of undefined runs.
    edges = [a if b[2] else b for a, b in itertools.pairwise(places) if a[2] != b[2]]
    reads = [Step(op, src=byte) for op, byte, _ in edges]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPSMATH_SIM_ON_ERROR", "continue")
        findings = run([*steps, *reads], Role.WORKSPACE)
    lines = {finding.line for finding in findings if finding.rule == "uninitialized-read"}
    assert lines == {len(steps) + 1 + index for index in range(len(reads))}

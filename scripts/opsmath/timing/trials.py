"""What a launch would take with some of its faults mended."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from opsmath.timing import registers, threads
from opsmath.timing.records import NO_MENDS, Mend
from opsmath.timing.replay import Timeline
from opsmath.timing.steps import MOST_SHARED_STEPS

_SAMPLE_STEPS = 100_000
_SECOND_TRY = 4  # times as many steps
_MOST_SAMPLING_ERROR = 0.05
_FEW_STEPS = 15_000  # in all the different programs together
_MOST_LED = 11  # a prime, so that the leaders differ in how their addresses are aligned
_MOST_CHANGE = 0.02  # of a block's work and of the duration, by following a leader
# These depend on what was touched long before, which a sample does not know.
_FAR_SIGHTED = Mend.REREADS, Mend.L2_CROWDED, Mend.L2_BYPASSED
# These only make steps cheaper.
_OF_PRICES = {Mend.SHORT_VECTORS, Mend.SCALAR_WORK, Mend.API_WORK, Mend.UB_PASSES, *registers.MENDS, *threads.MENDS}


class Trials:
    """A long launch is tried on a sample of its steps and its blocks, if that behaves as the whole does."""

    def __init__(self, whole: Timeline, sample_steps: int = _SAMPLE_STEPS) -> None:
        self.whole = whole
        shortened = _sample_of(whole, sample_steps) or _sample_of(whole, _SECOND_TRY * sample_steps)
        self.sample = _with_few_programs(shortened) if shortened else self._at_full_length
        self.replays: dict[Mend, Timeline] = {NO_MENDS: self.sample}

    def savings(self, variants: Sequence[Mend]) -> list[float]:
        for mends in set(variants) - self.replays.keys():
            self.replays[mends] = self._base(mends).mended(mends)
        return [
            self.whole.duration * (1 - self.replays[each].duration / self._base(each).duration) for each in variants
        ]

    def is_sampled(self, mends: Mend) -> bool:
        return self._base(mends) is not self.whole or self.whole.stride > 1

    def most_saving(self, mend: Mend) -> float:
        """A bound that takes no replay: no core gains more than the work that it is spared."""
        if mend not in _OF_PRICES:
            return math.inf
        spared, cores = self.sample.blocks["work"] - self.sample.priced(mend)[1], self.whole.layout.cores
        by_core = [float(spared[core::cores].sum()) for core in range(cores)]
        # Between meetings, another core may be the slowest each time.
        take_turns = self.whole.launch.has_signals or any(block.meetings for block in self.whole.launch.blocks)
        return sum(by_core) if take_turns else max(by_core)

    def _base(self, mends: Mend) -> Timeline:
        return self._at_full_length if mends in _FAR_SIGHTED else self.sample

    @cached_property
    def _at_full_length(self) -> Timeline:
        return _with_few_programs(self.whole)


def _with_few_programs(exact: Timeline) -> Timeline:
    """Blocks with nearly the same work follow the busiest of them, if that changes little."""
    lengths = [exact.steps.count(leader) for leader in {course.leader for course in exact.courses}]
    if sum(lengths) < _FEW_STEPS or max(lengths) > MOST_SHARED_STEPS or exact.launch.has_signals:
        return exact
    work, blocks = exact.blocks["work"], exact.launch.blocks
    leaders, leader, led = list(range(len(blocks))), 0, _MOST_LED
    for block in np.argsort(-work, kind="stable").tolist():
        is_alike = (
            work[block] >= (1 - _MOST_CHANGE) * work[leader]
            and blocks[block].meetings == blocks[leader].meetings
            and exact.layout.side_of(block) is exact.layout.side_of(leader)
        )
        leader, led = (leader, led + 1) if is_alike and led < _MOST_LED else (block, 1)
        leaders[block] = exact.courses[leader].leader
    if len(set(leaders)) == len(lengths):
        return exact
    few, busy = exact.led_by(leaders), exact.blocks["busy"].sum(axis=0)
    is_near = np.abs(few.blocks["busy"].sum(axis=0) - busy).sum() <= _MOST_SAMPLING_ERROR * busy.sum()
    return few if is_near and abs(few.duration / exact.duration - 1) <= _MOST_CHANGE else exact


def _sample_of(whole: Timeline, steps: int) -> Timeline | None:
    stride = whole.launch.step_count // steps
    if stride < 2 * whole.stride:
        return None
    sample = whole.sampled(stride)
    if abs(sample.duration / whole.duration - 1) > _MOST_SAMPLING_ERROR:
        return None
    busy = whole.details.busy
    return sample if np.abs(sample.details.busy - busy).sum() <= _MOST_SAMPLING_ERROR * busy.sum() else None

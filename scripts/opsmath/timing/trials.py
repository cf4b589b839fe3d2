"""What a launch would take with some of its faults mended."""

import math
from collections.abc import Sequence

import numpy as np

from opsmath.timing.records import NO_MENDS, Mend
from opsmath.timing.replay import Timeline

_SAMPLE_STEPS = 100_000
_SECOND_TRY = 4  # times as many steps
_MOST_SAMPLING_ERROR = 0.05
# These depend on what was touched long before, which a sample does not know.
_FAR_SIGHTED = Mend.REREADS, Mend.L2_CROWDED, Mend.L2_BYPASSED
# These only make steps cheaper.
_OF_PRICES = Mend.BANK_CONFLICTS, Mend.SHORT_VECTORS, Mend.SCALAR_WORK


class Trials:
    """A long launch is tried on a sample of its steps, provided that the sample behaves as the whole does."""

    def __init__(self, whole: Timeline, sample_steps: int = _SAMPLE_STEPS) -> None:
        self.whole = whole
        self.sample = _sample_of(whole, sample_steps) or _sample_of(whole, _SECOND_TRY * sample_steps) or whole
        self.replays: dict[Mend, Timeline] = {NO_MENDS: self.sample}

    def savings(self, variants: Sequence[Mend]) -> list[float]:
        for mends in set(variants) - self.replays.keys():
            self.replays[mends] = self._base(mends).mended(mends)
        return [
            self.whole.duration * (1 - self.replays[each].duration / self._base(each).duration) for each in variants
        ]

    def most_saving(self, mend: Mend) -> float:
        """A bound that takes no replay: no core gains more than the work that it is spared."""
        if mend not in _OF_PRICES:
            return math.inf
        spared, cores = self.sample.blocks["work"] - self.sample.priced(mend)[1], self.whole.hardware.chip.vector_cores
        by_core = [float(spared[core::cores].sum()) for core in range(cores)]
        # Between meetings, another core may be the slowest each time.
        return sum(by_core) if any(block.meetings for block in self.whole.launch.blocks) else max(by_core)

    def _base(self, mends: Mend) -> Timeline:
        return self.whole if mends in _FAR_SIGHTED else self.sample


def _sample_of(whole: Timeline, steps: int) -> Timeline | None:
    stride = whole.launch.step_count // steps
    if stride < 2 * whole.stride:
        return None
    sample = whole.sampled(stride)
    if abs(sample.duration / whole.duration - 1) > _MOST_SAMPLING_ERROR:
        return None
    busy = whole.details.busy
    return sample if np.abs(sample.details.busy - busy).sum() <= _MOST_SAMPLING_ERROR * busy.sum() else None

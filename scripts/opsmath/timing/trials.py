"""What a launch would take with some of its faults mended."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from opsmath.base.tools import default_jobs
from opsmath.timing.records import Mend
from opsmath.timing.replay import NO_MENDS, Timeline

_SAMPLE_STEPS = 2_000_000
_MOST_SAMPLING_ERROR = 0.05
_MOST_THREADS = 4  # each replay takes its own memory
# These depend on what was touched long before, which a sample does not know.
_FAR_SIGHTED = Mend.REREADS, Mend.L2_CROWDED, Mend.L2_BYPASSED


class Trials:
    """A long launch is tried on a sample of its steps, provided that the sample behaves as the whole does."""

    def __init__(self, whole: Timeline, sample_steps: int = _SAMPLE_STEPS) -> None:
        self.whole, self.sample = whole, _sample_of(whole, sample_steps)
        self.replays: dict[Mend, Timeline] = {NO_MENDS: self.sample}

    def savings(self, variants: Sequence[Mend]) -> list[float]:
        new = list(set(variants) - self.replays.keys())
        with ThreadPoolExecutor(min(default_jobs(), _MOST_THREADS)) as threads:
            self.replays.update(zip(new, threads.map(lambda mends: self._base(mends).mended(mends), new), strict=True))
        return [
            self.whole.duration * (1 - self.replays[each].duration / self._base(each).duration) for each in variants
        ]

    def _base(self, mends: Mend) -> Timeline:
        return self.whole if mends in _FAR_SIGHTED else self.sample


def _sample_of(whole: Timeline, steps: int) -> Timeline:
    stride = whole.launch.step_count // steps
    if stride < 2 or any(block.meetings for block in whole.launch.blocks):
        return whole
    sample = whole.sampled(stride)
    if not sample.blocks["work"].any():
        return whole
    scale = whole.blocks["work"].sum() / sample.blocks["work"].sum()
    busy, sampled_busy = whole.sites["busy"][:-1], scale * sample.sites["busy"][:-1]
    errors = abs(scale * sample.duration / whole.duration - 1), np.abs(sampled_busy - busy).sum() / busy.sum()
    return sample if max(errors) <= _MOST_SAMPLING_ERROR else whole

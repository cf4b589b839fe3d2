"""What an author could mend. The saving of each cause comes from a replay of the launch without it."""

import functools
import operator
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from opsmath.profile.remedies import remedy_for
from opsmath.profile.summary import Summary
from opsmath.timing.plan import is_streamed
from opsmath.timing.records import NO_MENDS, STEP_MENDS, Mend
from opsmath.timing.replay import Timeline
from opsmath.timing.trials import Trials
from opsmath.trace import ThreadCall

WORTH_TELLING = 0.05  # of the duration
_MOST_HARM = 0.02  # a mend that makes the launch so much longer is not tried with others


@dataclass(frozen=True)
class Cause:
    kind: str  # "small copies"
    sentence: str  # what is wrong, and what to change
    file: str  # empty if no line is to blame
    line: int
    saving_us: float  # if this alone were mended
    name: str = ""  # of the instruction on that line
    later_saving_us: float | None = None  # of one that saves little alone: once the other causes are mended
    sampled: bool = False  # the savings come from a sample of the steps or the blocks


def find_causes(summary: Summary) -> tuple[Cause, ...]:
    """All that cost 5% or more, alone or once the others are mended. The largest saving comes first."""
    trials, threshold = Trials(summary.timeline), WORTH_TELLING * summary.duration
    # Pricing the steps with all their mends tells which of them find anything to do.
    reliefs = trials.sample.priced(_together(STEP_MENDS))[0]["relief"].sum(axis=0)
    found = [mend for mend, relief in zip(STEP_MENDS, reliefs, strict=True) if relief > 0]
    found = list(dict.fromkeys([*found, *_suspects(summary.timeline)]))
    slight = [mend for mend in found if trials.most_saving(mend) < threshold]
    tried = [mend for mend in found if mend not in slight]
    alone = dict(zip(tried, trials.savings(tried), strict=True))

    major = [mend for mend in tried if alone[mend] >= threshold]
    minor = [mend for mend in tried if -_MOST_HARM * summary.duration <= alone[mend] < threshold]
    everything = _together(major + minor + slight)
    later: dict[Mend, float] = {}
    obvious, most = trials.savings([_together(major), everything]) if minor else (0, 0)
    if most - obvious >= threshold:
        without = zip(minor, trials.savings([everything & ~mend for mend in minor]), strict=True)
        later = {mend: most - saving for mend, saving in without if most - saving >= threshold}

    causes = []
    for mend in [*major, *later]:
        mends = mend if mend in major else everything
        kind, sentence, (name, file, line, *_) = remedy_for(mend, summary, trials.replays[mends])
        saving, sampled = max(0.0, alone[mend]), trials.is_sampled(mends)
        causes.append(Cause(kind, sentence, file, line, saving, name, later.get(mend), sampled))
    return tuple(sorted(causes, key=lambda cause: (-cause.saving_us, -(cause.later_saving_us or 0))))


def _together(mends: Iterable[Mend]) -> Mend:
    return functools.reduce(operator.or_, mends, NO_MENDS)


def _suspects(timeline: Timeline) -> Iterator[Mend]:
    """The faults that the launch's totals make possible."""
    hardware, regions, work = timeline.hardware, timeline.launch.regions, timeline.blocks["work"]
    layout, cores = timeline.layout, timeline.layout.cores
    if work.any() and len(work) < cores:
        yield Mend.IDLE_CORES
    sides = ([work[core::cores].sum() for core in layout.cores_of(side)] for side in layout.sides)
    if any(max(loads) > 1.01 * sum(loads) / len(loads) for loads in sides):
        yield Mend.IMBALANCE
    if len(work) > cores:
        yield Mend.EXTRA_BLOCKS
    if any(region.read > region.size for region in regions):
        yield Mend.REREADS
    if any(isinstance(call, ThreadCall) and call.requests for call in timeline.launch.functions.calls):
        return  # SetL2CacheHint does not reach the accesses of threads
    touched = sum(min(region.size, region.cached_read + region.cached_written) for region in regions)
    if touched > hardware.l2_keeps_all * hardware.chip.l2_bytes and any(map(is_streamed, regions)):
        yield Mend.L2_CROWDED
    if any(region.cached_read + region.cached_written < region.read + region.written for region in regions):
        yield Mend.L2_BYPASSED

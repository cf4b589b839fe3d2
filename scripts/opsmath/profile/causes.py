"""What an author could mend. The saving of each cause comes from a replay of the launch without it."""

import functools
import operator
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from opsmath.base.tools import default_jobs
from opsmath.profile.remedies import remedy_for
from opsmath.profile.summary import Summary
from opsmath.timing.plan import is_streamed
from opsmath.timing.records import STEP_MENDS, Mend
from opsmath.timing.replay import NO_MENDS, Timeline

WORTH_TELLING = 0.05  # of the duration
_MOST_HARM = 0.02  # a mend that makes the launch so much longer is not tried with others
_MOST_THREADS = 4  # each replay takes its own memory


@dataclass(frozen=True)
class Cause:
    kind: str  # "small copies"
    sentence: str  # what is wrong, and what to change
    file: str  # empty if no line is to blame
    line: int
    saving_us: float  # if this alone were mended
    name: str = ""  # of the instruction on that line
    later_saving_us: float | None = None  # of one that saves little alone: once the other causes are mended


def find_causes(summary: Summary) -> tuple[Cause, ...]:
    """All that cost 5% or more, alone or once the others are mended. The largest saving comes first."""
    timeline = summary.timeline
    threshold = WORTH_TELLING * timeline.duration
    replays = {NO_MENDS: timeline}

    def durations(variants: list[Mend]) -> list[float]:
        new = list(set(variants) - replays.keys())
        with ThreadPoolExecutor(min(default_jobs(), _MOST_THREADS)) as threads:
            replays.update(zip(new, threads.map(timeline.mended, new), strict=True))
        return [replays[mends].duration for mends in variants]

    # One replay with every mend of the steps tells which of them find anything to do.
    thorough = timeline.mended(_together(STEP_MENDS))
    found = [mend for mend, relief in zip(STEP_MENDS, thorough.sites["relief"].sum(axis=0), strict=True) if relief > 0]
    found += _faults_of_plan(timeline)
    alone = {mend: timeline.duration - duration for mend, duration in zip(found, durations(found), strict=True)}

    major = [mend for mend in found if alone[mend] >= threshold]
    minor = [mend for mend in found if -_MOST_HARM * timeline.duration <= alone[mend] < threshold]
    everything = _together(major + minor)
    later: dict[Mend, float] = {}
    obvious, best = durations([_together(major), everything])
    if obvious - best >= threshold:
        with_each = durations([everything & ~mend for mend in minor])
        later = {mend: time - best for mend, time in zip(minor, with_each, strict=True) if time - best >= threshold}

    causes = []
    for mend in [*major, *later]:
        kind, sentence, site = remedy_for(mend, summary, replays[mend] if mend in major else thorough)
        causes.append(Cause(kind, sentence, site.file, site.line, max(0.0, alone[mend]), site.name, later.get(mend)))
    return tuple(sorted(causes, key=lambda cause: (-cause.saving_us, -(cause.later_saving_us or 0))))


def _together(mends: Iterable[Mend]) -> Mend:
    return functools.reduce(operator.or_, mends, NO_MENDS)


def _faults_of_plan(timeline: Timeline) -> Iterator[Mend]:
    hardware, regions, work = timeline.hardware, timeline.launch.regions, timeline.blocks["work"]
    cores = hardware.chip.vector_cores
    if work.any() and len(work) < cores:
        yield Mend.IDLE_CORES
    loads = [work[core::cores].sum() for core in range(min(cores, len(work)))]
    if max(loads) > 1.01 * sum(loads) / len(loads):
        yield Mend.IMBALANCE
    if len(work) > cores:
        yield Mend.EXTRA_BLOCKS
    touched = sum(min(region.size, region.cached_read + region.cached_written) for region in regions)
    if touched > hardware.l2_keeps_all * hardware.chip.l2_bytes and any(map(is_streamed, regions)):
        yield Mend.L2_CROWDED
    if any(region.cached_read + region.cached_written < region.read + region.written for region in regions):
        yield Mend.L2_BYPASSED

"""Naming what limits a launch: its largest cause, or else the part of the chip that it keeps busiest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from opsmath.profile.causes import Cause
from opsmath.profile.places import dearest_place
from opsmath.profile.summary import Summary
from opsmath.trace import SCALAR, Site

# A cause that an author can remove is told, before the plain limit, from this share of the duration.
_BEFORE_THE_LIMIT = 0.12


@dataclass(frozen=True)
class Bottleneck:
    kind: str
    sentence: str
    site: Site | None
    lost: float

    def __str__(self) -> str:
        place = f" ({self.site.name} at {self.site.file}:{self.site.line})" if self.site and self.site.file else ""
        return f"{self.sentence}{place}."


def find_bottleneck(summary: Summary, causes: Sequence[Cause]) -> Bottleneck:
    if causes and (worst := causes[0]).saving_us >= _BEFORE_THE_LIMIT * summary.duration:
        site = Site(worst.name, worst.file, worst.line) if worst.file else None
        return Bottleneck(worst.kind, worst.sentence, site, worst.saving_us)
    return max(_limits(summary), key=lambda limit: limit.lost)


def _busiest(summary: Summary, *pipes: int) -> Site | None:
    site, _ = dearest_place(summary.timeline.launch, summary.timeline.sites["busy"][:, pipes].sum(axis=1))
    return site if site.file else None


def _limits(summary: Summary) -> Iterator[Bottleneck]:
    hardware = summary.timeline.hardware
    busy = summary.busy.max(axis=0)
    working_line = _busiest(summary, *range(len(summary.pipes)))
    launch = hardware.start_us(summary.blocks - 1, summary.blocks) + summary.starting
    sentence = f"The launch is the limit, at {min(1.0, launch / summary.duration):.0%} of the time"
    sentence += "; the rest is little work, chiefly one line" if working_line else ""
    yield Bottleneck("launch", sentence, working_line, launch)
    copy_pipes = [number for number, pipe in enumerate(summary.core.pipes) if pipe.unit == "copy"]
    copying, fraction = max(busy[copy_pipes], default=0.0), summary.roofline / summary.duration
    sentence = f"Global memory is the limit, at {fraction:.0%} of its roofline"
    if summary.roofline < copying / 2:
        sentence = f"Copies are the limit, at only {fraction:.0%} of the memory roofline; keep more bytes in flight"
    yield Bottleneck("memory", sentence, _busiest(summary, *copy_pipes), copying)
    # A saturated vector unit also stalls the copies, which then look as busy.
    vector = summary.core.vector_pipe
    yield Bottleneck(
        "vector", "The vector unit is the limit; use fewer passes", _busiest(summary, vector), busy[vector]
    )
    scalar = busy[SCALAR] - summary.starting
    yield Bottleneck("scalar", "The scalar unit is the limit", _busiest(summary, SCALAR), scalar)

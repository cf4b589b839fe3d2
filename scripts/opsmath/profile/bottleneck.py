"""Naming what limits a launch: its largest cause, or else the part of the chip that it keeps busiest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from opsmath.chips import GLOBAL_MEMORY
from opsmath.profile.causes import Cause
from opsmath.profile.places import dearest_place
from opsmath.profile.summary import Summary
from opsmath.timing.layout import CUBE, Side
from opsmath.trace import SCALAR, Site, ThreadCall

# A cause that an author can remove is told, before the plain limit, from this share of the duration.
_BEFORE_THE_LIMIT = 0.12
_NEAR_THE_ROOFLINE = 0.8
_CUBE_FIRST = 0.05  # the cube is named although another pipe is so much busier
_Limit = tuple[str, str, list[int], float]  # its kind and sentence, the pipes that it concerns, and their time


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
    limit, pipes = _worst_limit(summary)
    site, _ = dearest_place(summary.timeline.launch, summary.timeline.details.busy[:, pipes].sum(axis=1))
    if not site.file:
        return limit
    rest = "; the rest is little work, chiefly one line" if limit.kind == "launch" else ""
    return Bottleneck(limit.kind, limit.sentence + rest, site, limit.lost)


def find_limit(summary: Summary) -> Bottleneck:
    """With neither a cause nor a line, each of which takes more replays."""
    return _worst_limit(summary)[0]


def _worst_limit(summary: Summary) -> tuple[Bottleneck, list[int]]:
    """Also gives the pipes that it concerns."""
    kind, sentence, pipes, lost = max(_limits(summary), key=lambda limit: limit[-1])
    return Bottleneck(kind, sentence, None, lost), pipes


def _limits(summary: Summary) -> Iterator[_Limit]:
    hardware, layout = summary.timeline.hardware, summary.layout
    launch = hardware.start_us(summary.blocks - 1, summary.blocks, layout.at_once) + summary.starting
    sentence = f"The launch is the limit, at {min(1.0, launch / summary.duration):.0%} of the time"
    yield "launch", sentence, list(range(len(summary.pipes))), launch
    for side in layout.sides:
        yield from _limits_of_cube_cores(summary, side) if side.name == CUBE else _limits_of_vector_cores(summary, side)
        scalar = side.pipes[SCALAR]
        unit = f"The {side.name} cores' scalar unit" if layout.is_mixed else "The scalar unit"
        yield "scalar", f"{unit} is the limit", [scalar], summary.busy[:, scalar].max() - summary.starting


def _limits_of_cube_cores(summary: Summary, side: Side) -> Iterator[_Limit]:
    busy, cube = summary.busy.max(axis=0), side.pipes[side.working_pipe]
    fraction = summary.operations.fraction if summary.operations else 0.0
    sentence = f"The cube is the limit, at {fraction:.0%} of its peak"
    if fraction < _NEAR_THE_ROOFLINE * summary.busy[:, cube].sum() / side.core.count / summary.duration:
        sentence += "; its products are small, or much of their fractals is padding"
    # Copies that keep a saturated cube fed look as busy.
    yield "cube", sentence, [cube], busy[cube] * (1 + _CUBE_FIRST)
    for pipe in side.pipes_of("copy"):
        share, name = summary.memory_roofline / summary.duration, side.core.pipes[pipe - side.first_pipe].name
        if not any(GLOBAL_MEMORY in ends for *ends, its in side.core.routes if its == name):
            yield "loads", "Loads from L1 are the limit; use each in a larger product", [pipe], busy[pipe]
        elif share >= _NEAR_THE_ROOFLINE:
            yield "memory", f"Global memory is the limit, at {share:.0%} of its roofline", [pipe], busy[pipe]
        else:
            sentence = f"The cube cores' copies on {name} are the limit, at {share:.0%} of the memory roofline"
            yield "memory", sentence, [pipe], busy[pipe]


def _limits_of_vector_cores(summary: Summary, side: Side) -> Iterator[_Limit]:
    hardware, busy, copy_pipes = summary.timeline.hardware, summary.busy.max(axis=0), side.pipes_of("copy")
    copying, fraction = max(busy[copy_pipes], default=0.0), summary.memory_roofline / summary.duration
    sentence = f"Global memory is the limit, at {fraction:.0%} of its roofline"
    if summary.memory_roofline < copying / 2:
        sentence = f"Copies are the limit, at only {fraction:.0%} of the memory roofline; keep more bytes in flight"
    yield "memory", sentence, copy_pipes, copying
    # A saturated vector unit also stalls the copies, which then look as busy.
    vector = side.pipes[side.working_pipe]
    if not any(isinstance(call, ThreadCall) for call in summary.timeline.launch.functions.calls):
        advice = "use fewer instructions, with all their lanes" if hardware.registers else "use fewer passes"
        yield "vector", f"The vector unit is the limit; {advice}", [vector], busy[vector]
    elif fraction >= _NEAR_THE_ROOFLINE:  # threads reach global memory from the vector pipe
        yield "memory", f"Global memory is the limit, at {fraction:.0%} of its roofline", [vector], busy[vector]
    else:
        yield "vector", "The vector unit is the limit, running SIMT threads", [vector], busy[vector]

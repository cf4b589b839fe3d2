"""A timeline as bars to draw: none overlap in their lane, and there are never too many."""

from dataclasses import dataclass

import numpy as np

from opsmath.profile.places import places_of
from opsmath.timing.replay import Timeline
from opsmath.trace import Site

MAX_SPANS = 60_000


@dataclass(slots=True)
class Span:
    core: int
    pipe: int
    site: Site  # of a long instruction among them
    start: float
    end: float
    instructions: int
    busy: float  # the part of it in which the pipe worked


def spans_of(timeline: Timeline) -> list[Span]:
    """In a long launch, each span stands for several instructions in a row."""
    places, spans = places_of(timeline.launch), timeline.spans(MAX_SPANS)
    return [
        Span(block, pipe, places[site], start, end, bars, busy)
        for start, end, busy, block, pipe, site, bars in spans[np.lexsort((spans["pipe"], spans["block"]))].tolist()
    ]

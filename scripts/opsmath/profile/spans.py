"""A timeline as bars to draw: none overlap in their lane, and there are never too many."""

from collections import defaultdict
from dataclasses import dataclass

from opsmath.timing.replay import Timeline
from opsmath.timing.tasks import Task
from opsmath.trace import Site

MAX_SPANS = 60_000


@dataclass(slots=True)
class Span:
    core: int
    pipe: int
    site: Site  # of the first instruction
    start: float
    end: float
    instructions: int
    busy: float  # the part of it in which the pipe worked


def spans_of(timeline: Timeline) -> list[Span]:
    """In a long launch, each span stands for several instructions in a row."""
    lanes: dict[tuple[int, int], list[Task]] = defaultdict(list)
    for task in timeline.graph.tasks:
        if task.end > task.start:
            lanes[task.core, task.pipe].append(task)
    group = -(-sum(map(len, lanes.values())) // MAX_SPANS)
    spans: list[Span] = []
    for (core, pipe), tasks in sorted(lanes.items()):
        covered = 0.0
        for index, task in enumerate(tasks):
            start, covered = max(task.start, covered), max(task.end, covered)
            if index % group == 0:
                spans.append(Span(core, pipe, task.site, start, start, 0, 0.0))
            span = spans[-1]
            span.end = covered
            span.instructions += 1
            span.busy += covered - start
    return spans

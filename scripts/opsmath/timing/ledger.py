"""Where a replay's time went, by site: work, waits and the spans of the timeline. A plain duration needs none."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from opsmath.timing.plan import Plan
from opsmath.timing.program import Spell
from opsmath.timing.records import SPAN, WAIT
from opsmath.trace import SCALAR, Records

Origin = tuple[int, int]  # the site and the pipe that something was done by


class Details(NamedTuple):
    busy: NDArray[np.float64]  # by site and pipe
    waits: Records  # of WAIT
    spans: Records  # of SPAN, if they were asked for
    bars: int  # stretches of work, on all pipes


@dataclass(slots=True)
class _Span:
    start: float
    end: float
    busy: float
    block: int
    pipe: int
    site: int
    bars: int


class Ledger:
    def __init__(self, plan: Plan, bars_per_span: int) -> None:
        """No spans are kept if `bars_per_span` is 0."""
        self.outer_site, self.bars_per_span, self._stride = plan.outer_site, bars_per_span, plan.stride
        self.busy = [[0.0] * (plan.outer_site + 1) for _ in plan.layout.pipes]
        self.waits: dict[tuple[int, int, Origin], float] = defaultdict(float)
        self.spans: list[_Span] = []
        self.bars = 0

    def details(self) -> Details:
        waits = np.array([(time, site, pipe, *origin) for (site, pipe, origin), time in self.waits.items()], WAIT)
        spans = np.array([(s.start, s.end, s.busy, s.block, s.pipe, s.site, s.bars) for s in self.spans], SPAN)
        waits["time"] *= self._stride
        for field in "start", "end", "busy":
            spans[field] *= self._stride
        return Details(np.array(self.busy).T * self._stride, waits, spans, self.bars)


class Lane:
    """One pipe of one block. Pipes have the launch's numbers."""

    def __init__(self, ledger: Ledger, block: int, pipe: int) -> None:
        self._ledger, self._block, self._pipe, self._busy = ledger, block, pipe, ledger.busy[pipe]
        self._span: _Span | None = None

    def add_bar(self, site: int, start: float, end: float, continues: bool = False) -> None:
        """Bars come in order and do not overlap."""
        if end <= start:
            return
        ledger, span = self._ledger, self._span
        self._busy[site] += end - start
        ledger.bars += not continues
        if ledger.bars_per_span:
            if span is None or (span.bars == ledger.bars_per_span and not continues):
                span = self._span = _Span(start, start, 0.0, self._block, self._pipe, site, 0)
                ledger.spans.append(span)
            span.bars += not continues
            span.site = site if end - start > span.busy else span.site
            span.end = end
            span.busy += end - start

    def add_wait(self, site: int, awaited: Origin, time: float) -> None:
        self._ledger.waits[site, self._pipe, awaited] += time


class ScalarLane(Lane):
    """Also finds the site that has taken most of its time since each pipe last got work, by a running vote."""

    def __init__(self, ledger: Ledger, block: int, pipes: range) -> None:
        super().__init__(ledger, block, pipes[SCALAR])
        self._pipes = range(SCALAR + 1, len(pipes))  # as the core numbers them
        self._hindrances, self._leads = [0] * len(ledger.busy), [0.0] * len(ledger.busy)
        self._end = -1.0  # of the last bar

    def add_spells(self, spells: tuple[Spell, ...], start: float, end: float) -> None:
        for number, (site, time, is_bar) in enumerate(spells, 1):
            stop = end if number == len(spells) else min(end, start + time)
            if is_bar:
                # An unbroken run of scalar work is one bar, so that scalar loops stay small.
                self.add_bar(site, start, stop, continues=start == self._end)
                self._end = stop
            else:
                self._busy[site] += time
            self.hinder(site, time)
            start = stop

    def hinder(self, site: int, time: float) -> None:
        hindrances, leads = self._hindrances, self._leads
        for pipe in self._pipes:
            if hindrances[pipe] == site:
                leads[pipe] += time
            elif leads[pipe] > time:
                leads[pipe] -= time
            else:
                hindrances[pipe], leads[pipe] = site, time - leads[pipe]

    def take_hindrance(self, pipe: int) -> Origin:
        site = self._hindrances[pipe]
        self._hindrances[pipe], self._leads[pipe] = 0, 0.0
        return site, self._pipe

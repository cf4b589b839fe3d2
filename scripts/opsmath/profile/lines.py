"""What each source line costs. Times are in µs, and are those of the mean core that has the pipe."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from opsmath.profile.places import places_of
from opsmath.timing.replay import Timeline


@dataclass(frozen=True)
class Wait:
    """`pipe` stood idle before a line's instructions, until `for_pipe` had done those of another line."""

    pipe: str
    for_pipe: str
    for_file: str  # empty for the start of the kernel
    for_line: int
    time_us: float


@dataclass(frozen=True)
class LineCost:
    file: str  # as findings spell it: floor/op_kernel/floor.h, common/inc/elementwise/loop.h
    line: int
    names: tuple[str, ...]  # of its instructions
    instructions: int  # on all cores together, as are the bytes
    busy_us: dict[str, float]  # by pipe; those that it does not use are left out
    bytes_read: int  # of global memory
    bytes_written: int
    waits: tuple[Wait, ...]  # the longest first

    @property
    def total_us(self) -> float:
        return sum(self.busy_us.values())

    @property
    def wait_us(self) -> float:
        return sum(wait.time_us for wait in self.waits)


def lines_of(timeline: Timeline) -> tuple[LineCost, ...]:
    """The dearest first."""
    places, pipes, cores = places_of(timeline.launch), timeline.layout.pipes, timeline.layout.cores_by_pipe
    waited: dict[tuple[str, int], dict[tuple[str, str, str, int], float]] = defaultdict(lambda: defaultdict(float))
    for time, site, pipe, for_site, for_pipe in timeline.details.waits.tolist():
        place, awaited = places[site], places[for_site]
        waited[place.file, place.line][pipes[pipe], pipes[for_pipe], awaited.file, awaited.line] += time / cores[pipe]
    sites_by_line: dict[tuple[str, int], list[int]] = defaultdict(list)
    for site in np.union1d(np.flatnonzero(timeline.details.busy.any(axis=1)), timeline.details.waits["site"]).tolist():
        if places[site].file:
            sites_by_line[places[site].file, places[site].line].append(site)
    lines = []
    for (file, line), sites in sorted(sites_by_line.items()):
        accounts = timeline.sites[sites]
        busy = zip(pipes, (timeline.details.busy[sites].sum(axis=0) / cores).tolist(), strict=True)
        waits = [Wait(*key, time) for key, time in sorted(waited[file, line].items())]
        instructions, read, written = (int(accounts[field].sum()) for field in ("instructions", "read", "written"))
        dearest_first = sorted(sites, key=lambda site: (-timeline.details.busy[site].sum(), places[site].name))
        names = tuple(dict.fromkeys(places[site].name for site in dearest_first))
        longest_first = tuple(sorted(waits, key=lambda wait: -wait.time_us))
        busy_us = {pipe: time for pipe, time in busy if time}
        lines.append(LineCost(file, line, names, instructions, busy_us, read, written, longest_first))
    return tuple(sorted(lines, key=lambda cost: -cost.total_us))

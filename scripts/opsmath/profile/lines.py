"""What each source line costs. Times are in µs, and are those of the mean core."""

from collections import defaultdict
from dataclasses import dataclass

from opsmath import trace
from opsmath.timing.replay import Timeline
from opsmath.timing.tasks import Task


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
    chip = timeline.hardware.chip
    pipes = [pipe.label for pipe in chip.vector_core.pipes]
    cores = min(len(timeline.graph.issue_time), chip.vector_cores)
    causes = {
        later: task
        for task in timeline.graph.tasks
        for later, delay in task.dependents
        if task.end + delay == later.start
    }
    covered: dict[tuple[int, int], float] = {}
    found: dict[tuple[str, int], list[tuple[Task, float, float]]] = defaultdict(list)
    for task in timeline.graph.tasks:
        free = covered.get((task.core, task.pipe), task.start)
        covered[task.core, task.pipe] = max(free, task.end)
        if task.site.file:
            found[task.site.file, task.site.line].append((task, task.end - max(free, task.start), task.start - free))
    lines = []
    for (file, line), tasks in found.items():
        busy: dict[str, float] = defaultdict(float)
        waited: dict[tuple[str, str, str, int], float] = defaultdict(float)
        for task, worked, idle in tasks:
            busy[pipes[task.pipe]] += max(0.0, worked) / cores
            if idle > 0 and (cause := causes.get(task)):
                waited[pipes[task.pipe], pipes[cause.pipe], cause.site.file, cause.site.line] += idle / cores
        copies = [task.copy for task, _, _ in tasks if task.copy]
        read = sum(copy.bytes for copy in copies if copy.kind == trace.READ)
        names = tuple(dict.fromkeys(task.site.name for task, _, _ in tasks))
        waits = tuple(sorted((Wait(*key, time) for key, time in waited.items()), key=lambda wait: -wait.time_us))
        written = sum(copy.bytes for copy in copies) - read
        lines.append(LineCost(file, line, names, len(tasks), dict(busy), read, written, waits))
    return tuple(sorted(lines, key=lambda cost: -cost.total_us))

"""Running a launch's tasks in time, with the copies of all cores sharing the memory system."""

import gc
import heapq
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count

from opsmath.base.errors import OpsmathError
from opsmath.timing.hardware import Hardware
from opsmath.timing.memory import Demand, MemorySystem
from opsmath.timing.tasks import Task, TaskGraph, build_tasks
from opsmath.trace import LaunchTrace


@dataclass(frozen=True)
class Timeline:
    operator: str
    hardware: Hardware
    graph: TaskGraph  # its tasks now have their starts and ends
    demands: dict[Task, Demand]  # of the copies
    duration: float


@contextmanager
def collector_paused() -> Iterator[None]:
    """The collector would walk a growing graph of tasks again and again, for a third of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def replay(launch: LaunchTrace, hardware: Hardware, warm: bool = False) -> Timeline:
    if launch.truncated:
        raise OpsmathError(f"{launch.operator} ran more than ten million instructions; profile a smaller shape")
    with collector_paused():
        graph = build_tasks(launch, hardware)
        memory = MemorySystem(hardware, launch.regions, [task.copy for task in graph.tasks if task.copy], warm)
        demands = _Replay(hardware, memory).run(graph.tasks)
    return Timeline(launch.operator, hardware, graph, demands, max(task.end for task in graph.tasks))


class _Channel:
    """Shared equally by the n copies that use it. Together they reach n / (n + half_rate_copies) of its rate."""

    def __init__(self, half_rate_copies: float) -> None:
        self.half_rate_copies = half_rate_copies
        self.served = 0.0  # to a copy that had been here from the start
        self.now = 0.0
        self.copies: list[tuple[float, int, Task]] = []
        self.next_end = math.inf

    def add(self, now: float, work: float, serial: int, task: Task) -> None:
        self.served += (now - self.now) / (len(self.copies) + self.half_rate_copies)
        heapq.heappush(self.copies, (self.served + work, serial, task))
        self._look_ahead(now)

    def finish_next(self) -> Task:
        self.served, _, task = heapq.heappop(self.copies)
        self._look_ahead(self.next_end)
        return task

    def _look_ahead(self, now: float) -> None:
        self.now = now
        sharers = len(self.copies) + self.half_rate_copies
        self.next_end = now + max(0.0, self.copies[0][0] - self.served) * sharers if self.copies else math.inf


class _Replay:
    def __init__(self, hardware: Hardware, memory: MemorySystem) -> None:
        self.memory = memory
        self.channels = [_Channel(hardware.half_rate_copies) for _ in range(3)]
        self.serial = count()
        self.starting: list[tuple[float, int, Task]] = []
        self.demands: dict[Task, Demand] = {}
        self.unfinished_parts: dict[Task, int] = {}

    def run(self, tasks: list[Task]) -> dict[Task, Demand]:
        for task in [task for task in tasks if task.waiting == 0]:
            self._finish(task, task.start + task.duration, 0.0)
        while True:
            channel = min(self.channels, key=lambda each: each.next_end)
            if self.starting and self.starting[0][0] < channel.next_end:
                self._start_copy(*heapq.heappop(self.starting))
            elif channel.copies:
                now = channel.next_end
                self._end_part(channel.finish_next(), now)
            else:
                return self.demands

    def _start_copy(self, now: float, serial: int, task: Task) -> None:
        assert task.copy is not None
        demand = self.demands[task] = self.memory.demand(task.copy)
        parts = [(channel, work) for channel, work in zip(self.channels, demand, strict=False) if work > 0]
        self.unfinished_parts[task] = len(parts)
        for channel, work in parts:
            channel.add(now, work, serial, task)

    def _end_part(self, task: Task, now: float) -> None:
        self.unfinished_parts[task] -= 1
        if self.unfinished_parts[task] == 0:
            demand = self.demands[task]
            self._finish(task, max(now, task.start + demand.link), demand.latency)

    def _finish(self, first: Task, pipe_free: float, latency: float) -> None:
        """Copies pipeline: the next starts when this one has left the pipe, a latency before its data has arrived."""
        finished = [(first, pipe_free, latency)]
        while finished:
            task, pipe_free, latency = finished.pop()
            task.end = max(task.end, pipe_free + latency)
            released = [(dependent, task.end + delay) for dependent, delay in task.dependents]
            if task.next_on_pipe:
                task.next_on_pipe.end = task.end  # a pipe completes in order
                released.append((task.next_on_pipe, pipe_free))
            for other, time in released:
                other.start = max(other.start, time)
                other.waiting -= 1
                if other.waiting > 0:
                    continue
                if other.copy:
                    heapq.heappush(self.starting, (other.start, next(self.serial), other))
                else:
                    finished.append((other, other.start + other.duration, 0.0))

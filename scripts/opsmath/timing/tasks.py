"""Turning a launch's trace into tasks on pipes, with the dependencies that the kernel really has."""

from collections import defaultdict, deque
from dataclasses import dataclass, field
from typing import NamedTuple

from opsmath import trace
from opsmath.timing.banks import BLOCK_BYTES, Stream, slowdown
from opsmath.timing.hardware import Hardware
from opsmath.trace import SCALAR, LaunchTrace, Site

_START = Site("start of the kernel", "", 0)


class Touch(NamedTuple):
    """A record of trace.TOUCH."""

    begin: int
    end: int
    bytes: int
    step: int
    runs: int
    block_stride: int
    repeat_stride: int
    owner: int
    space: int
    kind: int
    bits: int
    bypass_l2: int


@dataclass(slots=True, eq=False)
class Task:
    core: int
    pipe: int
    site: Site
    duration: float = 0.0  # a copy's comes from the memory system
    copy: Touch | None = None
    conflict: float = 0.0  # the part of the duration that bank conflicts cause
    next_on_pipe: "Task | None" = None
    dependents: list[tuple["Task", float]] = field(default_factory=list)  # each starts this long after the end
    waiting: int = 0
    start: float = 0.0
    end: float = 0.0

    def after(self, other: "Task", delay: float = 0.0) -> None:
        other.dependents.append((self, delay))
        self.waiting += 1


@dataclass
class TaskGraph:
    tasks: list[Task] = field(default_factory=list)
    issue_time: list[float] = field(default_factory=list)  # spent by each scalar unit in issuing instructions
    rough: set[str] = field(default_factory=set)  # instructions whose cost is only a rough one
    meetings: dict[int, Task] = field(default_factory=dict)


def build_tasks(launch: LaunchTrace, hardware: Hardware) -> TaskGraph:
    graph = TaskGraph()
    last_on_core: dict[int, list[Task]] = defaultdict(list)
    for index in range(len(launch.cores)):
        builder = _CoreBuilder(graph, hardware, index, launch)
        # Blocks beyond the chip's cores take the cores in turn.
        core = index % hardware.chip.vector_cores
        for task in last_on_core[core]:
            builder.scalar.after(task)
        graph.issue_time.append(builder.build())
        last_on_core[core] = [builder.scalar, *filter(None, builder.last)]
    return graph


class _CoreBuilder:
    """Follows one core's program. The scalar unit issues everything in order, and runs ahead unless made to wait."""

    def __init__(self, graph: TaskGraph, hardware: Hardware, index: int, launch: LaunchTrace) -> None:
        self.graph, self.hardware, self.index, self.core = graph, hardware, index, launch.cores[index]
        self.kind = hardware.chip.vector_core
        steps = self.core.steps
        self.follow_buffers = launch.auto_sync and bool(
            ((steps["kind"] == trace.INSTRUCTION) & (steps["pipe"] == SCALAR)).any()
        )
        self.last: list[Task | None] = [None] * len(self.kind.pipes)
        self.awaited: list[list[Task]] = [[] for _ in self.kind.pipes]  # by the next task of each pipe
        self.flags: dict[tuple[int, int, int], deque[list[Task]]] = defaultdict(deque)
        self.buffer_users: dict[int, dict[tuple[int, bool], Task]] = defaultdict(dict)
        self.cached_lines: set[tuple[int, int]] = set()
        self.meetings = 0
        self.issued = 0.0  # since the end of `scalar`
        self.issue_total = 0.0
        self.included = hardware.included_operations  # in the cost of the next instruction, and not used up yet
        self.scalar = self._new(SCALAR, _START)
        self.scalar.start = hardware.launch_us
        if len(steps):
            self.scalar.start = hardware.start_us(index, len(launch.cores))
            self.scalar.duration = hardware.core_start_us

    def build(self) -> float:
        touches_of: dict[int, list[Touch]] = defaultdict(list)
        for touch in map(Touch._make, self.core.touches.tolist()):
            touches_of[touch.step].append(touch)
        for number, step in enumerate(self.core.steps.tolist()):
            repeats, site_index, flag, cycles, hardware_steps, kind, pipe, to_pipe, rough = step
            site = self.core.sites[site_index]
            if kind == trace.INSTRUCTION:
                self._instruction(pipe, site, touches_of[number], repeats, cycles, hardware_steps)
                self.included = self.hardware.included_operations
                if rough:
                    self.graph.rough.add(site.name)
            elif kind == trace.SET_FLAG:
                self.flags[pipe, to_pipe, flag].append(self._frontier(pipe))
            elif kind == trace.WAIT_FLAG:
                if pending := self.flags[pipe, to_pipe, flag]:
                    self._wait(to_pipe, pending.popleft())
            elif kind == trace.BARRIER:
                self._wait(pipe, self._frontier(pipe))
            elif kind in (trace.BARRIER_ALL, trace.MEET_CORES):
                self._wait(SCALAR, [task for each in range(len(self.last)) for task in self._frontier(each)])
                if kind == trace.MEET_CORES:
                    self._meet(site._replace(name="SyncAll"))
            elif kind == trace.FLUSH_CACHE:
                self.cached_lines.clear()
            elif kind == trace.SCALAR_WORK:
                self._plain_work(site, repeats, divisions=flag == 1)
            elif kind == trace.CLOCK_TICKS:
                self._scalar_work(site, repeats / self.hardware.chip.system_counter_mhz)
        return self.issue_total

    def _new(self, pipe: int, site: Site) -> Task:
        task = Task(self.index, pipe, site)
        self.graph.tasks.append(task)
        return task

    def _frontier(self, pipe: int) -> list[Task]:
        """The tasks whose ends mean that the pipe has done all that it was given."""
        last = self.last[pipe]
        return [self.scalar, *self.awaited[pipe], *([last] if last else [])]

    def _wait(self, pipe: int, tasks: list[Task]) -> None:
        if pipe != SCALAR:
            self.awaited[pipe] = list(dict.fromkeys(self.awaited[pipe] + tasks))
        elif others := [task for task in tasks if task.pipe != SCALAR]:
            self._next_scalar(self.scalar.site)
            for task in others:
                self.scalar.after(task)

    def _next_scalar(self, site: Site) -> None:
        task = self._new(SCALAR, site)
        task.after(self.scalar, self.issued)
        self.scalar, self.issued = task, 0.0

    def _scalar_work(self, site: Site, duration: float) -> None:
        """A run of scalar work that nothing else depends on yet stays one task, so scalar loops stay small."""
        if self.scalar.dependents or self.issued or self.scalar.site is _START:
            self._next_scalar(site)
        self.scalar.site = site
        self.scalar.duration += duration

    def _plain_work(self, site: Site, count: int, divisions: bool) -> None:
        free = 0 if divisions else min(count, self.included)
        self.included -= free
        if count > free:
            each = self.hardware.division_cycles if divisions else self.hardware.operation_cycles
            self._scalar_work(site, self.hardware.cycles_us((count - free) * each))

    def _meet(self, site: Site) -> None:
        if self.meetings not in self.graph.meetings:
            self.graph.meetings[self.meetings] = self._new(SCALAR, site)
        meeting = self.graph.meetings[self.meetings]
        self.meetings += 1
        meeting.after(self.scalar, self.issued)
        self._next_scalar(site)
        self.scalar.after(meeting)
        self.scalar.duration = self.hardware.sync_all_us

    def _instruction(self, pipe: int, site: Site, touches: list[Touch], repeats: int, cycles: int, steps: int) -> None:
        hardware = self.hardware
        if pipe == SCALAR:
            self._scalar_instruction(site, touches)
            return
        issue = hardware.cycles_us(hardware.issue_cycles * steps)
        self.issued += issue
        self.issue_total += issue
        if not touches:
            return
        task = self._new(pipe, site)
        task.copy = next((touch for touch in touches if touch.space == trace.GLOBAL), None)
        if task.copy is None and self.kind.pipes[pipe].unit == "copy":
            task.duration = hardware.cycles_us(touches[0].bytes / self.kind.pipes[pipe].bytes_per_cycle)
        elif task.copy is None:
            streams = tuple(_stream(touch) for touch in touches if touch.kind != trace.SCRATCH)
            clean = hardware.cycles_us(repeats * cycles)
            # A composite's operands say nothing about those of its hardware instructions.
            if steps == 1:
                task.conflict = clean * (slowdown(streams, repeats, hardware.banks) - 1)
            task.duration = hardware.cycles_us(hardware.vector_start_cycles * steps) + clean + task.conflict
        task.after(self.scalar, self.issued)
        for awaited in self.awaited[pipe]:
            if awaited.pipe != SCALAR:
                task.after(awaited)
        self.awaited[pipe] = []
        if previous := self.last[pipe]:
            previous.next_on_pipe = task
            task.waiting += 1
        self.last[pipe] = task
        if self.follow_buffers:
            for touch in touches:
                if touch.space == trace.UB:
                    self.buffer_users[touch.owner][pipe, touch.kind != trace.READ] = task

    def _scalar_instruction(self, site: Site, touches: list[Touch]) -> None:
        duration = self.hardware.cycles_us(self.hardware.scalar_access_cycles if touches else 1)
        for touch in touches:
            if touch.space == trace.UB:
                # The compiler's auto-sync makes the scalar unit wait for the pipes that used the buffer.
                users = self.buffer_users[touch.owner]
                hazards = [(pipe, wrote) for pipe, wrote in users if wrote or touch.kind != trace.READ]
                self._wait(SCALAR, [users.pop(hazard) for hazard in hazards])
            elif (line := (touch.owner, touch.begin // self.kind.cache_line_bytes)) not in self.cached_lines:
                self.cached_lines.add(line)
                duration += self.hardware.l2_read_latency_us
        self._scalar_work(site, duration)


def _stream(touch: Touch) -> Stream:
    written = touch.kind != trace.READ
    return Stream(touch.begin // BLOCK_BYTES, touch.block_stride, touch.repeat_stride, touch.bits, written)

"""One block, running on a core. The scalar unit gives tasks to the pipes, and each pipe does its own in order.

Each of them is a generator that goes on as far as it can, and then yields the slot of the task that it waits for.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator

from opsmath.timing.ledger import Lane, Ledger, Origin, ScalarLane
from opsmath.timing.memory import Copy
from opsmath.timing.plan import Plan
from opsmath.timing.program import NO_TASK, SLOTS, Meeting, Order, Receive, Send, Stall, Task
from opsmath.timing.signals import Signals
from opsmath.trace import SCALAR

_HELD = SLOTS + 1  # a slot that is never done: only work from the scalar unit, a copy's end or other cores free a pipe
_NOT_DONE = -1.0


class Core:
    def __init__(
        self,
        plan: Plan,
        block: int,
        free: float,
        orders: Iterable[Order],
        shifts: list[int],
        start_copy: Callable[["Core", int, float, Copy], None],
        signals: Signals,
        own_signals: list[int],
        ledger: Ledger | None,
    ) -> None:
        """`free` is when the core's last block ended. `start_copy` is to lead to end_copy."""
        self.block, self.shifts, self.weight = block, shifts, plan.blocks[block].cores
        self.start = max(free, plan.blocks[block].start)
        self.clock = self.start + plan.blocks[block].starting  # of the scalar unit, at a meeting or at its end
        self.meeting: Meeting | None = None  # that it waits at
        self.has_ended = False
        self.pipes = plan.layout.side_of(block).pipes  # the launch's numbers for its own
        pipes = range(len(self.pipes))
        self.busy = [0.0 for _ in pipes]

        self._start_copy, self._outer = start_copy, (plan.outer_site, self.pipes[SCALAR])
        self._signals, self._own_signals = signals, own_signals
        # By slot: when the task and all before it on its pipe were done, and by what.
        self._done = [0.0, *[_NOT_DONE] * _HELD]
        self._done_by = [self._outer] * _HELD
        self._queues: list[deque[tuple[Task, float, Origin]]] = [deque() for _ in pipes]
        self._awaited = [NO_TASK for _ in pipes]
        self._idle = [False for _ in pipes]
        self._copy_ends = [(0.0, 0.0) for _ in pipes]
        self._units = [
            (pipe, self._pipe(pipe, self.clock, Lane(ledger, block, self.pipes[pipe]) if ledger else None))
            for pipe in pipes[SCALAR + 1 :]
        ]
        lane = ScalarLane(ledger, block, self.pipes) if ledger else None
        self._units.append((SCALAR, self._scalar_unit(orders, lane)))

    def advance(self) -> None:
        """Does all that can be timed without the other cores."""
        done, awaited, moved = self._done, self._awaited, True
        while moved:
            moved = False
            for pipe, unit in self._units:
                if done[awaited[pipe]] >= 0.0:
                    awaited[pipe] = next(unit, _HELD)
                    moved = True

    def end_copy(self, pipe: int, free: float, latency: float) -> None:
        """`free` is when it left the pipe. Its data arrives a latency later, while the next copy is under way."""
        self._copy_ends[pipe], self._awaited[pipe] = (free, latency), NO_TASK

    def leave_meeting(self, time: float) -> None:
        self.clock, self.meeting, self._awaited[SCALAR] = time, None, NO_TASK

    def wake(self) -> None:
        """What its scalar unit awaits from other cores has come."""
        self._awaited[SCALAR] = NO_TASK

    def close(self) -> None:
        """Lets its memory go at once: the generators refer to the core, and the core to them."""
        self._units.clear()

    def _scalar_unit(self, orders: Iterable[Order], lane: ScalarLane | None) -> Iterator[int]:
        done, queues, idle, clock, hindrance = self._done, self._queues, self._idle, self.clock, self._outer
        if lane:
            lane.add_bar(self._outer[0], self.start, clock)
        for in_the_way, time, spells, action in orders:
            if done[in_the_way] < 0.0:
                yield in_the_way
            if done[in_the_way] > clock:
                # A full window costs no pipe any time unless it starves, and its wait then names the task in the way.
                if lane:
                    lane.hinder(self._done_by[in_the_way][0], done[in_the_way] - clock)
                clock = done[in_the_way]
            if lane and spells:
                lane.add_spells(spells, clock, clock + time)
            clock += time
            if type(action) is Task:
                pipe = action.pipe
                if lane and not action.awaited:
                    hindrance = lane.take_hindrance(pipe)
                done[action.slot] = _NOT_DONE
                queues[pipe].append((action, clock, hindrance))
                if idle[pipe]:
                    idle[pipe], self._awaited[pipe] = False, NO_TASK
            elif type(action) is Stall:
                yield from action.awaited
                latest = max(action.awaited, key=done.__getitem__)
                clock = _stall(lane, action.site, clock, done[latest], self._done_by[latest])
            elif type(action) is Meeting:
                self.clock, self.meeting = clock, action
                yield _HELD
                clock = _stall(lane, action.site, clock, self.clock, (action.site, self.pipes[SCALAR]))
            elif type(action) is Send:
                self._send(action, SCALAR, clock)
            elif type(action) is Receive:
                signal = self._own_signals[action.ordinal]
                if not self._signals.has_come(signal, self.block):
                    yield _HELD
                if arrival := self._signals.arrival(signal):
                    clock = _stall(lane, action.site, clock, *arrival)
        self.clock, self.has_ended = clock, True

    def _send(self, send: Send, pipe: int, time: float) -> None:
        self._signals.send(self._own_signals[send.ordinal], send.senders, time, (send.site, self.pipes[pipe]))

    def _pipe(self, pipe: int, started: float, lane: Lane | None) -> Iterator[int]:
        done, done_by, queue, busy = self._done, self._done_by, self._queues[pipe], self.busy
        free = 0.0
        end, end_by = started, self._outer  # of its last work
        ready, ready_by = started, self._outer  # the latest that it was told to wait for
        while True:
            if not queue:
                self._idle[pipe] = True
                yield _HELD
            (slot, _, site, awaited, duration, copy, latency), issued, hindrance = queue.popleft()
            if awaited:
                if done[awaited] < 0.0:
                    yield awaited
                if done[awaited] > ready:
                    ready, ready_by = done[awaited], done_by[awaited]
            elif type(copy) is Send:
                self._send(copy, pipe, max(issued, ready, end))
            else:
                start = ready if ready > issued else issued
                if free > start:
                    start = free
                if lane and start > end:
                    lane.add_wait(site, ready_by if ready > issued else hindrance, start - end)
                if type(copy) is not Copy:
                    free = start + duration
                else:
                    self._start_copy(self, pipe, start, copy)
                    yield _HELD
                    free, latency = self._copy_ends[pipe]
                # A pipe completes in order. Pipelined copies overlap, and the overlap counts once.
                if start < end:
                    start = end
                if free + latency > end:
                    end = free + latency
                    busy[pipe] += end - start
                if lane:
                    lane.add_bar(site, start, end)
                    end_by = site, self.pipes[pipe]
            if ready > end:
                done[slot], done_by[slot] = ready, ready_by
            else:
                done[slot], done_by[slot] = end, end_by


def _stall(lane: ScalarLane | None, site: int, clock: float, until: float, awaited: Origin) -> float:
    if lane and until > clock:
        lane.add_wait(site, awaited, until - clock)
        lane.hinder(site, until - clock)
    return max(clock, until)

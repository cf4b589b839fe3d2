"""Turning a block's steps into its program, with the dependencies that the kernel has, less those that are mended."""

import itertools
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from opsmath import trace
from opsmath.timing.cube_unit import UnitFlags
from opsmath.timing.layout import CUBE
from opsmath.timing.plan import Plan
from opsmath.timing.prices import Prices
from opsmath.timing.program import NO_TASK, Meeting, Order, Program, Receive, Send
from opsmath.timing.records import Mend
from opsmath.timing.steps import Step, Steps, Touch, one_by_one
from opsmath.timing.tally import Tally
from opsmath.timing.uses import Uses
from opsmath.trace import GLOBAL, L0C, READ, SCALAR, UB

_BATCH_STEPS = 256  # each running block holds as many


@dataclass(slots=True)
class _Flag:
    pending: deque[int] = field(default_factory=deque)  # the task of each SetFlag that nobody has waited for
    previous: int = NO_TASK


@dataclass(slots=True)
class _Link:
    """What concerns the flags from one pipe to another."""

    last_id: int = -1
    skipped: int = NO_TASK  # by a mend, since the last instruction
    skipped_at: int = 0
    needed: int = NO_TASK  # the latest task that any data had to wait for


class Translation:
    def __init__(self, plan: Plan, block: int, cores: float) -> None:
        self._plan, self._block = plan, block
        self._meetings_left, self._auto_sync = plan.blocks[block].meetings, plan.blocks[block].auto_sync
        side = plan.layout.side_of(block)
        self._pipes, self._stages, self._is_cube = range(len(side.pipes)), side.stages(), side.name == CUBE
        self._working_pipe = side.working_pipe
        # The vector pipe ends each instruction before it starts the next, with a barrier or without.
        self._never_overlap = (SCALAR,) if self._is_cube else (SCALAR, side.working_pipe)
        self.tally = Tally(plan.outer_site + 1, plan.mends, self._is_cube)
        self._prices = Prices(plan, side, cores, self.tally)
        self._program, self._uses = Program(len(self._pipes)), Uses()
        self._unit_flags = UnitFlags(self._program)
        self._signals = itertools.count()
        self._last_received: dict[int, int] = {}  # by site
        # In place of the waits that a mend takes out, each instruction waits for the data that it uses.
        self._follows_data = not plan.mends.isdisjoint((Mend.BARRIERS, Mend.NEEDLESS_WAITS))
        self._flags: dict[tuple[int, int, int], _Flag] = defaultdict(_Flag)
        self._links = [[_Link() for _ in self._pipes] for _ in self._pipes]
        self._last_awaited = [NO_TASK for _ in self._pipes]  # by the scalar unit

    def orders(self, steps: Steps) -> Iterator[Order]:
        """The tally is whole once all have been taken."""
        program = self._program
        for batch, follows_gap in steps.batches(self._block, _BATCH_STEPS):
            if follows_gap:
                self._flags.clear()  # the steps that would have waited for them are left out
            for step, touches in one_by_one(batch):
                self._follow(step, touches)
            yield from program.orders
            program.orders.clear()
        program.stall_for_all(self._plan.outer_site)
        program.act(None)
        yield from program.orders

    def _follow(self, step: Step, touches: list[Touch]) -> None:
        kind, program = step.kind, self._program
        if kind == trace.INSTRUCTION:
            self.tally.instructions[step.site] += 1
            self.tally.rough[step.site] |= step.rough
            if step.pipe == SCALAR:
                self._scalar_instruction(step, touches)
            else:
                self._issue(step, touches)
        elif kind == trace.SET_FLAG:
            pending = self._flag_of(step).pending
            if step.flag >= trace.FIRST_MUTEX_FLAG:
                pending.clear()  # its own pipe took it again, with no wait
            pending.append(program.last[step.pipe])
        elif kind == trace.WAIT_FLAG:
            self._wait_for_flag(step)
        elif kind == trace.SCALAR_WORK:
            self._work(step.site, self._prices.of_plain_code(step))
        elif kind == trace.BARRIER:
            if step.pipe not in self._never_overlap and not self.tally.mends(Mend.BARRIERS, step.site):
                program.add_wait(step.pipe, program.last[step.pipe])
        elif kind == trace.BARRIER_ALL:
            if not self.tally.mends(Mend.BARRIERS, step.site):
                program.stall_for_all(step.site)
        elif kind == trace.MEET_CORES:
            self._meet(step.site)
        elif kind == trace.SEND:
            self._send(step)
        elif kind == trace.RECEIVE:
            self._receive(step)
        elif kind == trace.FLUSH_CACHE:
            self._prices.cached_lines.clear()
        elif kind == trace.CLOCK_TICKS:
            self._work(step.site, step.repeats / self._plan.hardware.chip.system_counter_mhz)
        program.make_room()

    def _work(self, site: int, time: float, is_bar: bool = True) -> None:
        if time > 0:
            self.tally.scalar_time[site] += time
            self._program.work(site, time, is_bar)

    def _meet(self, site: int) -> None:
        self._program.stall_for_all(site)
        self._meetings_left -= 1
        if self._meetings_left == 0 or not self.tally.mends(Mend.MEETINGS, site):
            self._program.act(Meeting(site, self._meetings_left == 0))
            self._work(site, self._plan.hardware.sync_all_us / self._plan.stride)

    def _send(self, step: Step) -> None:
        send = Send(step.site, next(self._signals), step.hardware_steps)
        if step.pipe == SCALAR:
            if self._follows_data:  # the barrier before it may be gone, but results must have left
                last = zip(self._program.last, self._stages, strict=True)
                self._program.stall(step.site, [task for task, stage in last if stage == max(self._stages)])
            self._program.act(send)
        else:
            self._program.add_work(step.pipe, step.site, 0.0, send)

    def _receive(self, step: Step) -> None:
        ordinal = next(self._signals)
        earlier, self._last_received[step.site] = self._last_received.get(step.site), ordinal
        # With the mend, a cube core may be one round further ahead of the vector cores.
        is_turn = self._is_cube and self._plan.layout.is_mixed and not step.flag
        if not (is_turn and self.tally.mends(Mend.TAKING_TURNS, step.site, earlier is not None)):
            self._program.act(Receive(step.site, ordinal))
        elif earlier is not None:
            self._program.act(Receive(step.site, earlier))

    def _scalar_instruction(self, step: Step, touches: list[Touch]) -> None:
        if self._follows_data or self._auto_sync:
            # The compiler's auto-sync makes the scalar unit wait for the pipes that used the buffer.
            hazards = [
                (use.pipe, use.task)
                for touch in touches
                for use in self._uses.hazards(touch, whole_buffer=self._auto_sync and touch.space != GLOBAL)
            ]
            self._wait_for_data(step.site, hazards)
        self._work(step.site, self._prices.of_scalar_instruction(step, touches))

    def _issue(self, step: Step, touches: list[Touch]) -> None:
        if step.flag:
            issue, parts = self._prices.of_call(step, touches)
        else:
            issue, duration, copy = self._prices.of_pipe_instruction(step, touches)
            parts = [(duration, copy)] if touches else []
        self._work(step.site, issue, is_bar=False)
        if step.by_library:
            self._work(step.site, self._prices.of_library_work(step, touches))
        if not parts:
            return
        results = next((each for each in touches if each.space == L0C), None) if step.unit_flag else None
        if results:
            self._unit_flags.before(step, results)
            touches = [each for each in touches if each.space != L0C]  # the flag orders those
        if self._follows_data:
            self._wait_for_hazards(step, touches)
        for duration, copy in parts:
            if step.flag:
                self._program.make_room()
            task = self._program.add_work(step.pipe, step.site, duration, copy, self._prices.latency)
        if results:
            self._unit_flags.after(step, results, task)
        for touch in touches if self._follows_data or self._auto_sync else ():
            if self._follows_data or touch.space == UB:
                self._uses.add(touch, step.pipe, task)

    def _wait_for_hazards(self, step: Step, touches: list[Touch]) -> None:
        needed = [NO_TASK] * len(self._pipes)
        for touch in touches:
            of_queue = touch.queue_buffers > 0
            is_only_buffer = touch.queue_buffers == 1 if of_queue else self._prices.refills_one_place
            refills = is_only_buffer and touch.space != GLOBAL and touch.kind != READ
            for use in self._uses.hazards(touch):
                # A wait for a queue's flag has named the queue's own line.
                doubled = (
                    refills
                    and self._flows_back(use.pipe, step.pipe)
                    and self.tally.mends(Mend.SINGLE_BUFFERS, step.site, not of_queue)
                )
                needed[use.pipe] = max(needed[use.pipe], use.one_round_ago() if doubled else use.task)
        for source in self._pipes[SCALAR + 1 :]:
            link = self._links[source][step.pipe]
            if source != step.pipe and needed[source] > link.needed:
                link.needed = needed[source]
                self._program.add_wait(step.pipe, link.needed)
            if link.skipped > link.needed:
                self.tally.mends(Mend.NEEDLESS_WAITS, link.skipped_at)
            link.skipped = NO_TASK

    def _flag_of(self, step: Step) -> _Flag:
        """A mutex is released before the next pipe to take it is known."""
        return self._flags[step.pipe, step.pipe if step.flag >= trace.FIRST_MUTEX_FLAG else step.to_pipe, step.flag]

    def _wait_for_flag(self, step: Step) -> None:
        flag, link = self._flag_of(step), self._links[step.pipe][step.to_pipe]
        if not flag.pending:
            return
        task = flag.pending.popleft()
        previous, flag.previous = flag.previous, task
        # Hand-written double buffering takes turns with its flags.
        is_single = step.queue_buffers == 1 if step.queue_buffers else link.last_id == step.flag
        link.last_id = step.flag
        if (
            is_single
            and self._flows_back(step.pipe, step.to_pipe)
            and self.tally.mends(Mend.SINGLE_BUFFERS, step.queue_site if step.queue_buffers else step.site)
        ):
            task = previous
        if step.to_pipe == SCALAR:
            self._wait_for_data(step.site, [(step.pipe, task)])
        elif Mend.NEEDLESS_WAITS in self._plan.mends and step.pipe != step.to_pipe:
            link.skipped, link.skipped_at = task, step.site
        else:
            self._program.add_wait(step.to_pipe, task)

    def _wait_for_data(self, site: int, pipes_and_tasks: list[tuple[int, int]]) -> None:
        """On the scalar unit. The mend leaves the data to the vector unit, which must then wait instead."""
        awaited = []
        for pipe, task in pipes_and_tasks:
            if task > self._last_awaited[pipe] and task > self._program.retired:
                self._last_awaited[pipe] = task
                if not self.tally.mends(Mend.SCALAR_WAITS, site):
                    awaited.append(task)
                elif pipe != self._working_pipe:
                    self._program.add_wait(self._working_pipe, task)
        if awaited:
            self._program.stall(site, awaited)

    def _flows_back(self, source: int, target: int) -> bool:
        return self._stages[source] > self._stages[target]

"""Running all the blocks of a launch in time, with the copies of all cores sharing the memory system."""

import gc
import math
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count

import numpy as np

from opsmath.timing.channel import Channel
from opsmath.timing.core import Core
from opsmath.timing.ledger import Ledger
from opsmath.timing.library import Library
from opsmath.timing.memory import Copy, MemorySystem
from opsmath.timing.plan import Plan
from opsmath.timing.records import BLOCK_ACCOUNT
from opsmath.timing.signals import Signals
from opsmath.trace import SCALAR, Records


@dataclass(slots=True)
class _Flight:
    core: Core
    pipe: int
    copy: Copy
    earliest_end: float  # by the core's own link
    latency: float = 0.0
    parts: int = 0  # the channels that have yet to finish it


class Run:
    def __init__(self, plan: Plan, library: Library, memory: MemorySystem, ledger: Ledger | None = None) -> None:
        self._plan, self._library, self._memory, self._ledger = plan, library, memory, ledger
        self._cores = plan.layout.used_cores
        self._channels = [Channel[_Flight](plan.hardware.half_rate_copies) for _ in memory.ideal_times]
        self._starting: list[tuple[float, int, _Flight]] = []
        self._serial = count()
        self._arrived: list[Core] = []  # at the next meeting
        self._expected = 0  # the running blocks that have a meeting ahead
        self._signals = Signals(plan.hardware.sync_all_us / plan.stride)
        self._running: dict[int, Core] = {}  # by block
        self._now = 0.0
        self._blocks = np.zeros(len(plan.blocks), BLOCK_ACCOUNT)

    def blocks(self) -> Records:
        """Runs them, and gives their accounts, less what their programs alone tell."""
        # The collector would walk the programs again and again, and find nothing.
        was_enabled = gc.isenabled()
        gc.disable()
        try:
            self._run()
        finally:
            if was_enabled:
                gc.enable()
        return self._blocks

    def _run(self) -> None:
        for core in [self._begin(block, 0.0) for block in range(self._cores)]:
            self._advance(core)
        starting, (hbm, l2_read, l2_write) = self._starting, self._channels
        woken = self._signals.woken
        while True:
            while woken or (self._arrived and len(self._arrived) >= self._expected):
                if woken:
                    self._wake(self._running[woken.pop()])
                else:
                    self._hold_meeting()
            channel = l2_read if l2_read.next_end < hbm.next_end else hbm
            if l2_write.next_end < channel.next_end:
                channel = l2_write
            if starting and starting[0][0] < channel.next_end:
                self._serve(*heappop(starting))
            elif channel.next_end < math.inf:
                now = self._now = channel.next_end
                flight = channel.finish_next()
                flight.parts -= 1
                if flight.parts == 0:
                    flight.core.end_copy(flight.pipe, max(now, flight.earliest_end), flight.latency)
                    self._advance(flight.core)
            elif not self._signals.give_up():
                return

    def _begin(self, block: int, free: float) -> Core:
        self._expected += self._plan.blocks[block].meetings > 0
        program, signals = self._library.program(block), (self._signals, self._library.signals[block])
        core = self._running[block] = Core(self._plan, block, free, *program, self._start_copy, *signals, self._ledger)
        return core

    def _wake(self, core: Core) -> None:
        core.wake()
        self._advance(core)

    def _advance(self, core: Core) -> None:
        core.advance()
        while core.has_ended:
            self._running.pop(core.block).close()
            account = self._blocks[core.block]
            account["start"], account["end"] = core.start, core.clock
            account["busy"][core.pipes.start : core.pipes.stop] = core.busy
            account["busy"][core.pipes[SCALAR]] = self._plan.blocks[core.block].starting
            # Blocks beyond the chip's cores take the cores in turn.
            if core.block + self._cores >= len(self._blocks):
                return
            core = self._begin(core.block + self._cores, core.clock)
            core.advance()
        if core.meeting:
            self._arrived.append(core)

    def _hold_meeting(self) -> None:
        met, self._arrived = sorted(self._arrived, key=lambda core: core.block % self._cores), []
        time = max(core.clock for core in met)
        for core in met:
            self._expected -= bool(core.meeting and core.meeting.is_last)
            core.leave_meeting(time)
            self._advance(core)

    def _start_copy(self, core: Core, pipe: int, start: float, copy: Copy) -> None:
        flight = _Flight(core, pipe, copy, start + copy.link)
        heappush(self._starting, (start if start > self._now else self._now, next(self._serial), flight))

    def _serve(self, now: float, serial: int, flight: _Flight) -> None:
        self._now = now
        times, flight.latency = self._memory.serve(flight.copy, flight.core.shifts)
        for index, time in enumerate(times):
            if time > 0.0:
                self._channels[index].add(now, time, flight.core.weight, serial, flight)
                flight.parts += 1

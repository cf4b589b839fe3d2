"""A block's program: what its scalar unit does, with every step priced and every flag resolved to a task.

Nothing in it depends on time or names another core, so blocks that do the same share one.
"""

from typing import NamedTuple

from opsmath.timing.memory import Copy
from opsmath.trace import SCALAR

# The scalar unit runs at most this many tasks ahead, which is what bounds the memory of a replay.
WINDOW = 1024
# Tasks take turns in these: a task in the window may wait for one that has left it, and a step adds several.
SLOTS = 2 * WINDOW + 32
NO_TASK = 0  # as a task's number, and as a slot
_MOST_SPELLS = 64  # in one order


class Send(NamedTuple):
    """Tells other cores that a pipe's earlier work is done."""

    site: int
    ordinal: int  # among the block's signals
    senders: int


class Task(NamedTuple):
    """Work for a pipe, or a wait before its later work."""

    slot: int
    pipe: int
    site: int
    awaited: int  # a slot; NO_TASK for work
    duration: float
    copy: Copy | Send | None  # a copy's duration comes from the memory system
    latency: float = 0.0  # after its duration, while the pipe goes on


class Stall(NamedTuple):
    site: int
    awaited: list[int]  # slots


class Meeting(NamedTuple):
    site: int
    is_last: bool


class Receive(NamedTuple):
    site: int
    ordinal: int


Action = Task | Stall | Meeting | Send | Receive | None

# These two are plain tuples, as there is one for nearly every step.
# Work on the scalar unit: its site, its time, and whether the timeline shows it, as it does all but issuing.
Spell = tuple[int, float, bool]
# The scalar unit waits for the slot that is in the way of the window, works for a time made of spells, and then acts.
Order = tuple[int, float, tuple[Spell, ...], Action]


def _slot(task: int) -> int:
    return 1 + task % SLOTS


class Program:
    """Collects the orders. Tasks are numbered from 1."""

    def __init__(self, pipes: int) -> None:
        self.orders: list[Order] = []
        self.last = [NO_TASK] * pipes  # of each pipe
        self.retired = 0  # the tasks up to this one are done before the scalar unit goes on
        self._added = 0
        self._in_the_way, self._time = NO_TASK, 0.0
        self._spells: list[Spell] = []

    def work(self, site: int, time: float, is_bar: bool) -> None:
        self._time += time
        self._spells.append((site, time, is_bar))
        if len(self._spells) == _MOST_SPELLS:
            self.act(None)

    def add_work(self, pipe: int, site: int, duration: float, copy: Copy | Send | None, latency: float = 0.0) -> int:
        self._added = self.last[pipe] = self._added + 1
        self.act(Task(_slot(self._added), pipe, site, NO_TASK, duration, copy, latency))
        return self._added

    def add_wait(self, pipe: int, awaited: int) -> None:
        """Later work on `pipe` starts only when that task is done."""
        if awaited > self.retired:
            self._added = self.last[pipe] = self._added + 1
            self.act(Task(_slot(self._added), pipe, 0, _slot(awaited), 0.0, None))

    def stall(self, site: int, awaited: list[int]) -> None:
        if slots := [_slot(task) for task in awaited if task > self.retired]:
            self.act(Stall(site, slots))

    def stall_for_all(self, site: int) -> None:
        self.stall(site, self.last[SCALAR + 1 :])

    def make_room(self) -> None:
        while self._added - self.retired >= WINDOW:
            if self._in_the_way or self._spells:
                self.act(None)
            self.retired += 1
            self._in_the_way = _slot(self.retired)

    def act(self, action: Action) -> None:
        self.orders.append((self._in_the_way, self._time, tuple(self._spells), action))
        self._in_the_way, self._time = NO_TASK, 0.0
        self._spells.clear()

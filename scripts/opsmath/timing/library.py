"""The programs of a launch's blocks. Each is translated once while there is room to keep it, and else as it runs."""

from collections import Counter, deque
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from opsmath.timing.plan import Plan
from opsmath.timing.program import Order
from opsmath.timing.records import SITE_ACCOUNT
from opsmath.timing.steps import MOST_SHARED_STEPS, Course, Steps
from opsmath.timing.tally import Tally
from opsmath.timing.translation import Translation
from opsmath.trace import Records

_Key = tuple[int, float]  # the leader, and the cores that share the work


class Library:
    def __init__(self, plan: Plan, steps: Steps, courses: list[Course]) -> None:
        self._plan, self._steps = plan, steps
        self._keys = [(course.leader, block.cores) for course, block in zip(courses, plan.blocks, strict=True)]
        self._users = Counter(self._keys)
        self._origins = [course.origins for course in courses]
        self.signals = [course.signals for course in courses]
        self._kept: dict[_Key, list[Order]] = {}
        self._room = MOST_SHARED_STEPS
        self._tallies: dict[_Key, Tally] = {}

    def program(self, block: int) -> tuple[Iterable[Order], list[int]]:
        """Also gives what to add to the addresses of its copies, by region."""
        key = leader, cores = self._keys[block]
        shifts = [own - its for own, its in zip(self._origins[block], self._origins[leader], strict=True)]
        if key not in self._kept:
            translation = Translation(self._plan, leader, cores)
            self._tallies.setdefault(key, translation.tally)
            orders, length = translation.orders(self._steps), self._steps.count(leader)
            if length > self._room:
                return orders, shifts
            self._kept[key], self._room = list(orders), self._room - length
        return self._kept[key], shifts

    def totals(self) -> tuple[Records, NDArray[np.float64], NDArray[np.float64]]:
        """The table of SITE_ACCOUNT, and each block's work and time on the scalar unit. No program may be half run."""
        for block, key in enumerate(self._keys):
            if key not in self._tallies:
                deque(self.program(block)[0], maxlen=0)
        sites = np.zeros(self._plan.outer_site + 1, SITE_ACCOUNT)
        for key, tally in self._tallies.items():
            tally.account(self._users[key] * self._plan.stride, sites)
        times = {key: (tally.work, sum(tally.scalar_time)) for key, tally in self._tallies.items()}
        work, scalar = self._plan.stride * np.array([times[key] for key in self._keys]).T
        return sites, work, scalar

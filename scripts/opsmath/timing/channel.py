"""HBM or one direction of L2, shared by the copies in flight."""

import math
from heapq import heappop, heappush
from typing import Generic, TypeVar

_Copy = TypeVar("_Copy")


class Channel(Generic[_Copy]):
    """Shared equally by the n copies that use it. Together they reach n / (n + half_rate_copies) of its rate."""

    def __init__(self, half_rate_copies: float) -> None:
        self.next_end = math.inf
        self._half_rate_copies = half_rate_copies
        self._copies: list[tuple[float, int, float, _Copy]] = []  # each ends when `_served` reaches its first field
        self._served = 0.0  # to a copy that had been here from the start
        self._weights = self._now = 0.0

    def add(self, now: float, work: float, weight: float, serial: int, copy: _Copy) -> None:
        """The copy stands for those of `weight` cores, and would need `work` at the full rate."""
        self._served += (now - self._now) / (self._weights + self._half_rate_copies)
        heappush(self._copies, (self._served + work / weight, serial, weight, copy))
        self._weights += weight
        self._look_ahead(now)

    def finish_next(self) -> _Copy:
        self._served, _, weight, copy = heappop(self._copies)
        if self._copies:
            self._weights -= weight
            self._look_ahead(self.next_end)
        else:
            self._weights, self._now, self.next_end = 0.0, self.next_end, math.inf
        return copy

    def _look_ahead(self, now: float) -> None:
        left = self._copies[0][0] - self._served
        self._now = now
        self.next_end = now + left * (self._weights + self._half_rate_copies) if left > 0.0 else now

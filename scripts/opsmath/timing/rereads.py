"""The global memory that one block has read."""

from bisect import bisect_left, bisect_right
from collections import defaultdict

from opsmath.timing.steps import Touch

_MOST_KEPT = 2048  # stretches of a region, or strided copies


class ReadHistory:
    def __init__(self) -> None:
        self._stretches: dict[int, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))  # beginnings, ends
        self._strided: set[tuple[int, int, int, int]] = set()

    def add(self, copy: Touch) -> int:
        """Notes the copy, and gives how many of its bytes were read before."""
        return self._add_strided(copy) if copy.runs > 1 else self._add_contiguous(copy)

    def _add_strided(self, copy: Touch) -> int:
        """Only the very same copy is recognised."""
        if len(self._strided) > _MOST_KEPT:
            self._strided.clear()
        same = copy.owner, copy.begin, copy.end, copy.bytes
        known = copy.bytes if same in self._strided else 0
        self._strided.add(same)
        return known

    def _add_contiguous(self, copy: Touch) -> int:
        begins, ends = self._stretches[copy.owner]
        met = slice(bisect_left(ends, copy.begin), bisect_right(begins, copy.end))
        overlaps = zip(begins[met], ends[met], strict=True)
        known = sum(min(end, copy.end) - max(begin, copy.begin) for begin, end in overlaps)
        begins[met], ends[met] = [min([copy.begin, *begins[met]])], [max([copy.end, *ends[met]])]
        if len(begins) > _MOST_KEPT:
            del begins[0], ends[0]
        return known

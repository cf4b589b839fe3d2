"""Which tasks last read and wrote each part of a block's buffers and of global memory."""

from collections import defaultdict
from dataclasses import dataclass

from opsmath.timing.steps import Touch
from opsmath.trace import READ

# Past this many uses of a buffer by one pipe in one way, a new one joins the nearest.
_MOST_ALIKE = 4


@dataclass(slots=True)
class Use:
    begin: int
    end: int
    pipe: int
    wrote: bool
    task: int
    asked: int = 0
    before: int = 0

    def one_round_ago(self) -> int:
        """The task of the round before, as if the bytes had two buffers that take turns."""
        if self.asked != self.task:
            self.before, self.asked = self.asked, self.task
        return self.before


class Uses:
    def __init__(self) -> None:
        self._by_owner: dict[tuple[int, int], list[Use]] = defaultdict(list)

    def add(self, touch: Touch, pipe: int, task: int) -> None:
        uses, writes = self._by_owner[touch.space, touch.owner], touch.kind != READ
        nearest, least_gap, alike = None, 0, 0
        for use in uses:
            if use.pipe == pipe and use.wrote == writes:
                alike += 1
                gap = max(use.begin - touch.end, touch.begin - use.end)
                if nearest is None or gap < least_gap:
                    nearest, least_gap = use, gap
        if nearest is None or (least_gap >= 0 and alike < _MOST_ALIKE):
            uses.append(Use(touch.begin, touch.end, pipe, writes, task))
        else:
            nearest.begin, nearest.end, nearest.task = (
                min(nearest.begin, touch.begin),
                max(nearest.end, touch.end),
                task,
            )

    def hazards(self, touch: Touch, whole_buffer: bool = False) -> list[Use]:
        """The uses that must precede the touch: those of its own bytes, or else of anything in its buffer."""
        return [
            use
            for use in self._by_owner[touch.space, touch.owner]
            if (use.wrote or touch.kind != READ) and (whole_buffer or (use.begin < touch.end and touch.begin < use.end))
        ]

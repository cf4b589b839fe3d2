"""Reading the steps of a launch's blocks, all of them or a sample, and finding the blocks that do the same."""

import hashlib
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from opsmath.timing.hardware import Hardware
from opsmath.trace import GLOBAL, RECEIVE, SEND, Batch, BlockReader, LaunchTrace, Records

_BATCH_STEPS = 8192
# A sample of a block is up to so many evenly spaced stretches, if each can have so many steps.
_MOST_STRETCHES = 32
_LEAST_STRETCH = 512
# Longer blocks are not compared, as their programs are too long to keep.
MOST_SHARED_STEPS = 150_000


class Step(NamedTuple):
    """A record of trace.STEP."""

    repeats: int
    site: int
    flag: int
    cycles_per_repeat: int
    hardware_steps: int
    touches: int
    queue_site: int
    queue_buffers: int
    kind: int
    pipe: int
    to_pipe: int
    rough: int
    unit_flag: int
    by_library: int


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
    queue_buffers: int
    space: int
    kind: int
    bits: int
    bypass_l2: int


class Course(NamedTuple):
    """What a block does: the steps of the block `leader`, with addresses that count from its own origins."""

    leader: int
    origins: list[int]  # the line that it first touches in each region
    signals: list[int]  # that it sends and receives, in order


class Steps:
    """One in `stride` of a launch's steps, and all its meetings and signals."""

    def __init__(self, launch: LaunchTrace, hardware: Hardware, stride: int) -> None:
        self.launch, self.stride = launch, stride
        self._line = math.lcm(hardware.line_bytes, hardware.chip.vector_core.cache_line_bytes)

    def count(self, block: int) -> int:
        return self.launch.blocks[block].steps // self.stride

    def batches(self, block: int, most: int = _BATCH_STEPS) -> Iterator[tuple[Batch, bool]]:
        """Each comes with whether steps were left out before it."""
        _, total, _, meetings, _, signals = self.launch.blocks[block]
        parts = 1 if self.stride == 1 else min(_MOST_STRETCHES, max(1, self.count(block) // _LEAST_STRETCH))
        with BlockReader(self.launch, block) as reader:
            for part in range(parts):
                length = total * (part + 1) // parts - total * part // parts
                kept = -(-length // self.stride)
                for first in range(0, kept, most):
                    yield reader.take(min(most, kept - first)), part > 0 and first == 0
                if kept < length and (part + 1 < parts or meetings or signals):
                    yield reader.take(length - kept, only_meetings=True), True

    def courses(self) -> list[Course]:
        leaders: dict[bytes, int] = {}
        courses = []
        for block in range(len(self.launch.blocks)):
            digest, origins = self._digest(block)
            courses.append(Course(leaders.setdefault(digest, block), origins, self._signals(block)))
        return courses

    def _signals(self, block: int) -> list[int]:
        if not self.launch.blocks[block].signals:
            return []
        with BlockReader(self.launch, block) as reader:
            steps = reader.take(self.launch.blocks[block].steps, only_meetings=True).steps
        signals: list[int] = steps["repeats"][_are_signals(steps)].tolist()
        return signals

    def _digest(self, block: int) -> tuple[bytes, list[int]]:
        """Of its steps, with addresses counted from its origins. Also gives those."""
        origins = np.zeros(len(self.launch.regions), np.int64)
        if self.count(block) > MOST_SHARED_STEPS:
            return str(block).encode(), origins.tolist()
        is_cube = block % sum(self.launch.shape) < self.launch.shape[0]
        digest = hashlib.sha1(str((is_cube, self.launch.blocks[block][1:])).encode(), usedforsecurity=False)
        untouched = set(range(len(origins)))
        for (steps, touches), _ in self.batches(block):
            places = np.flatnonzero(touches["space"] == GLOBAL)
            owners = touches["owner"][places]
            for region in untouched.intersection(owners.tolist()):
                origins[region] = touches["begin"][places[np.argmax(owners == region)]] // self._line * self._line
                untouched.remove(region)
            touches["begin"][places] -= origins[owners]
            touches["end"][places] -= origins[owners]
            steps["repeats"][_are_signals(steps)] = 0
            digest.update(steps.data)
            digest.update(touches.data)
        return digest.digest(), origins.tolist()


def _are_signals(steps: Records) -> NDArray[np.bool_]:
    return np.isin(steps["kind"], (SEND, RECEIVE))


def one_by_one(batch: Batch) -> Iterator[tuple[Step, list[Touch]]]:
    touches, first = list(map(Touch._make, batch.touches.tolist())), 0
    for step in map(Step._make, batch.steps.tolist()):
        last = first + step.touches
        yield step, touches[first:last]
        first = last

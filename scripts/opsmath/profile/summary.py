"""The figures of one modelled launch."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from opsmath.profile.operations import Operations
from opsmath.timing.layout import Layout
from opsmath.timing.replay import Timeline


@dataclass(frozen=True)
class Summary:
    timeline: Timeline

    @property
    def duration(self) -> float:
        return self.timeline.duration

    @property
    def layout(self) -> Layout:
        return self.timeline.layout

    @property
    def pipes(self) -> list[str]:
        return self.layout.pipes

    @property
    def blocks(self) -> int:
        return self.layout.blocks

    @cached_property
    def per_block(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The time for which each pipe worked for each core's part of a block, and the time of each such part."""
        blocks = self.timeline.blocks
        return blocks["busy"][:, : len(self.pipes)], blocks["end"] - blocks["start"]

    @property
    def starting(self) -> float:
        """What the core with the most blocks spends in starting them."""
        return -(-self.blocks // self.layout.at_once) * self.timeline.hardware.core_start_us

    def _by_core(self, of_blocks: NDArray[np.float64]) -> NDArray[np.float64]:
        cores = self.layout.used_cores
        return np.array([of_blocks[core::cores].sum(axis=0) for core in range(cores)])

    @cached_property
    def busy(self) -> NDArray[np.float64]:
        """The time for which each pipe of each core worked."""
        return self._by_core(self.per_block[0])

    @cached_property
    def core_times(self) -> NDArray[np.float64]:
        return self._by_core(self.per_block[1])

    @property
    def shares(self) -> dict[str, float]:
        """Of the time of the cores that have it, by pipe. Pipes work at once, so shares may add up to more than 1."""
        shares: dict[str, float] = {}
        busy = self.busy.sum(axis=0)
        for side in self.layout.sides:
            total = float(self.core_times[self.layout.cores_of(side)].sum())
            shares |= {self.pipes[pipe]: float(busy[pipe]) / total if total else 0.0 for pipe in side.pipes}
        return shares

    @property
    def shown_pipes(self) -> list[int]:
        """A table or a picture has no room for the many pipes of cube cores that are never used."""
        return [pipe for pipe, time in enumerate(self.busy.sum(axis=0)) if time or not self.layout.has_cubes]

    @property
    def balance(self) -> float:
        """The mean time of a core over the longest, among those of the kind that has the longest."""
        times = self.core_times[self.layout.cores_of(self.layout.side_of(int(self.core_times.argmax())))]
        return float(times.mean() / times.max()) if times.max() else 1.0

    @cached_property
    def bytes_moved(self) -> tuple[int, int]:
        """Read from and written to global memory by copies, and by the data cache of threads."""
        sites = self.timeline.sites
        return int(sites["read"].sum()), int(sites["written"].sum())

    @cached_property
    def operations(self) -> Operations | None:
        return Operations.of(self.timeline, self.memory_roofline, sum(self.bytes_moved))

    @property
    def roofline(self) -> float:
        """The least time that the memory system and the cube's peak allow."""
        return max(self.memory_roofline, self.operations.least_us if self.operations else 0.0)

    @cached_property
    def memory_roofline(self) -> float:
        """What the memory system needs for those bytes in large aligned copies, with every core reading and writing."""
        hardware = self.timeline.hardware
        copies = 2 * hardware.chip.vector_cores
        return float(self.timeline.ideal_times.max()) * (copies + hardware.half_rate_copies) / copies

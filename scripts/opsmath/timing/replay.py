"""Replaying a launch's trace in time: as it is, with faults mended, or from a sample of its steps."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from opsmath.base.errors import OpsmathError
from opsmath.timing.census import fair_sample
from opsmath.timing.hardware import Hardware
from opsmath.timing.layout import Layout
from opsmath.timing.ledger import Details, Ledger
from opsmath.timing.library import Library
from opsmath.timing.memory import HitRates, MemorySystem
from opsmath.timing.plan import Plan, plan_launch
from opsmath.timing.records import COUNTS, NO_MENDS, Mend
from opsmath.timing.register_unit import uncalibrated_in
from opsmath.timing.run import Run
from opsmath.timing.steps import Course, Steps
from opsmath.trace import SCALAR, LaunchTrace, Records

_SAMPLE_STEPS = 2_000_000  # a launch of at least twice as many is sampled


@dataclass(frozen=True)
class Timeline:
    """Sums, whose size does not depend on the number of steps. Those of a sample are scaled up to the whole."""

    steps: Steps
    courses: list[Course]
    plan: Plan
    warm: bool
    sites: Records  # of SITE_ACCOUNT: one for each of the launch's sites, and then the start of the kernel
    blocks: Records  # of BLOCK_ACCOUNT
    ideal_times: NDArray[np.float64]  # of HBM, of reading L2 and of writing L2, for large aligned copies at full rate
    library: Library | None  # kept for the details, unless faults were mended
    hit_rates: HitRates | None  # of L2, in the whole of a launch with cube cores

    @property
    def launch(self) -> LaunchTrace:
        return self.steps.launch

    @property
    def hardware(self) -> Hardware:
        return self.plan.hardware

    @property
    def layout(self) -> Layout:
        return self.plan.layout

    @property
    def stride(self) -> int:
        """1, but for a sample."""
        return self.steps.stride

    @property
    def operator(self) -> str:
        return self.launch.operator

    @property
    def duration(self) -> float:
        return float(self.blocks["end"].max())

    @property
    def rough(self) -> set[str]:
        """The instructions whose cost is only a rough one."""
        names = {self.launch.sites[index].name for index in np.flatnonzero(self.sites["rough"])}
        return names.union(uncalibrated_in(self.launch, self.hardware))

    @cached_property
    def details(self) -> Details:
        """They take a replay of their own."""
        return self._details(bars_per_span=0)

    def spans(self, most: int) -> Records:
        """Each stands for several bars in a row if there would be more than `most`."""
        return self._details(bars_per_span=max(1, -(-self.details.bars // most))).spans

    def mended(self, mends: Mend) -> "Timeline":
        """The same launch without these faults."""
        work = self.blocks["work"].tolist()
        return _replay(self.steps, self.courses, self.hardware, self.warm, self._sample_hit_rates, mends, work)

    def priced(self, mends: Mend) -> tuple[Records, NDArray[np.float64]]:
        """The sites and each block's work under these mends of the steps, which takes no replay."""
        plan = plan_launch(self.launch, self.hardware, self.stride, mends, ())
        return Library(plan, self.steps, self.courses).totals()[:2]

    def sampled(self, stride: int) -> "Timeline":
        steps = Steps(self.launch, self.hardware, stride)
        return _replay(steps, steps.courses(), self.hardware, self.warm, self.hit_rates)

    def led_by(self, leaders: Sequence[int]) -> "Timeline":
        """Each block does what another does, but at its own addresses."""
        courses = [own._replace(leader=leader) for leader, own in zip(leaders, self.courses, strict=True)]
        return _replay(self.steps, courses, self.hardware, self.warm, self._sample_hit_rates)

    @property
    def _sample_hit_rates(self) -> HitRates | None:
        return self.hit_rates if self.stride > 1 else None

    def _details(self, bars_per_span: int) -> Details:
        plan, ledger = self.plan, Ledger(self.plan, bars_per_span)
        library = self.library or Library(plan, self.steps, self.courses)
        Run(plan, library, MemorySystem(plan, self.warm, self._sample_hit_rates), ledger).blocks()
        return ledger.details()


def replay(launch: LaunchTrace, hardware: Hardware, warm: bool = False, sample_steps: int = _SAMPLE_STEPS) -> Timeline:
    if launch.needs_data:
        raise OpsmathError(f"{launch.operator} cannot be timed by a rehearsal, since its course may depend on its data")
    if launch.strays:
        raise OpsmathError(f"{launch.operator} cannot be timed: it uses an address in none of its tensors")
    # A sample cannot tell how often L2 holds a tile that cube cores share.
    if (stride := launch.step_count // sample_steps) < 2 or Layout.of(launch, hardware.chip).has_cubes:
        steps = Steps(launch, hardware, 1)
        return _replay(steps, steps.courses(), hardware, warm)
    steps, counts = fair_sample(launch, hardware, stride)
    timeline = _replay(steps, steps.courses(), hardware, warm)
    for field, exact in zip(COUNTS, counts, strict=True):
        timeline.sites[field] = exact
    return timeline


def _replay(
    steps: Steps,
    courses: list[Course],
    hardware: Hardware,
    warm: bool,
    hit_rates: HitRates | None = None,
    mends: Mend = NO_MENDS,
    work: Sequence[float] = (),
) -> Timeline:
    plan = plan_launch(steps.launch, hardware, steps.stride, mends, work)
    library, memory = Library(plan, steps, courses), MemorySystem(plan, warm, hit_rates)
    blocks = Run(plan, library, memory).blocks()
    for field in "start", "end", "busy":
        blocks[field] *= steps.stride
    sites, blocks["work"], scalar_time = library.totals()
    scalar_pipes = [plan.layout.side_of(block).pipes[SCALAR] for block in range(len(blocks))]
    blocks["busy"][np.arange(len(blocks)), scalar_pipes] += scalar_time
    ideal_times = steps.stride * np.array(memory.ideal_times)
    return Timeline(
        steps, courses, plan, warm, sites, blocks, ideal_times, None if mends else library, memory.hit_rates
    )

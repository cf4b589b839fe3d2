"""Replaying a launch's trace in time. The loop itself is in sim/timing, since it runs once for every step."""

import ctypes
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from opsmath.base.errors import OpsmathError
from opsmath.timing import records
from opsmath.timing.hardware import Hardware
from opsmath.timing.plan import plan_blocks, plan_pipes, plan_regions
from opsmath.timing.records import Mend
from opsmath.trace import LaunchTrace, Records

_Receiver = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_uint64)
_TABLES = records.SITE_ACCOUNT, records.BLOCK_ACCOUNT, records.WAIT, records.SPAN
NO_MENDS = Mend(0)


@dataclass(frozen=True)
class Timeline:
    """Sums, whose size does not depend on the number of steps."""

    launch: LaunchTrace
    hardware: Hardware
    warm: bool
    stride: int  # 1, but for a sample
    sites: Records  # of SITE_ACCOUNT: one for each of the launch's sites, and then the start of the kernel
    blocks: Records  # of BLOCK_ACCOUNT
    waits: Records  # of WAIT
    spans: Records  # of SPAN, if they were asked for
    ideal_times: NDArray[np.float64]  # of HBM, of reading L2 and of writing L2, for large aligned copies at full rate
    bars: int  # stretches of work, on all pipes

    @property
    def operator(self) -> str:
        return self.launch.operator

    @property
    def duration(self) -> float:
        return float(self.blocks["end"].max())

    @property
    def rough(self) -> set[str]:
        """The instructions whose cost is only a rough one."""
        return {self.launch.sites[index].name for index in np.flatnonzero(self.sites["rough"])}

    def mended(self, mends: Mend) -> "Timeline":
        """The same launch without these faults."""
        return _replay(self.launch, self.hardware, self.warm, self.stride, mends, self.blocks["work"].tolist())

    def sampled(self, stride: int) -> "Timeline":
        """One stretch of each block's steps in `stride`. The launch must have no meetings."""
        return _replay(self.launch, self.hardware, self.warm, stride)

    def with_spans(self, most: int) -> "Timeline":
        """Each span stands for several bars in a row if there would be more than `most`."""
        return _replay(self.launch, self.hardware, self.warm, bars_per_span=max(1, -(-self.bars // most)))


def replay(launch: LaunchTrace, hardware: Hardware, warm: bool = False) -> Timeline:
    if launch.needs_data:
        raise OpsmathError(f"{launch.operator} cannot be timed by a rehearsal, since its course may depend on its data")
    if launch.strays:
        raise OpsmathError(f"{launch.operator} cannot be timed: it uses an address in none of its tensors")
    return _replay(launch, hardware, warm)


def _replay(
    launch: LaunchTrace,
    hardware: Hardware,
    warm: bool,
    stride: int = 1,
    mends: Mend = NO_MENDS,
    work: Sequence[float] = (),
    bars_per_span: int = 0,
) -> Timeline:
    chip, core = hardware.chip, hardware.chip.vector_core
    regions, footprint = plan_regions(launch.regions, mends)
    tables = plan_pipes(core), plan_blocks(launch, hardware, mends, work), regions
    figures = {name: getattr(chip, name) for name in ("clock_mhz", "system_counter_mhz", "l2_bytes")}
    figures |= {"cache_line_bytes": core.cache_line_bytes, **vars(hardware)}
    fields = (
        *(figures[name] for name in records.FIGURES.split()),
        footprint,
        *(table.ctypes.data for table in tables),
        *map(len, tables),
        len(launch.sites),
        sum(region.copies for region in launch.regions),
        *(chip.vector_cores, core.vector_pipe, launch.spool.file, warm, mends, stride, bars_per_span),
    )
    plan = np.array([fields], records.PLAN)
    received: list[bytes] = []
    receiver = _Receiver(lambda address, size: received.append(ctypes.string_at(address, size)))
    launch.spool.simulator.opsim_replay(ctypes.c_void_p(plan.ctypes.data), receiver)
    sites, blocks, waits, spans = map(np.frombuffer, received, _TABLES)
    ideal, (bars,) = np.frombuffer(received[-2], np.float64), np.frombuffer(received[-1], np.uint64)
    return Timeline(launch, hardware, warm, stride, sites, blocks, waits, spans, ideal, int(bars))

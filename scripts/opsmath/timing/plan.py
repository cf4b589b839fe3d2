"""How a launch is laid on a chip for a replay: when each block starts, and what passes through L2."""

import enum
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from opsmath.timing.hardware import Hardware
from opsmath.timing.layout import Layout
from opsmath.timing.records import Mend
from opsmath.trace import Functions, LaunchTrace, Region, Role

_LEAST_SHARE = 1e-3  # of a core


class Caching(enum.Enum):
    AS_TRACED = enum.auto()
    BYPASS_READS = enum.auto()
    ALWAYS = enum.auto()


class BlockPlan(NamedTuple):
    start: float  # if its core is free by then
    starting: float  # the time for fetching its code
    cores: float  # that share its work: 1, but for a mend
    meetings: int
    auto_sync: bool  # the scalar unit waits for the pipes that used a buffer


class RegionPlan(NamedTuple):
    address: int
    size: int
    alias: int  # the first region with this address
    caching: Caching
    is_written: bool


@dataclass(frozen=True)
class Plan:
    hardware: Hardware
    mends: frozenset[Mend]
    # A sample keeps one step in so many. It is a scale model: the times that do not come from steps shrink with it.
    stride: int
    layout: Layout
    blocks: list[BlockPlan]
    regions: list[RegionPlan]
    footprint: int  # the bytes of global memory that pass through L2, each counted once
    outer_site: int  # follows the launch's sites, and stands for the start and the end of the kernel
    names: list[str]  # of the instruction at each site
    functions: Functions


def plan_launch(launch: LaunchTrace, hardware: Hardware, stride: int, mends: Mend, work: Sequence[float]) -> Plan:
    """`work` is that of each block, in any unit. Only a mend of the balance needs it."""
    layout = Layout.of(launch, hardware.chip)
    blocks = _plan_blocks(launch, layout, hardware, stride, mends, work)
    regions, footprint = _plan_regions(launch.regions, mends)
    names = [site.name for site in launch.sites]
    return Plan(
        hardware, frozenset(mends), stride, layout, blocks, regions, footprint, len(names), names, launch.functions
    )


def _plan_blocks(
    launch: LaunchTrace, layout: Layout, hardware: Hardware, stride: int, mends: Mend, work: Sequence[float]
) -> list[BlockPlan]:
    cores, used = layout.cores, layout.used_cores
    shares = np.ones(used)
    if Mend.IMBALANCE in mends:
        loads = np.array([sum(work[core::used]) for core in range(used)])
        for alike in map(layout.cores_of, layout.sides):
            if loads[alike].any():
                shares[alike] = np.maximum(loads[alike] / loads[alike].mean(), _LEAST_SHARE)
    spread = cores / used if Mend.IDLE_CORES in mends else 1
    plans = []
    for index, block in enumerate(launch.blocks):
        start, starting = hardware.launch_us, 0.0
        if block.steps and not (Mend.EXTRA_BLOCKS in mends and index >= cores):
            # It starts as the last of the cores that it is spread over would.
            last = round((index // layout.width + 1) * spread) - 1
            start = hardware.start_us(last, round(layout.blocks * spread), layout.at_once)
            starting = hardware.core_start_us
        sharing, auto_sync = float(shares[index % used] * spread), launch.auto_sync and bool(block.accesses_elements)
        plans.append(BlockPlan(start / stride, starting / stride, sharing, block.meetings, auto_sync))
    return plans


def is_streamed(region: Region) -> bool:
    """Whether it is an input that is read once, through L2."""
    return region.role == Role.INPUT and 0 < region.cached_read <= region.read <= region.size


def _plan_regions(regions: Sequence[Region], mends: Mend) -> tuple[list[RegionPlan], int]:
    plans = []
    # Keyed by address, since an operator that works in place has one tensor under two names.
    aliases: dict[int, int] = {}
    cached: dict[int, int] = {}
    for index, region in enumerate(regions):
        caching, size = Caching.AS_TRACED, region.cached_read + region.cached_written
        if Mend.L2_CROWDED in mends and is_streamed(region):
            caching, size = Caching.BYPASS_READS, region.cached_written
        elif Mend.L2_BYPASSED in mends:
            caching, size = Caching.ALWAYS, region.read + region.written
        cached[region.address] = max(cached.get(region.address, 0), min(region.size, size))
        alias = aliases.setdefault(region.address, index)
        plans.append(RegionPlan(region.address, region.size, alias, caching, region.written > 0))
    return plans, sum(cached.values())

"""How a launch is laid on a chip for a replay: when each block starts, and what passes through L2."""

from collections.abc import Sequence

import numpy as np

from opsmath.chips import GLOBAL_MEMORY, CoreKind
from opsmath.timing.hardware import Hardware
from opsmath.timing.records import BLOCK_PLAN, PIPE_PLAN, REGION_PLAN, Caching, Mend
from opsmath.trace import LaunchTrace, Records, Region, Role

_LEAST_SHARE = 1e-3  # of a core


def plan_pipes(core: CoreKind) -> Records:
    stages = {pipe: 0 for source, _, pipe in core.routes if source == GLOBAL_MEMORY}
    stages |= {pipe: 2 for _, target, pipe in core.routes if target == GLOBAL_MEMORY}
    return np.array([(pipe.bytes_per_cycle, stages.get(pipe.name, 1)) for pipe in core.pipes], PIPE_PLAN)


def plan_blocks(launch: LaunchTrace, hardware: Hardware, mends: Mend, work: Sequence[float]) -> Records:
    """`work` is that of each block, in any unit. Only a mend of the balance needs it."""
    cores, blocks = hardware.chip.vector_cores, len(launch.blocks)
    used = min(cores, blocks)
    shares = np.ones(used)
    if Mend.IMBALANCE in mends:
        loads = np.array([sum(work[core::used]) for core in range(used)])
        shares = np.maximum(loads / loads.mean(), _LEAST_SHARE)
    spread = cores / used if Mend.IDLE_CORES in mends else 1
    plans = []
    for index, block in enumerate(launch.blocks):
        start, starting = hardware.launch_us, 0.0
        if block.steps and not (Mend.EXTRA_BLOCKS in mends and index >= cores):
            # It starts as the last of the cores that it is spread over would.
            start = hardware.start_us(round((index + 1) * spread) - 1, round(blocks * spread))
            starting = hardware.core_start_us
        auto_sync = launch.auto_sync and block.accesses_elements
        plans.append((start, starting, shares[index % used] * spread, block.first_chunk, block.meetings, auto_sync))
    return np.array(plans, BLOCK_PLAN)


def is_streamed(region: Region) -> bool:
    """Whether it is an input that is read once, through L2."""
    return region.role == Role.INPUT and 0 < region.cached_read <= region.read <= region.size


def plan_regions(regions: Sequence[Region], mends: Mend) -> tuple[Records, int]:
    """Also gives the bytes that pass through L2, each counted once."""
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
        plans.append((region.address, region.size, aliases.setdefault(region.address, index), caching))
    return np.array(plans, REGION_PLAN), sum(cached.values())

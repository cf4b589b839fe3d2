"""Learning where an operator's tiles and cores begin and end, by watching its copies."""

import bisect
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from opsmath.cases.case import Case
from opsmath.cases.subject import Bench
from opsmath.trace import Role, tracing
from opsmath.verify.ending import EndOfTrialError
from opsmath.verify.launcher import Launcher
from opsmath.verify.staging import POISON

# Ragged, so that the starts of the cores have no more in common than the operator's own granule.
_PROBES = (4_999, 70_001, 600_011, 2_000_003, 8_000_009)
_MAX_STEPS = 200_000  # of a launch, past which a larger one would take too long
_MAX_SIZE = 2**25
BLIND_SIZES = {2**power + step for power in (10, 12, 14, 16, 18, 20) for step in (-1, 0, 1)}


@dataclass(frozen=True)
class Split:
    """How one launch divided a tensor, in elements."""

    cores: int
    tile: int  # the longest copy
    most_tiles: int  # on one core
    granule: int  # every core starts at a multiple of it; 0 with one core
    tail: int  # from the start of the last copy to the end of the tensor
    steps: int


def watch_split(bench: Bench, case: Case) -> Split | None:
    with tracing(bench.loaded.runtime.folder) as launches:
        try:
            Launcher(bench, case).launch(POISON)
        except EndOfTrialError:
            return None
    for launch in (launch for launch in launches if launch.operator == bench.operator.type):
        # The first output with as many elements as the inputs, or else an input.
        tensors = [(region.role, index) for index, region in enumerate(launch.regions) if region.role <= Role.OUTPUT]
        for _, index in sorted(tensors, key=lambda entry: -entry[0]):
            width, rest = divmod(launch.regions[index].size, case.size)
            copies = [touches for core in launch.cores if len(touches := core.global_touches(index))]
            if copies and not rest and width in (1, 2, 4, 8, 16):
                every = np.concatenate(copies)
                return Split(
                    cores=len(copies),
                    tile=max(1, int((every["end"] - every["begin"]).max()) // width),
                    most_tiles=max(map(len, copies)),
                    granule=math.gcd(*(int(touches["begin"].min()) // width for touches in copies)),
                    tail=case.size - int(every["begin"].max()) // width,
                    steps=launch.step_count,
                )
    return None


def boundary_sizes(
    watch: Callable[[int], Split | None], blocks: Callable[[int], int | None]
) -> tuple[list[int], Split | None]:
    """Sizes at and beside the boundaries, and the split that they come from. A launch that fails gives None."""
    watch, blocks = cache(watch), cache(blocks)
    splits: list[Split] = []
    sizes: set[int] = set()
    for size in _PROBES:
        if (split := watch(size)) is None:
            sizes.add(size)
            break
        settled = any((split.cores, split.tile) == (last.cores, last.tile) for last in splits[-1:])
        splits.append(split)
        if (settled and split.most_tiles > 1) or split.steps > _MAX_STEPS:
            break
    if not splits:
        return sorted(BLIND_SIZES | sizes), None

    widest = replace(splits[-1], cores=max(split.cores for split in splits))
    tile, cores = widest.tile, widest.cores
    second_core, all_cores = (_first_size_with(count, blocks) for count in (min(2, cores), cores))
    wave = cores * tile  # a tile on every core
    busy = -(-all_cores // wave) * wave
    # Where all cores get the same, one launch cannot tell the granule from a core's whole share.
    splits += filter(None, (watch(busy + wave // part) for part in (3, 7) if busy < _MAX_SIZE))
    granule = math.gcd(*(split.granule for split in splits)) or 1
    edges = {second_core, all_cores, tile, 2 * tile, busy, busy + wave}
    if granule < tile:
        edges |= {granule, cores * granule}
    sizes |= {edge + step for edge in edges for step in (-1, 0, 1)}
    sizes |= {busy + cores, busy + 2 * wave + tile // 3}
    # However the cores share the work, shortening the tensor by its tail makes the last tile full.
    spare = min(granule, tile // 2)
    for start in (2 * tile + spare, busy + cores * spare, busy + wave + cores * spare):
        if start <= _MAX_SIZE:
            sizes |= {_with_tail(0, start, watch), _with_tail(1, start, watch)}
    return sorted(size for size in sizes if 0 < size <= _MAX_SIZE), widest


def _first_size_with(cores: int, blocks: Callable[[int], int | None]) -> int:
    def has_them(size: int) -> bool:
        return (blocks(size) or cores) >= cores

    ceiling = next((size for size in (1, *_PROBES) if has_them(size)), 1)
    return 1 + bisect.bisect_left(range(1, ceiling), True, key=has_them)


def _with_tail(elements: int, size: int, watch: Callable[[int], Split | None]) -> int:
    """A size near `size` whose last tile holds so many elements, where 0 means that it is full."""
    for _ in range(3):
        if size < 1 or (split := watch(size)) is None or split.tail % split.tile == elements % split.tile:
            break
        size += elements - split.tail % split.tile
    return size

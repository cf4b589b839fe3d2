"""Learning where an operator's tiles and cores begin and end, by watching its copies."""

import bisect
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from opsmath.trace import Role, tracing
from opsmath.verify.case import Case
from opsmath.verify.operands import POISON
from opsmath.verify.subject import Bench
from opsmath.verify.trial import EndOfTrialError, Trial

# Ragged, so that the starts of the cores have no more in common than the operator's own granule.
_PROBES = (4_999, 70_001, 600_011, 2_000_003, 8_000_009)
_MAX_STEPS = 200_000  # of a launch, past which a larger one would take too long
_MAX_SIZE = 2**25
_BLIND_SIZES = {2**power + step for power in (10, 12, 14, 16, 18, 20) for step in (-1, 0, 1)}


@dataclass(frozen=True)
class Split:
    """How one launch divided a tensor, in elements."""

    cores: int
    tile: int  # the longest copy
    most_tiles: int  # on one core
    granule: int  # every core starts at a multiple of it
    tail: int  # from the start of the last copy to the end of the tensor
    steps: int


def watch_split(bench: Bench, case: Case) -> Split | None:
    with tracing(bench.loaded.runtime.folder) as launches:
        try:
            Trial(bench, case).launch(POISON)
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
                    granule=max(1, math.gcd(*(int(touches["begin"].min()) // width for touches in copies))),
                    tail=case.size - int(every["begin"].max()) // width,
                    steps=sum(len(core.steps) for core in launch.cores),
                )
    return None


def boundary_sizes(watch: Callable[[int], Split | None] | None) -> tuple[list[int], Split | None]:
    """Sizes at and beside the boundaries, and the split that they come from. `watch` gives None for a failed launch."""
    if watch is None:
        return sorted(_BLIND_SIZES), None
    watch = cache(watch)
    split: Split | None = None
    largest = 0
    failed = set()
    for size in _PROBES:
        if (found := watch(size)) is None:
            failed.add(size)
            break
        settled = split is not None and (found.cores, found.tile) == (split.cores, split.tile) and found.most_tiles > 1
        split, largest = found, size
        if settled or found.steps > _MAX_STEPS:
            break
    if split is None:
        return sorted(_BLIND_SIZES | failed), None

    tile, cores, granule = split.tile, split.cores, split.granule
    edges = {tile, 2 * tile, cores * tile, 2 * cores * tile}
    if granule < tile:
        edges |= {granule, cores * granule}
    for count in {2, cores} if cores > 1 else ():
        edges.add(_first_size_with(count, largest, watch))
    sizes = {edge + step for edge in edges for step in (-1, 0, 1)}
    sizes |= {cores * (tile + 1), 3 * cores * tile + tile // 3}
    # However the cores share the work, shortening the tensor by its tail makes the last tile full.
    spare = min(granule, tile // 2)
    for start in (2 * tile + spare, cores * (tile + spare), cores * (2 * tile + spare)):
        if start <= _MAX_SIZE:
            sizes |= _with_tail(0, start, watch) | _with_tail(1, start, watch)
    return sorted(size for size in sizes | failed if 0 < size <= _MAX_SIZE), split


def _first_size_with(cores: int, largest: int, watch: Callable[[int], Split | None]) -> int:
    def has_them(size: int) -> bool:
        return (split := watch(size)) is None or split.cores >= cores

    ceiling = next(size for size in (*_PROBES, largest) if size >= largest or has_them(size))
    return 1 + bisect.bisect_left(range(1, ceiling), True, key=has_them)


def _with_tail(elements: int, size: int, watch: Callable[[int], Split | None]) -> set[int]:
    """A size near `size` whose last tile holds so many elements, where 0 means that it is full."""
    for _ in range(3):
        if size < 1 or (split := watch(size)) is None or split.tail % split.tile == elements % split.tile:
            break
        size += elements - split.tail % split.tile
    return {size}

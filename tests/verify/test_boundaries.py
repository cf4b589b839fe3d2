"""Boundary sizes reach the awkward tails of every common way to share work among cores."""

import math
from itertools import accumulate

from hypothesis import given, settings
from hypothesis import strategies as st

from opsmath.verify.boundaries import Split, boundary_sizes


def big_and_small_cores(size, cores, granule):
    each, more = divmod(-(-size // granule), cores)
    return [(each + (core < more)) * granule for core in range(cores)]


def equal_shares(size, cores, granule):
    return [-(-size // (cores * granule)) * granule] * cores


def remainder_on_the_last(size, cores, granule):
    return [size // cores // granule * granule] * (cores - 1) + [size]


@settings(max_examples=150)
@given(
    scheme=st.sampled_from([big_and_small_cores, equal_shares, remainder_on_the_last]),
    most_cores=st.sampled_from([1, 2, 8, 40, 48]),
    least_per_core=st.sampled_from([1, 512, 4096]),
    granule=st.sampled_from([1, 8, 16, 128, 256]),
    granules_per_tile=st.integers(4, 60),
    drops=st.sampled_from(["nothing", "full", "one"]),
)
def test_last_tiles(scheme, most_cores, least_per_core, granule, granules_per_tile, drops):
    tile = max(granule, 64) * granules_per_tile

    def shares(size):
        lengths = scheme(size, max(1, min(most_cores, size // least_per_core)), granule)
        ends = [min(size, end) for end in accumulate(lengths)]
        return [(start, end - start) for start, end in zip([0, *ends], ends, strict=False) if end > start]

    def last_tile(size):
        return (shares(size)[-1][1] - 1) % tile + 1

    def watch(size):
        starts, lengths = zip(*shares(size), strict=True)
        dropped = lengths[-1] > tile and last_tile(size) == {"full": tile, "one": 1}.get(drops)
        longest, tail = max(lengths), last_tile(size) + tile * dropped
        return Split(len(starts), min(tile, longest), -(-longest // tile), math.gcd(*starts), tail, steps=0)

    sizes, split = boundary_sizes(watch, lambda size: len(shares(size)))
    assert (split.cores, split.tile) == (most_cores, tile)
    busy = [size for size in sizes if len(shares(size)) == most_cores and shares(size)[-1][1] > tile]
    assert {1, tile} <= set(map(last_tile, busy))
    assert any(min(length for _, length in shares(size)) > 2 * tile for size in busy)

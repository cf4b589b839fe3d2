"""The shared tiler, on sizes that no memory could hold."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from opsmath.chips import all_chips

near_powers = st.builds(lambda power, off: max(1, 2**power + off), st.integers(0, 40), st.integers(-600, 0))
sizes = st.one_of(st.integers(1, 200_000), st.integers(1, 2**40), near_powers)
elements = st.sampled_from([(1, False), (2, False), (2, True), (4, False), (8, False)])


@pytest.mark.parametrize("chip", all_chips(), ids=lambda chip: chip.name)
@settings(max_examples=400)
@given(size=sizes, element=elements, binary=st.booleans())
@example(size=2**40, element=(2, True), binary=False)
@example(size=1025, element=(4, False), binary=False)
def test_each_element_is_covered_once(split, chip, size, element, binary):
    width, widened = element
    block = 512 // width
    plan = split(size, width, chip, widened, binary)

    # Shares follow each other, so they cover each element once if the last one ends in the last block.
    assert 0 <= sum(plan.shares) - size < block
    assert 1 <= len(plan.shares) <= chip.vector_cores
    assert all(share % block == 0 for share in [*plan.shares, plan.tile])
    assert plan.shares[0] - plan.shares[-1] in (0, block)
    assert size - sum(plan.shares[:-1]) >= min(size, 512)
    assert len(plan.shares) == chip.vector_cores or size < 2**22

    tensors, scratch = (3, 3) if binary else (2, 0)
    queues, tiles = tensors * 2 * width, (tensors + scratch) * 4 if widened else scratch * width
    gaps = 256 * (tensors + scratch if widened else scratch)
    assert 0 < plan.tile * (queues + tiles) <= chip.ub_bytes_reported - 8192 - gaps

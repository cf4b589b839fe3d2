"""A call in which one extent grows: some axes, and the attributes and constants that go with them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from opsmath.calling.operator import items_of
from opsmath.calling.tensor import Tensor
from opsmath.cases.case import Case
from opsmath.cases.subject import Bench
from opsmath.verify.ending import EndOfTrialError
from opsmath.verify.rehearsal import dataless_operands, prepare_rehearsal, tile

GROWS = 2**62 + 1  # stands for the extent
# Large enough for every core, small enough for 32 bits, and a multiple of any alignment, so that tails play no part.
MODERATE = 3 * 2**21
_PROBED = 2**12


@dataclass(frozen=True)
class Growth:
    call: Case  # with GROWS wherever the extent stands
    unit: int = 1  # extents are multiples of it, in case the operator needs that
    limit: float = math.inf

    def at(self, extent: int) -> Case:
        return with_extent(self.call, GROWS, extent)


@dataclass(frozen=True)
class Scale:
    """How the tensors follow the extent: each has `factor * extent ** power` elements."""

    growth: Growth
    laws: tuple[tuple[float, int], ...]

    def extent_for(self, size: int) -> int:
        """The largest that gives no tensor more elements than that."""
        extent = min(min((size / factor) ** (1 / power) for factor, power in self.laws) + 1e-4, self.growth.limit)
        return max(int(extent) // self.growth.unit, 1) * self.growth.unit


def with_extent(case: Case, old: int, new: int) -> Case:
    def changed(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {name: changed(item) for name, item in value.items()}
        if isinstance(value, tuple):
            return tuple(map(changed, value))
        return new if type(value) is int and value == old else value

    return replace(case, shapes=changed(case.shapes), values=changed(case.values), attributes=changed(case.attributes))


def moderate_case(case: Case) -> Case:
    """The model of a huge case."""
    return replace(with_extent(case, *case.grown), grown=()) if case.grown else case.with_size(MODERATE)


def scale_of(bench: Bench, growth: Growth) -> Scale | None:
    """None if the operator does not let the extent grow, or if no tensor grows with it."""
    extent = growth.unit * max(2, _PROBED // growth.unit)

    def sizes(case: Case) -> list[int]:
        operands = dataless_operands(bench, case)
        return [item.size for operand in operands.values() for item in items_of(operand) if isinstance(item, Tensor)]

    try:
        pairs = list(zip(sizes(growth.at(extent)), sizes(growth.at(2 * extent)), strict=False))
    except EndOfTrialError:
        return None
    powers = [(size, round(math.log2(doubled / size))) for size, doubled in pairs if size and doubled]
    laws = tuple((size / extent**power, power) for size, power in powers if power > 0)
    return Scale(growth, laws) if laws else None


def is_accepted(bench: Bench, case: Case) -> bool:
    try:
        tile(bench, case, dataless_operands(bench, case))
    except EndOfTrialError:
        return False
    return True


def can_launch(bench: Bench, case: Case) -> bool:
    """Whether tiling accepts the call, and the chip's memory holds it."""
    try:
        prepare_rehearsal(bench, case)
    except EndOfTrialError:
        return False
    return True


def largest_launchable(bench: Bench, search: tuple[Growth, int, int]) -> int:
    """By halving, between an extent that can be launched and one that cannot."""
    growth, accepted, refused = search
    while refused - accepted > growth.unit:
        middle = (accepted + refused) // 2 // growth.unit * growth.unit
        accepted, refused = (middle, refused) if can_launch(bench, growth.at(middle)) else (accepted, middle)
    return accepted

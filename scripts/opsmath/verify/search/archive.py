"""The smallest call for each thing that tiling was seen to do."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from opsmath.calling.tensor import Array
from opsmath.verify.search.probe import EDGE, EQUAL, FAR_ABOVE, FAR_BELOW, FLOAT_BELOW, OUTCOMES, Tiled
from opsmath.verify.search.settings import numbers_in
from opsmath.verify.search.space import Knob, Point, Space, value_at

SWEPT_ELEMENTS = 2**22  # up to which sizes and boundaries are told apart
_MAX_FORMS = 64


class Kind(IntEnum):
    """Of a feature, in the order in which they deserve a run."""

    FAULT = 0
    KEY = 1
    PATH = 2  # an edge of the code, or a side of a comparison
    BOUNDARY = 3  # a comparison at or beside equality
    SIZE = 4  # a path at an order of magnitude
    CONSTANT = 5  # a length or a word of the tiling data at or beside a constant of the kernel
    FORM = 6  # which words of the tiling data are 0, 1 or more


Feature = tuple[Any, ...]  # begins with its Kind
_PREFER_THICK = (Kind.BOUNDARY, Kind.CONSTANT)


class Cost(NamedTuple):
    uncompared: bool
    dulled: int  # ways in which it shows less: another mode, a factor of 0, a list of one, an input absent or short
    thin: int  # with a single row, it would hide every mistake in the step from row to row
    work: int
    other_chip: bool
    changes: int

    def as_number(self) -> int:
        """In the same order, as far as any chip's memory goes."""
        kind = (self.uncompared << 6 | min(self.dulled, 63)) << 2 | self.thin
        return ((kind << 46 | min(self.work, 2**46 - 1)) << 1 | self.other_chip) << 6 | min(self.changes, 63)


@dataclass(frozen=True)
class Shown:
    """The features of one call. There may be thousands, so they are spelled out only when they are asked for."""

    key: int
    sides: Array  # ids
    boundaries: Array
    others: tuple[Feature, ...]  # the key or the fault comes first

    def features(self) -> Iterator[Feature]:
        yield from self.others[:1]
        for place, outcome in (divmod(each, OUTCOMES) for each in self.sides.tolist()):
            if outcome != EQUAL:
                yield Kind.PATH, place, outcome if outcome >= EDGE else outcome > EQUAL
        for each in self.boundaries.tolist():
            if FAR_BELOW < each % OUTCOMES < FAR_ABOVE or each % OUTCOMES >= FLOAT_BELOW:
                yield Kind.BOUNDARY, self.key, each
        yield from self.others[1:]


def features_of_all(calls: Iterable[Shown]) -> set[Feature]:
    sides, found = _Offers(), set[Feature]()
    boundaries: dict[int, _Offers] = defaultdict(_Offers)
    for each in calls:
        news = sides.undercut(each.sides), boundaries[each.key].undercut(each.boundaries)
        found.update(Shown(each.key, *news, each.others).features())
    return found


class _Offers:
    """By the id of an edge or an outcome, the least cost at which it was offered, as one number."""

    def __init__(self) -> None:
        self._least = np.empty(0, np.int64)

    def undercut(self, ids: Array, cost: int = 0) -> Array:
        """Those for which this is a new low. Without a cost, those that are new."""
        try:
            found: Array = ids[self._least[ids] > cost]
        except IndexError:
            self._least = np.append(self._least, np.full(ids.max() + 1, np.iinfo(np.int64).max))
            return self.undercut(ids, cost)
        self._least[found] = cost
        return found


class Archive:
    def __init__(self, space: Space, targets: Collection[int], sees_axes: bool) -> None:
        self.space, self.targets, self._sees_axes = space, frozenset(targets), sees_axes
        self.best: dict[Feature, tuple[Cost, Point]] = {}
        self.outcomes: dict[int, set[int]] = defaultdict(set)  # by a comparison's place, also in refused calls
        self._seen, self._refusals, self._sides = _Offers(), _Offers(), _Offers()
        self._boundaries: dict[int, _Offers] = defaultdict(_Offers)  # by tiling key
        self._forms = 0

    def offer(self, point: Point, tiled: Tiled) -> tuple[Kind | None, bool]:
        """The most deserving kind of feature that is new, and whether the point is now the smallest for any."""
        for new in self._seen.undercut(tiled.ids).tolist():
            self.outcomes[new // OUTCOMES].add(new % OUTCOMES)
        if tiled.refused:  # it is not run, but may lead to a call that is taken
            return Kind.PATH if self._refusals.undercut(tiled.ids).size else None, False
        cost = self.cost(point, tiled)
        smallest = Cost(cost.uncompared, cost.dulled, 0, *cost[3:])
        shown = self.shown(point, tiled)
        sides = self._sides.undercut(shown.sides, smallest.as_number())
        boundaries = self._boundaries[tiled.key].undercut(shown.boundaries, cost.as_number())
        newest, kept = None, False
        for feature in Shown(tiled.key, sides, boundaries, shown.others).features():
            held = self.best.get(feature)
            own = cost if feature[0] in _PREFER_THICK else smallest
            if held is None:
                if feature[0] is Kind.FORM and (self._forms >= _MAX_FORMS):
                    continue
                self._forms += feature[0] is Kind.FORM
                newest = feature[0] if newest is None else min(newest, feature[0])
            elif own >= held[0]:
                continue
            self.best[feature], kept = (own, point), True
        return newest, kept

    def holders(self, last: Kind = Kind.FORM) -> list[Point]:
        return list(dict.fromkeys(point for feature, (_, point) in self.best.items() if feature[0] <= last))

    def cost(self, point: Point, tiled: Tiled) -> Cost:
        """An integer setting may count steps of the kernel, as a length does."""
        space, work, changes = self.space, tiled.elements, len(point.axes)
        dulled = len(point.absent) + (point.listed < min(2, space.origin.listed)) + bool(point.spreads)
        for setting, value in zip(space.settings, point.settings, strict=True):
            if value != setting.usual:
                changes, dulled = changes + 1, dulled + (not setting.is_axis)
                if setting.number is int:
                    work = max([work, *(abs(number) for _, number in numbers_in(value))])
        thin = (space.rank(point) < 2) + (1 in point.axes + point.lengths) if self._sees_axes else 0
        return Cost(not space.is_compared(point), dulled, thin, work, point.chip is not None, changes)

    def shown(self, point: Point, tiled: Tiled) -> Shown:
        ids = tiled.ids.copy()
        if not tiled.runs:
            return Shown(tiled.key, ids[:0], ids[:0], ((Kind.FAULT, tiled.fault, tiled.key),) * bool(tiled.fault))
        others: list[Feature] = [(Kind.KEY, tiled.key)]
        if point.chip is None and tiled.elements <= SWEPT_ELEMENTS:
            edges = np.sort(ids[ids & OUTCOMES - 1 == EDGE])
            others += self._of_data(point, tiled, hash((tiled.key, edges.tobytes())))
        return Shown(tiled.key, ids, ids if point.chip is None else ids[:0], tuple(others))

    def _of_data(self, point: Point, tiled: Tiled, path: int) -> Iterator[Feature]:
        """`path` is a number for the set of its edges."""
        words, targets = tiled.words.tolist(), self.targets
        yield Kind.SIZE, path, tiled.elements.bit_length() // 3, tiled.elements % 8 == 0
        yield Kind.FORM, path, min(tiled.blocks, 2), bytes([word if word < 2 else 2 for word in words])
        yield from [(Kind.CONSTANT, tiled.key, at, word) for at, word in enumerate(words) if word in targets]
        for knob in self.space.knobs(point):
            if (value := value_at(point, knob)) in targets and self.tells_apart(knob):
                yield Kind.CONSTANT, tiled.key, self.role(point, knob), value

    def tells_apart(self, knob: Knob) -> bool:
        return self._sees_axes or knob.field != "axes"

    def role(self, point: Point, knob: Knob) -> object:
        """An axis is known by where it lies from the one that a setting names, or else from the last."""
        if knob.field != "axes":
            return knob
        named = [axis for at in self.space.axis_settings for _, axis in numbers_in(point.settings[at])]
        rank = self.space.rank(point)
        pivot = (named[0] if named else -1) % rank
        return "axis", (knob.place[0] > pivot) - (knob.place[0] < pivot), pivot == rank - 1

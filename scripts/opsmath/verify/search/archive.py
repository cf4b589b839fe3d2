"""The smallest call for each thing that tiling was seen to do."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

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


class Cost(NamedTuple):
    uncompared: bool
    dulled: int  # ways in which it shows less: another mode, a factor of 0, a list of one, an input absent or short
    thin: int  # with a single row, it would hide every mistake in the step from row to row
    work: int
    other_chip: bool
    changes: int


@dataclass(frozen=True, eq=False)
class _Course:
    path: int  # a number for the set of its edges
    sides: list[Feature]
    boundaries: list[Feature]


class Archive:
    def __init__(self, space: Space, targets: Collection[int], sees_axes: bool) -> None:
        self.space, self.targets, self._sees_axes = space, frozenset(targets), sees_axes
        self.best: dict[Feature, tuple[Cost, Point]] = {}
        self.outcomes: dict[int, set[int]] = defaultdict(set)  # by a comparison's place, also in refused calls
        self._of_course: dict[tuple[int, ...], _Course] = {}
        self._cheapest: dict[object, Cost] = {}
        self._refusals: set[int] = set()
        self._forms = 0

    def offer(self, point: Point, tiled: Tiled) -> tuple[Kind | None, bool]:
        """The most deserving kind of feature that is new, and whether the point is now the smallest for any."""
        course = self._course(tiled)
        if tiled.refused:  # it is not run, but may lead to a call that is taken
            known = len(self._refusals)
            self._refusals.update(tiled.course[::3])
            return Kind.PATH if len(self._refusals) > known else None, False
        cost = self.cost(point, tiled)
        # Most calls take a course that a smaller one has taken.
        offered = course, cost.thin, point.chip is None, tiled.runs
        is_cheapest = offered not in self._cheapest or cost < self._cheapest[offered]
        if is_cheapest:
            self._cheapest[offered] = cost
        features = self.features(point, tiled) if is_cheapest or tiled.fault else self._of_data(point, tiled, course)
        smallest = cost._replace(thin=0)
        newest, kept = None, False
        for feature in features:
            held = self.best.get(feature)
            own = cost if feature[0] in (Kind.BOUNDARY, Kind.CONSTANT) else smallest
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

    def features(self, point: Point, tiled: Tiled) -> list[Feature]:
        if tiled.fault:
            return [(Kind.FAULT, tiled.fault, tiled.key)]
        course = self._course(tiled)
        of_code = [*course.sides, *(course.boundaries if point.chip is None else ())] if tiled.runs else []
        return [*of_code, *self._of_data(point, tiled, course)]

    def _course(self, tiled: Tiled) -> _Course:
        course = (tiled.key, *tiled.course[::3])
        if course not in self._of_course:
            sides: list[Feature] = [(Kind.KEY, tiled.key)]
            boundaries: list[Feature] = []
            for feature in course[1:]:
                place, outcome = divmod(feature, OUTCOMES)
                self.outcomes[place].add(outcome)
                if outcome != EQUAL:
                    sides.append((Kind.PATH, place, outcome if outcome >= EDGE else outcome > EQUAL))
                if FAR_BELOW < outcome < FAR_ABOVE or outcome >= FLOAT_BELOW:
                    boundaries.append((Kind.BOUNDARY, tiled.key, feature))
            edges = frozenset(feature for feature in course[1:] if feature % OUTCOMES == EDGE)
            self._of_course[course] = _Course(hash((tiled.key, edges)), sides, boundaries)
        return self._of_course[course]

    def _of_data(self, point: Point, tiled: Tiled, course: _Course) -> Iterator[Feature]:
        if not tiled.runs or point.chip or tiled.elements > SWEPT_ELEMENTS:
            return
        words, path = tiled.words, course.path
        yield Kind.SIZE, path, tiled.elements.bit_length() // 3, tiled.elements % 8 == 0
        yield Kind.FORM, path, min(tiled.blocks, 2), *(min(word, 2) for word in words)
        for at, word in enumerate(words):
            if word in self.targets:
                yield Kind.CONSTANT, tiled.key, at, word
        for knob in self.space.knobs(point):
            if (value := value_at(point, knob)) in self.targets and self.tells_apart(knob):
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

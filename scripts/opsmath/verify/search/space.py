"""All the calls that can be made from one call by changing its lengths, ranks, lists and settings."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from opsmath.calling.tensor import is_float
from opsmath.cases.case import Case
from opsmath.cases.operands import dtypes_of
from opsmath.cases.plain import is_axis
from opsmath.cases.relations import ANY_AXES, Pattern, filled, free_ranks, names_in, transposed, usual_lengths
from opsmath.operator.model import MAX_RANK, Shape
from opsmath.verify.search.settings import MAX_NUMBERS, Place, numbers_in, settings_of, with_number
from opsmath.verify.survey import Survey

MAX_LIST_LENGTH = 257
MAX_ELEMENTS = 2**33
# So many multiplications of a matrix product cost about what one element of another operator does. A thin product
# costs as much as one whose sides have the least length.
_PRODUCTS_PER_ELEMENT, _LEAST_SIDE = 64, 32
# Around zero. A long sum of terms that have a mean is so large that its rounding would hide a term that is missing.
_FACTOR_RANGE = (-1.0, 1.0)


class Spread(NamedTuple):
    """How an input broadcasts along the axes that ANY_AXES stands for."""

    ones: int = 0  # a bit for each axis of length 1, from the last
    dropped: int = 0  # leading axes that it lacks

    def of(self, axes: Shape) -> Shape:
        kept = axes[self.dropped :]
        return tuple(1 if self.ones >> (len(kept) - 1 - axis) & 1 else length for axis, length in enumerate(kept))


class Point(NamedTuple):
    axes: Shape  # what ANY_AXES stands for
    lengths: Shape  # of the named axes
    listed: int  # tensors in each list
    settings: tuple[Any, ...]
    spreads: tuple[Spread, ...] = ()  # of the first inputs
    absent: frozenset[str] = frozenset()
    chip: str | None = None


_FIELDS = {name: at for at, name in enumerate(Point._fields)}


class Knob(NamedTuple):
    """One whole number of a point."""

    field: str
    place: Place


class Space:
    """It holds no Survey, since it travels to the worker."""

    def __init__(self, survey: Survey, base: Case) -> None:
        spec, self.operator, self.base = survey.spec, survey.operator, base
        self.settings = settings_of(survey, base)
        self._declared = bool(spec.shapes)
        self._lists = {p.name for p in self.operator.tensors if p.presence == "dynamic"}
        self._outputs = {p.name for p in self.operator.outputs} - {p.name for p in self.operator.inputs}
        self._has_reference = survey.facts.reference is not None
        self.patterns, axes, lengths = self._patterns(survey)
        self.names = list(lengths)
        self.summed = spec.summed
        places = {each.name: at for at, each in enumerate(self.settings) if not each.is_input}
        self.transposes = {name: places[flag] for name, flag in spec.transposes.items()}  # the setting of each
        floats = [name for name, dtype in dtypes_of(self.operator, base).items() if is_float(dtype)]
        drawn = [name for name in floats if name in base.shapes or name in spec.shapes] if self.summed else []
        self._ranges = {**{name: _FACTOR_RANGE for name in drawn if name not in self._outputs}, **base.ranges}
        self.ranks = free_ranks(self.patterns, spec.ranks, MAX_RANK)
        self.free = [
            name for name, group in self.patterns.items() if ANY_AXES in group[0] and name not in self._outputs
        ]
        self.broadcasts = spec.broadcast and bool(self.free) and (len(self.free) > 1 or self.free[0] in self._lists)
        self.optional = [p.name for p in self.operator.inputs if p.presence == "optional" and p.name in self.patterns]
        counts = {len(base.shapes_of(name)) for name in self._lists if name in base.shapes}
        # A setting with an entry for each tensor would have to grow with the list.
        tied = any(isinstance(each.usual, tuple) and len(each.usual) in counts - {1} for each in self.settings)
        known = self._has_reference or spec.derive_shapes or self._declared
        self.varies_count = len(counts) == 1 and known and not tied
        self.origin = Point(
            axes, tuple(lengths.values()), max(counts, default=1), tuple(s.usual for s in self.settings)
        )
        self.least = self.origin.lengths if _may_hold_positions(survey, base) else (1,) * len(lengths)
        self.axis_settings = [at for at, each in enumerate(self.settings) if each.is_axis]
        self._ascending = [at for at, each in enumerate(self.settings) if each.ascends]
        first = next(iter(self.patterns.values()), ((),))[0]
        self._free_rank, self._fixed_rank = ANY_AXES in first, len(first) - (ANY_AXES in first)
        self._usual_rank = self.rank(self.origin)
        # By a point's rank and settings, of which a sweep meets few.
        self._fitting: dict[tuple[int, tuple[Any, ...]], bool] = {}
        self._knobs: dict[tuple[int, tuple[Any, ...]], list[Knob]] = {}

    def _patterns(self, survey: Survey) -> tuple[dict[str, tuple[Pattern, ...]], Shape, dict[str, int]]:
        """And what their ANY_AXES and their names stand for at first."""
        spec, base = survey.spec, self.base
        if spec.shapes:
            first = next(iter(spec.shapes.values()))
            patterns = {name: spec.shapes.get(name, first) for name in (*spec.shapes, *base.shapes)}
            return (
                patterns,
                spec.usual_axes if ANY_AXES in _entries(patterns) else (),
                usual_lengths(names_in(patterns)),
            )
        if spec.derive_shapes:
            return dict.fromkeys(base.shapes, ((ANY_AXES,),)), base.common_shape or (), {}
        # Axes of one length are taken to be one axis. Only a reference can tell if that was wrong.
        patterns = {
            name: tuple(
                tuple(str(n) if n > 1 and self._has_reference and name not in base.values else n for n in shape)
                for shape in base.shapes_of(name)
            )
            for name in base.shapes
        }
        inputs = {name: group for name, group in patterns.items() if name not in self._outputs}
        lengths = {name: int(name) for name in names_in(inputs)}
        for name in patterns.keys() - inputs.keys():
            patterns[name] = tuple(tuple(n if n in lengths else int(n) for n in each) for each in patterns[name])
        return patterns, (), lengths

    def shapes(self, point: Point) -> dict[str, list[Shape]]:
        """Of the inputs that are present, and of the outputs whose shapes are stated."""
        lengths, spreads, shapes = dict(zip(self.names, point.lengths, strict=True)), list(point.spreads), {}
        for name, group in self.patterns.items():
            if name not in point.absent:
                count = point.listed if name in self._lists and self.varies_count else len(group)
                shapes[name] = [
                    filled(
                        group[position % len(group)],
                        spreads.pop(0).of(point.axes) if spreads and name in self.free else point.axes,
                        lengths,
                    )
                    for position in range(count)
                ]
        for name, at in self.transposes.items():
            if point.settings[at] and name in shapes:
                shapes[name] = list(map(transposed, shapes[name]))
        return shapes

    def rank(self, point: Point) -> int:
        """Of the first input, along which an axis counts."""
        return self._fixed_rank + len(point.axes) * self._free_rank

    def values(self, point: Point) -> Iterator[Any]:
        """Of the settings."""
        for setting, value in zip(self.settings, point.settings, strict=True):
            yield point.listed if setting.is_list_length else value

    def admits(self, point: Point) -> bool:
        if (
            len(point.axes) not in self.ranks
            or min(point.axes, default=1) < 1
            or not 0 < point.listed <= MAX_LIST_LENGTH
        ):
            return False
        if point.lengths and any(length < least for length, least in zip(point.lengths, self.least, strict=True)):
            return False
        if (key := (len(point.axes), point.settings)) not in self._fitting:
            self._fitting[key] = self._settings_fit(point)
        return self._fitting[key]

    def _settings_fit(self, point: Point) -> bool:
        for at in self._ascending:
            if (numbers := [number for _, number in numbers_in(point.settings[at])]) != sorted(numbers):
                return False
        rank = self.rank(point)
        for at in self.axis_settings:
            axes = [axis for _, axis in numbers_in(point.settings[at])]
            fits = all(-rank <= axis < rank for axis in axes) and len({axis % rank for axis in axes}) == len(axes)
            if not fits and (point.settings[at], rank) != (self.settings[at].usual, self._usual_rank):
                return False
        return True

    def is_compared(self, point: Point) -> bool:
        return all(
            each.compared or value == each.usual for each, value in zip(self.settings, point.settings, strict=True)
        )

    def knobs(self, point: Point) -> list[Knob]:
        if (key := (len(point.axes), point.settings)) not in self._knobs:
            self._knobs[key] = self._knobs_of(point)
        return self._knobs[key]

    def _knobs_of(self, point: Point) -> list[Knob]:
        knobs = [Knob("axes", (axis,)) for axis in reversed(range(len(point.axes)))]
        knobs += [Knob("lengths", (at,)) for at in range(len(point.lengths))]
        knobs += [Knob("listed", ())] * self.varies_count
        for at, setting in enumerate(self.settings):
            if setting.number is int and not setting.is_axis:
                knobs += [Knob("settings", place) for place, _ in numbers_in(point.settings[at], (at,))][:MAX_NUMBERS]
        return knobs

    def turned(self, point: Point, knob: Knob, number: float) -> Point | None:
        """None if that leaves the space."""
        if knob.field == "settings":
            setting = self.settings[knob.place[0]]
            if not setting.lowest <= number <= setting.highest:
                return None
        moved = Point._make(with_number(point, (_FIELDS[knob.field], *knob.place), number))
        return moved if self.admits(moved) else None

    def with_setting(self, point: Point, at: int, value: Any) -> Point:
        return Point._make(with_number(point, (_FIELDS["settings"], at), value))

    def positions(self, point: Point) -> Iterator[Point]:
        """The point with each axis setting at each position that it can have, from the front and from the back."""
        rank, found = self.rank(point), False
        for at in self.axis_settings:
            setting = self.settings[at]
            values: list[Any] = list(setting.choices) or [setting.usual]
            if setting.number:
                values = [axis for axis in range(-rank, rank) if setting.lowest <= axis <= setting.highest]
                if isinstance(setting.usual, tuple):
                    values = [(axis,) for axis in values] + _axis_sets(rank, len(setting.usual))
            for value in values:
                if self.admits(moved := self.with_setting(point, at, value)):
                    found = True
                    yield moved
        if not found and self.admits(point):
            yield point

    def case(self, point: Point) -> Case:
        base, shapes = self.base, self.shapes(point)
        # What an example says of an output holds for that example.
        stale = () if self._declared or not self._has_reference or point == self.origin else self._outputs
        attributes, values = dict(base.attributes), dict(base.values)
        for setting, value in zip(self.settings, self.values(point), strict=True):
            if value != setting.usual:
                (values if setting.is_input else attributes)[setting.name] = value
        return replace(
            base,
            shapes={k: tuple(group) if len(group) > 1 else group[0] for k, group in shapes.items() if k not in stale},
            values=values,
            ranges=self._ranges,
            attributes=attributes,
            chip=point.chip,
            guessed=True,
            compared=self.is_compared(point),
        )

    def elements(self, point: Point) -> int:
        """Of the largest input, or list of inputs. A matrix product counts for more, by its work."""
        sizes = [sum(map(math.prod, group)) for group in self.shapes(point).values()]
        return max(max(sizes, default=1), self.product_work(point))

    def product_work(self, point: Point) -> int:
        """In elements that would cost as much. 0 for any other operator."""
        if not self.summed:
            return 0
        sides = [max(length, _LEAST_SIDE) for length in point.lengths]
        # It is the size of the result that counts where the sums are short.
        depth = math.prod(side for name, side in zip(self.names, sides, strict=True) if name in self.summed)
        return math.prod((*point.axes, *sides)) // min(depth, _PRODUCTS_PER_ELEMENT)


def _may_hold_positions(survey: Survey, example: Case) -> bool:
    """Then its lengths only grow, since indices and counts that fit it still do."""
    dtypes = dtypes_of(survey.operator, example)
    given = any(dtypes[name].kind in "iu" and not is_axis(name) for name in (*example.ranges, *example.values))
    counts = [a.name for a in survey.operator.attributes if "int" in a.kind and not is_axis(a.name)]
    return not survey.spec.shapes and (given or bool(counts))


def value_at(point: Point, knob: Knob) -> Any:
    value = getattr(point, knob.field)
    for index in knob.place:
        value = value[index]
    return value


def _entries(patterns: dict[str, tuple[Pattern, ...]]) -> set[int | str]:
    return {entry for group in patterns.values() for pattern in group for entry in pattern}


def _axis_sets(rank: int, usual_count: int) -> list[Shape]:
    """Every set of several axes for a low rank. For a high one: all, every other, and both ends."""
    if rank > 4:
        sets = [tuple(range(rank)), tuple(range(0, rank, 2)), tuple(range(1, rank, 2)), (0, rank - 1)]
    else:
        sets = [tuple(axis for axis in range(rank) if bits >> axis & 1) for bits in range(2**rank)]
    several = [axes for axes in sets if len(axes) > 1]
    return several + [
        tuple(axis - rank for axis in reversed(axes)) for axes in several if len(axes) == max(2, usual_count)
    ]

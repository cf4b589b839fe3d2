"""Sweeping calls through tiling: aiming at its comparisons, wandering at random, and shrinking what was found."""

import random
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from opsmath.operator.model import MAX_RANK
from opsmath.verify.search.archive import SWEPT_ELEMENTS, Archive, Kind
from opsmath.verify.search.probe import EQUAL, FLOAT_BELOW, Tiled, as_real
from opsmath.verify.search.settings import numbers_in
from opsmath.verify.search.space import Knob, Point, Spread, value_at

_SHRINKING_SHARE = 4  # one in so many calls is kept for that
_STEPS_PER_CALL = 2_000  # a slow tiling uses up its calls sooner
_AIMS = 4  # at one outcome of one comparison, each from another point
_SECANT_STEPS = 7
_WORTH_SHRINKING = 2**14  # elements; a smaller call costs no more than the search for a still smaller one

Gap = Callable[[Tiled], int | None]  # how far a call is from what is wanted; None if it never came to ask


class _OutOfCallsError(Exception):
    pass


class Explorer:
    def __init__(
        self, tile: Callable[[Point], Tiled | None], archive: Archive, chips: Sequence[str], seed: int
    ) -> None:
        self._tile, self._archive, self._space, self._chips = tile, archive, archive.space, chips
        self._random = random.Random(seed)
        self.tiled: dict[Point, Tiled | None] = {}
        self._kept: set[Point] = set()
        self._fresh: deque[Point] = deque()
        self._aims: Counter[object] = Counter()
        self._numbers = set(archive.targets)  # that host code or the kernel compares with
        self._news = 0
        self._calls_left = 0.0

    def explore(self, seeds: Iterable[Point], calls: int, patience: int) -> None:
        """It ends early once so many random calls in a row, `patience`, have shown nothing new."""
        self._calls_left = calls - calls // _SHRINKING_SHARE
        with suppress(_OutOfCallsError):
            for seed in filter(self._space.admits, seeds):
                self._try(seed)
            self._aim_at_news()
            self._aim_at_constants()
            while self._wander(patience):
                self._aim_at_news()
        self._calls_left = calls // _SHRINKING_SHARE
        with suppress(_OutOfCallsError):
            shrunk: set[Point] = set()
            for feature in sorted(self._archive.best, key=lambda feature: feature[0]):
                cost, point = self._archive.best[feature]
                if point not in shrunk and (feature[0] <= Kind.PATH or cost.work > _WORTH_SHRINKING):
                    self._shrink(point)
                    shrunk.add(self._archive.best[feature][1])

    def _try(self, point: Point | None) -> Tiled | None:
        if point is None:
            return None
        if point in self.tiled:
            return self.tiled[point]
        if self._calls_left <= 0:
            raise _OutOfCallsError
        tiled = self.tiled[point] = self._tile(point)
        self._calls_left -= 1 + (tiled.steps / _STEPS_PER_CALL if tiled else 0)
        if tiled is not None:
            newest, kept = self._archive.offer(point, tiled)
            self._kept.update([point] * kept)
            if newest is not None and newest <= Kind.BOUNDARY:
                self._news += 1
                self._fresh.extend([point] * (newest <= Kind.PATH))
        return tiled

    def _aim_at_news(self) -> None:
        """From each point that took a new path, at the outcomes that its comparisons have not yet had."""
        while self._fresh:
            point = self._fresh.popleft()
            tiled = self.tiled[point]
            assert tiled
            for place, outcome, left, right in tiled.comparisons():
                if outcome >= FLOAT_BELOW:
                    self._try_reals(point, place, (as_real(left), as_real(right)))
                    continue
                self._numbers.update(side for side in (left, right) if 1 < side < 2**32 and len(self._numbers) < 256)
                for wanted in (0, 1, -1):
                    if EQUAL + wanted not in self._archive.outcomes[place] and self._may_aim((place, wanted)):
                        gap_of = _gap_of_comparison(place, wanted)
                        if not self._aim(point, gap_of):
                            self._aim(self._stripped(point, gap_of), gap_of)

    def _aim_at_constants(self) -> None:
        archive, space = self._archive, self._space
        starts = [point for point in archive.holders(Kind.PATH) if (tiled := self.tiled[point]) and tiled.runs]
        for start in (each for point in starts for each in self._thickened(point)):
            if not (tiled := self._try(start)) or not tiled.runs or tiled.elements > SWEPT_ELEMENTS:
                continue
            for knob in space.knobs(start):
                for target in sorted(archive.targets) if archive.tells_apart(knob) else ():
                    feature = Kind.CONSTANT, tiled.key, archive.role(start, knob), target
                    if feature not in archive.best and self._may_aim(feature):
                        self._try(space.turned(start, knob, target))
            moved = [self._try(other) for knob in space.knobs(start) for other in self._nudges(start, knob)]
            for at, word in enumerate(tiled.words):
                varies = any(other and other.runs and other.words[at : at + 1].tolist() != [word] for other in moved)
                for target in sorted(archive.targets) if varies and word < SWEPT_ELEMENTS else ():
                    feature = Kind.CONSTANT, tiled.key, at, target
                    if feature not in archive.best and self._may_aim(feature, 2):
                        self._aim(start, _gap_of_word(at, target))

    def _thickened(self, point: Point) -> Iterator[Point]:
        """With several rows on every side of the axis that a setting names; and as it is, with no axis of length 1."""
        thick = point._replace(
            axes=tuple(max(2, n) for n in point.axes), lengths=tuple(max(2, n) for n in point.lengths), chip=None
        )
        least = tuple(max(2, n) for n in self._space.least)
        for rank in (2, 3, 1) if self._space.free else (0,):
            yield from self._space.positions(thick._replace(axes=(2, 3, 2)[:rank], lengths=least))
        yield thick

    def _may_aim(self, target: object, times: int = _AIMS) -> bool:
        self._aims[target] += 1
        return self._aims[target] <= times

    def _nudges(self, point: Point, knob: Knob) -> Iterator[Point]:
        """Ever farther, since a small change may not show through a division, and a large one may be refused."""
        value = value_at(point, knob)
        others = (value + 1, value - 1, 3 * abs(value) + 37, 8 * abs(value) + 1_031, 64 * abs(value) + 65_539)
        return filter(None, (self._space.turned(point, knob, other) for other in others))

    def _stripped(self, point: Point, gap_of: Gap) -> Point:
        """With every length as short as the question still allows. Then one length alone decides a product."""
        for knob in self._space.knobs(point):
            if knob.field in ("axes", "lengths"):
                shorter = self._space.turned(point, knob, 1)
                if shorter and (tiled := self._try(shorter)) and gap_of(tiled) is not None:
                    point = shorter
        return point

    def _aim(self, point: Point, gap_of: Gap) -> bool:
        return any(self._aim_along(point, knob, gap_of) for knob in self._space.knobs(point))

    def _aim_along(self, point: Point, knob: Knob, gap_of: Gap) -> bool:
        """By secants. A plain step of the gap's size also solves a remainder."""

        def gap_at(value: int) -> int | None:
            tiled = self._try(self._space.turned(point, knob, value))
            return gap_of(tiled) if tiled else None

        near = value_at(point, knob)
        if not (near_gap := gap_at(near)):
            return near_gap == 0
        moves = ((value, gap_at(value)) for value in (value_at(other, knob) for other in self._nudges(point, knob)))
        far, far_gap = next((move for move in moves if move[1] not in (None, near_gap)), (near, None))
        if far_gap is None:
            return False
        if 0 in (far_gap, gap_at(near + near_gap), gap_at(near - near_gap)):
            return True
        for _ in range(_SECANT_STEPS):
            if abs(far_gap) < abs(near_gap):
                near, near_gap, far, far_gap = far, far_gap, near, near_gap
            step = round(near_gap * (far - near) / (near_gap - far_gap)) or 1
            # On a plateau the step grows, and past what the operator takes it shrinks.
            for _ in range(_SECANT_STEPS):
                if (gap := gap_at(near + step)) not in (None, near_gap):
                    break
                step = step // 3 if gap is None else step * 2
            if not gap or gap == near_gap:
                return gap == 0
            far, far_gap = near + step, gap
        return False

    def _try_reals(self, point: Point, place: int, sides: tuple[float, float]) -> None:
        for at, setting in enumerate(self._space.settings) if self._may_aim(place) else ():
            for path, _ in numbers_in(point.settings[at], (at,)) if setting.number is float else ():
                for value in (side + step * (abs(side) / 4 or 0.25) for side in sides for step in (0, -1, 1)):
                    self._try(self._space.turned(point, Knob("settings", path), value))

    def _wander(self, patience: int) -> bool:
        """Until something is new."""
        news, numbers = self._news, sorted(self._numbers) or [2]
        starts = self._archive.holders(Kind.SIZE) + list(islice(self.tiled, 32))
        for _ in range(patience if starts else 0):
            point = self._random.choice(starts)
            for _ in range(self._random.choice((1, 1, 2, 3, 5))):
                moved = self._mutated(point, numbers)
                point = moved if moved and self._space.admits(moved) else point
            self._try(point)
            if self._news > news:
                return True
        return False

    def _mutated(self, point: Point, numbers: Sequence[int]) -> Point | None:
        space, chance = self._space, self._random
        knobs, way = space.knobs(point), chance.randrange(12)
        if way == 0 and space.free:
            rank = chance.choice(space.ranks)
            axes = list(point.axes[-rank:] if rank else ())
            while len(axes) < rank:
                axes.insert(chance.randint(0, len(axes)), chance.choice((1, 2, 3)))
            return chance.choice([*space.positions(point._replace(axes=tuple(axes))), None])
        if way == 1 and space.axis_settings:
            return chance.choice([*space.positions(point), None])
        if way in (2, 3) and space.settings:
            at = chance.randrange(len(space.settings))
            return space.with_setting(
                point, at, chance.choice([space.settings[at].usual, *space.settings[at].guesses()])
            )
        if way == 4 and space.broadcasts:
            dropped = (0, 0, chance.randint(0, len(point.axes)))
            spreads = (
                Spread(chance.getrandbits(MAX_RANK) * chance.randint(0, 1), chance.choice(dropped)) for _ in "xyz"
            )
            return point._replace(spreads=tuple(spreads))
        if way == 5 and space.optional:
            return point._replace(absent=point.absent ^ {chance.choice(space.optional)})
        if way == 6 and self._chips:
            return point._replace(chip=chance.choice([None, *self._chips]))
        if not knobs:
            return None
        knob = chance.choice(knobs)
        return space.turned(point, knob, self._number(value_at(point, knob), numbers))

    def _number(self, value: int, numbers: Sequence[int]) -> int:
        chance = self._random
        drawn = int(2 ** chance.uniform(0, chance.choice((3, 6, 10, 14, 22, 32))))
        multiple = chance.choice((*numbers, 8, 16, 32, 64, 128, 256, 1024)) * chance.choice((1, 1, 1, 2, 3, 5, 40))
        options: tuple[Any, ...] = (
            drawn,
            drawn,
            -drawn,
            multiple,
            multiple + chance.choice((-1, 1)),
            value + 1,
            2 * value,
            1,
        )
        return int(chance.choice(options))

    def _shrink(self, point: Point) -> None:
        """A step is taken if the smaller point takes over any feature."""
        space = self._space
        for at, setting in enumerate(space.settings):
            point = self._if_kept(space.with_setting(point, at, setting.usual)) or point
        for knob in sorted(space.knobs(point), key=lambda knob: -abs(value_at(point, knob))):
            step = value_at(point, knob) - 2
            while step > value_at(point, knob) // 64 and step > 0:
                point = self._if_kept(space.turned(point, knob, value_at(point, knob) - step)) or point
                step //= 2

    def _if_kept(self, point: Point | None) -> Point | None:
        if point is None or point in self.tiled or not self._space.admits(point):
            return None
        self._try(point)
        return point if point in self._kept else None


def _gap_of_comparison(place: int, wanted: int) -> Gap:
    return lambda tiled: None if (gap := tiled.gap(place)) is None else gap - wanted


def _gap_of_word(at: int, target: int) -> Gap:
    return lambda tiled: tiled.words[at] - target if tiled.runs and at < len(tiled.words) else None

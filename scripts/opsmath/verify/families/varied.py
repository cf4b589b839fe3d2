"""Points that vary one thing at a time: each axis, each broadcast, each setting, the length of lists, the chip."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice

from opsmath.operator.model import Shape
from opsmath.verify.search.questions import Outline
from opsmath.verify.search.settings import numbers_in, with_number
from opsmath.verify.search.space import Knob, Point, Space, Spread, value_at

MANY = 131  # more than twice the cores, and than the elements of a repeat; prime, as the others are
BEYOND_16_BITS = 70_001
_BOX = (43, 53, 71)
# A kernel that takes a list in batches may show their size only in a division, and may set the first tensor aside.
_LIST_LENGTHS = (*range(1, 19), 32, 33, 34, 64, 65, 66, 129)


def small_axes(rank: int) -> Shape:
    """No two neighbours are alike, so that none can be taken for the other."""
    return (2, 3, 4, 5)[4 - rank :] if rank <= 4 else tuple(islice(cycle((2, 3)), rank))


def axis_points(space: Space, long: int, thorough: bool) -> Iterator[Point]:
    """Each axis long in its turn, at each position of the axis settings. `long` is more than two tiles."""
    for rank in space.ranks:
        start = space.origin._replace(axes=small_axes(rank))
        for turn, point in enumerate(space.positions(start)):
            yield point
            if any(axis < 0 for at in space.axis_settings for _, axis in numbers_in(point.settings[at])) and _has_twin(
                space
            ):
                continue
            knobs = [knob for knob in space.knobs(point) if knob.field in ("axes", "lengths")]
            few = len(knobs) <= 3 or rank == space.ranks[0]
            thin = point._replace(axes=(2, 3, 2)[:rank]) if rank <= 3 else point
            for knob in knobs if rank <= 4 else knobs[turn % rank :: 4]:
                yield from filter(None, (space.turned(point, knob, MANY), few and space.turned(thin, knob, long)))
                if thorough and (len(knobs) <= 2 or not space.free):
                    yield from filter(None, [space.turned(thin, knob, BEYOND_16_BITS)])
            if 2 <= len(knobs) <= 3:
                for lengths in ((MANY, long), (long, MANY)) if len(knobs) == 2 else (_BOX,):
                    yield from filter(None, [_with_all(space, point, knobs, lengths)])


def _has_twin(space: Space) -> bool:
    """Whether an axis that counts from the back is also tried from the front."""
    return all(space.settings[at].number and space.settings[at].highest > 0 for at in space.axis_settings)


def _with_all(space: Space, start: Point, knobs: Sequence[Knob], lengths: Sequence[int]) -> Point | None:
    point: Point | None = start
    for knob, length in zip(knobs, lengths, strict=True):
        point = point and (space.turned(point, knob, length) or point)
    return point


def broadcast_points(space: Space, long: int) -> Iterator[Point]:
    """Each input short in each axis, lacking leading axes, and short where the other is not."""
    inputs = range(min(3, max(len(space.free), space.origin.listed)))
    for rank in filter(None, space.ranks):
        alone = [Spread(1 << axis) for axis in range(rank)] + [Spread(dropped=count) for count in {1, rank - 1, rank}]
        alone += [Spread(ones) for ones in ((3, 5, 6, 7) if rank == 3 else (6, 9, 2**rank - 2) if rank > 3 else ())]
        spreads = [(*(Spread(),) * position, spread) for spread in alone for position in inputs]
        spreads += [(Spread(ones), Spread(ones ^ 0xFF), Spread(1)) for ones in (0x55, 0xAA, 0x33)]
        shapes = [small_axes(rank)]
        shapes += [(*(2, 3)[: rank - 1], long), (MANY, *(3, 67)[3 - rank :])] if rank <= 3 else []
        for shape in shapes:
            for point in islice(space.positions(space.origin._replace(axes=shape)), 1):
                yield from (point._replace(spreads=each) for each in spreads)


def setting_points(space: Space, outline: Outline, reals: Sequence[float]) -> Iterator[Point]:
    """Each value at a small size and on all cores; then all settings changed at once."""
    small = space.origin._replace(axes=(37, 13)) if space.free and 2 in space.ranks else space.origin
    for start in (small if space.admits(small) else space.origin, outline.busy[None]):
        together = start
        yield from space.positions(start)
        for at, setting in enumerate(space.settings):
            values = list(setting.guesses())
            for path, _ in numbers_in(setting.usual) if setting.number is float else ():
                values += [
                    with_number(setting.usual, path, real)
                    for real in reals
                    if setting.lowest <= real <= setting.highest
                ]
            values = [value for value in dict.fromkeys(values) if value != start.settings[at]]
            yield from (space.with_setting(start, at, value) for value in values)
            if values and setting.compared:
                together = space.with_setting(together, at, values[0])
        yield together
        yield from (start._replace(absent=frozenset([name])) for name in space.optional)
        yield start._replace(absent=frozenset(space.optional))


def list_points(space: Space, outline: Outline) -> Iterator[Point]:
    small = space.origin._replace(axes=(*space.origin.axes[:-1], 67)) if space.origin.axes else space.origin
    yield from (small._replace(listed=count) for count in _LIST_LENGTHS)
    yield from (outline.busy[None]._replace(listed=count) for count in (1, 5))


def chip_points(space: Space, outline: Outline, chip: str) -> Iterator[Point]:
    """On all its cores: with little work for each, and with more."""
    busy = outline.busy[chip]
    yield from islice(space.positions(busy), 8)
    for knob in space.knobs(busy)[:3]:
        if knob.field != "listed" and (value := value_at(busy, knob)) >= MANY:
            yield from filter(None, (space.turned(busy, knob, other) for other in (value * 3 + 1, value // 2 + 1)))

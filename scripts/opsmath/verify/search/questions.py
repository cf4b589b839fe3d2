"""What the search asks of a worker."""

import contextlib
import gc
from collections.abc import Iterator
from dataclasses import dataclass

from opsmath.cases.subject import Bench
from opsmath.cases.worker import now_in
from opsmath.verify.search.archive import SWEPT_ELEMENTS, Archive, Cost, Feature, Kind, Shown, features_of_all
from opsmath.verify.search.explorer import Explorer
from opsmath.verify.search.probe import Probe, Tiled, probing
from opsmath.verify.search.reference_words import words_of_reference
from opsmath.verify.search.space import Point, Space, value_at

AT_CALL = "the search through tiling, at call "
_BUSY_LENGTHS = (131, 1_031, 4_099, 16_411, 100_003, 400_009, 1_600_033)  # primes, so that there is always a tail
_BUSY_ELEMENTS = 100_000


@dataclass(frozen=True)
class Outline:
    sees_axes: bool  # or else the kernel is told only the number of elements
    busy: dict[str | None, Point]  # by chip: a call on as many cores as tiling ever starts
    strings: dict[int, tuple[str, ...]]  # by setting: the values that tiling or the reference tells apart


@dataclass(frozen=True)
class Sweep:
    space: Space
    seeds: tuple[Point, ...]
    covered: tuple[Point, ...]  # that other families run
    targets: tuple[int, ...]
    sees_axes: bool
    chips: tuple[str, ...]
    calls: int
    patience: int
    seed: int
    last_call: int | None = None  # which killed the worker when it was made


@dataclass(frozen=True, eq=False)
class Find:
    point: Point
    cost: Cost
    holds: frozenset[Feature]  # for which it is the smallest call
    shows: Shown | None  # None if it killed the worker

    @property
    def kind(self) -> Kind:
        return Kind(min(feature[0] for feature in self.holds))


@dataclass(frozen=True)
class Swept:
    finds: list[Find]
    calls: int


def outline(bench: Bench, question: tuple[Space, tuple[str, ...]]) -> Outline:
    space, chips = question
    now_in("tiling")
    with probing(bench, space) as probe:
        busy = {chip: _busy(probe, space, space.origin._replace(chip=chip)) for chip in (None, *chips)}
        strings = {
            at: tuple(dict.fromkeys((*_told_apart(probe, space, at), *words_of_reference(bench, space, at))))
            for at, each in enumerate(space.settings)
            if isinstance(each.usual, str)
        }
        return Outline(_sees_axes(probe, space), busy, strings)


def _sees_axes(probe: Probe, space: Space) -> bool:
    if space.names or space.broadcasts:
        return True
    shapes = [
        (30_030,),
        (1, 30_030),
        (30_030, 1),
        (210, 143),
        (2, 15_015),
        (15, 14, 143),
        (143, 2, 105),
        (2, 3, 5, 1001),
    ]
    shapes += [(1,) * (rank - 3) + shape for rank in space.ranks if rank > 3 for shape in shapes[5:7]]
    points = (each for shape in shapes for each in space.positions(space.origin._replace(axes=shape)))
    return len({tiled.launch for point in points if (tiled := probe.tile(point)) and tiled.runs}) > 1


def _busy(probe: Probe, space: Space, start: Point) -> Point:
    def grown() -> Iterator[Point | None]:
        rank = min(space.ranks, key=lambda rank: (rank < 2, rank))
        for point in (start, start._replace(axes=((1,) * rank + (3, 67))[-rank:] if rank else ())):
            for knob in space.knobs(point):
                if knob.field != "listed":
                    yield from (space.turned(point, knob, n) for n in _BUSY_LENGTHS if n > value_at(point, knob))

    tried = [(point, tiled) for point in grown() if point and space.is_compared(point) and (tiled := probe.tile(point))]
    fitting = [pair for pair in tried if pair[1].runs and pair[1].elements <= SWEPT_ELEMENTS]
    best = min(fitting, key=lambda pair: (-pair[1].blocks, abs(pair[1].elements - _BUSY_ELEMENTS)), default=None)
    return best[0] if best else start


def _told_apart(probe: Probe, space: Space, at: int) -> tuple[str, ...]:
    def answer(word: str) -> object:
        tiled = probe.tile(space.with_setting(space.origin, at, word))
        return tiled.launch if tiled and tiled.runs else None

    return tuple(word for word in space.settings[at].choices if answer(word) not in (None, answer("?")))


def count_blocks(bench: Bench, question: tuple[Space, Point]) -> int | None:
    space, point = question
    with probing(bench, space) as probe:
        return tiled.blocks if (tiled := probe.tile(point)) and tiled.runs else None


class _LastCallError(Exception):
    pass


@contextlib.contextmanager
def _without_collecting() -> Iterator[None]:
    """A sweep keeps all that it makes, so Python would look through that again and again in vain."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def sweep(bench: Bench, request: Sweep) -> Swept:
    space, calls = request.space, 0
    archive, fatal = Archive(space, request.targets, request.sees_axes), []
    with probing(bench, space) as probe:

        def tile(point: Point) -> Tiled | None:
            nonlocal calls
            calls += 1
            if calls == request.last_call:
                features = frozenset([(Kind.FAULT,)])
                fatal.append(Find(point, Cost(False, 0, 0, space.elements(point), False, 0), features, None))
                raise _LastCallError
            now_in(f"{AT_CALL}{calls}")
            return probe.tile(point)

        explorer = Explorer(tile, archive, request.chips, request.seed)
        with contextlib.suppress(_LastCallError), _without_collecting():
            explorer.explore((*request.seeds, *request.covered), request.calls, request.patience)

    tried = ((point, explorer.tiled.get(point)) for point in filter(space.is_compared, request.covered))
    covered = features_of_all(archive.shown(point, tiled) for point, tiled in tried if tiled)
    held: dict[Point, set[Feature]] = {}
    for feature, (_, point) in archive.best.items():
        if feature not in covered:
            held.setdefault(point, set()).add(feature)
    tilings = ((point, explorer.tiled[point]) for point in held)
    finds = [
        Find(p, archive.cost(p, tiled), frozenset(held[p]), archive.shown(p, tiled)) for p, tiled in tilings if tiled
    ]
    return Swept(fatal + finds, calls)

"""The calls of a matrix product: at the boundaries in M, N and K, and with each factor stored either way."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import cycle, pairwise, product
from typing import NamedTuple

from opsmath.calling.tensor import numpy_dtype
from opsmath.cases.chip import showing_cores
from opsmath.cases.subject import Bench
from opsmath.verify.ending import EndOfTrialError
from opsmath.verify.families.shapes import FEW_CORES
from opsmath.verify.families.varied import BEYOND_16_BITS
from opsmath.verify.rehearsal import rehearse
from opsmath.verify.search.space import Point, Space
from opsmath.verify.survey import Survey

_FRACTAL = 16
_OF_FRACTALS = (1, 2, 7, 8, 9, 15, 16, 17, 31, 32, 33)
_SCANNED = (*range(0, 1024, _FRACTAL), *range(1024, 4097, 256))  # each is tried with one element more
_BLIND_EDGES = (64, 128, 256, 512)
_MOST_EDGES, _STEPS = 8, 400_000
# The other lengths while one varies, as (those of the result, those that are summed). All end in part of a fractal.
_THIN, _SMALL, _SEVERAL_TILES = (3, 3), (45, 37), (275, 83)
_ON_EVERY_CORE = (1_171, 69)  # more than two of the largest tiles each
_LONG_SUMS = (275, 1_045)


class Call(NamedTuple):
    family: str
    point: Point
    cores: int = 0  # that tiling is told of


class Products:
    """Rows whose elements are as wide share their boundaries."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._edges: dict[tuple[int, ...], dict[tuple[int, int], list[int]]] = {}

    def calls(self, space: Space) -> Iterator[Call]:
        forms, few = _forms(space), FEW_CORES * self._survey.facts.simulated
        # Each way to store the factors. The optional inputs are there in turn.
        ways = [each for each in forms if not each.absent]
        absences = cycle([frozenset[str](), frozenset[str](), frozenset(space.optional)])
        turns = cycle(forms)

        def along(at: int, length: int, others: tuple[int, int], every_way: bool) -> Iterator[Point]:
            starts = [way._replace(absent=next(absences)) for way in ways] if every_way else [next(turns)]
            return (_with_length(_sized(space, start, others), at, length) for start in starts)

        for form in forms:
            yield from (Call("small", _sized(space, form, (length, length))) for length in (1, 17))
            yield Call("tiles", _sized(space, form, _LONG_SUMS), few)
        yield from (Call("tiles", _sized(space, form, _ON_EVERY_CORE)) for form in (forms[0], forms[-1]))
        for at in range(len(space.names)):
            for form in (forms[0], forms[-1]) if self._survey.spec.empty else ():
                yield Call("empty", _with_length(_sized(space, form, _SMALL), at, 0))
            for length in _OF_FRACTALS:
                yield from (Call("small", point) for point in along(at, length, _SMALL, length % 8 == 1))
            for way in (ways[0], ways[-1]):
                yield Call("axis", _with_length(_sized(space, way, _THIN), at, BEYOND_16_BITS))
        for (cores, at), edges in self._edges_of(space).items():
            for edge, step in product(edges, (-1, 0, 1)):
                points = along(at, edge + step, _others(cores), step == 1)
                yield from (Call("boundary", point, cores) for point in points)

    def _edges_of(self, space: Space) -> dict[tuple[int, int], list[int]]:
        """By the cores that tiling is told of, and the place of the length."""
        survey, widths = self._survey, tuple(numpy_dtype(name).itemsize for name in space.base.dtypes)
        if widths not in self._edges:
            scans = product((0, FEW_CORES), range(len(space.names))) if survey.facts.simulated else ()
            found = {scan: survey.ask(_find_edges, (space, *scan)) for scan in scans}
            self._edges[widths] = {scan: edges for scan, edges in found.items() if edges}
        edges, words = self._edges[widths], []
        for at, name in enumerate(space.names):
            seen = sorted({edge for (_, place), found in edges.items() if place == at for edge in found})
            words.append(f"{name} at {', '.join(map(str, seen))}" if seen else f"{name} guessed")
        survey.note_of_row("/".join(dict.fromkeys(space.base.dtypes)), f"boundaries in {'; '.join(words)}")
        unseen = (at for at in range(len(space.names)) if all(place != at for _, place in edges))
        return edges | {(0, at): list(_BLIND_EDGES) for at in unseen}


def of_several_tiles(space: Space) -> Point:
    return _sized(space, space.origin, _SEVERAL_TILES)


def _others(cores: int) -> tuple[int, int]:
    """On one cube core, tiling has no reason to choose tiles below its largest."""
    return _SEVERAL_TILES if cores else _SMALL


def _forms(space: Space) -> list[Point]:
    """Each choice of the transposes: first with the optional inputs, then without."""
    forms = [space.origin]
    for at in dict.fromkeys(space.transposes.values()):
        values = space.settings[at].choices or (space.settings[at].usual,)
        forms = [space.with_setting(form, at, value) for value in dict.fromkeys(values) for form in forms]
    return forms + [form._replace(absent=frozenset(space.optional)) for form in forms if space.optional]


def _sized(space: Space, point: Point, sizes: tuple[int, int]) -> Point:
    """No two long sides are alike, so that none can be taken for another."""
    side, depth = sizes
    lengths = (depth if name in space.summed else side + at * (side > 17) for at, name in enumerate(space.names))
    batch = (*(1,) * len(point.axes), 2)[1:] if side > _SMALL[0] else point.axes
    return point._replace(axes=batch, lengths=tuple(lengths))


def _with_length(point: Point, at: int, length: int) -> Point:
    return point._replace(lengths=(*point.lengths[:at], length, *point.lengths[at + 1 :]))


def _find_edges(bench: Bench, scan: tuple[Space, int, int]) -> list[int]:
    """Lengths past which one more element takes another core, or another count of some instruction."""
    space, cores, at = scan
    start, seen = _sized(space, space.origin, _others(cores)), []
    with showing_cores(bench.loaded.runtime, cores):
        for length in _SCANNED:
            with suppress(EndOfTrialError):  # it may take only some lengths
                rehearsal = rehearse(bench, space.case(_with_length(start, at, length + 1)), _STEPS)
                if not rehearsal.finished:
                    break
                seen.append((length, {**rehearsal.counts, "": rehearsal.blocks}))
    return _telling(seen)


def _telling(seen: Sequence[tuple[int, dict[str, int]]]) -> list[int]:
    """The first two changes of each count, and the first length that has the most cores."""
    changes: dict[str, list[int]] = defaultdict(list)
    for (_, before), (length, after) in pairwise(seen):
        for name in before.keys() | after.keys():
            if before.get(name) != after.get(name):
                changes[name].append(length)
    busiest = max(seen, key=lambda each: each[1][""], default=(0, None))[0]
    ranked = [busiest, *(length for nth in (0, 1) for length in sorted(c[nth] for c in changes.values() if c[nth:]))]
    return sorted(list(dict.fromkeys(filter(None, ranked)))[:_MOST_EDGES])

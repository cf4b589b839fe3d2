"""The cases of a dtype row that come from its spaces: those that vary one thing, and those that a sweep finds."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from opsmath.calling.tensor import numpy_dtype
from opsmath.cases.case import Case
from opsmath.cases.chip import simulated_chip
from opsmath.cases.worker import WorkerDiedError
from opsmath.chips import all_chips, find_chip
from opsmath.verify.families.products import Products, of_several_tiles
from opsmath.verify.families.shapes import FEW_CORES
from opsmath.verify.families.varied import (
    axis_points,
    broadcast_points,
    chip_points,
    list_points,
    setting_points,
    small_axes,
)
from opsmath.verify.guess import is_taken
from opsmath.verify.search import pilots
from opsmath.verify.search.archive import SWEPT_ELEMENTS, Feature, Kind
from opsmath.verify.search.choice import Allowance, choose
from opsmath.verify.search.questions import AT_CALL, Find, Outline, Sweep, outline, sweep
from opsmath.verify.search.space import Point, Space, value_at
from opsmath.verify.survey import Survey, named, shape_text

# The first row with each width of elements gets all cases, up to so many rows. The others share those of two at most.
_FULL_ROWS = 4
_MAX_POINTS = 260  # of one family in one row
_CALLS, _FEWEST_CALLS = 20_000, 1_500  # of a sweep
_FIRST_PATIENCE, _PATIENCE = 10_000, 1_000  # later rows start from what the first has found
_MAX_EXAMPLES = 4  # that are varied
_BLOCK_BYTES, _REPEAT_BYTES, _MAX_REPEATS, _MAX_COPY_BLOCKS = 32, 256, 255, 4095
_LONGEST_ROW = 2**16
_BY_KIND = {Kind.FAULT: "path", Kind.KEY: "key", Kind.PATH: "path"}


class Searcher:
    """What it learns of one row serves the next."""

    def __init__(self, survey: Survey, rows: list[Case]) -> None:
        self._survey, self._rows = survey, rows
        self._pilots = pilots.Pilots(survey)
        self._products = Products(survey)
        self._keys_run: dict[tuple[str, ...], set[Feature]] = {}  # by dtype row
        self._seeds: dict[int, list[Point]] = {}  # by example
        by_widths: dict[tuple[int, ...], Case] = {}
        for row in rows:
            by_widths.setdefault(tuple(numpy_dtype(name).itemsize for name in row.dtypes), row)
        self._full_rows = list(by_widths.values())[:_FULL_ROWS]
        self._chips: tuple[str, ...] = ()
        self._other_sizes: tuple[str, ...] = ()  # a chip for each other number of cores
        self._cores = 1
        self.calls = 0
        if survey.facts.simulated:
            own = find_chip(simulated_chip())
            others = [chip for chip in all_chips() if chip.soc == own.soc and chip.name != own.name]
            self._cores, self._chips = own.vector_core.count, tuple(chip.name for chip in others)
            counts = {chip.vector_core.count: chip.name for chip in others}
            self._other_sizes = tuple(name for count, name in counts.items() if count != self._cores)

    def cases(self, plain: Case) -> Iterator[Case]:
        survey, is_full = self._survey, plain in self._full_rows
        one_space = survey.spec.derive_shapes or survey.spec.shapes
        bases = [survey.usual(plain)] if one_space else list(survey.examples(plain))[:_MAX_EXAMPLES]
        rows_to_share = self._rows_sharing_with(plain)
        for example, base in enumerate(bases):
            space = self._lively(Space(survey, base))
            seen = self._outline(space)
            varied = self._varied(space, seen, is_full, len(bases))
            varied = dict(list(varied.items())[self._rows.index(plain) % rows_to_share :: rows_to_share])
            yield from (_case(space, point, family) for point, family in varied.items())
            yield from self._on_few_cores(space, seen)
            yield from self._unequal_lists(space)
            if survey.facts.simulated:
                yield from self._found(space, seen, example, list(varied), rows_to_share * len(bases))

    def product_cases(self, plain: Case) -> Iterator[Case]:
        """Of an operator whose shapes are those of a matrix product."""
        space, step = self._lively(Space(self._survey, self._survey.usual(plain))), self._rows_sharing_with(plain)
        if self._survey.facts.simulated:
            self._pilots.fly(space, [space.origin, of_several_tiles(space)], measures_speed=True)
        largest = min(SWEPT_ELEMENTS * self._pilots.size_share, self._pilots.most_elements)
        calls = [call for call in self._products.calls(space) if space.elements(call.point) <= largest]
        # Shuffled, since a row's part would otherwise fall in step with the transposes.
        random.Random(0).shuffle(calls)
        for turn, (family, point, cores) in enumerate(calls, -self._rows.index(plain)):
            if turn % step == 0 or family == "empty":
                case = _case(space, point, family)
                yield replace(case, cores=cores, label=case.label + f"_on_{cores}" * bool(cores))

    def _rows_sharing_with(self, plain: Case) -> int:
        return 1 if plain in self._full_rows else max(2, (len(self._rows) - len(self._full_rows)) // 2)

    def _lively(self, space: Space) -> Space:
        """A factor of 1 or an offset of 0 would hide that a path ignores it, so the calls start from other values."""
        point = space.origin
        for at, setting in enumerate(space.settings):
            if isinstance(setting.usual, float) and setting.usual in (0, 1) and setting.compared:
                point = space.with_setting(
                    point, at, next((n for n in setting.guesses() if n not in (0, 1)), setting.usual)
                )
        lively = space.case(point)
        if point == space.origin or not self._survey.ask(is_taken, lively):
            return space
        return Space(self._survey, replace(space.base, attributes=lively.attributes, values=lively.values))

    def _outline(self, space: Space) -> Outline:
        asked = self._survey.ask(outline, (space, self._other_sizes)) if self._survey.facts.simulated else None
        seen = asked or Outline(True, dict.fromkeys((None,), space.origin), {})
        space.settings = tuple(
            replace(each, choices=seen.strings.get(at, ()))
            if _is_guessed_string(self._survey, each.name, each.usual)
            else each
            for at, each in enumerate(space.settings)
        )
        if asked:
            points = [asked.busy[None], *_ladder(space, (3, 67, 1_031))]
            self._pilots.fly(space, points, measures_speed=not space.summed)  # product_cases has measured that
        return seen

    def _varied(self, space: Space, seen: Outline, thorough: bool, examples: int) -> dict[Point, str]:
        """With the family of each."""
        long = min(_LONGEST_ROW, 2 * max(2048, self._survey.tiles.get(space.base.dtypes, 0))) + 3
        families = {
            "size": [seen.busy[None]],
            "attribute": setting_points(space, seen, self._pilots.reals) if space.settings or space.optional else (),
            "axis": axis_points(space, long, thorough) if seen.sees_axes else (),
            "broadcast": broadcast_points(space, long) if space.broadcasts else (),
            "list": list_points(space, seen) if space.varies_count else (),
            "chip": (point for chip in seen.busy if chip for point in chip_points(space, seen, chip)),
        }
        varied: dict[Point, str] = {}
        largest = max(SWEPT_ELEMENTS * self._pilots.size_share, *map(space.elements, seen.busy.values()))
        largest = min(largest, self._pilots.most_elements)
        for family, points in families.items():
            fitting = [point for point in points if space.admits(point) and space.elements(point) <= largest]
            chance, count = random.Random(f"{self._survey.subject.seed}{space.base.dtypes}"), len(fitting)
            for at in sorted(chance.sample(range(count), min(count, _MAX_POINTS // examples))):
                varied.setdefault(fitting[at], family)
        return varied

    def _on_few_cores(self, space: Space, seen: Outline) -> Iterator[Case]:
        """Many rows on a core. The sizes of an operator that sees no axes have their own family."""
        if self._survey.facts.simulated and (seen.sees_axes or not self._survey.derives_shapes):
            for point in islice(space.positions(seen.busy[None]), 4):
                case = _case(space, point, "tiles")
                if case.size <= self._pilots.most_elements:
                    yield replace(case, cores=FEW_CORES, label=f"{case.label}_on_{FEW_CORES}")

    def _unequal_lists(self, space: Space) -> Iterator[Case]:
        """A list of tensors that differ in length, which only a reference can tell from a wrong call."""
        if space.varies_count and self._survey.derives_shapes and self._survey.facts.reference and space.origin.axes:
            case = space.case(space.origin._replace(listed=4))
            shapes = tuple((*space.origin.axes[:-1], length) for length in (4_099, 2, 100_003, 67))
            lists = {name: shapes for name in case.shapes if len(case.shapes_of(name)) > 1}
            yield named(replace(case, shapes={**case.shapes, **lists}), "list", "unequal")

    def _targets(self, space: Space, seen: Outline) -> tuple[int, ...]:
        targets = {n for c in self._pilots.constants for n in (c - 1, c, c + 1, 2 * c, 2 * c + 1)}
        if seen.sees_axes:
            width = numpy_dtype(space.base.dtypes[0]).itemsize if space.base.dtypes else 1
            tile = self._survey.tiles.get(space.base.dtypes, 1)
            units = (_BLOCK_BYTES // width, _REPEAT_BYTES // width, self._cores, _MAX_REPEATS, _MAX_COPY_BLOCKS, tile)
            targets |= {unit + step for unit in units for step in (0, 1) if unit > 2}
        return tuple(sorted(targets))

    def _found(self, space: Space, seen: Outline, example: int, covered: list[Point], parts: int) -> Iterator[Case]:
        """`parts` is the number of sweeps that share the counts of one."""
        earlier = [point for point in self._seeds.get(example, []) if _fits(space, point)]
        request = Sweep(
            space=space,
            seeds=(space.origin, *earlier, *_ladder(space, (1, 2, 67, 4_099, 2**20 + 1, 2**31 + 1))),
            covered=tuple(covered),
            targets=self._targets(space, seen),
            sees_axes=seen.sees_axes,
            chips=self._chips,
            calls=max(_FEWEST_CALLS, _CALLS // parts),
            patience=_PATIENCE if earlier or example else _FIRST_PATIENCE,
            seed=self._survey.subject.seed,
        )
        finds = self._sweep(request)
        # A new path may lead the kernel to constants that it had not shown.
        if not earlier and self._pilots.fly(space, [*covered[:: len(covered) // 8 + 1], *_on_each_path(space, finds)]):
            seeds = (*request.seeds, *(find.point for find in finds if find.kind <= Kind.BOUNDARY))
            finds = self._sweep(replace(request, seeds=seeds, targets=self._targets(space, seen), patience=_PATIENCE))
        paths = (find.point for find in finds if find.kind <= Kind.PATH)
        self._seeds[example] = list(dict.fromkeys([space.origin, *earlier, *paths]))
        allowance = Allowance.of(parts, self._pilots.size_share)
        most = self._pilots.most_elements
        # A key is worth a large call, but only one in each row.
        run = self._keys_run.setdefault(space.base.dtypes, set())
        keys = {find: {feature for feature in find.holds if feature[0] is Kind.KEY} - run for find in finds}
        run.update(*keys.values())
        finds = [find for find in finds if keys[find] or find.kind is Kind.FAULT or space.elements(find.point) <= most]
        for find, with_data in choose(finds, allowance, self._pilots.constants):
            case = _case(space, find.point, _BY_KIND.get(find.kind, "edge"))
            yield case if with_data else replace(case, huge="rehearsal" if find.kind is Kind.KEY else "tiling")

    def _sweep(self, request: Sweep) -> list[Find]:
        """A call that kills the worker becomes a case. The sweep is made again up to it, since it is repeatable."""
        survey = self._survey
        try:
            swept = None if survey.hung else survey.worker.run(sweep, survey.subject, request)
        except WorkerDiedError as death:
            survey.hung = death.hung
            call = death.stage.removeprefix(AT_CALL)
            swept = survey.ask(sweep, replace(request, last_call=int(call))) if call.isdigit() else None
            survey.notes.append(f"the search ended early: {death.how} in tiling")
        self.calls += swept.calls if swept else 0
        return swept.finds if swept else []


def _is_guessed_string(survey: Survey, name: str, usual: object) -> bool:
    return isinstance(usual, str) and name not in survey.spec.attributes


def _fits(space: Space, point: Point) -> bool:
    """A point of another dtype row."""
    return len(point.settings) == len(space.settings) and all(
        value == each.usual for each, value in zip(space.settings, point.settings, strict=True) if each.is_input
    )


def _ladder(space: Space, lengths: Iterable[int]) -> Iterator[Point]:
    """Each rank, and at the lowest ranks each knob at each of these lengths."""
    starts = [point for rank in space.ranks for point in space.positions(space.origin._replace(axes=small_axes(rank)))]
    low = [point for point in starts if space.knobs(point)][: 4 if space.axis_settings else 2]
    for length in lengths:
        yield from filter(None, (space.turned(point, knob, length) for point in low for knob in space.knobs(point)))
    yield from starts


def _on_each_path(space: Space, finds: list[Find]) -> Iterator[Point]:
    """In several sizes, since only what stays the same among them is a constant."""
    for find in sorted(finds, key=lambda find: find.kind):
        if Kind.FAULT < find.kind <= Kind.PATH and find.cost.work <= pilots.MAX_ELEMENTS:
            point = find.point
            grown = (space.turned(point, knob, 3 * value_at(point, knob) + 2) for knob in space.knobs(point)[:2])
            yield from filter(None, (point, *grown))


def _case(space: Space, point: Point, family: str) -> Case:
    case = space.case(point)
    shapes = Counter(shape_text(shape) for name in case.shapes for shape in case.shapes_of(name))
    changed = [
        f"{each.name}_{value}"
        for each, value in zip(space.settings, point.settings, strict=True)
        if value != each.usual
    ]
    listed = [f"of{point.listed}"] * space.varies_count
    words = [*changed, *list(shapes)[:3], *listed, *(f"no_{name}" for name in sorted(point.absent)), point.chip or ""]
    return named(case, family, "_".join(filter(None, words)).replace(" ", ""))

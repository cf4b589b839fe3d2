"""Cases that are too large to hold data."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from opsmath.calling.tensor import numpy_dtype
from opsmath.cases.case import Case
from opsmath.cases.plain import choices, with_attributes
from opsmath.cases.relations import Pattern, filled, names_in
from opsmath.operator.model import MAX_RANK, Shape
from opsmath.verify.growth import (
    GROWS,
    MODERATE,
    Growth,
    Scale,
    can_launch,
    is_accepted,
    largest_launchable,
    scale_of,
    with_extent,
)
from opsmath.verify.huge import can_rehearse
from opsmath.verify.survey import Survey, named, shape_text

_LIMITS = (2**31, 2**32)  # of a signed and an unsigned count, of elements or of bytes
_TILED_SIZES = (2**31, 2**32, 2**32 + 1)
_ROW_LENGTHS = (2**16, 2**12, 2**8)  # of a matrix: the first that the operator takes
_MAX_GROWTHS = 12
# Of a product's matrix that grows by its rows. No core shares a long K, and wide rows let it end in fewer steps.
_NARROW, _WIDE, _WIDE_ALONG_K = 5, 37, 4_099


def huge_cases(survey: Survey, rows: list[Case]) -> Iterator[Case]:
    if survey.derives_shapes and rows[0].common_shape:
        for row in rows:
            for size in _TILED_SIZES:
                yield named(replace(row.with_size(size), huge="tiling"), "huge", f"tiling_{size}")
    # One row stands for all whose elements are as wide. The narrowest leaves the most room in the chip's memory.
    by_widths = {_widths(row): row for row in reversed(rows)}
    kinds = [by_widths[widths] for widths in sorted(by_widths, key=lambda widths: sum(max(2, w) for w in widths))]
    widest = max(kinds, key=lambda row: max(_widths(row), default=0))
    scales = _scales(survey, kinds[0])
    for scale in scales:
        is_first = scale is scales[0]
        for row in kinds if is_first else [item for item in kinds if item is kinds[0] or item is widest]:
            yield from _grown(survey, scale, row, _sizes(row, is_first, row is kinds[0], row is widest))


def _widths(row: Case) -> tuple[int, ...]:
    return tuple(numpy_dtype(name).itemsize for name in row.dtypes)


def _past(limit: int) -> int:
    """By so much that what is left after a wrap is plainly too little, and no round number."""
    return limit * 6 // 5


def _sizes(row: Case, is_first: bool, is_narrowest: bool, is_widest: bool) -> list[int]:
    """The first growth passes every limit in turn, since a tiling may take another path at each."""
    widths = set(_widths(row))
    if is_first:
        sizes = {_past(limit // width) for limit in _LIMITS for width in {1, *widths}}
        # Here it is the rounding up to a whole tile that overflows.
        return sorted(sizes | {limit - 1 for limit in _LIMITS if is_narrowest})
    return sorted({*[_past(_LIMITS[1])] * is_narrowest, *[_past(_LIMITS[1] // max(widths))] * is_widest})


def _grown(survey: Survey, scale: Scale, row: Case, sizes: Sequence[int]) -> Iterator[Case]:
    growth = replace(scale.growth, call=replace(scale.growth.call, dtypes=row.dtypes))
    moderate = scale.extent_for(MODERATE)
    extents = [extent for extent in dict.fromkeys(map(scale.extent_for, sizes)) if extent > moderate]
    if not extents or not survey.ask(is_accepted, growth.at(moderate)):
        return

    def case_at(extent: int) -> Case:
        return replace(growth.at(extent), huge="rehearsal", grown=(extent, moderate))

    rehearsed = []
    if not (survey.facts.simulated and survey.ask(can_rehearse, case_at(extents[0]))):
        _note(survey, "at some huge sizes only tiling was run, since the kernel cannot be rehearsed without data")
    else:
        # A crash is no refusal, and its case reports it.
        rehearsed = [extent for extent in extents if survey.ask(can_launch, growth.at(extent)) is not False]
        if beyond := next((extent for extent in extents if extent not in rehearsed), None):
            _note(
                survey, "tiling refuses some huge sizes, or the chip cannot hold them; the largest below was rehearsed"
            )
            below = max(extent for extent in (moderate, *rehearsed) if extent < beyond)
            rehearsed.append(survey.ask(largest_launchable, (growth, below, beyond)) or below)
    for extent in sorted({*extents, *rehearsed} - {moderate}):
        case = case_at(extent) if extent in rehearsed else replace(growth.at(extent), huge="tiling")
        yield named(case, "huge", _label(growth.call, extent))


def _note(survey: Survey, note: str) -> None:
    if note not in survey.notes:
        survey.notes.append(note)


def _label(call: Case, extent: int) -> str:
    growing = [shape for name in call.shapes for shape in call.shapes_of(name) if GROWS in shape]
    words = [shape_text(shape) for shape in dict.fromkeys(growing)][:2]
    words += [f"{name}_{GROWS}" for name, value in call.attributes.items() if value == GROWS]
    return "_".join([*words, call.label]).strip("_").replace(str(GROWS), str(extent))


def _scales(survey: Survey, row: Case) -> list[Scale]:
    growths = [*_of_derived_shapes(survey, row), *_of_attributes(survey, row), *_of_examples(survey, row)]
    growths += _of_a_product(survey, row) if survey.spec.summed else ()
    distinct = {growth.call.to_json(): growth for growth in reversed(growths)}
    scales = [scale for growth in reversed(distinct.values()) if (scale := survey.ask(scale_of, growth))]
    scales = [s for s in scales if survey.ask(is_accepted, s.growth.at(s.extent_for(MODERATE)))]
    if len(scales) > _MAX_GROWTHS:
        survey.notes.append(f"of {len(scales)} ways to grow a call to a huge size, the first {_MAX_GROWTHS} were tried")
    return scales[:_MAX_GROWTHS]


def _of_derived_shapes(survey: Survey, row: Case) -> Iterator[Growth]:
    if not (survey.derives_shapes and row.common_shape):
        return
    yield Growth(row.with_size(GROWS))
    rank = next((rank for rank in survey.spec.ranks if rank >= max(2, len(row.common_shape))), None)
    if rank is None:
        return
    ones = (1,) * (rank - 2)
    taken = (n for n in _ROW_LENGTHS if survey.ask(is_accepted, row.with_shape((*ones, MODERATE // n, n))))
    if not (length := next(taken, None)):
        return
    matrix = row.with_shape((*ones, GROWS, length))
    yield Growth(matrix)
    if survey.spec.broadcast and len(row.shapes) > 1:
        for pair in (((GROWS, length), (1, length)), ((GROWS, 1), (GROWS, length))):
            shapes = {name: (*ones, *pair[min(index, 1)]) for index, name in enumerate(row.shapes)}
            yield Growth(replace(row, shapes=shapes))
    for attribute in survey.operator.attributes:  # an axis decides in which order the matrix is walked
        if attribute.kind in ("int", "list_int"):
            usual, *others = choices(attribute, survey.spec, True)
            for value in others:
                if value != usual and value in (0, -1, (0,), (-1,)):
                    varied = replace(matrix, attributes={**matrix.attributes, attribute.name: value})
                    yield Growth(replace(varied, label=f"{attribute.name}_{value}".replace(" ", "")))


def _of_attributes(survey: Survey, row: Case) -> Iterator[Growth]:
    usual = replace(survey.usual(row), label="")
    for attribute in survey.operator.attributes:
        limit = survey.spec.ranges.get(attribute.name, (0, 0))[1]
        if attribute.kind == "int" and limit > 2**13:
            yield Growth(replace(usual, attributes={**usual.attributes, attribute.name: GROWS}), limit=limit)


def _of_examples(survey: Survey, row: Case) -> Iterator[Growth]:
    """Axes of one length are taken to be one axis. Where that is chance, their places tell them apart."""
    fixed = {0, *(axis for group in survey.spec.shapes.values() for pattern in group for axis in pattern)}
    for example in survey.examples(row):
        shapes = [shape for name in example.shapes if name not in example.values for shape in example.shapes_of(name)]
        for length in dict.fromkeys(length for shape in shapes for length in shape if length not in fixed):
            places = {axis - len(shape) for shape in shapes for axis, own in enumerate(shape) if own == length}
            groups = [{place} for place in sorted(places)]
            if length > 1 and len(places) > 1:
                groups = [places, *groups] if any(shape.count(length) > 1 for shape in shapes) else [places]
            for group in groups:
                yield from _along(survey, example, length, group)


def _of_a_product(survey: Survey, row: Case) -> Iterator[Growth]:
    """Each matrix in turn is the largest and grows by its rows, so that its offsets pass the limits."""
    operator, spec, usual = survey.operator, survey.spec, survey.usual(row)
    names = names_in(spec.shapes)
    matrices = {name: group[0][-2:] for name, group in spec.shapes.items() if name in usual.shapes}
    result = tuple(name for name in names if name not in spec.summed)[-2:]
    ways: list[tuple[Pattern, dict[str, bool]]] = [(sides, {}) for sides in (*matrices.values(), result)]
    ways += [(matrices[name][::-1], {flag: True}) for name, flag in spec.transposes.items() if name in matrices]
    plain = with_attributes(operator, spec, usual, dict.fromkeys(spec.transposes.values(), False))
    for sides, flags in ways:
        if len(sides) == len(set(sides) & set(names)) == 2:
            rows, columns = map(str, sides)
            lengths = dict.fromkeys(names, _NARROW) | {
                rows: GROWS,
                columns: _WIDE_ALONG_K if rows in spec.summed else _WIDE,
            }
            shapes = {name: filled(spec.shapes[name][0], spec.usual_axes, lengths) for name in matrices}
            call = replace(plain, shapes={**plain.shapes, **shapes}, label="".join(flags))
            yield Growth(with_attributes(operator, spec, call, flags))


def _along(survey: Survey, example: Case, length: int, places: set[int]) -> Iterator[Growth]:
    """`places` count axes from the last. A vector of one element is more likely a scalar than an axis."""

    def grown(shape: Shape) -> Shape:
        if shape == (1,):
            return shape
        return tuple(
            GROWS if (own, axis - len(shape) in places) == (length, True) else own for axis, own in enumerate(shape)
        )

    shapes: dict[str, Any] = dict(example.shapes)
    for name in (name for name in example.shapes if name not in example.values):
        several = example.shapes_of(name) == example.shapes[name]
        shapes[name] = tuple(map(grown, example.shapes_of(name))) if several else grown(example.shapes_of(name)[0])
    if shapes == example.shapes:
        return
    # A number above any axis's that equals the length most likely states it.
    tied = with_extent(example, length, GROWS) if length > MAX_RANK else example
    limits = [survey.spec.ranges[k][1] for k, v in tied.attributes.items() if v == GROWS and k in survey.spec.ranges]
    yield Growth(
        replace(tied, shapes=shapes, label=f"example_{example.label}"), length, min(limits, default=float("inf"))
    )

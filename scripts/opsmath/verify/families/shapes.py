"""Cases in which all inputs share one shape, and the sizes at which tiles and cores begin."""

from collections.abc import Iterator
from dataclasses import replace

from opsmath.calling.tensor import numpy_dtype
from opsmath.cases.case import Case
from opsmath.operator.model import MAX_RANK, Shape
from opsmath.verify.boundaries import BLIND_SIZES, Split, boundary_sizes, watch_split
from opsmath.verify.search.questions import count_blocks
from opsmath.verify.search.space import Space
from opsmath.verify.survey import Survey, named, shape_text

_DIMENSIONS = (2, 1, 3, 2, 2, 3, 5, 7)  # a shape of rank r is the last r
_EMPTY: tuple[Shape, ...] = ((0,), (2, 0, 3))
_MATRICES = ((3, 20_011), (257, 67), (4_099, 3))
_BROADCASTS = (((5, 1), (1, 67)), ((3, 5, 67), (67,)), ((1,), (4_099,)), ((4_099,), ()))
_MANY_TILES, _MAX_ELEMENTS = 9, 2**23
FEW_CORES, _FEW_CORES_ELEMENTS, _MAX_STEPS = 2, 2_600_011, 400_000
_BLOCK_BYTES, _REPEAT_BYTES = 32, 256


def shape_cases(survey: Survey, plain: Case) -> Iterator[Case]:
    for rank in survey.spec.ranks:
        yield named(plain.with_shape(_DIMENSIONS[MAX_RANK - rank :]), "rank", str(rank))
    for shape in _EMPTY if survey.spec.empty else ():
        yield named(survey.at(plain, shape), "empty", shape_text(shape))
    for shape in _MATRICES:
        yield named(survey.at(plain, shape), "matrix", shape_text(shape))
    for pair in _BROADCASTS if survey.spec.broadcast else ():
        shapes = {name: pair[min(index, 1)] for index, name in enumerate(plain.shapes)}
        yield named(replace(plain, shapes=shapes), "broadcast", "_".join(map(shape_text, pair)))


def size_cases(survey: Survey, plain: Case) -> Iterator[Case]:
    if not plain.common_shape:
        return

    space = Space(survey, plain)

    def watch(size: int) -> Split | None:
        return survey.ask(watch_split, plain.with_size(size))

    def blocks(size: int) -> int | None:
        axes = plain.with_size(size).common_shape or ()
        return survey.ask(count_blocks, (space, space.origin._replace(axes=axes)))

    widths = {numpy_dtype(name).itemsize for name in plain.dtypes}
    small = {unit // width + step for unit in (_BLOCK_BYTES, _REPEAT_BYTES) for width in widths for step in (-1, 0, 1)}
    for size in sorted({1} | small):
        yield named(plain.with_size(size), "small", str(size))
    sizes, split = boundary_sizes(watch, blocks) if survey.facts.simulated else (sorted(BLIND_SIZES), None)
    row = "/".join(dict.fromkeys(plain.dtypes))
    cores = f"{split.cores} cores" if split and split.cores > 1 else "one core"
    seen = f"tiles of {split.tile} elements on {cores}" if split else "no tiles seen; sizes are guessed"
    survey.note_of_row(row, seen)
    if split:
        survey.tiles[plain.dtypes] = split.tile
        yield from _many_tiles(plain, split)
    for size in sizes:
        yield named(plain.with_size(size), "boundary", str(size))
    if survey.can_be_inplace(plain):
        yield named(replace(plain.with_size(sizes[-1]), inplace=True), "inplace", str(sizes[-1]))


def _many_tiles(plain: Case, split: Split) -> Iterator[Case]:
    """On every core, past the buffers and events of a queue. On few, as many as a call of 20 times the size gives."""
    size = min(_MAX_ELEMENTS, split.cores * split.tile * _MANY_TILES) + split.tile // 3
    yield named(plain.with_size(size), "tiles", str(size))
    size = min(_FEW_CORES_ELEMENTS, _MAX_STEPS * split.cores * split.tile * split.most_tiles // split.steps) | 1
    yield named(replace(plain.with_size(size), cores=FEW_CORES, guessed=True), "tiles", f"{size}_on_{FEW_CORES}")

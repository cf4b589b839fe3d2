"""How the inputs of a call depend on each other: axes that they share, and indices into another input."""

from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple, TypeVar

from opsmath.operator.model import Shape

ANY_AXES = "..."
# Each entry is a fixed length, the name of a length, or ANY_AXES. A name stands for the same in all patterns.
Pattern = tuple[int | str, ...]

_USUAL_LENGTHS = (7, 37, 5, 11, 3, 13)
_Axis = TypeVar("_Axis")


class Index(NamedTuple):
    """The values of an input are positions along an axis of another."""

    into: str
    axis: int | str = 0  # a number, or the attribute or input that holds it
    negative: bool = False  # positions may also count from the end


def names_in(patterns: Mapping[str, tuple[Pattern, ...]]) -> list[str]:
    entries = (entry for group in patterns.values() for pattern in group for entry in pattern)
    return list(dict.fromkeys(entry for entry in entries if isinstance(entry, str) and entry != ANY_AXES))


def summed_names(patterns: Mapping[str, tuple[Pattern, ...]]) -> list[str]:
    """As K in a matrix product: two tensors share it, and each has a named axis that the other lacks."""
    names = names_in(patterns)
    sets = [set(names) & set(pattern) for group in patterns.values() for pattern in group]
    shared = {name for one, other in combinations(sets, 2) if one - other and other - one for name in one & other}
    return [name for name in names if name in shared]


def transposed(shape: tuple[_Axis, ...]) -> tuple[_Axis, ...]:
    return (*shape[:-2], *reversed(shape[-2:]))


def learned(pattern: Pattern, shape: Shape, known: Mapping[str, int]) -> dict[str, int] | None:
    """`known` with the lengths that this shape gives to names. None if it does not fit."""
    spare = len(shape) - len(pattern) + 1
    if spare < 0 or (ANY_AXES not in pattern and spare != 1):
        return None
    lengths = dict(known)
    entries = (each for entry in pattern for each in [entry] * (spare if entry == ANY_AXES else 1))
    for entry, length in zip(entries, shape, strict=True):
        if entry != ANY_AXES and length != (entry if isinstance(entry, int) else lengths.setdefault(entry, length)):
            return None
    return lengths


def usual_lengths(names: list[str]) -> dict[str, int]:
    return {name: _USUAL_LENGTHS[index % len(_USUAL_LENGTHS)] for index, name in enumerate(names)}


def filled(pattern: Pattern, axes: Shape, lengths: Mapping[str, int]) -> Shape:
    shape: Shape = ()
    for entry in pattern:
        shape += (entry,) if isinstance(entry, int) else axes if entry == ANY_AXES else (lengths[entry],)
    return shape


def free_ranks(patterns: Mapping[str, tuple[Pattern, ...]], ranks: tuple[int, ...], most: int) -> list[int]:
    """How many axes ANY_AXES may stand for, where `ranks` are those of the first tensor that has it."""
    fixed = [len(pattern) - 1 for group in patterns.values() for pattern in group if ANY_AXES in pattern]
    return [rank - fixed[0] for rank in ranks if 0 <= rank - fixed[0] <= most - max(fixed)] if fixed else [0]

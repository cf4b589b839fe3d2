"""Symbolic output shapes from an infershape that takes only numbers.

It is asked at many sizes. A size stays symbolic if all the answers lie on one line. Any other is fixed by a guard, so
that torch.compile compiles again when it changes. A refusal fits any line, since the real call raises too.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from opsmath.calling.runtime import CallError
from opsmath.operator.model import Shape

Size = Any  # an int or a torch.SymInt
Infer = Callable[[tuple[Shape, ...]], Sequence[Shape]]

_MOST_ELEMENTS = 2**44  # of a tensor that is tried: more than a device holds, and within what aclnn takes
_ENOUGH_ANSWERS = 4
_ANY_SIZE = 64  # stands for a size that depends on data


def output_sizes(infer: Infer, shapes: Sequence[Sequence[Size]]) -> Sequence[Sequence[Size]]:
    """`infer` gives the outputs' shapes for those of the inputs, or raises as a call would."""
    symbols = {size.node.expr: size for shape in shapes for size in shape if not isinstance(size, int)}
    if symbols and (found := _Fit(infer, shapes).sizes(list(symbols.values()))) is not None:
        return found
    return infer(tuple(tuple(map(int, shape)) for shape in shapes))  # int() guards


def _traced(size: Size) -> int:
    """The value in the call that is being traced, without a guard."""
    hint = size if isinstance(size, int) else size.node.hint
    return _ANY_SIZE if hint is None else int(hint)


def _values_around(traced: int) -> Iterator[int]:
    yield from (0, 1, 2, 3, traced - 1, traced + 1, 3 * traced)
    for power in range(1, 32, 3):
        yield from (traced * 2**power, traced * 2**power + 1)


@dataclass(frozen=True)
class _Line:
    symbols: Sequence[Size]  # which are equal
    slopes: Sequence[int]  # of each length of the outputs


class _Fit:
    def __init__(self, infer: Infer, shapes: Sequence[Sequence[Size]]) -> None:
        self._infer, self._shapes = infer, shapes
        self._base = self._ask({}) or []

    def sizes(self, symbols: Sequence[Size]) -> list[list[Size]] | None:
        """None if all sizes must be fixed."""
        if not self._base:
            return None
        lines: list[_Line] = []
        bound: dict[int, list[Size]] = {}
        for symbol in symbols:
            if line := self._line([symbol]):
                lines.append(line)
            else:
                bound.setdefault(_traced(symbol), []).append(symbol)
        # Sizes that cannot change alone may change together, as those of two inputs that must agree.
        for group in bound.values():
            line = self._line(group) if len(group) > 1 else None
            lines += [line] if line else []
            for symbol in group:
                bool(symbol == (group[0] if line else _traced(symbol)))  # a guard
        if len(lines) > 1 and not self._hold_together(lines):
            return None
        return self._predict(lines, [line.symbols[0] for line in lines])

    def _line(self, symbols: Sequence[Size]) -> _Line | None:
        traced = _traced(symbols[0])
        values = sorted({value for value in _values_around(traced) if 0 <= value != traced})
        answers = {value: self._ask({symbol.node.expr: value for symbol in symbols}) for value in values}
        taken = {value: answer for value, answer in answers.items() if answer is not None}
        if len(taken) < _ENOUGH_ANSWERS:
            return None
        far = max(taken)
        lengths = zip(_lengths(self._base), _lengths(taken[far]), strict=False)
        line = _Line(symbols, [(there - here) // (far - traced) for here, there in lengths])
        fits = all(list(map(len, answer)) == list(map(len, self._base)) for answer in taken.values())
        return line if fits and all(self._predict([line], [value]) == taken[value] for value in taken) else None

    def _hold_together(self, lines: Sequence[_Line]) -> bool:
        """As for a sum of sizes, but not for their product or the larger one."""
        traced = [_traced(line.symbols[0]) for line in lines]
        rising = [2 + 3 * place for place in range(len(lines))]
        points = [[2 * value for value in traced], [value + 1 for value in traced], rising, rising[::-1]]
        points += [[value] * len(lines) for value in (1, 2, max(traced))]
        answered = False
        for point in points:
            values = {each.node.expr: value for line, value in zip(lines, point, strict=True) for each in line.symbols}
            if point != traced and (answer := self._ask(values)) is not None:
                if answer != self._predict(lines, point):
                    return False
                answered = True
        return answered

    def _predict(self, lines: Sequence[_Line], values: Sequence[Size]) -> list[list[Size]]:
        lengths = _lengths(self._base)
        for line, value in zip(lines, values, strict=True):
            for place, slope in enumerate(line.slopes):
                if slope:
                    lengths[place] += slope * (value - _traced(line.symbols[0]))
        remaining = iter(lengths)
        return [[next(remaining) for _ in shape] for shape in self._base]

    def _ask(self, values: Mapping[Any, int]) -> list[list[int]] | None:
        """With other values for some symbols. None for a refusal."""
        shapes = tuple(
            tuple(size if isinstance(size, int) else values.get(size.node.expr, _traced(size)) for size in shape)
            for shape in self._shapes
        )
        if any(math.prod(shape) > _MOST_ELEMENTS for shape in shapes):
            return None
        try:
            return [list(shape) for shape in self._infer(shapes)]
        except (CallError, TypeError):  # the second for a length below 0
            return None


def _lengths(shapes: Sequence[Sequence[int]]) -> list[Size]:
    return [length for shape in shapes for length in shape]

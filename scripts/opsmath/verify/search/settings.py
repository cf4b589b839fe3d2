"""The attributes of a call and the inputs whose values are given: which values each may be tried with."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path
from typing import Any

import numpy as np

from opsmath.base.cpp import tokens
from opsmath.base.staleness import CPP_SUFFIXES, source_files
from opsmath.calling.operator import items_of
from opsmath.calling.tensor import is_complex, is_float
from opsmath.cases.case import Case, as_tuples
from opsmath.cases.operands import dtypes_of, placeholders
from opsmath.cases.plain import is_axis
from opsmath.operator.model import Attribute, Parameter
from opsmath.verify.survey import Survey

Place = tuple[int, ...]  # of a number within nested lists
MAX_NUMBERS = 8  # of one setting; a longer list is data, and stays as it is
_LARGEST = 2**24  # where op.yaml gives no range
_REALS = (2.5, 0.375, -1.5, 0.0, 1.0)
# No operator gives these a meaning below zero, nor a probability above one, though few refuse such values.
_POSITIVE = re.compile(r"eps|tol|temperature|sigma|std|^beta$|^lambd|^scale$|^delta$|^p$|^ord$|^lr$", re.IGNORECASE)
_FRACTION = re.compile(r"prob|momentum|ratio|rate|decay|smoothing|^beta_?\d$|^rho$", re.IGNORECASE)
# Any other whole number whose usual value is positive is taken for a count.
_SIGNED = re.compile(r"shift|offset$|diagonal|decimals|bias", re.IGNORECASE)
_FROM_ZERO = re.compile(r"mode(?!l)|kind|method|reduction|pad|start|begin", re.IGNORECASE)
# Not every name that ends in _dim, since head_dim and the like are lengths.
_AXIS = re.compile(r"(?<!num)_ax[ie]s$|^(axis|dim)_?\d$|(cat|split|reduce|reduction|start|end)_dims?$", re.IGNORECASE)
_MAX_ORDERS = 24
_LIST_LENGTHS = ("n", "num")
_WORD = re.compile(rb'"([A-Za-z][\w-]{0,23})"')


@dataclass(frozen=True)
class Setting:
    name: str
    is_input: bool
    usual: Any
    number: type | None = None  # int or float, if its numbers can be varied one by one
    choices: tuple[Any, ...] = ()  # whole values to try instead
    lowest: float = -_LARGEST
    highest: float = _LARGEST
    is_axis: bool = False
    is_list_length: bool = False
    compared: bool = True  # the reference follows a change of it
    ascends: bool = False  # its numbers must stay in order

    def guesses(self) -> Iterator[Any]:
        """A few other values, of which each makes a plain difference."""
        yield from self.choices
        for path, value in numbers_in(self.usual) if self.number and not self.is_axis else ():
            others = _REALS if self.number is float else (value + 1, 2, 3, 7, 1, 0, -1, -2, 2 * value + 35)
            ends = (end for end in (self.lowest, self.highest) if abs(end) < 2**20 and self.number is int)
            for other in (*others, *map(int, ends)):
                if self.lowest <= other <= self.highest:
                    yield with_number(self.usual, path, other)


def numbers_in(value: Any, path: Place = ()) -> Iterator[tuple[Place, Any]]:
    if not isinstance(value, tuple):
        yield path, value
        return
    for index, item in enumerate(value):
        yield from numbers_in(item, (*path, index))


def with_number(value: Any, path: Place, number: Any) -> Any:
    if not path:
        return number
    at = path[0]
    return (*value[:at], with_number(value[at], path[1:], number), *value[at + 1 :])


def settings_of(survey: Survey, base: Case) -> tuple[Setting, ...]:
    """The attributes in the OpDef's order, then the inputs."""
    operator = survey.operator
    given = placeholders(operator, base)
    inputs = [p for p in operator.inputs if any(isinstance(x, np.ndarray) for x in items_of(given[p.name]))]
    return (
        *(_of_attribute(survey, base, attribute) for attribute in operator.attributes),
        *(_of_input(survey, base, parameter, given[parameter.name]) for parameter in inputs),
    )


def goes_with_shapes(survey: Survey, attribute: str) -> bool:
    """Where only examples give shapes, a value that one of them sets may be the only one that fits them."""
    spec = survey.spec
    listed = attribute in (*spec.attributes, *spec.ranges, *spec.transposes.values())
    return not (spec.derive_shapes or listed) and any(attribute in example.attributes for example in spec.examples)


def _of_attribute(survey: Survey, base: Case, attribute: Attribute) -> Setting:
    name, kind, spec, facts = attribute.name, attribute.kind, survey.spec, survey.facts
    usual = base.attributes.get(name, attribute.default)
    axis = _names_an_axis(name) and kind in ("int", "list_int")
    if name in spec.attributes:
        return Setting(name, False, usual, choices=spec.attributes[name], is_axis=axis)
    followed = name in facts.followed_attributes
    judged = followed and facts.reference is not None  # it tells which values make sense
    lengths = {
        len(base.shapes_of(p.name))
        for p in survey.operator.tensors
        if p.presence == "dynamic" and p.name in base.shapes
    }
    if name.lower() in _LIST_LENGTHS and usual in lengths and kind == "int":
        return Setting(name, False, usual, is_list_length=True)
    sizes_outputs = "int" in kind and not survey.operator.infers_shape
    if not judged and (goes_with_shapes(survey, name) or sizes_outputs):
        return Setting(name, False, usual, is_axis=axis)
    compared = followed or name in spec.ranges
    if kind == "string":
        return Setting(name, False, usual, choices=_words_in(survey.subject.folder), compared=compared)
    if "bool" in kind:
        flipped = (with_number(usual, path, not value) for path, value in numbers_in(usual))
        return Setting(name, False, usual, choices=(usual, *flipped), compared=compared)
    number = float if "float" in kind else int
    lowest, highest = spec.ranges.get(name) or _plausible(name, usual, number, axis)
    return Setting(name, False, usual, number, _other_orders(usual), lowest, highest, axis, compared=compared)


def _of_input(survey: Survey, base: Case, parameter: Parameter, operand: Any) -> Setting:
    name, dtype = parameter.name, dtypes_of(survey.operator, base)[parameter.name]
    usual = as_tuples(
        base.values[name] if name in base.values else np.array(operand).astype(_python_kind(dtype)).tolist()
    )
    axis = _names_an_axis(name) and dtype.kind == "i"
    if survey.facts.reference is None or np.size(usual) > MAX_NUMBERS or not (is_float(dtype) or dtype.kind in "iu"):
        return Setting(name, True, usual, is_axis=axis)
    number = _python_kind(dtype)
    lowest, highest = survey.spec.ranges.get(name) or _plausible(
        name, usual if name in base.values else 0, number, axis
    )
    if number is int:
        lowest, highest = max(lowest, np.iinfo(dtype).min), min(highest, np.iinfo(dtype).max)
    numbers, ascends = [value for _, value in numbers_in(usual)], False
    # Tiling cannot read such lengths or offsets, so it could not refuse those that leave their tensor.
    if (
        number is int
        and parameter.passing == "tensor"
        and len(numbers) > 1
        and not (axis or name in survey.spec.ranges)
    ):
        lowest, highest = min(numbers), max(numbers)
        ascends = lowest < highest and numbers == sorted(numbers)
    return Setting(name, True, usual, number, _other_orders(usual), lowest, highest, axis, ascends=ascends)


def _names_an_axis(name: str) -> bool:
    return is_axis(name) or bool(_AXIS.search(name))


def _other_orders(usual: Any) -> tuple[Any, ...]:
    """Of a permutation, from which no change of a single number leads to another."""
    if not isinstance(usual, tuple) or any(type(item) is not int for item in usual):
        return ()
    orders = list(permutations(usual)) if len(usual) <= MAX_NUMBERS and set(usual) == set(range(len(usual))) else []
    return tuple(orders[:: math.ceil(len(orders) / _MAX_ORDERS) or 1][1:])


def _python_kind(dtype: np.dtype[Any]) -> type:
    return float if is_float(dtype) or is_complex(dtype) else int


def _plausible(name: str, usual: Any, number: type, axis: bool) -> tuple[float, float]:
    """Where op.yaml gives no range. A count stays positive, and so does a tolerance or the like."""
    least = min((value for _, value in numbers_in(usual)), default=0)
    if number is int:
        if axis or least < 0 or (least == 0 and not isinstance(usual, tuple)) or _SIGNED.search(name):
            return -_LARGEST, _LARGEST
        return (0 if least == 0 or _FROM_ZERO.search(name) else 1), _LARGEST
    if _FRACTION.search(name) and 0 <= least <= 1:
        return math.ulp(0), 0.999
    return (math.ulp(0) if _POSITIVE.search(name) and least >= 0 else -_LARGEST), _LARGEST


def _words_in(folder: Path) -> tuple[str, ...]:
    """Short string literals of the host code, among which are the values that it tells apart."""
    files = [Path(name) for name in source_files(folder / "op_host") if name.endswith(CPP_SUFFIXES)]
    lexed = (token for file in files if not file.name.endswith("_def.cpp") for token in tokens(file.read_bytes()))
    words = (_WORD.fullmatch(token.text) for token in lexed if token.kind == "LITERAL")
    return tuple(dict.fromkeys(word[1].decode() for word in words if word))

"""An operator's hand-written aclnn functions, and which parameter of the OpDef each of their arguments stands for."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from opsmath.base.cpp import aclnn_prototypes
from opsmath.calling.call import ARRAYS, NUMBERS, CValues, PreparedCall, bare_type
from opsmath.calling.operator import LoadedOperator, Operands
from opsmath.calling.tensor import Tensor
from opsmath.generate.built_ins import FIRST_PHASE
from opsmath.generate.signature import signature
from opsmath.operator.model import Attribute, Operator, Parameter
from opsmath.operator.names import folded

Prototype = tuple[tuple[str, str], ...]  # the name and the C type of each argument
Source = Parameter | Attribute

_INTEGERS = tuple(name for name in NUMBERS if "int" in name)
_ATTRIBUTE_TYPES: Mapping[str, tuple[str, ...]] = {
    "int": (*_INTEGERS, "aclDataType", "aclScalar"),
    "float": ("float", "double", "aclScalar"),
    "bool": ("bool", "aclScalar"),
    "string": ("char",),
    "list_int": ("aclIntArray",),
    "list_float": ("aclFloatArray",),
    "list_bool": ("aclBoolArray",),
}
_SCALAR_DTYPES = {"int": np.int64, "float": np.float32, "bool": np.bool_}
_FIRST_INPUT = ("self", "input")
_OUTPUT = re.compile(r"out|output|result|.*(Out|_out)(Optional)?")


class UncertainError(Exception):
    """The prototype does not tell how to make a call of the operator through this function."""


@dataclass(frozen=True)
class Binding:
    entry: str  # "aclnnGain"
    arguments: tuple[tuple[str, Source], ...]  # each one's bare C type, and what it stands for
    inplace: bool  # the first input receives the only output
    left_out: tuple[Source, ...]  # optional inputs, and attributes that keep their defaults

    @property
    def scalars(self) -> tuple[str, ...]:
        """The tensor inputs for which the function takes one number."""
        return tuple(
            source.name
            for kind, source in self.arguments
            if isinstance(source, Parameter) and source.passing == "tensor" and kind in ("aclScalar", *NUMBERS)
        )

    @property
    def on_host(self) -> tuple[str, ...]:
        return tuple(source.name for kind, source in self.arguments if "Tensor" not in kind)

    def prepare(self, loaded: LoadedOperator, operands: Operands, attributes: Mapping[str, Any]) -> PreparedCall:
        """The inputs that `on_host` names must be NumPy arrays."""
        loaded.use(self.entry, self.entry + FIRST_PHASE)
        values, row = CValues(loaded.runtime), loaded.row_of(operands)

        def convert(kind: str, source: Source) -> Any:
            if kind == "aclDataType":
                return values.convert(kind, loaded.result_dtype(operands))
            if isinstance(source, Attribute):
                value = attributes.get(source.name, source.default)
                return values.convert(
                    kind, np.array(value, _SCALAR_DTYPES[source.kind]) if kind == "aclScalar" else value
                )
            operand = operands.get(source.name)
            if isinstance(operand, np.ndarray):
                if kind == "aclTensor":
                    operand = Tensor.upload(loaded.runtime, operand)
                elif kind not in ARRAYS:
                    operand = np.array(operand.flat[0]) if kind == "aclScalar" else operand.flat[0].item()
            return values.convert(kind, operand, source.formats[row])

        arguments = [convert(kind, source) for kind, source in self.arguments]
        return PreparedCall(loaded.runtime, loaded.library, self.entry, arguments, values)


@cache
def prototypes(folder: Path) -> dict[str, Prototype]:
    """Of the first phases that the headers in an operator's op_api/ declare, by the name of the second phase."""
    found = {}
    for header in sorted([*folder.glob("op_api/**/*.h"), *folder.glob("op_host/op_api/**/*.h")]):
        if FIRST_PHASE.encode() in header.read_bytes():
            for function, arguments in aclnn_prototypes(header).items():
                if function.startswith("aclnn") and function.endswith(FIRST_PHASE):
                    found[function.removesuffix(FIRST_PHASE)] = tuple(arguments)
    return found


def further_entries(operator: Operator) -> dict[str, Binding]:
    """Those of op.yaml's entries through which Python does not call."""
    return {
        name: Binding(
            name,
            tuple((bare_type(argument.c_type), argument.source) for argument in signature(operator, name)),
            entry.inplace,
            operator.left_out_by(entry),
        )
        for name, entry in operator.stated_entries.items()
        if name not in (operator.entry, operator.inplace_entry)
    }


def bind(operator: Operator, entry: str, declared: Mapping[str, Prototype]) -> Binding:
    """Raises UncertainError with the reason. A wrong guess would make a right function look wrong."""
    stem, inplace = _stem(entry), entry.startswith("aclnnInplace")
    is_namesake = stem in _own_stems(operator)
    if not is_namesake and {_stem(other) for other in declared} != {stem}:
        raise UncertainError(f"by its name, it need not compute what {operator.type} does")
    arguments = declared[entry][:-2]
    for name, c_type in arguments:
        if not c_type or ("*" in c_type and bare_type(c_type) in NUMBERS):
            raise UncertainError(f"no value can be made of the type of '{name}'")
    if inplace and (len(operator.outputs) != 1 or not operator.inputs or operator.inputs[0].passing != "tensor"):
        raise UncertainError("the OpDef does not tell which tensor is overwritten")
    matcher = _Matcher(operator, [(name, bare_type(c_type)) for name, c_type in arguments], inplace)
    pairs, left_out = matcher.match(in_order=is_namesake)
    return Binding(entry, pairs, inplace, left_out)


def _stem(entry: str) -> str:
    return folded(entry.removeprefix("aclnn").removeprefix("Inplace"))


def _own_stems(operator: Operator) -> set[str]:
    """As in aclnnRound, aclnnRoundDecimals and aclnnBitwiseAndTensor; not aclnnAdds or aclnnLog10."""
    suffixes = ["", "tensor", "tensortensor", "tensorout", *(folded(item.name) for item in operator.attributes)]
    return {folded(name) + suffix for name in (operator.type, operator.name) for suffix in suffixes}


def _plain(name: str) -> str:
    """Without what aclnn's conventions add to a name, and without a plural's s."""
    return folded(re.sub(r"(?<=.)(Optional|Ref|Scalar)$", "", name)).removesuffix("s")


class _Matcher:
    """Pairs arguments with the OpDef's parameters: by name first, and what is left by kind and order."""

    def __init__(self, operator: Operator, arguments: Sequence[tuple[str, str]], inplace: bool) -> None:
        self._operator, self._arguments, self._inplace = operator, arguments, inplace
        self._outputs = () if inplace else operator.outputs
        self._paired: dict[int, Source] = {}

    def match(self, in_order: bool) -> tuple[tuple[tuple[str, Source], ...], tuple[Source, ...]]:
        inputs, attributes = self._operator.inputs, self._operator.attributes
        for group in (inputs, attributes, self._outputs):
            self._pair(group, lambda name, source: _plain(name) == _plain(source.name))
        self._pair(self._outputs, lambda name, source: _plain(name) == folded(source.name) + "out")
        self._pair(inputs[:1], lambda name, _: _plain(name) in _FIRST_INPUT)
        self._pair(self._outputs, lambda name, _: bool(_OUTPUT.fullmatch(name)))
        if in_order:
            self._pair_in_order()
        # What is the last of its kind on both sides. An output that is also an input needs no argument of its own.
        read = {parameter.name for parameter in inputs}
        sources: tuple[Source, ...] = (*inputs, *attributes, *(item for item in self._outputs if item.name not in read))
        self._pair(sources, lambda *_: True)
        if extra := [self._arguments[place][0] for place in self._free_places()]:
            raise UncertainError(f"it is not certain what in the OpDef {_quoted(extra)} would stand for")
        left_out = self._free(sources)
        if needed := [source.name for source in left_out if not self._can_be_left_out(source)]:
            raise UncertainError(f"it has no argument for {_quoted(needed)}")
        if self._inplace and (self._paired.get(0) is not inputs[0] or self._arguments[0][1] != "aclTensor"):
            raise UncertainError("its first argument is not the OpDef's first input")
        pairs = tuple((kind, self._paired[place]) for place, (_, kind) in enumerate(self._arguments))
        return pairs, tuple(left_out)

    def _free_places(self) -> list[int]:
        return [place for place in range(len(self._arguments)) if place not in self._paired]

    def _free(self, sources: Iterable[Source]) -> list[Source]:
        # By identity, since an output that is also an input equals it.
        return [source for source in sources if not any(source is taken for taken in self._paired.values())]

    def _is_output(self, source: Source) -> bool:
        return any(source is output for output in self._outputs)

    def _can_be_left_out(self, source: Source) -> bool:
        if isinstance(source, Attribute):
            return source.default is not None and not source.required
        return source.presence == "optional" and not self._is_output(source)

    def _pair(self, sources: Iterable[Source], agree: Callable[[str, Source], bool]) -> None:
        """Where an argument and a parameter suit each other, and neither suits another."""
        suited = [
            (place, source)
            for place in self._free_places()
            for source in self._free(sources)
            if self._fits(place, source) and agree(self._arguments[place][0], source)
        ]
        for place, source in suited:
            if sum(other == place or rival is source for other, rival in suited) == 1:
                self._paired[place] = source

    def _pair_in_order(self) -> None:
        """Tensors keep the OpDef's order, inputs first, unless the names show that this function has another."""
        sources = [*self._operator.inputs, *self._outputs]
        attributes = self._free(self._operator.attributes)

        def is_operand(place: int, kind: str) -> bool:
            if place in self._paired:
                return isinstance(self._paired[place], Parameter)
            return "Tensor" in kind or (kind == "aclScalar" and not any(self._fits(place, item) for item in attributes))

        places = [place for place, (_, kind) in enumerate(self._arguments) if is_operand(place, kind)]
        if len(places) < len(sources):  # some input comes as a scalar or an array, or not at all
            taken = [self._paired.get(place) for place in places]
            sources = [item for item in sources if item.passing == "tensor" or any(item is other for other in taken)]
        pairs = list(zip(places, sources, strict=False))
        if len(places) == len(sources) and all(
            self._paired.get(place, source) is source and self._fits(place, source) for place, source in pairs
        ):
            self._paired.update(pairs)

    def _fits(self, place: int, source: Source) -> bool:
        name, kind = self._arguments[place]
        if isinstance(source, Attribute):
            if kind == "aclDataType" and len(self._operator.outputs) != 1:
                return False
            return kind in _ATTRIBUTE_TYPES.get(source.kind, ())
        if source.presence == "dynamic":
            return kind == "aclTensorList"
        if self._is_output(source):
            return kind == "aclTensor"
        if source.passing == "scalar_list":
            return kind == "aclScalarList"
        integers = all("int" in dtype.name for dtype in source.dtypes)
        if kind in NUMBERS:
            return _plain(name) == _plain(source.name) and (integers or kind in ("float", "double"))
        if kind in ARRAYS:
            return source.passing != "scalar" and integers == (kind == "aclIntArray")
        return kind in ("aclTensor", "aclScalar")


def _quoted(names: Iterable[str]) -> str:
    return " and ".join(f"'{name}'" for name in names)

"""The test specification: the keys of op.yaml that steer --verify and --profile, and change nothing that ships."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from opsmath.base.dtypes import BY_NAME
from opsmath.operator.model import MAX_RANK, AttrValue, Operator, Shape, is_of_kind
from opsmath.operator.op_yaml import Places, Reader, parse_number


@dataclass(frozen=True)
class Example:
    """One call that --verify makes in every dtype row."""

    shapes: Mapping[str, Shape | tuple[Shape, ...]] = field(default_factory=dict)  # several for a dynamic parameter
    values: Mapping[str, AttrValue] = field(default_factory=dict)
    attributes: Mapping[str, AttrValue] = field(default_factory=dict)


@dataclass(frozen=True)
class Spec:
    reference: str | None = None  # "numpy.floor"
    tolerance: Mapping[str, float] = field(default_factory=dict, hash=False)  # in ULP, by the output's dtype
    absolute_tolerance: Mapping[str, float] = field(default_factory=dict, hash=False)
    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict, hash=False)  # of inputs and attributes
    values: Mapping[str, AttrValue] = field(default_factory=dict, hash=False)  # of constant inputs
    attributes: Mapping[str, tuple[AttrValue, ...]] = field(default_factory=dict, hash=False)  # the values to try
    ranks: tuple[int, ...] = tuple(range(MAX_RANK + 1))
    empty: bool = True
    broadcast: bool = False
    derive_shapes: bool = True
    examples: tuple[Example, ...] = field(default=(), hash=False)


def read_spec(path: Path, operator: Operator) -> Spec:
    """The defaults where there is no such file."""
    if not path.is_file():
        return Spec()
    reader = _SpecReader(path)
    spec = reader.spec()
    if not spec.derive_shapes and not spec.examples:
        raise reader.places.mistake(
            ("derive_shapes",), "without derived shapes there is nothing to run; add 'examples'"
        )
    _check(spec, operator, reader.places)
    return spec


def _check(spec: Spec, operator: Operator, places: Places) -> None:
    """Refuse keys that name what the OpDef lacks, or that do not fit it."""
    inputs = [parameter.name for parameter in operator.inputs]
    kinds = {attribute.name: attribute.kind for attribute in operator.attributes}
    known = {
        "ranges": ("input or numeric attribute", inputs + [name for name in kinds if kinds[name] in ("int", "float")]),
        "values": ("input", inputs),
        "attributes": ("attribute", list(kinds)),
        "shapes": ("input or output", [parameter.name for parameter in operator.tensors]),
    }
    for keys in places.lines:
        if len(keys) in (2, 4) and keys[-2] in known:
            what, names = known[keys[-2]]
            if keys[-1] not in names:
                has = f"it has {', '.join(names)}" if names else "it has none"
                raise places.mistake(keys, f"{operator.type} has no {what} '{keys[-1]}'; {has}")

    tried: dict[tuple[str, ...], tuple[AttrValue, ...]] = {("attributes", k): v for k, v in spec.attributes.items()}
    for index, example in enumerate(spec.examples):
        tried |= {("examples", str(index), "attributes", name): (value,) for name, value in example.attributes.items()}
    for keys, values in tried.items():
        kind = kinds[keys[-1]]
        for value in values:
            if not is_of_kind(value, kind):
                hint = "; give a list of lists, one for each value to try" if len(keys) == 2 and "list" in kind else ""
                raise places.mistake(keys, f"attribute '{keys[-1]}' is of type {kind}, and {value!r} is not{hint}")


class _SpecReader(Reader):
    def spec(self) -> Spec:
        keys = self.read(
            {
                "reference": self._reference,
                "tolerance": self._per_dtype,
                "absolute_tolerance": self._per_dtype,
                "ranges": lambda node: self.mapping(node, self._range),
                "values": lambda node: self.mapping(node, self._numbers),
                "attributes": lambda node: self.mapping(node, self._choices),
                "ranks": self._ranks,
                "empty": self.flag,
                "broadcast": self.flag,
                "derive_shapes": self.flag,
                "examples": self._examples,
            }
        )
        return Spec(**keys)

    def _reference(self, node: yaml.Node) -> str:
        wanted = "module.function, such as numpy.floor"
        name = self.text(node, wanted)
        return name if "." in name and all(map(str.isidentifier, name.split("."))) else self.wrong(node, wanted)

    def _per_dtype(self, node: yaml.Node) -> dict[str, float]:
        def amount(item: yaml.Node) -> float:
            return self.number(item, "a number that is 0 or more", lambda number: number >= 0)

        if isinstance(node, yaml.MappingNode):
            return self.mapping(node, amount, BY_NAME)
        return dict.fromkeys(BY_NAME, amount(node))

    def _range(self, node: yaml.Node) -> tuple[float, float]:
        ends = self.sequence(node, lambda end: self.number(end, "numbers", lambda number: not math.isnan(number)))
        if len(ends) != 2 or ends[0] > ends[1]:
            self.fail(node, f"{'.'.join(self.keys)} takes [lowest, highest], not {list(ends)}")
        return ends[0], ends[1]

    def _ranks(self, node: yaml.Node) -> tuple[int, ...]:
        ranks = self.sequence(node, lambda item: self.whole(item, "ranks", MAX_RANK))
        return tuple(sorted(set(ranks))) or self.fail(node, "ranks takes at least one rank")

    def _value(self, node: yaml.Node, depth: int = 0) -> AttrValue:
        if isinstance(node, yaml.SequenceNode):
            if depth == MAX_RANK:
                self.fail(node, f"nested more than {MAX_RANK} lists deep")
            return self.sequence(node, lambda item: self._value(item, depth + 1))
        text = self.text(node, "a number, true or false, text or a list")
        if getattr(node, "style", None):
            return str(node.value)
        number = parse_number(text)
        return number if number is not None else {"true": True, "false": False}.get(text.lower(), text)

    def _numbers(self, node: yaml.Node) -> AttrValue:
        def shape_of(value: AttrValue) -> Shape:
            if isinstance(value, str):
                self.fail(node, f"{'.'.join(self.keys)} takes numbers, not {value!r}")
            if not isinstance(value, tuple):
                return ()
            inner = {shape_of(item) for item in value} or {()}
            if len(inner) > 1:
                self.fail(node, f"the rows of {'.'.join(self.keys)} differ in length")
            return (len(value), *inner.pop())

        value = self._value(node)
        shape_of(value)
        return value

    def _choices(self, node: yaml.Node) -> tuple[AttrValue, ...]:
        value = self._value(node)
        choices = value if isinstance(value, tuple) else (value,)
        return choices or self.fail(node, f"{'.'.join(self.keys)} takes at least one value")

    def _shape(self, node: yaml.Node) -> Shape:
        shape = self.sequence(node, lambda item: self.whole(item, "dimensions", 2**31))
        return shape if len(shape) <= MAX_RANK else self.fail(node, f"a shape has at most {MAX_RANK} dimensions")

    def _shapes(self, node: yaml.Node) -> Shape | tuple[Shape, ...]:
        several = isinstance(node, yaml.SequenceNode) and node.value and isinstance(node.value[0], yaml.SequenceNode)
        return self.sequence(node, self._shape) if several else self._shape(node)

    def _examples(self, node: yaml.Node) -> tuple[Example, ...]:
        examples = []
        for index, item in enumerate(self.sequence(node, lambda item: item)):
            self.keys = ("examples", str(index))
            keys = self.record(
                item,
                shapes=lambda node: self.mapping(node, self._shapes),
                values=lambda node: self.mapping(node, self._numbers),
                attributes=lambda node: self.mapping(node, self._value),
            )
            examples.append(Example(**keys))
        return tuple(examples)

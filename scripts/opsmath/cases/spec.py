"""The test specification: the keys of op.yaml that steer --verify and --profile, and change nothing that ships."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import yaml

from opsmath.base.dtypes import BY_NAME
from opsmath.cases.relations import (
    ANY_AXES,
    Index,
    Pattern,
    filled,
    free_ranks,
    names_in,
    summed_names,
    transposed,
    usual_lengths,
)
from opsmath.operator.model import MAX_RANK, AttrValue, Operator, Shape, is_of_kind
from opsmath.operator.op_yaml import Places, Reader, parse_number


@dataclass(frozen=True)
class Example:
    """One call that --verify makes in every dtype row: one that must work, or one that must be refused."""

    shapes: Mapping[str, Shape | tuple[Shape, ...]] = field(default_factory=dict)  # several for a dynamic parameter
    values: Mapping[str, AttrValue] = field(default_factory=dict)
    attributes: Mapping[str, AttrValue] = field(default_factory=dict)
    dtypes: Mapping[str, str] = field(default_factory=dict)  # of a call that must be refused, in place of the row's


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
    shapes: Mapping[str, tuple[Pattern, ...]] = field(default_factory=dict, hash=False)  # several for a list
    transposes: Mapping[str, str] = field(default_factory=dict, hash=False)  # the attribute that turns each input
    indexes: Mapping[str, Index] = field(default_factory=dict, hash=False)
    refused: tuple[Example, ...] = field(default=(), hash=False)
    unreachable_keys: Mapping[int, str] = field(default_factory=dict, hash=False)  # and why
    example_is_derived: bool = False  # op.yaml gives none, and the only one follows from `shapes`

    @property
    def summed(self) -> list[str]:
        """The named axes over which it sums, if its shapes are those of a matrix product."""
        return summed_names(self.shapes)

    @property
    def usual_axes(self) -> Shape:
        """What ANY_AXES stands for in the first call: two axes, or as near to that as `ranks` allows."""
        rank = min(free_ranks(self.shapes, self.ranks, MAX_RANK), key=lambda rank: abs(rank - 2))
        return (2, 2, 2, 2, 2, 2, 3, 5)[MAX_RANK - rank :]


def read_spec(path: Path, operator: Operator) -> Spec:
    """The defaults where there is no such file."""
    if not path.is_file():
        return Spec()
    reader = _SpecReader(path)
    spec = reader.spec()
    if spec.shapes and not free_ranks(spec.shapes, spec.ranks, MAX_RANK):
        raise reader.places.mistake(("shapes",), f"no shape of this form has one of the ranks {list(spec.ranks)}")
    if not spec.derive_shapes and not spec.examples and not spec.shapes:
        raise reader.places.mistake(
            ("derive_shapes",), "without derived shapes there is nothing to run; add 'examples' or 'shapes'"
        )
    _check(spec, operator, reader.places)
    _check_relations(spec, operator, reader.places)
    return _with_usual_example(spec, operator) if spec.shapes else spec


def _with_usual_example(spec: Spec, operator: Operator) -> Spec:
    """Whatever needs one call that works takes the first example."""
    lengths = usual_lengths(names_in(spec.shapes))
    shapes = {
        name: tuple(filled(each, spec.usual_axes, lengths) for each in group) for name, group in spec.shapes.items()
    }
    usually = {a.name: spec.attributes.get(a.name, (a.default,))[0] for a in operator.attributes}
    shapes |= {name: tuple(map(transposed, shapes[name])) for name, flag in spec.transposes.items() if usually[flag]}
    lists = [p.name for p in operator.tensors if p.presence == "dynamic" and len(shapes.get(p.name, ())) == 1]
    shapes |= {name: shapes[name] * 2 for name in lists}
    usual = Example({name: group if len(group) > 1 else group[0] for name, group in shapes.items()})
    return replace(spec, derive_shapes=False, examples=spec.examples or (usual,), example_is_derived=not spec.examples)


def _check_relations(spec: Spec, operator: Operator, places: Places) -> None:
    inputs = {parameter.name: parameter for parameter in operator.inputs}
    tensors = [name for name in inputs if inputs[name].passing == "tensor"]
    holders = [*(a.name for a in operator.attributes if a.kind == "int"), *inputs]
    for name, index in spec.indexes.items():
        keys = ("indexes", name)
        if index.into not in tensors or index.into == name:
            others = ", ".join(other for other in tensors if other != name) or "none"
            raise places.mistake(keys, f"'{name}' cannot index '{index.into}'; the other tensors are {others}")
        if isinstance(index.axis, str) and index.axis not in holders:
            raise places.mistake(keys, f"{operator.type} has no integer attribute or input '{index.axis}' for the axis")
        if name in spec.ranges or name in spec.values:
            raise places.mistake(keys, f"'{name}' is an index, so leave it out of 'ranges' and 'values'")
    for name, flag in spec.transposes.items():
        keys = ("transposes", name)
        if flag not in (a.name for a in operator.attributes if a.kind == "bool"):
            raise places.mistake(keys, f"{operator.type} has no bool attribute '{flag}'")
        if any(len(pattern) < 2 or ANY_AXES in pattern[-2:] for pattern in spec.shapes.get(name, ((),))):
            raise places.mistake(keys, f"to transpose '{name}', give it a pattern in 'shapes' that ends in two axes")
    lists = [parameter.name for parameter in operator.tensors if parameter.presence == "dynamic"]
    for name, group in spec.shapes.items():
        if len(group) > 1 and name not in lists:
            raise places.mistake(("shapes", name), f"'{name}' is one tensor, so it takes one shape")


def _check(spec: Spec, operator: Operator, places: Places) -> None:
    """Refuse keys that name what the OpDef lacks, or that do not fit it."""
    inputs = [parameter.name for parameter in operator.inputs]
    kinds = {attribute.name: attribute.kind for attribute in operator.attributes}
    known = {
        "ranges": ("input or numeric attribute", inputs + [name for name in kinds if kinds[name] in ("int", "float")]),
        "values": ("input", inputs),
        "attributes": ("attribute", list(kinds)),
        **dict.fromkeys(("indexes", "transposes"), ("input", inputs)),
        **dict.fromkeys(("shapes", "dtypes"), ("input or output", [parameter.name for parameter in operator.tensors])),
    }
    for keys in places.lines:
        if len(keys) == (4 if keys[0] in ("examples", "refused") else 2) and keys[-2] in known:
            what, names = known[keys[-2]]
            if keys[-1] not in names:
                has = f"it has {', '.join(names)}" if names else "it has none"
                raise places.mistake(keys, f"{operator.type} has no {what} '{keys[-1]}'; {has}")

    tried: dict[tuple[str, ...], tuple[AttrValue, ...]] = {("attributes", k): v for k, v in spec.attributes.items()}
    for key, calls in (("examples", spec.examples), ("refused", spec.refused)):
        for index, call in enumerate(calls):
            tried |= {(key, str(index), "attributes", name): (value,) for name, value in call.attributes.items()}
    for keys, values in tried.items():
        kind = kinds[keys[-1]]
        for value in values:
            if not is_of_kind(value, kind):
                hint = "; give a list of lists, one for each value to try" if len(keys) == 2 and "list" in kind else ""
                raise places.mistake(keys, f"attribute '{keys[-1]}' is of type {kind}, and {value!r} is not{hint}")


def _is_nested(node: yaml.Node) -> bool:
    return isinstance(node, yaml.SequenceNode) and any(isinstance(item, yaml.SequenceNode) for item in node.value[:1])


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
                "shapes": lambda node: self.mapping(node, self._patterns),
                "transposes": lambda node: self.mapping(node, lambda item: self.text(item, "a bool attribute")),
                "indexes": lambda node: self.mapping(node, self._index),
                "refused": lambda node: self._examples(node, dtypes=self._dtypes),
                "unreachable_keys": self._reasons,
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
        return self.sequence(node, self._shape) if _is_nested(node) else self._shape(node)

    def _axis(self, node: yaml.Node) -> int | str:
        wanted = f"lengths, names and one {ANY_AXES}"
        text = self.text(node, wanted).replace("\N{HORIZONTAL ELLIPSIS}", ANY_AXES)
        if text == ANY_AXES or text.isidentifier():
            return text
        return int(self.number(node, wanted, lambda number: type(number) is int and 0 <= number <= 2**31))

    def _pattern(self, node: yaml.Node) -> Pattern:
        pattern = self.sequence(node, self._axis)
        if pattern.count(ANY_AXES) > 1 or len(pattern) - pattern.count(ANY_AXES) > MAX_RANK:
            self.fail(node, f"a shape has at most {MAX_RANK} dimensions, and at most one {ANY_AXES}")
        return pattern

    def _patterns(self, node: yaml.Node) -> tuple[Pattern, ...]:
        return self.sequence(node, self._pattern) if _is_nested(node) else (self._pattern(node),)

    def _index(self, node: yaml.Node) -> Index:
        def axis(item: yaml.Node) -> int | str:
            wanted = f"a number from -{MAX_RANK} to {MAX_RANK - 1}, or the name of an attribute or input"
            if (text := self.text(item, wanted)).isidentifier():
                return text
            return int(self.number(item, wanted, lambda number: number in range(-MAX_RANK, MAX_RANK)))

        keys = self.record(node, into=lambda item: self.text(item, "an input"), axis=axis, negative=self.flag)
        return Index(**keys) if "into" in keys else self.fail(node, "say what it indexes, as in {into: x, axis: 0}")

    def _dtypes(self, node: yaml.Node) -> dict[str, str]:
        return self.mapping(node, lambda item: self.dtype(item).name)

    def _reasons(self, node: yaml.Node) -> dict[int, str]:
        reasons = self.mapping(
            node, lambda item: " ".join(self.text(item, "the reason why no call reaches it").split())
        )
        keys = {text: parse_number(text) for text in reasons}
        for text, key in keys.items():
            if type(key) is not int or not 0 <= key < 2**64:
                raise self.places.mistake((*self.keys, text), f"'{text}' is no tiling key; write its number")
        return {int(keys[text] or 0): reason for text, reason in reasons.items()}

    def _examples(self, node: yaml.Node, **more: Callable[[yaml.Node], Any]) -> tuple[Example, ...]:
        (key,), examples = self.keys, []
        for index, item in enumerate(self.sequence(node, lambda item: item)):
            self.keys = (key, str(index))
            keys = self.record(
                item,
                shapes=lambda node: self.mapping(node, self._shapes),
                values=lambda node: self.mapping(node, self._numbers),
                attributes=lambda node: self.mapping(node, self._value),
                **more,
            )
            examples.append(Example(**keys))
        return tuple(examples)

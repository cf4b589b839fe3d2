"""op.yaml: what an OpDef cannot say about its operator."""

import difflib
import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

import yaml

from opsmath.dtypes import BY_NAME, DType
from opsmath.errors import UsageError
from opsmath.files import UNREADABLE, read_users_text

if TYPE_CHECKING:
    from opsmath.model import Operator

AttrValue = int | float | bool | str | tuple["AttrValue", ...]
Shape = tuple[int, ...]

MAX_RANK = 8
MAX_BYTES = 1 << 18
PACKAGED_KEYS = ("inplace", "passthrough", "auto_sync", "const_self_ref")
MAX_VALUES = 100_000  # counted with aliases expanded

_T = TypeVar("_T")
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class Example:
    """One call that --verify makes in every dtype row."""

    shapes: Mapping[str, Shape | tuple[Shape, ...]] = field(default_factory=dict)  # several for a dynamic parameter
    values: Mapping[str, AttrValue] = field(default_factory=dict)
    attributes: Mapping[str, AttrValue] = field(default_factory=dict)


@dataclass(frozen=True)
class Settings:
    """The keys of op.yaml. Those in PACKAGED_KEYS shape the package; the others are for --verify."""

    inplace: bool = False  # also aclnnInplace<Op>, in which the first input is the first output
    passthrough: tuple[DType, ...] = ()  # dtypes for which the output is a copy of the input
    auto_sync: bool = True
    const_self_ref: bool = False  # as a few of CANN's built-ins declare their in-place entry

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

    path: Path | None = field(default=None, compare=False, repr=False)
    # Where each key stands: ("ranges", "x") is on line 4.
    lines: Mapping[tuple[str, ...], int] = field(default_factory=dict, compare=False, repr=False)

    def mistake(self, keys: tuple[str, ...], message: str) -> UsageError:
        return UsageError(f"{self.path}:{self.lines[keys]}: {message}")


def read_settings(path: Path) -> Settings:
    """The defaults where there is no such file."""
    if not path.is_file():
        return Settings()
    if path.stat().st_size > MAX_BYTES:
        raise UsageError(f"{path}: larger than the limit of {MAX_BYTES // 1024} KiB")
    text = read_users_text(path).replace("\N{NO-BREAK SPACE}", " ")  # as pasted from a web page
    try:
        root = yaml.compose(text, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        hint = "; indent with spaces, not tabs" if "'\\t'" in str(error.problem) else ""
        raise UsageError(f"{path}:{mark.line + 1 if mark else 1}: not valid YAML: {error.problem}{hint}") from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise UsageError(f"{path}:{line}: not valid YAML: it holds the character U+{error.character:04X}") from None
    except RecursionError:
        raise UsageError(f"{path}: nested more than {MAX_RANK} lists deep") from None
    return _Reader(path).settings(root)


def check_settings(operator: "Operator") -> None:
    """Refuse settings that name what the OpDef lacks, or that do not fit it."""
    settings = operator.settings
    inputs = [parameter.name for parameter in operator.inputs]
    kinds = {attribute.name: attribute.kind for attribute in operator.attributes}
    known = {
        "ranges": ("input or numeric attribute", inputs + [name for name in kinds if kinds[name] in ("int", "float")]),
        "values": ("input", inputs),
        "attributes": ("attribute", list(kinds)),
        "shapes": ("input or output", [parameter.name for parameter in operator.tensors]),
    }
    for keys in settings.lines:
        if len(keys) in (2, 4) and keys[-2] in known:
            what, names = known[keys[-2]]
            if keys[-1] not in names:
                has = f"it has {', '.join(names)}" if names else "it has none"
                raise settings.mistake(keys, f"{operator.type} has no {what} '{keys[-1]}'; {has}")

    tried: dict[tuple[str, ...], tuple[AttrValue, ...]] = {("attributes", k): v for k, v in settings.attributes.items()}
    for index, example in enumerate(settings.examples):
        tried |= {("examples", str(index), "attributes", name): (value,) for name, value in example.attributes.items()}
    for keys, values in tried.items():
        kind = kinds[keys[-1]]
        for value in values:
            if not is_of_kind(value, kind):
                hint = "; give a list of lists, one for each value to try" if len(keys) == 2 and "list" in kind else ""
                raise settings.mistake(keys, f"attribute '{keys[-1]}' is of type {kind}, and {value!r} is not{hint}")

    for key in ("inplace", "passthrough"):
        if getattr(settings, key) and (key,) in settings.lines and not (operator.inputs and operator.outputs):
            raise settings.mistake((key,), f"'{key}' needs an input and an output, which {operator.type} lacks")


def is_of_kind(value: object, kind: str) -> bool:
    """Whether an attribute of this kind ("int", "list_float") can take the value."""
    if kind.startswith("list_"):
        return isinstance(value, tuple | list) and all(is_of_kind(item, kind.removeprefix("list_")) for item in value)
    if kind == "int":
        return type(value) is int and -(2**63) <= value < 2**63
    return type(value) in {"float": (int, float), "bool": (bool,), "string": (str,)}[kind]


def settings_to_json(settings: Settings) -> dict[str, Any]:
    """The part that a package keeps, so that editing a tolerance rebuilds nothing."""
    stored = {key: getattr(settings, key) for key in PACKAGED_KEYS}
    return stored | {"passthrough": [dtype.name for dtype in settings.passthrough]}


def settings_from_json(stored: Mapping[str, Any]) -> Settings:
    return Settings(**{**stored, "passthrough": tuple(BY_NAME[name] for name in stored["passthrough"])})


class _Reader:
    """Reads YAML nodes instead of values, since nodes know their lines and keep repeated keys."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._keys: tuple[str, ...] = ()
        self._lines: dict[tuple[str, ...], int] = {}
        self._values_left = MAX_VALUES

    def settings(self, root: yaml.Node | None) -> Settings:
        if root is None or _is_blank(root):
            return Settings(path=self._path)
        keys = self._record(
            root,
            inplace=self._flag,
            passthrough=lambda node: tuple(dict.fromkeys(self._list(node, self._dtype))),
            auto_sync=self._flag,
            const_self_ref=self._flag,
            reference=self._reference,
            tolerance=self._per_dtype,
            absolute_tolerance=self._per_dtype,
            ranges=lambda node: self._mapping(node, self._range),
            values=lambda node: self._mapping(node, self._numbers),
            attributes=lambda node: self._mapping(node, self._choices),
            ranks=self._ranks,
            empty=self._flag,
            broadcast=self._flag,
            derive_shapes=self._flag,
            examples=self._examples,
        )
        settings = Settings(**keys, path=self._path, lines=self._lines)
        if not settings.derive_shapes and not settings.examples:
            raise settings.mistake(("derive_shapes",), "without derived shapes there is nothing to run; add 'examples'")
        return settings

    def _fail(self, node: yaml.Node, message: str) -> NoReturn:
        raise UsageError(f"{self._path}:{node.start_mark.line + 1}: {message}")

    def _wrong(self, node: yaml.Node, wanted: str) -> NoReturn:
        found = {"sequence": "a list", "mapping": "a mapping"}.get(getattr(node, "id", ""))
        found = found or ("nothing" if _is_blank(node) else repr(node.value[:60]))
        hint = "; write ':' and ',' as ASCII characters" if set(found) & set("\uff1a\uff0c") else ""
        self._fail(node, f"{'.'.join(self._keys) or 'the file'} takes {wanted}, not {found}{hint}")

    def _entries(self, node: yaml.Node, read: Callable[[str, yaml.Node], _T], known: Collection[str]) -> dict[str, _T]:
        """With `known`, keys are among those, in any letter case."""
        if not isinstance(node, yaml.MappingNode):
            self._wrong(node, "lines of the form 'key: value'")
        outer, entries = self._keys, {}
        for key_node, value_node in node.value:
            key = self._text(key_node, "names as keys")
            if known:
                key = self._choose(key_node, known, "key")
            if (*outer, key) in self._lines:
                self._fail(key_node, f"the key '{key}' is repeated; it is on line {self._lines[(*outer, key)]} too")
            self._keys = (*outer, key)
            self._lines[self._keys] = key_node.start_mark.line + 1
            entries[key] = read(key, value_node)
            self._keys = outer
        return entries

    def _record(self, node: yaml.Node, **readers: Callable[[yaml.Node], Any]) -> dict[str, Any]:
        return self._entries(node, lambda key, value: readers[key](value), readers)

    def _mapping(self, node: yaml.Node, read: Callable[[yaml.Node], _T], known: Collection[str] = ()) -> dict[str, _T]:
        return self._entries(node, lambda _, value: read(value), known)

    def _list(self, node: yaml.Node, read: Callable[[yaml.Node], _T]) -> tuple[_T, ...]:
        if not isinstance(node, yaml.SequenceNode):
            self._wrong(node, "a list in [brackets]")
        self._count(node)
        return tuple(read(item) for item in node.value)

    def _count(self, node: yaml.Node) -> None:
        self._values_left -= 1 + (len(node.value) if isinstance(node, yaml.SequenceNode) else 0)
        if self._values_left < 0:
            self._fail(node, f"the file holds more than the limit of {MAX_VALUES} values")

    def _text(self, node: yaml.Node, wanted: str) -> str:
        if not isinstance(node, yaml.ScalarNode) or _is_blank(node):
            self._wrong(node, wanted)
        if UNREADABLE in node.value:
            self._fail(node, "this is not UTF-8 text; save the file as UTF-8")
        self._count(node)
        return str(node.value).strip()

    def _choose(self, node: yaml.Node, known: Collection[str], what: str) -> str:
        name = self._text(node, f"a {what}")
        if name.lower() not in known:
            close = difflib.get_close_matches(name.lower(), known, n=1, cutoff=0.7)
            advice = f"did you mean '{close[0]}'?" if close else f"choose from {', '.join(known)}"
            self._fail(node, f"unknown {what} '{name}'; {advice}")
        return name.lower()

    def _flag(self, node: yaml.Node) -> bool:
        flag = _FLAGS.get(self._text(node, "true or false").lower())
        return self._wrong(node, "true or false") if flag is None else flag

    def _dtype(self, node: yaml.Node) -> DType:
        return BY_NAME[self._choose(node, BY_NAME, "dtype")]

    def _number(self, node: yaml.Node, wanted: str, fits: Callable[[float], bool] = lambda _: True) -> float:
        number = _parse_number(self._text(node, wanted))
        return number if number is not None and fits(number) else self._wrong(node, wanted)

    def _whole(self, node: yaml.Node, what: str, most: int) -> int:
        return int(self._number(node, f"{what} from 0 to {most}", lambda n: type(n) is int and 0 <= n <= most))

    def _reference(self, node: yaml.Node) -> str:
        wanted = "module.function, such as numpy.floor"
        name = self._text(node, wanted)
        return name if "." in name and all(map(str.isidentifier, name.split("."))) else self._wrong(node, wanted)

    def _per_dtype(self, node: yaml.Node) -> dict[str, float]:
        def amount(item: yaml.Node) -> float:
            return self._number(item, "a number that is 0 or more", lambda number: number >= 0)

        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, amount, BY_NAME)
        return dict.fromkeys(BY_NAME, amount(node))

    def _range(self, node: yaml.Node) -> tuple[float, float]:
        ends = self._list(node, lambda end: self._number(end, "numbers", lambda number: not math.isnan(number)))
        if len(ends) != 2 or ends[0] > ends[1]:
            self._fail(node, f"{'.'.join(self._keys)} takes [lowest, highest], not {list(ends)}")
        return ends[0], ends[1]

    def _ranks(self, node: yaml.Node) -> tuple[int, ...]:
        ranks = self._list(node, lambda item: self._whole(item, "ranks", MAX_RANK))
        return tuple(sorted(set(ranks))) or self._fail(node, "ranks takes at least one rank")

    def _value(self, node: yaml.Node, depth: int = 0) -> AttrValue:
        if isinstance(node, yaml.SequenceNode):
            if depth == MAX_RANK:
                self._fail(node, f"nested more than {MAX_RANK} lists deep")
            return self._list(node, lambda item: self._value(item, depth + 1))
        text = self._text(node, "a number, true or false, text or a list")
        if getattr(node, "style", None):
            return str(node.value)
        number = _parse_number(text)
        return number if number is not None else {"true": True, "false": False}.get(text.lower(), text)

    def _numbers(self, node: yaml.Node) -> AttrValue:
        def shape_of(value: AttrValue) -> Shape:
            if isinstance(value, str):
                self._fail(node, f"{'.'.join(self._keys)} takes numbers, not {value!r}")
            if not isinstance(value, tuple):
                return ()
            inner = {shape_of(item) for item in value} or {()}
            if len(inner) > 1:
                self._fail(node, f"the rows of {'.'.join(self._keys)} differ in length")
            return (len(value), *inner.pop())

        value = self._value(node)
        shape_of(value)
        return value

    def _choices(self, node: yaml.Node) -> tuple[AttrValue, ...]:
        value = self._value(node)
        choices = value if isinstance(value, tuple) else (value,)
        return choices or self._fail(node, f"{'.'.join(self._keys)} takes at least one value")

    def _shape(self, node: yaml.Node) -> Shape:
        shape = self._list(node, lambda item: self._whole(item, "dimensions", 2**31))
        return shape if len(shape) <= MAX_RANK else self._fail(node, f"a shape has at most {MAX_RANK} dimensions")

    def _shapes(self, node: yaml.Node) -> Shape | tuple[Shape, ...]:
        several = isinstance(node, yaml.SequenceNode) and node.value and isinstance(node.value[0], yaml.SequenceNode)
        return self._list(node, self._shape) if several else self._shape(node)

    def _examples(self, node: yaml.Node) -> tuple[Example, ...]:
        examples = []
        for index, item in enumerate(self._list(node, lambda item: item)):
            self._keys = ("examples", str(index))
            keys = self._record(
                item,
                shapes=lambda node: self._mapping(node, self._shapes),
                values=lambda node: self._mapping(node, self._numbers),
                attributes=lambda node: self._mapping(node, self._value),
            )
            examples.append(Example(**keys))
        return tuple(examples)


def _is_blank(node: yaml.Node) -> bool:
    return node.tag == "tag:yaml.org,2002:null"


def _parse_number(text: str) -> float | None:
    """Unlike YAML 1.1, this takes 1e-3 for a number."""
    for parse in (int, lambda text: int(text, 0), float):
        try:
            return parse(text)
        except ValueError:
            continue
    return {".inf": math.inf, "+.inf": math.inf, "-.inf": -math.inf, ".nan": math.nan}.get(text.lower())

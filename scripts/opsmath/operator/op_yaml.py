"""Reading op.yaml. Its keys make two records: the contract, and the test specification."""

import difflib
import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import yaml

from opsmath.base.dtypes import BY_NAME, DType
from opsmath.base.errors import UsageError
from opsmath.base.files import users_text
from opsmath.operator.model import MAX_RANK

FILE_NAME = "op.yaml"
CONTRACT_KEYS = (
    "inplace",
    "passthrough",
    "passthrough_within",
    "auto_sync",
    "const_self_ref",
    "entries",
    "entry_name",
    "promote",
)
TEST_KEYS = (
    *("reference", "tolerance", "absolute_tolerance", "ranges", "values", "attributes"),
    *("ranks", "empty", "broadcast", "derive_shapes", "examples", "shapes", "transposes", "indexes"),
    *("refused", "unreachable_keys"),
)

MAX_BYTES = 1 << 18
MAX_VALUES = 100_000  # counted with aliases expanded

_T = TypeVar("_T")
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class Places:
    """Where each key of a file stands: ("ranges", "x") is on line 4."""

    path: Path
    lines: dict[tuple[str, ...], int] = field(default_factory=dict)

    def mistake(self, keys: tuple[str, ...], message: str) -> UsageError:
        return UsageError(f"{self.path}:{self.lines[keys]}: {message}")


def compose(path: Path) -> yaml.Node | None:
    if path.stat().st_size > MAX_BYTES:
        raise UsageError(f"{path}: larger than the limit of {MAX_BYTES // 1024} KiB")
    # A web page leaves no-break spaces, and UTF-16 without a BOM leaves NULs.
    text = users_text(path.read_bytes()).replace("\N{NO-BREAK SPACE}", " ").replace("\0", "")
    try:
        root: yaml.Node | None = yaml.compose(text, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        hint = "; indent with spaces, not tabs" if "'\\t'" in str(error.problem) else ""
        raise UsageError(f"{path}:{mark.line + 1 if mark else 1}: not valid YAML: {error.problem}{hint}") from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise UsageError(f"{path}:{line}: not valid YAML: it holds the character U+{error.character:04X}") from None
    except RecursionError:
        raise UsageError(f"{path}: nested more than {MAX_RANK} lists deep") from None
    return None if root is None or _is_blank(root) else root


class Reader:
    """Reads YAML nodes instead of values, since nodes know their lines and keep repeated keys."""

    def __init__(self, path: Path) -> None:
        self.places = Places(path)
        self.keys: tuple[str, ...] = ()
        self._values_left = MAX_VALUES

    def read(self, readers: Mapping[str, Callable[[yaml.Node], Any]]) -> dict[str, Any]:
        """The values of the keys that have a reader. The other record's keys are passed over."""
        if (root := compose(self.places.path)) is None:
            return {}
        nodes = self.mapping(root, lambda node: node, (*CONTRACT_KEYS, *TEST_KEYS))
        values = {}
        for key in filter(readers.__contains__, nodes):
            self.keys = (key,)
            values[key] = readers[key](nodes[key])
        return values

    def fail(self, node: yaml.Node, message: str) -> NoReturn:
        raise UsageError(f"{self.places.path}:{node.start_mark.line + 1}: {message}")

    def wrong(self, node: yaml.Node, wanted: str) -> NoReturn:
        found = {"sequence": "a list", "mapping": "a mapping"}.get(getattr(node, "id", ""))
        found = found or ("nothing" if _is_blank(node) else repr(node.value[:60]))
        hint = "; write ':' and ',' as ASCII characters" if set(found) & set("\uff1a\uff0c") else ""
        self.fail(node, f"{'.'.join(self.keys) or 'the file'} takes {wanted}, not {found}{hint}")

    def _entries(self, node: yaml.Node, read: Callable[[str, yaml.Node], _T], known: Collection[str]) -> dict[str, _T]:
        """With `known`, keys are among those, in any letter case."""
        if not isinstance(node, yaml.MappingNode):
            self.wrong(node, "lines of the form 'key: value'")
        outer, entries = self.keys, {}
        for key_node, value_node in node.value:
            key = self.text(key_node, "names as keys")
            if known:
                key = self._choose(key_node, known, "key")
            if (*outer, key) in self.places.lines:
                self.fail(
                    key_node, f"the key '{key}' is repeated; it is on line {self.places.lines[(*outer, key)]} too"
                )
            self.keys = (*outer, key)
            self.places.lines[self.keys] = key_node.start_mark.line + 1
            entries[key] = read(key, value_node)
            self.keys = outer
        return entries

    def record(self, node: yaml.Node, **readers: Callable[[yaml.Node], Any]) -> dict[str, Any]:
        return self._entries(node, lambda key, value: readers[key](value), readers)

    def mapping(self, node: yaml.Node, read: Callable[[yaml.Node], _T], known: Collection[str] = ()) -> dict[str, _T]:
        return self._entries(node, lambda _, value: read(value), known)

    def sequence(self, node: yaml.Node, read: Callable[[yaml.Node], _T]) -> tuple[_T, ...]:
        if not isinstance(node, yaml.SequenceNode):
            self.wrong(node, "a list in [brackets]")
        self._count(node)
        return tuple(read(item) for item in node.value)

    def _count(self, node: yaml.Node) -> None:
        self._values_left -= 1 + (len(node.value) if isinstance(node, yaml.SequenceNode) else 0)
        if self._values_left < 0:
            self.fail(node, f"the file holds more than the limit of {MAX_VALUES} values")

    def text(self, node: yaml.Node, wanted: str) -> str:
        if not isinstance(node, yaml.ScalarNode) or _is_blank(node):
            self.wrong(node, wanted)
        self._count(node)
        return str(node.value).strip()

    def _choose(self, node: yaml.Node, known: Collection[str], what: str) -> str:
        name = self.text(node, f"a {what}")
        if name.lower() not in known:
            close = difflib.get_close_matches(name.lower(), known, n=1, cutoff=0.7)
            advice = f"did you mean '{close[0]}'?" if close else f"choose from {', '.join(known)}"
            self.fail(node, f"unknown {what} '{name}'; {advice}")
        return name.lower()

    def flag(self, node: yaml.Node) -> bool:
        flag = _FLAGS.get(self.text(node, "true or false").lower())
        return self.wrong(node, "true or false") if flag is None else flag

    def dtype(self, node: yaml.Node) -> DType:
        return BY_NAME[self._choose(node, BY_NAME, "dtype")]

    def number(self, node: yaml.Node, wanted: str, fits: Callable[[float], bool] = lambda _: True) -> float:
        number = parse_number(self.text(node, wanted))
        return number if number is not None and fits(number) else self.wrong(node, wanted)

    def whole(self, node: yaml.Node, what: str, most: int) -> int:
        return int(self.number(node, f"{what} from 0 to {most}", lambda n: type(n) is int and 0 <= n <= most))


def _is_blank(node: yaml.Node) -> bool:
    return node.tag == "tag:yaml.org,2002:null"


def parse_number(text: str) -> float | None:
    """Unlike YAML 1.1, this takes 1e-3 for a number."""
    for parse in (int, lambda text: int(text, 0), float):
        try:
            return parse(text)
        except ValueError:
            continue
    return {".inf": math.inf, "+.inf": math.inf, "-.inf": -math.inf, ".nan": math.nan}.get(text.lower())

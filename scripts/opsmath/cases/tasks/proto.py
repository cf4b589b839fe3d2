"""A task's proto.yaml: what its operator takes and gives."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

import yaml

from opsmath.base.errors import UsageError
from opsmath.cases.cells import attribute_value, dtype_named, text_of
from opsmath.operator.model import Attribute, AttrKind, is_of_kind
from opsmath.operator.names import folded, snake_case
from opsmath.operator.op_yaml import Reader, compose, parse_number

PROTO, CASES, GOLDEN = "proto.yaml", "cases.csv", "golden.py"
HEADER = re.compile(r"^.*\binput.shape\b.*$", re.I | re.M)

_T = TypeVar("_T")
_KINDS: dict[str, AttrKind] = {
    **dict.fromkeys(("int", "int32", "int32t", "int64", "int64t"), "int"),
    **dict.fromkeys(("float", "float32", "double"), "float"),
    **dict.fromkeys(("str", "string"), "string"),
    **dict.fromkeys(("bool", "boolean"), "bool"),
    **dict.fromkeys(("listint", "intlist", "tensor"), "list_int"),  # the cases give a tensor's values as a list
    **dict.fromkeys(("listfloat", "floatlist"), "list_float"),
    **dict.fromkeys(("listbool", "boollist"), "list_bool"),
}


@dataclass(frozen=True)
class TaskTensor:
    name: str
    dtypes: tuple[str, ...]
    is_list: bool = False
    optional: bool = False
    compared: bool = True  # false for an output that has several right answers
    points_into: tuple[str, str] | None = None  # of an output of indices: the input, and the attribute with the axis


@dataclass(frozen=True)
class Task:
    folder: Path
    name: str  # "ArgMax"
    function: str  # of golden.py: "arg_max"
    inputs: tuple[TaskTensor, ...]
    outputs: tuple[TaskTensor, ...]
    attributes: tuple[Attribute, ...]
    category: str
    formula: str
    constraints: str
    cases: Path

    @property
    def golden(self) -> Path:
        return self.folder / GOLDEN

    def is_named(self, *names: str) -> bool:
        return not {folded(self.name), folded(self.function)}.isdisjoint(map(folded, names))


def task_at(path: Path) -> Task | None:
    """`path` is a task's folder, its proto.yaml, or a file of cases in it. None for any other file."""
    if path.is_dir() or path.name == PROTO:
        return read_task(path)
    if path.suffix.lower() in (".json", ".yaml") or not HEADER.search(text_of(path)):
        return None
    return replace(read_task(path.parent), cases=path)


def read_task(path: Path) -> Task:
    """`path` is its folder or its proto.yaml."""
    if not path.exists():
        raise UsageError(f"{path} does not exist")
    if not (file := path / PROTO if path.is_dir() else path).is_file():
        raise UsageError(
            f"{path} holds no {PROTO}; a task of cann-bench is a folder with {PROTO}, {CASES} and {GOLDEN}"
        )
    return _ProtoReader(file).task()


class _ProtoReader(Reader):
    """Keys that say nothing of a call are passed over."""

    def task(self) -> Task:
        path = self.places.path
        if (root := compose(path)) is None:
            raise UsageError(f"{path}: the file is empty")
        top = self._keys(root, "operator")["operator"]
        self.keys = ("operator",)
        keys = self._keys(top, "name", "inputs", "outputs")
        name = self.text(keys["name"], "a name")
        schema, category, formula, constraints = (
            self.text(keys[key], "text") if isinstance(keys.get(key), yaml.ScalarNode) else ""
            for key in ("schema", "category", "formula", "shape_support")
        )
        takes, _, gives = schema.partition("->")
        inputs = self._each(keys, "inputs", lambda node: self._tensor(node, takes))
        outputs = self._each(keys, "outputs", lambda node: self._tensor(node, gives))
        attributes = self._each(keys, "attrs", self._attribute)
        names = Counter([*(each.name for each in inputs), *(each.name for each in attributes)])
        if not (inputs and outputs):
            self.fail(top, "a task has at least one input and one output")
        for repeated in (name for name, count in names.items() if count > 1):
            self.fail(top, f"two inputs or attributes are named '{repeated}'")
        for unknown in (name for output in outputs for name in output.points_into or () if name not in names):
            self.fail(keys["outputs"], f"index_gather names '{unknown}', which is no input or attribute")
        function = found[1] if (found := re.search(r"(\w+)\s*\(", takes)) else re.sub(r"\W", "_", snake_case(name))
        folder = path.parent
        return Task(folder, name, function, inputs, outputs, attributes, category, formula, constraints, folder / CASES)

    def _keys(self, node: yaml.Node, *needed: str) -> dict[str, yaml.Node]:
        """Those that have a value, in lower case."""
        found = self.mapping(node, lambda value: value)
        keys = {key.lower(): value for key, value in found.items() if not value.tag.endswith(":null")}
        for missing in (key for key in needed if key not in keys):
            self.fail(node, f"the key '{missing}' is missing")
        return keys

    def _each(self, keys: dict[str, yaml.Node], key: str, read: Callable[[yaml.Node], _T]) -> tuple[_T, ...]:
        self.keys, items = ("operator", key), []
        for index, node in enumerate(self.sequence(keys[key], lambda item: item) if key in keys else ()):
            self.keys = ("operator", key, str(index))
            items.append(read(node))
        return tuple(items)

    def _tensor(self, node: yaml.Node, schema: str) -> TaskTensor:
        keys = self._keys(node, "name", "dtype")
        name, listed = self.text(keys["name"], "a name"), keys["dtype"]
        dtypes = self.sequence(listed, self._dtype) if isinstance(listed, yaml.SequenceNode) else (self._dtype(listed),)
        flags = {key: self.flag(keys[key]) for key in ("is_list", "optional", "compare") if key in keys}
        marks = found[1] if (found := re.search(rf"Tensor([\[\]?]*)\s+{re.escape(name)}\b", schema)) else ""
        points_into = None
        if "index_gather" in keys:
            self.keys += ("index_gather",)
            gather = self._keys(keys["index_gather"], "input", "dim_attr")
            points_into = self.text(gather["input"], "an input"), self.text(gather["dim_attr"], "an attribute")
        return TaskTensor(
            name,
            dtypes or self.fail(listed, f"'{name}' has no dtype"),
            flags.get("is_list", "[]" in marks),
            flags.get("optional", "?" in marks),
            flags.get("compare", True),
            points_into,
        )

    def _dtype(self, node: yaml.Node) -> str:
        try:
            return dtype_named(self.text(node, "a dtype"))
        except ValueError as error:
            self.fail(node, str(error))

    def _attribute(self, node: yaml.Node) -> Attribute:
        keys = self._keys(node, "name", "type")
        name, written = self.text(keys["name"], "a name"), self.text(keys["type"], "a type")
        kind = _KINDS.get(re.sub(r"[\W_]", "", written.lower().replace("[]", "list")))
        if kind is None:
            self.fail(keys["type"], f"unknown type {written!r}; choose from int, float, bool, str, int[] and float[]")
        attribute = Attribute(name, kind, "required" in keys and self.flag(keys["required"]))
        if "default" not in keys or keys["default"].value == "None":
            return attribute
        default = attribute_value(self._default(keys["default"], kind), attribute)
        if not is_of_kind(default, kind):
            self.wrong(keys["default"], f"a default of type {written}")
        return replace(attribute, required=False, default=default)

    def _default(self, node: yaml.Node, kind: str) -> Any:
        if isinstance(node, yaml.SequenceNode) and kind.startswith("list_"):
            return self.sequence(node, lambda item: self._default(item, kind.removeprefix("list_")))
        if kind.endswith("bool"):
            return self.flag(node)
        text = self.text(node, "a default")
        return text if kind == "string" else parse_number(text)

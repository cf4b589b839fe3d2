"""The keys of op.yaml that shape the package."""

from pathlib import Path

import yaml

from opsmath.operator.entries import is_entry_name, read_entries
from opsmath.operator.model import Contract, Operator
from opsmath.operator.op_yaml import FILE_NAME, Reader


def read_contract(folder: Path, operator: Operator) -> Contract:
    """`operator` is as its OpDef gives it, and says whether it has aclnn functions of its own."""
    if not (path := folder / FILE_NAME).is_file():
        return Contract()
    reader = Reader(path)
    keys = reader.read(
        {
            "inplace": reader.flag,
            "passthrough": lambda node: tuple(dict.fromkeys(reader.sequence(node, reader.dtype))),
            "passthrough_within": lambda node: _limits(reader, node, operator),
            "auto_sync": reader.flag,
            "const_self_ref": reader.flag,
            "entries": lambda node: read_entries(reader, node, operator),
            "entry_name": lambda node: _entry_name(reader, node, operator),
            "promote": lambda node: _promoted(reader, node, operator),
        }
    )
    for key in ("inplace", "passthrough", "promote"):
        if keys.get(key) and not (operator.inputs and operator.outputs):
            raise reader.places.mistake((key,), f"'{key}' needs an input and an output, which {operator.type} lacks")
    for key in ("entries", "entry_name", "promote"):
        if keys.get(key) and operator.handwritten_api:
            message = f"'{key}' shapes generated aclnn functions, and {operator.type} has hand-written ones"
            raise reader.places.mistake((key,), message)
    if entries := keys.get("entries"):
        for key in filter(keys.__contains__, ("inplace", "const_self_ref", "entry_name")):
            message = f"'entries' replaces '{key}'; remove it, and list every function there"
            raise reader.places.mistake((key,), message)
        keys["inplace"] = any(entry.inplace for entry in entries)
    return Contract(**keys, trusts_infershape=True)


def _entry_name(reader: Reader, node: yaml.Node, operator: Operator) -> str:
    wanted = f"a function's name such as aclnnCustom{operator.type}"
    return name if is_entry_name(name := reader.text(node, wanted)) else reader.wrong(node, wanted)


def _limits(reader: Reader, node: yaml.Node, operator: Operator) -> tuple[tuple[str, float, float], ...]:
    def ends(item: yaml.Node) -> tuple[float, float]:
        numbers = reader.sequence(item, lambda end: reader.number(end, "numbers"))
        if len(numbers) != 2 or not numbers[0] <= numbers[1]:
            reader.fail(item, f"{'.'.join(reader.keys)} takes the lowest and the highest value, as in [0, .inf]")
        return numbers[0], numbers[1]

    limits = reader.mapping(node, ends)
    numeric = [attribute.name for attribute in operator.attributes if attribute.kind in ("int", "float")]
    for name in (name for name in limits if name not in numeric):
        raise reader.places.mistake(("passthrough_within", name), f"{operator.type} has no numeric attribute '{name}'")
    return tuple((name, *pair) for name, pair in limits.items())


def _promoted(reader: Reader, node: yaml.Node, operator: Operator) -> tuple[str, ...]:
    written = {output.name for output in operator.outputs}
    names = tuple(each.name for each in operator.inputs if each.passing == "tensor" and each.name not in written)
    if not isinstance(node, yaml.SequenceNode):
        return names if reader.flag(node) else ()

    def name(item: yaml.Node) -> str:
        wanted = f"inputs that are tensors and only read ({', '.join(names)})"
        return text if (text := reader.text(item, wanted)) in names else reader.wrong(item, wanted)

    return reader.sequence(node, name)

"""op.yaml's `entries`: the aclnn functions to generate, and what in the OpDef each of their arguments stands for."""

import re
from collections.abc import Sequence

import yaml

from opsmath.operator.model import DTYPE, Entry, EntryArgument, Operator
from opsmath.operator.names import folded
from opsmath.operator.op_yaml import Reader

_ARGUMENT = re.compile(r"(const\s+)?([A-Za-z]\w*)(?:\s*=\s*(\S+))?", re.ASCII)
_FORM = "an argument such as self, const selfRef or keepDim=keep_dims"


def is_entry_name(name: str) -> bool:
    return bool(re.fullmatch(r"aclnn\w+", name, re.ASCII)) and not name.endswith("GetWorkspaceSize")


def read_entries(reader: Reader, node: yaml.Node, operator: Operator) -> tuple[Entry, ...]:
    def argument(item: yaml.Node) -> EntryArgument:
        found = _ARGUMENT.fullmatch(reader.text(item, _FORM)) or reader.wrong(item, _FORM)
        return EntryArgument(found[2], found[3] or "", const=bool(found[1]))

    entries = []
    for name, arguments in reader.mapping(node, lambda each: reader.sequence(each, argument)).items():
        try:
            entries.append(_entry(operator, name, arguments))
        except ValueError as error:
            raise reader.places.mistake(("entries", name), f"{name}: {error}") from None
    for inplace in {False} | {entry.inplace for entry in entries}:
        if not any(entry.inplace == inplace and not operator.left_out_by(entry) for entry in entries):
            which = "one in-place entry" if inplace else "one entry that is not in place"
            raise reader.places.mistake(("entries",), f"{which} must take every input and attribute of {operator.type}")
    return tuple(entries)


def _entry(operator: Operator, name: str, arguments: Sequence[EntryArgument]) -> Entry:
    if not is_entry_name(name):
        raise ValueError(f"an entry has the name of its second phase, such as aclnn{operator.type}")
    if not (operator.inputs and operator.outputs):
        raise ValueError(f"'entries' needs an input and an output, which {operator.type} lacks")
    read = [parameter.name for parameter in operator.inputs]
    inplace = name.startswith("aclnnInplace") and operator.outputs[0].name not in read
    tensors = [*read, *(output.name for output in operator.outputs[int(inplace) :] if output.name not in read)]
    attributes = [attribute.name for attribute in operator.attributes if attribute.kind != "list_list_int"]
    sources = _sources(arguments, tensors, attributes)
    for kind, items in (("is called", [argument.name for argument in arguments]), ("stands for", sources)):
        if twice := next((item for item in items if items.count(item) > 1), None):
            raise ValueError(f"more than one argument {kind} '{twice}'")
    entry = Entry(
        name,
        tuple(EntryArgument(each.name, source, each.const) for each, source in zip(arguments, sources, strict=True)),
        inplace,
    )
    optional = {parameter.name for parameter in operator.inputs[int(inplace) :] if parameter.presence == "optional"}
    optional |= {attribute.name for attribute in operator.attributes if not attribute.required}
    if needed := [item for item in (*tensors, *attributes) if item not in sources and item not in optional]:
        raise ValueError(f"no argument stands for '{needed[0]}'; the OpDef has {', '.join([*tensors, *attributes])}")
    return entry


def _sources(arguments: Sequence[EntryArgument], tensors: Sequence[str], attributes: Sequence[str]) -> list[str]:
    """As stated, or else by name. The remaining arguments are the remaining tensors, in order."""
    known = [*tensors, *attributes]
    if unknown := [argument.source for argument in arguments if argument.source not in ("", DTYPE, *known)]:
        raise ValueError(f"it has no '{unknown[0]}' to pass; choose from {', '.join(known)}")
    by_name = {folded_argument(name): name for name in (DTYPE, *known)}
    sources = [argument.source or by_name.get(folded_argument(argument.name), "") for argument in arguments]
    free = [name for name in tensors if name not in sources]
    unnamed = [argument.name for argument, source in zip(arguments, sources, strict=True) if not source]
    if len(unnamed) > len(free):
        raise ValueError(
            f"{', '.join(unnamed)} are too many for the tensors {', '.join(free) or 'that are left'}. An argument for "
            f"an attribute ({', '.join(attributes) or 'none here'}) has its name, or says it as in keepDim=keep_dims"
        )
    if len(unnamed) < len(free) and unnamed:
        raise ValueError(
            f"{', '.join(unnamed)} are too few for the tensors {', '.join(free)}; "
            f"add the missing one, or say what each stands for, as in {unnamed[0]}={free[0]}"
        )
    return [source or free.pop(0) for source in sources]


def folded_argument(name: str) -> str:
    return folded(re.sub(r"(?<=.)(Optional|Ref)$", "", name))

"""The aclnn functions of an operator that replace CANN's built-ins, and whether they can stand in for them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from opsmath.generate.signature import entries, signature
from opsmath.operator.entries import folded_argument
from opsmath.operator.model import Operator
from opsmath.operator.names import custom_type, folded

FIRST_PHASE = "GetWorkspaceSize"
Parameters = Sequence[tuple[str, str]]  # the name and the resolved C type of each

_RESULTS = (("workspaceSize", "uint64_t*"), ("executor", "aclOpExecutor**"))
_LAUNCH = (("workspace", "void*"), ("workspaceSize", "uint64_t"), ("executor", "aclOpExecutor*"), ("stream", "void*"))


@dataclass(frozen=True)
class Replacement:
    function: str
    ours: Parameters | None  # None if no declaration of it was found
    theirs: Parameters

    @property
    def entry(self) -> str:
        return self.function.removesuffix(FIRST_PHASE)

    @property
    def breaks_callers(self) -> bool:
        """A compiled caller sees the types and their order, but neither const nor names."""
        return self.ours is None or _bare_types(self.ours) != _bare_types(self.theirs)

    @property
    def is_exact(self) -> bool:
        """The names of what every entry takes do not count, since the built-ins spell them in several ways."""
        if self.ours is None or [c_type for _, c_type in self.ours] != [c_type for _, c_type in self.theirs]:
            return False
        own = len(self.theirs) - len(_RESULTS) if self.function != self.entry else 0
        return tuple(self.ours[:own]) == tuple(self.theirs[:own])

    @property
    def both_signatures(self) -> str:
        ours = "found in no source of op_api/" if self.ours is None else _declaration(self.function, self.ours)
        return f"built-in: {_declaration(self.function, self.theirs)}\nours:     {ours}"


def _bare_types(parameters: Parameters) -> list[str]:
    return [c_type.removeprefix("const ") for _, c_type in parameters]


def _declaration(function: str, parameters: Parameters) -> str:
    listed = (f"{c_type or '<unknown type>'} {name}".strip() for name, c_type in parameters)
    return f"{function}({', '.join(listed)})"


@cache
def built_in_functions() -> Mapping[str, Parameters]:
    functions: dict[str, Parameters] = {}
    for line in Path(__file__).with_name("built_in_signatures.txt").read_text().splitlines():
        if not line.startswith("#"):
            name, _, listed = line.removesuffix(")").partition("(")
            words = (parameter.rpartition(" ") for parameter in listed.split(", ") if parameter)
            own = tuple((argument, c_type) for c_type, _, argument in words)
            functions |= {name[1:]: own} if name[0] == "=" else {name + FIRST_PHASE: own + _RESULTS, name: _LAUNCH}
    return functions


@cache
def _built_in_types() -> frozenset[str]:
    lines = Path(__file__).with_name("built_in_types.txt").read_text().splitlines()
    return frozenset(folded(name) for line in lines if not line.startswith("#") for name in line.split())


def is_built_in_type(name: str) -> bool:
    """`name` may also be that of an operator's folder."""
    return folded(name) in _built_in_types()


def generated_functions(operator: Operator) -> dict[str, Parameters | None]:
    functions: dict[str, Parameters | None] = {}
    for entry in entries(operator):
        own = tuple((argument.name, argument.c_type) for argument in signature(operator, entry))
        functions |= {entry + FIRST_PHASE: own + _RESULTS, entry: _LAUNCH}
    return functions


def replacements(functions: Mapping[str, Parameters | None]) -> tuple[Replacement, ...]:
    built_in = built_in_functions()
    return tuple(Replacement(name, ours, built_in[name]) for name, ours in functions.items() if name in built_in)


def _entries_text(found: Sequence[Replacement]) -> str:
    *others, last = dict.fromkeys(replacement.entry for replacement in found)
    return f"{', '.join(others)} and {last}" if others else last


def summary(found: Sequence[Replacement]) -> str:
    """One line, for an operator that has any."""
    fact = f"it replaces CANN's built-in {_entries_text(found)}"
    if breaking := [each for each in found if each.breaks_callers]:
        return f"{fact}, but the signature of {_entries_text(breaking)} differs, which breaks the built-in's callers"
    if inexact := [each for each in found if not each.is_exact]:
        return f"{fact}, and the signature of {_entries_text(inexact)} differs only in const or in names"
    return f"{fact}, with the same signature"


def advice(operator: Operator, found: Sequence[Replacement]) -> str:
    """How to come by the built-ins' signatures."""
    if operator.handwritten_api:
        return "declare it in op_api/ as the built-in is, or give it another name"
    listed = ", ".join(_entry_as_stated(operator, each) for each in found if each.function != each.entry)
    matching = f"put 'entries: {{{listed}}}' in op.yaml"
    matching += " instead of 'inplace'" if operator.contract.inplace and not operator.contract.entries else ""
    if not any(each.breaks_callers for each in found):
        return f"to make it exact, {matching}"
    renaming = "rename its entries" if operator.contract.entries else f"put 'entry_name: {free_name(operator)}' there"
    return f"to replace it, give the OpDef those parameters and {matching}; to leave it alone, {renaming}"


def free_name(operator: Operator) -> str:
    return f"aclnn{custom_type(operator.type)}"


def _entry_as_stated(operator: Operator, replacement: Replacement) -> str:
    """An attribute with another name than the built-in's is paired with the first free parameter of its type."""
    theirs = replacement.theirs[: -len(_RESULTS)]
    attributes = [each for each in signature(operator) if each.role == "attribute"]
    names = {folded_argument(name) for name, _ in theirs}
    unpaired = [each for each in attributes if folded_argument(each.source.name) not in names]
    paired = {folded_argument(each.source.name) for each in attributes}
    stated = []
    for name, c_type in theirs:
        stated.append(_as_stated(replacement, name, c_type))
        alike = [each for each in unpaired if each.c_type.removeprefix("const ") == c_type.removeprefix("const ")]
        if alike and folded_argument(name) not in paired:
            unpaired.remove(alike[0])
            stated[-1] += f"={alike[0].source.name}"
    return f"{replacement.entry}: [{', '.join(stated)}]"


def _as_stated(replacement: Replacement, name: str, c_type: str) -> str:
    """As op.yaml's `entries` takes a parameter. It says const only of what is written."""
    is_written = name.lower().endswith(("ref", "out", "output", "result"))
    is_written |= replacement.entry.startswith("aclnnInplace") and name == replacement.theirs[0][0]
    return f"const {name}" if c_type == "const char*" or (is_written and c_type.startswith("const ")) else name

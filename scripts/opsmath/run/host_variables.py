"""Refusing a program whose cube cores would read a global variable that only host code has set.

The cube side has variables of its own, which neither host code nor its initialisers reach. A device has the same limit.
"""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping

from opsmath.base.tools import find_tool, run_tool
from opsmath.build.device_subset import KERNEL, ON_DEVICE
from opsmath.build.gimple import Function, Statement, reached_from
from opsmath.build.result import BuildError

_INITIALISER = re.compile(r"_GLOBAL__sub_I_|_Z\d+__static_initialization_and_destruction")
_WORD = re.compile(r"(?<![\w.>])[A-Za-z_]\w*\b(?!\.\d)")  # but no member, and no temporary
_ADDRESS = re.compile(r"&(\w+)")


def require_no_host_variables(
    functions: Mapping[str, Function], roots: Iterable[str], variables: Collection[str]
) -> None:
    """`roots` are where cube cores start, and `variables` the symbols of those that can be written."""
    on_cube = reached_from(roots, functions)
    others = ((key, functions[key]) for key in functions.keys() - on_cube)
    on_host = ((key, each) for key, each in others if {KERNEL, ON_DEVICE}.isdisjoint(each.attributes))
    set_by_host = {name for key, function in on_host for name in _set_in(key, function) if name in variables}
    for function in (functions[key] for key in on_cube if set_by_host):
        for statement, symbol in _uses(function, set_by_host):
            name = run_tool([find_tool("c++filt"), symbol]).output.strip() if symbol.startswith("_Z") else symbol
            text = (
                f"a cube core cannot use {name}, which host code or an initialiser that is not a constant sets; "
                "make it constexpr, or pass it to the kernel"
            )
            place = f"{statement.file}:{statement.line}"
            raise BuildError(f"{os.path.basename(place)}: {text}", f"{place}: error: {text}")


def _locals_of(function: Function) -> set[str]:
    return set(_WORD.findall(function.text.partition("<bb ")[0]))


def _set_in(key: str, function: Function) -> set[str]:
    """What it assigns to. An initialiser also hands variables to their constructors."""
    targets = " ".join(each.text.partition(" =")[0] for each in function.statements if " =" in each.text)
    handed = _ADDRESS.findall(" ".join(each.text for each in function.statements)) if _INITIALISER.match(key) else []
    return {*_WORD.findall(targets), *handed} - _locals_of(function)


def _uses(function: Function, variables: set[str]) -> Iterator[tuple[Statement, str]]:
    seen = variables - _locals_of(function)
    return ((each, word) for each in function.statements for word in _WORD.findall(each.text) if word in seen)

"""Which names an operator may have."""

import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from opsmath.base.tools import find_compiler, run_tool
from opsmath.build.simulator import SOURCES
from opsmath.chips import DEFAULT_CHIP, find_chip
from opsmath.chips.sources import HEADER_NAME, chip_header
from opsmath.generate.render import render
from opsmath.operator.lookup import OperatorFolder, is_searched
from opsmath.operator.names import folded, type_of

# Names whose headers would hide one of CANN's.
_HEADERS = {"base": "aclnn_base.h", "util": "aclnn_util.h", "kernel_operator": "kernel_operator.h"}


def _aclnn_functions(name: str) -> set[str]:
    prefixes, phases = ("", "inplace", "inner", "generated"), ("", "getworkspacesize")
    return {f"{prefix}{folded(name)}{phase}" for prefix in prefixes for phase in phases}


def taken_fault(name: str, others: Iterable[OperatorFolder]) -> str | None:
    if not is_searched(name):
        return f"folders of that name are never searched for operators; choose another, such as {name}_custom"
    if name == "all":
        return "--run_example takes it for every operator; choose another, such as all_custom"
    for other in others:
        if folded(other.name) == folded(name):
            return f"it is taken by {other.path}; choose another, such as {name}_custom"
        if _aclnn_functions(other.name) & _aclnn_functions(name):
            return f"its aclnn functions would clash with those of {other.path}; choose another"
    return None


def language_fault(name: str) -> str | None:
    """The compiler is asked, as it knows every keyword, macro and declaration that a kernel's name can meet."""
    if name in _HEADERS:
        return f"its header would hide CANN's {_HEADERS[name]}; choose another, such as {name}_custom"
    cause = _compiler_objection(name, ())
    return (
        cause and f"C++ or CANN already uses {name} or {type_of(name)} ({cause}); choose another, such as {name}_custom"
    )


def parameter_fault(name: str, parameters: Sequence[str]) -> str | None:
    cause = _compiler_objection(name, parameters)
    return cause and f"C++ or CANN already uses one of {', '.join(parameters)} ({cause}); choose another name"


def _compiler_objection(name: str, parameters: Sequence[str]) -> str | None:
    values = {"name": name, "type": type_of(name), "parameters": parameters}
    with tempfile.TemporaryDirectory(prefix="opsmath-genop-") as folder:
        Path(folder, HEADER_NAME).write_text(chip_header(find_chip(DEFAULT_CHIP)))
        probes = [Path(folder, f"{side}.cpp") for side in ("kernel", "host")]
        for probe in probes:
            probe.write_text(render("genop/name_probe.cpp.j2", side=probe.stem, **values))
        flags = ["-std=gnu++17", "-Werror=c++20-compat", f"-isystem{SOURCES}/include", f"-isystem{SOURCES}/ascendc"]
        run = run_tool([find_compiler().path, *flags, f"-isystem{folder}", "-fsyntax-only", "-fmax-errors=1", *probes])
    return None if run.succeeded else run.output.partition("error: ")[2].partition("\n")[0]

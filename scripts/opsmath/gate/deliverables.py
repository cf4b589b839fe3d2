"""The files that an operator must have, and its names."""

from pathlib import Path

from opsmath.build.result import Built
from opsmath.gate.result import PASSED, Outcome, outcome_of
from opsmath.generate import built_ins
from opsmath.operator.model import Operator
from opsmath.operator.names import custom_type, spelling_fault, type_of

# The standard operator of ops-math, with our examples in place of its unit tests.
_REQUIRED = (
    "CMakeLists.txt",
    "README.md",
    "op_host/{}_def.cpp",
    "op_host/{}_infershape.cpp",
    "op_host/{}_tiling.cpp",
    "op_kernel/{}.cpp",
    "op_kernel/{}.h",
    "op_kernel/{}_tiling_data.h",
    "op_kernel/{}_tiling_key.h",
    "examples/test_aclnn_{}.cpp",
)
_LEFTOVERS = (".o", ".a", ".so", ".run", ".orig", ".rej")


def check_files(folder: Path) -> Outcome:
    wanted = (folder / pattern.format(folder.name) for pattern in _REQUIRED)
    # Sources for one SoC may lie in a subfolder.
    missing = [
        path for path in wanted if not any(each.is_file() for each in (path, *path.parent.glob(f"arch*/{path.name}")))
    ]
    if missing:
        faults = [f"{path.relative_to(folder)} is missing" for path in missing]
        return outcome_of(faults, "add it under that name; --genop writes a model of each file")
    leftovers = sorted(path for path in folder.rglob("*") if path.suffix in _LEFTOVERS)
    return outcome_of([f"{path.relative_to(folder)} is no source" for path in leftovers], "delete it")


def check_signatures(built: Built) -> Outcome:
    """Of an operator that has functions with the names of built-ins."""
    message = built_ins.summary(built.replaces)
    if not (inexact := [each for each in built.replaces if not each.is_exact]):
        return Outcome("notice", message)
    return Outcome(
        "FAILED" if any(each.breaks_callers for each in inexact) else "notice",
        f"{message}; {built_ins.advice(built.operator, built.replaces)}",
        "\n".join(each.both_signatures for each in inexact),
    )


def check_names(name: str, operator: Operator | None = None) -> Outcome:
    """`operator` is None if it did not build."""
    if fault := spelling_fault(name):
        return Outcome("FAILED", f"rename the folder {name}: {fault}")
    is_built_in = built_ins.is_built_in_type(name)
    # CANN finds a kernel by its type, so one with other inputs than the built-in's needs another.
    if operator and is_built_in and operator.type == custom_type(type_of(name)):
        return PASSED
    if operator and operator.type != type_of(name):
        advice = f"rename the class to {type_of(name)}, or the folder and its files after the class"
        return Outcome("FAILED", f"the folder is {name}, but its OpDef is {operator.type}; {advice}")
    if is_built_in:
        return Outcome(
            "notice",
            "CANN has a built-in of this name, which this operator replaces where it is installed; "
            f"unless their inputs, attributes and meaning are the same, name the class {custom_type(type_of(name))}, "
            "also in IMPL_OP_OPTILING, IMPL_OP_INFERSHAPE and ASCENDC_TPL_ARGS_DECL",
        )
    return PASSED

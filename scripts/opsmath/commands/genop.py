"""--genop: a new operator that already works."""

import os
from pathlib import Path

from opsmath.errors import UsageError
from opsmath.genop.create import create_operator
from opsmath.genop.names import language_fault, spelling_fault, taken_fault
from opsmath.lookup import (
    OperatorFolder,
    is_searched,
    known_operators,
    operators_under,
    ops_dir_flag,
    options_that_find,
)
from opsmath.options import Options


def _destination(options: Options) -> Path:
    path = Path(os.path.expanduser(options.genop))
    if not path.parent.name or ".." in path.parts or not is_searched(path.parent.name):
        raise UsageError(
            f"--genop takes [BASE/]CLASS/NAME, as in --genop=math/softplus, not {options.genop!r}; "
            "the path holds no '..', and CLASS is neither hidden nor a build folder"
        )
    folder = options.workspace / path
    if os.path.lexists(folder):
        raise UsageError(f"{folder} already exists; choose another name, or remove it first")
    others = [*known_operators(options).values(), *operators_under(folder.parent).values()]
    name = folder.name
    if fault := spelling_fault(name) or taken_fault(name, others) or language_fault(name):
        raise UsageError(f"cannot name an operator {name!r}: {fault}")
    return folder


def run(options: Options) -> int:
    folder = _destination(options)
    create_operator(folder, options.template, options.program)

    name, shown = folder.name, os.path.relpath(folder)
    edits = {
        f"op_kernel/{name}.h": "the formula, in Compute",
        f"op_host/{name}_def.cpp": "the dtypes",
        "reference.py": "the same formula in NumPy, for --verify",
    }
    if options.template != "plain":
        edits[f"op_kernel/{name}_tiling_data.h"] = "the number of scratch tiles, if the formula needs temporaries"
    else:
        edits |= {
            f"op_kernel/{name}.h": "the kernel",
            f"op_host/{name}_def.cpp": "the inputs, outputs, attributes and dtypes",
            f"op_host/{name}_tiling.cpp": "how the work is split",
            f"op_host/{name}_infershape.cpp": "the output's shape",
            f"examples/test_aclnn_{name}.cpp": "the call, if its arguments change",
        }
    edits["README.md"] = "what it computes, and its constraints"
    place = ops_dir_flag(options_that_find(OperatorFolder(name, folder.resolve()), options))
    print(f"Created {shown} from the {options.template} template. It works as it is. To make it yours, edit:")
    print(*(f"  {file:{max(map(len, edits))}}  {what}" for file, what in edits.items()), sep="\n")
    print("Then:")
    print(f"  {options.program} --run_example {name} eager{place}")
    print(f"  {options.program} --check --ops={name}{place} --fix")
    return 0

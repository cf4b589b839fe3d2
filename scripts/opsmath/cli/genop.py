"""--genop: a new operator that already works, or the start of one for a task."""

import os
import shlex
from pathlib import Path

from opsmath.base.errors import UsageError
from opsmath.base.workspace import Workspace
from opsmath.genop.create import create_operator
from opsmath.genop.names import language_fault, parameter_fault, taken_fault
from opsmath.genop.parameters import read_parameters
from opsmath.genop.templates import TEMPLATES
from opsmath.operator.lookup import OperatorFolder, Search, is_searched, operators_under
from opsmath.operator.names import spelling_fault
from opsmath.options import Options


def _destination(options: Options, search: Search) -> Path:
    path = Path(os.path.expanduser(options.genop))
    if not path.parent.name or ".." in path.parts or not is_searched(path.parent.name):
        raise UsageError(
            f"--genop takes [BASE/]CLASS/NAME, as in --genop=math/softplus, not {options.genop!r}; "
            "the path holds no '..', and CLASS is neither hidden nor a build folder"
        )
    folder = options.workspace / path
    if os.path.lexists(folder):
        raise UsageError(f"{folder} already exists; choose another name, or remove it first")
    others = [*search.known().values(), *operators_under(folder.parent).values()]
    name = folder.name
    if fault := spelling_fault(name) or taken_fault(name, others) or language_fault(name):
        raise UsageError(f"cannot name an operator {name!r}: {fault}")
    return folder


def _print_edits(edits: dict[str, str]) -> None:
    print(*(f"  {file:{max(map(len, edits))}}  {what}" for file, what in edits.items()), sep="\n")


def _from_task(proto: Path, folder: Path, options: Options, program: str, place: str) -> int:
    from opsmath.genop.task import create_from_task  # the templates do without NumPy

    if options.inputs or options.new_attributes or options.template not in (Options.template, "plain"):
        raise UsageError(
            "--proto gives the inputs, the attributes and the template; only --template=plain goes with it"
        )
    made, name = create_from_task(folder, proto, program, options.template == "plain"), folder.name
    edits = {f"op_kernel/{name}.h": "the formula, which so far gives 0"}
    if made.template == "plain":
        edits = {
            f"op_host/{name}_infershape.cpp": "the outputs' shapes, which so far are an input's",
            f"op_host/{name}_tiling.cpp": "how the work is split, which so far gives all to one core",
            f"op_kernel/{name}.h": "the kernel, which so far writes nothing",
        }
    print(f"Created {os.path.relpath(folder)} for the task {made.task.name}, from the {made.template} template.")
    if made.is_complete:
        print("The schedule finds that index by itself, so there is no formula to write.")
    else:
        print("It builds, but does not compute the task yet, so --verify fails. Write:")
        _print_edits(edits)
    print(*made.remarks, "Then:", sep="\n")
    print(f"  {program} --verify --ops={name}{place}")
    if made.task.cases.is_file():
        for action in ("--verify", "--profile"):
            print(f"  {program} {action} --ops={name}{place} --cases={shlex.quote(str(made.task.folder))}")
    return 0


def run(options: Options) -> int:
    search, program = Search(options.workspace, options.ops_dir), Workspace(options.workspace).program
    folder = _destination(options, search)
    name = folder.name
    place = search.finding(OperatorFolder(name, folder.resolve())).flag
    if options.proto:
        return _from_task(options.proto, folder, options, program, place)
    template = TEMPLATES[options.template]
    parameters = read_parameters(template, options.inputs, options.new_attributes)
    chosen = [*(parameters.inputs if options.inputs else ()), *(each.name for each in parameters.attributes)]
    if chosen and (fault := parameter_fault(folder.name, chosen)):
        raise UsageError(fault)
    remark = create_operator(folder, options.template, program, parameters)

    shown = os.path.relpath(folder)
    edits = {
        f"op_kernel/{name}.h": "the formula",
        f"op_host/{name}_def.cpp": "the dtypes",
        "reference.py": "the same formula in NumPy, for --verify",
    }
    if template.has_schedule:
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
    print(f"Created {shown} from the {options.template} template. It works as it is. To make it yours, edit:")
    _print_edits(edits)
    if template.has_schedule and not chosen:
        print(
            "For other inputs, or for attributes, create it with --inputs=x,weight or --attributes=alpha=1.0 instead."
        )
    if remark:
        print(remark)
    print("Then:")
    print(f"  {program} --run_example {name} eager{place}")
    print(f"  {program} --check --ops={name}{place} --fix")
    return 0

"""Timing a call with events, on a device. These functions run in a Worker."""

import os
import statistics
from pathlib import Path

from opsmath.base.cpp import aclnn_prototypes
from opsmath.base.errors import OpsmathError
from opsmath.calling.call import bare_type
from opsmath.calling.operator import LoadedOperator
from opsmath.calling.runtime import open_library, open_runtime
from opsmath.cases.case import Case
from opsmath.cases.outputs import OutputShapes
from opsmath.cases.subject import Bench
from opsmath.generate.signature import signature
from opsmath.operator.model import Operator
from opsmath.profile.tensors import device_operands

WARM_UPS, RUNS = 3, 20
NOTE = f"The median of {RUNS} runs between events, with L2 warm. Events add several µs to msprof's time."


def time_own(bench: Bench, case: Case, outputs: OutputShapes) -> float:
    return _median_time(bench.loaded, case, outputs)


def time_builtin(bench: Bench, case: Case, outputs: OutputShapes, toolkit: Path) -> float:
    """Needs a process that has not loaded the package, whose kernel would otherwise answer for the built-in too."""
    os.environ.pop("ASCEND_CUSTOM_OPP_PATH", None)
    folder = toolkit.resolve() / "lib64"
    runtime = open_runtime(folder)
    # Each operator repository has a library. The deprecated libopapi.so stands for all, wherever they lie.
    for path in (*folder.glob("libopapi_math.so"), *sorted(folder.glob("libopapi_*.so")), *folder.glob("libopapi.so")):
        if hasattr(library := open_library(path), bench.operator.entry):
            return _median_time(LoadedOperator(bench.operator, runtime, library, Path("/")), case, outputs)
    raise OpsmathError(f"the toolkit declares {bench.operator.entry}, but no {folder}/libopapi*.so has it")


def installed_override(operator: Operator, toolkit: Path) -> Path | None:
    """A package installed into the toolkit, whose kernel would answer for the built-in in every process."""
    vendors = Path(os.environ.get("ASCEND_OPP_PATH") or toolkit / "opp") / "vendors"
    for vendor in sorted(vendors.glob("[!.]*")):
        lists = vendor.glob("op_impl/ai_core/tbe/config/*/*.json")
        if any(f'"{operator.type}"'.encode() in path.read_bytes() for path in lists):
            return vendor
    return None


def has_builtin(operator: Operator, toolkit: Path) -> bool:
    """Whether the toolkit declares a function of the same name that takes the same kinds of arguments."""
    function = f"{operator.entry}GetWorkspaceSize"
    ours = [bare_type(argument.c_type) for argument in signature(operator)]
    for header in (toolkit / "include" / "aclnnop").glob("aclnn_*.h"):
        if function.encode() in header.read_bytes() and (parameters := aclnn_prototypes(header).get(function)):
            return [bare_type(c_type) for _, c_type in parameters[:-2]] == ours
    return False


def _median_time(operator: LoadedOperator, case: Case, outputs: OutputShapes) -> float:
    operands = device_operands(operator.runtime, operator.description, case, outputs)
    stream = operator.runtime.stream
    times = []
    for _ in range(WARM_UPS + RUNS):
        call = operator.prepare_operands(operands, case.attributes)
        call.allocate_workspace()
        start = stream.record()
        call.launch()
        end = stream.record()
        stream.synchronize()
        times.append(end.seconds_since(start) * 1e6)
    return statistics.median(times[WARM_UPS:])

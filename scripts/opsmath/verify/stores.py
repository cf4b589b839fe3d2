"""Which store left a wrong element. The case is run once more for that, watched by sim/trace/stores.cpp."""

import contextlib
import ctypes
import json
import math
from dataclasses import dataclass

import numpy as np

from opsmath.base.callers import Line, formula_in, inlined_from
from opsmath.cases.case import Case
from opsmath.cases.chip import showing_cores, simulating
from opsmath.cases.subject import Bench
from opsmath.verify.ending import EndOfTrialError
from opsmath.verify.launcher import Launcher
from opsmath.verify.result import Element
from opsmath.verify.staging import POISON

CANNOT_TELL = "Which line stored it cannot be told"


class _Search(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_char_p) for name in ("operator_type", "name")),
        ("base", ctypes.c_void_p),
        *((name, ctypes.c_uint64) for name in ("bytes", "elements", "index", "stop_at")),
        ("why", ctypes.c_char_p),
    )


@dataclass(frozen=True)
class Store:
    """The last one that covers the element or, if none does, the nearest."""

    serial: int  # among all accesses to the tensor
    core: str  # "core 3", "cube core 3" or "vector core 7"
    name: str
    file: str
    line: int
    atomic: bool
    ordinal: int  # among the `total` from this line on this core
    total: int
    first: int  # into the flat tensor
    last: int
    pieces: int
    hits: int  # the stores that cover the element
    library: str
    # If the line is a shared schedule's: the calls behind each vector instruction before it, the latest last.
    computations: list[list[tuple[int, str, int]]]

    @property
    def formula(self) -> Line | None:
        calls = {address: (file, line) for stack in self.computations for address, file, line in stack}
        lines = dict(zip(calls, inlined_from(self.library, list(calls.items())), strict=False)) if calls else {}
        stacks = ([line for call in stack for line in lines.get(call[0], ())] for stack in reversed(self.computations))
        return next(filter(None, map(formula_in, stacks)), None)


@dataclass(frozen=True)
class Origin:
    text: str
    store: Store | None = None


def origin_of(bench: Bench, case: Case, element: Element, stop_at: Origin | None = None) -> Origin:
    """With `stop_at`, an earlier answer, a debugger is stopped at that store."""
    runtime, launcher = bench.loaded.runtime, Launcher(bench, case, doubts_infershape=True)
    parameter = next(each for each in bench.operator.tensors if each.name == element.parameter)
    name = parameter.name + f"[{element.position}]" * (parameter.presence == "dynamic")
    search = _Search(bench.operator.type.encode(), name.encode(), None, 0, math.prod(element.shape), element.index)
    if stop_at and stop_at.store:
        search.stop_at, search.why = stop_at.store.serial, stop_at.text.encode()
    end = runtime.simulator.opsim_end_store_search
    end.restype = ctypes.c_char_p
    with simulating(case.chip), showing_cores(runtime, case.cores):
        staged, operands = launcher.stage(POISON)
        # The generated function keeps the order of the elements as it casts and copies them. Another may not.
        if launcher.is_handwritten:
            tensor = staged[element.parameter][element.position].tensor
            if not tensor.fills_storage:
                return Origin(f"{CANNOT_TELL}: {case.entry} is hand-written, and '{name}' is a view")
            search.base, search.bytes = tensor.address, tensor.storage_bytes
        runtime.simulator.opsim_begin_store_search(ctypes.byref(search))
        try:
            with contextlib.suppress(EndOfTrialError):
                launcher.call(operands)
        finally:
            found = json.loads(end().decode(errors="replace"))
    if not found["seen"]:
        return Origin(f"{CANNOT_TELL}: no kernel was given '{name}' itself, so a built-in operator may have filled it")
    store = found["store"] and Store(**found["store"])
    return Origin(_describe(_spelled(name, element), name, store), store)


def _spelled(name: str, element: Element) -> str:
    index = ", ".join(map(str, np.unravel_index(element.index, element.shape))) if element.shape else "()"
    flat = f" (element {element.index})" * (len(element.shape) > 1)
    return f"the first wrong element, {name}[{index}]{flat}"


def _describe(element: str, tensor: str, store: Store | None) -> str:
    if store is None:
        return f"Nothing stored {element}, or any other of '{tensor}'"
    by = f"{'an atomic ' * store.atomic}{store.name} at {store.file}:{store.line}"
    if store.hits:
        lines = [f"{store.core.capitalize()} stored {element}, with {by}"]
    else:
        lines = [f"Nothing stored {element}. The nearest store is by {store.core}, with {by}"]
    tile = f"element {store.first}" if store.first == store.last else f"the elements {store.first} to {store.last}"
    pieces = f", in {store.pieces} pieces" * (store.pieces > 1)
    lines.append(f"That is store {store.ordinal} of {store.total} from this line on this core, for {tile}{pieces}")
    if store.hits > 1:
        lines.append(f"It is the last of {store.hits} stores to that element")
    if formula := store.formula:
        lines.append("The operator's own line that last computed before it is {}:{}".format(*formula))
    return "\n".join(lines)

"""What one case reached, as its worker tells it."""

import ctypes
import os
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from opsmath.cases.case import Case
from opsmath.cases.subject import Bench

_PROCESS = ctypes.CDLL(None)
_counted_for: list[object] = [None]  # the operator and dtype row of the edges that the simulator remembers


@dataclass(frozen=True)
class Reach:
    """Edges that an earlier case of the same row has reached in this process are left out."""

    edges: dict[Path, list[tuple[int, int]]] = field(default_factory=dict)  # as offsets in each library
    keys: frozenset[int] = frozenset()


class _LibraryInfo(ctypes.Structure):  # a Dl_info
    _fields_ = (("path", ctypes.c_char_p), ("base", ctypes.c_size_t), ("symbol", ctypes.c_void_p * 2))


def begin_reach(bench: Bench, case: Case) -> None:
    runtime, row = bench.loaded.runtime, (bench.operator.name, case.dtypes)
    runtime.launched.clear()
    if runtime.simulated and _counted_for[0] != row:
        _counted_for[0] = row
        runtime.simulator.opsim_forget_edges()


def forget_reach(_bench: Bench) -> None:
    _counted_for[0] = None


def take_reach(bench: Bench) -> Reach:
    runtime = bench.loaded.runtime
    if not runtime.simulated:
        return Reach()
    pairs, info = ctypes.POINTER(ctypes.c_uint64 * 2)(), _LibraryInfo()
    count = runtime.simulator.opsim_take_edges(ctypes.byref(pairs))
    edges: dict[bytes, list[tuple[int, int]]] = defaultdict(list)
    for start, end in pairs[:count]:
        if _PROCESS.dladdr(ctypes.c_void_p(end), ctypes.byref(info)):
            edges[info.path].append((start - info.base, end - info.base))
    keys = frozenset(key for operator, key in runtime.launched if operator == bench.operator.type)
    return Reach({Path(os.fsdecode(path)).resolve(): found for path, found in edges.items()}, keys)

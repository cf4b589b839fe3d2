"""What each simulated core did in a launch, as NumPy records. The layouts are those of sim/trace/trace.cpp."""

import ctypes
import itertools
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Records = NDArray[np.void]

# The numbers of sim/core: 1 + SyncEvent::Kind, Pipe, Space, AccessKind and Region::Role.
INSTRUCTION, SET_FLAG, WAIT_FLAG, BARRIER, BARRIER_ALL, MEET_CORES, FLUSH_CACHE = range(7)
SCALAR_WORK = 254  # `repeats` operations of plain C++ on one line; they are divisions if `flag` is 1
CLOCK_TICKS = 255  # a step in which the core polled the system counter for `repeats` ticks
SCALAR = 0  # pipes are numbered in the order of the chip's file
UB, GLOBAL = 1, 2  # the core's other memories follow
READ, WRITE, ATOMIC, SCRATCH = range(4)


class Role(IntEnum):
    INPUT = 0
    OUTPUT = 1
    WORKSPACE = 2
    PARAMETERS = 3


def _layout(**fields: str) -> np.dtype[np.void]:
    return np.dtype([(name, kind) for kind, names in fields.items() for name in names.split()], align=True)


STEP = _layout(u8="repeats", u4="site flag cycles_per_repeat hardware_steps", u1="kind pipe to_pipe rough")
# One operand of one step: `bytes` in `runs` separate pieces between `begin` and `end`. In global memory, `owner` is
# the index of the region and offsets count from its start.
TOUCH = _layout(
    i8="begin end bytes", u4="step runs block_stride repeat_stride", u2="owner", u1="space kind bits bypass_l2"
)


class Site(NamedTuple):
    name: str  # of the instruction; empty for synchronisation
    file: str
    line: int


@dataclass(frozen=True)
class Region:
    name: str
    address: int
    size: int
    role: Role


@dataclass(frozen=True)
class CoreTrace:
    steps: Records  # of STEP, in program order
    touches: Records  # of TOUCH, in the order of their steps
    sites: list[Site]

    def global_touches(self, region: int) -> Records:
        touches: Records = self.touches[(self.touches["space"] == GLOBAL) & (self.touches["owner"] == region)]
        return touches


@dataclass(frozen=True)
class LaunchTrace:
    operator: str
    auto_sync: bool
    truncated: bool  # the launch had more than ten million steps
    regions: list[Region]
    cores: list[CoreTrace]


@contextmanager
def tracing(simulator_lib: Path) -> Iterator[list[LaunchTrace]]:
    """Trace the launches that start and end within the block. The list is filled as the block ends."""
    library = ctypes.CDLL(str(simulator_lib / "libopsim.so"))
    library.opsim_trace_reset.argtypes = [ctypes.c_bool]
    library.opsim_trace_launch.argtypes = [ctypes.c_size_t]
    library.opsim_trace_launch.restype = ctypes.c_char_p
    launches: list[LaunchTrace] = []
    library.opsim_trace_reset(True)
    try:
        yield launches
    finally:
        texts = itertools.takewhile(bool, map(library.opsim_trace_launch, itertools.count()))
        launches.extend(_launch(json.loads(text.decode(errors="replace"))) for text in texts)
        library.opsim_trace_reset(False)


def _launch(fields: dict[str, Any]) -> LaunchTrace:
    regions = [Region(name, address, size, Role(role)) for name, address, size, role in fields["regions"]]
    cores = [
        CoreTrace(_copy(STEP, *core["steps"]), _copy(TOUCH, *core["touches"]), [Site(*site) for site in core["sites"]])
        for core in fields["cores"]
    ]
    return LaunchTrace(fields["operator"], fields["auto_sync"], fields["truncated"], regions, cores)


def _copy(layout: np.dtype[np.void], address: int, count: int) -> Records:
    return np.frombuffer(ctypes.string_at(address, count * layout.itemsize), layout)

"""What each simulated core did in a launch. The steps stay in a file; sim/trace/records.h has their layouts."""

import ctypes
import itertools
import json
import os
import struct
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from opsmath.base.errors import OpsmathError

Records = NDArray[np.void]

# The numbers of sim/core: 1 + SyncEvent::Kind, Pipe, Space, AccessKind and Region::Role.
INSTRUCTION, SET_FLAG, WAIT_FLAG, BARRIER, BARRIER_ALL, MEET_CORES, FLUSH_CACHE = range(7)
SEND, RECEIVE = 7, 8  # the signal `repeats` between cores, which has `hardware_steps` senders
SCALAR_WORK = 254  # `repeats` operations of plain C++ on one line; they are divisions if `flag` is 1
CLOCK_TICKS = 255  # a step in which the core polled the system counter for `repeats` ticks
FIRST_MUTEX_FLAG = 0xFF00  # releasing a mutex sets such a flag, and whichever pipe takes it next waits
SCALAR = 0  # pipes are numbered in the order of the chip's file
UB, GLOBAL, L1, L0A, L0B, L0C, BT, FB = range(1, 9)  # any other memories of a chip follow
CUBE_MEMORIES = {"L1": L1, "L0A": L0A, "L0B": L0B, "L0C": L0C, "BT": BT, "FB": FB}
READ, WRITE, ATOMIC, SCRATCH = range(4)


class Role(IntEnum):
    INPUT = 0
    OUTPUT = 1
    WORKSPACE = 2
    PARAMETERS = 3


class Manner(IntEnum):
    CHECKED = 0  # by the whole sanitizer
    LIGHT = 1  # only the operands of each instruction are checked, which needs no memory
    REHEARSED = 2  # as LIGHT, and no data is moved


def record_layout(**fields: str) -> np.dtype[np.void]:
    return np.dtype([(name, kind) for kind, names in fields.items() for name in names.split()], align=True)


STEP = record_layout(
    u8="repeats",
    u4="site flag cycles_per_repeat hardware_steps touches queue_site",
    u2="queue_buffers",
    u1="kind pipe to_pipe rough unit_flag by_library",
)
# One operand of one step: `bytes` in `runs` separate pieces between `begin` and `end`. In global memory, `owner` is
# the index of the region and offsets count from its start.
TOUCH = record_layout(
    i8="begin end bytes",
    u4="step runs block_stride repeat_stride",
    u2="owner queue_buffers",
    u1="space kind bits bypass_l2",
)


class Site(NamedTuple):
    name: str  # of the instruction
    file: str
    line: int
    library: str = ""  # that holds its code, and the address of that in the file
    address: int = 0


@dataclass(frozen=True)
class Region:
    name: str
    address: int
    size: int
    role: Role
    copies: int
    read: int  # bytes, by those copies
    written: int
    cached_read: int  # the parts of those that do not bypass L2
    cached_written: int


class Block(NamedTuple):
    """What one core did for a block."""

    first_chunk: int  # in the file
    steps: int
    touches: int
    meetings: int
    accesses_elements: bool  # on the scalar unit
    signals: int  # to and from other cores


class Products(NamedTuple):
    """All of a launch's matrix products of one kind."""

    dtype: str  # of the left matrix, as a kernel spells it
    bits: int
    cycles_per_fractal: int
    multiply_adds: int  # without padding


class RegisterKind(NamedTuple):
    """Instructions of a vector function that cost the same."""

    name: str
    result: str  # the element types, as a kernel spells them; empty for a mask or none
    source: str
    bits: int  # of the wider
    block_stride: int = 1
    number: int = 1


class VectorCall(NamedTuple):
    """What a vector function did, as sim/ascend950/timing/register_meter.cpp writes it."""

    kinds: tuple[RegisterKind, ...]
    sample: bytes

    def instructions(self) -> Iterator[tuple[int, int, list[int]]]:
        """The kind of each in the sample, the loops that ended before it, and how far back its sources were made."""
        for kind, ended_loops, *distances in struct.iter_unpack(">H4B", self.sample):
            yield kind, ended_loops, [distance for distance in distances if distance < 255]


class ThreadCall(NamedTuple):
    """What the warps of a SIMT function did. sim/ascend950/timing/warp_meter.cpp explains the counts."""

    library: tuple[tuple[str, int], ...]  # the calls of each function
    threads: int
    longest_operations: int  # of one warp, as are the waits for global memory
    waits: int
    operations: int
    divisions: int
    idle_lanes: int
    requests: int
    least_requests: int
    ub_instructions: int
    ub_turns: int
    ub_atomic_turns: int
    atomic_turns: int
    barriers: int


class Atomics(NamedTuple):
    """Of a launch's threads on global memory. The first two count the turns on the busiest line."""

    answered: int = 0
    merged: int = 0
    turns: int = 0
    blocks: int = 0


class Functions(NamedTuple):
    """The `flag` of an instruction is its number among the calls, from 1, or 0 if it is no call of a function."""

    calls: tuple[VectorCall | ThreadCall, ...] = ()
    atomics: Atomics = Atomics()


@dataclass(frozen=True)
class CoreTrace:
    steps: Records  # of STEP, in program order
    touches: Records  # of TOUCH, in the order of their steps
    sites: list[Site]

    def global_touches(self, region: int) -> Records:
        touches: Records = self.touches[(self.touches["space"] == GLOBAL) & (self.touches["owner"] == region)]
        return touches


class Spool:
    """A nameless temporary file of steps, and the simulator that can read them."""

    def __init__(self, simulator_lib: Path) -> None:
        self.simulator = _simulator(simulator_lib)
        with tempfile.TemporaryFile() as file:
            self.file = os.dup(file.fileno())
        weakref.finalize(self, os.close, self.file)


@dataclass(frozen=True)
class LaunchTrace:
    operator: str
    manner: Manner
    auto_sync: bool
    needs_data: bool  # a rehearsal was broken off, since the kernel's course could depend on its data
    strays: bool  # an address lies in none of the regions
    regions: list[Region]
    sites: list[Site]
    blocks: list[Block]  # for each core of each block, with a block's cube core first
    spool: Spool
    functions: Functions
    shape: tuple[int, int] = (0, 1)  # the cube and the vector cores of a block
    products: tuple[Products, ...] = ()

    @property
    def block_count(self) -> int:
        return len(self.blocks) // sum(self.shape)

    @property
    def has_signals(self) -> bool:
        return any(block.signals for block in self.blocks)

    @property
    def step_count(self) -> int:
        return sum(block.steps for block in self.blocks)

    @cached_property
    def cores(self) -> list[CoreTrace]:
        """Reads the whole trace into memory, at up to 200 bytes a step."""
        cores = []
        for index, block in enumerate(self.blocks):
            with BlockReader(self, index) as reader:
                cores.append(CoreTrace(*reader.take(block.steps), self.sites))
        return cores


class Batch(NamedTuple):
    steps: Records  # of STEP
    touches: Records  # of TOUCH, whose `step` counts from the first of the batch


class BlockReader:
    """Goes through one block's steps in order."""

    def __init__(self, launch: LaunchTrace, block: int) -> None:
        self._spool = launch.spool
        self._reader = self._spool.simulator.opsim_trace_open(self._spool.file, launch.blocks[block].first_chunk)

    def __enter__(self) -> "BlockReader":
        return self

    def __exit__(self, *_: object) -> None:
        self._spool.simulator.opsim_trace_close(self._reader)

    def take(self, count: int, only_meetings: bool = False) -> Batch:
        """The next `count` steps, or the meetings and signals among them."""
        tables = (ctypes.c_uint64 * 4)()
        self._spool.simulator.opsim_trace_read(self._reader, count, only_meetings, tables)
        steps, touches = (bytearray(ctypes.string_at(*tables[first : first + 2])) for first in (0, 2))
        return Batch(np.frombuffer(steps, STEP), np.frombuffer(touches, TOUCH))


@contextmanager
def tracing(simulator_lib: Path, manner: Manner = Manner.CHECKED) -> Iterator[list[LaunchTrace]]:
    """Trace the launches that start and end within the block. The list is filled as the block ends."""
    spool = Spool(simulator_lib)
    launches: list[LaunchTrace] = []
    spool.simulator.opsim_trace_reset(spool.file, manner)
    try:
        yield launches
    finally:
        texts = list(itertools.takewhile(bool, map(spool.simulator.opsim_trace_launch, itertools.count())))
        spool.simulator.opsim_trace_reset(-1, Manner.CHECKED)
        launches.extend(_launch(json.loads(text.decode(errors="replace")), manner, spool) for text in texts)


@contextmanager
def tracing_a_program(simulator_lib: Path) -> Iterator[tuple[tuple[int, int], list[LaunchTrace]]]:
    """Gives the files for sim/acl/program_trace.h to fill in another process, and a list as `tracing` does."""
    spool = Spool(simulator_lib)
    launches: list[LaunchTrace] = []
    with tempfile.TemporaryFile("w+", errors="replace") as lines:
        yield (spool.file, lines.fileno()), launches
        lines.seek(0)
        launches.extend(_launch(json.loads(line), Manner.CHECKED, spool) for line in lines)


@cache
def _simulator(simulator_lib: Path) -> ctypes.CDLL:
    library = ctypes.CDLL(str(simulator_lib / "libopsim.so"))
    library.opsim_trace_launch.argtypes = [ctypes.c_size_t]
    library.opsim_trace_launch.restype = ctypes.c_char_p
    library.opsim_trace_open.argtypes = [ctypes.c_int, ctypes.c_uint64]
    library.opsim_trace_open.restype = ctypes.c_void_p
    library.opsim_trace_read.argtypes = [ctypes.c_void_p, ctypes.c_uint64, ctypes.c_bool, ctypes.c_void_p]
    library.opsim_trace_close.argtypes = [ctypes.c_void_p]
    return library


def _launch(fields: dict[str, Any], manner: Manner, spool: Spool) -> LaunchTrace:
    if fields["errno"]:
        reason = os.strerror(fields["errno"])
        raise OpsmathError(f"cannot write a trace in {tempfile.gettempdir()}: {reason}; TMPDIR chooses another folder")
    return LaunchTrace(
        fields["operator"],
        manner,
        bool(fields["auto_sync"]),
        bool(fields["needs_data"]),
        bool(fields["strays"]),
        [Region(name, address, size, Role(role), *rest) for name, address, size, role, *rest in fields["regions"]],
        [Site(*site) for site in fields["sites"]],
        [Block(*block) for block in fields["blocks"]],
        spool,
        _functions(**fields["functions"]) if "functions" in fields else Functions(),
        (fields["cubes"], fields["vectors"]),
        tuple(Products(*each) for each in sorted(fields["products"])),
    )


def _functions(calls: list[dict[str, Any]], atomics: list[int]) -> Functions:
    records = (
        VectorCall(tuple(RegisterKind(*kind) for kind in call["kinds"]), bytes.fromhex(call["sample"]))
        if "kinds" in call
        else ThreadCall(tuple(map(tuple, call["library"])), *call["counts"])
        for call in calls
    )
    return Functions(tuple(records), Atomics(*atomics))

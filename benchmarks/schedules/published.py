"""Published board timings (measurements.tsv, which credits each source), each with our kernel of its schedule."""

import csv
import dataclasses
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from benchmarks.schedules import Schedule, even_share, tbe_schedule, trace_kernel, trace_stream
from opsmath.base.dtypes import BY_NAME
from opsmath.chips import Chip, find_chip
from opsmath.timing.hardware import Hardware
from opsmath.timing.replay import replay
from opsmath.trace import LaunchTrace

# Tiles that TBE keeps alive for each formula, counted from its dataflow.
_LIVE_TILES = {"Sigmoid": 3, "Gelu": 3, "Mish": 6}
# UB addresses of src0, src1 and dst, and the strides of src0, in each case of bank_conflict_ub.
_PLACEMENTS = (
    (0, 0x10100, 0x20000, 1, 8),
    (0, 0x4000, 0x10000, 1, 8),
    (0, 0x10000, 0x14100, 1, 8),
    (0, 0x10100, 0x4000, 1, 8),
    (0, 0x10100, 0x4020, 1, 8),
    (0, 0x10100, 0x10100, 1, 8),
    (0, 0x10100, 0x10100, 0, 1),
    (0, 0x10100, 0x10100, 0, 8),
)
# Rows of a core, bytes of a row, rows and bytes of a tile, bands, passes and sharing, in each case of data_copy;
# and the share of the run that is replayed.
_READINGS = (
    ((16, 24576, 1, 128, 1, 1, 0), 1 / 16),
    ((256, 24576, 64, 128, 1, 1, 0), 1),
    ((256, 24576, 64, 2048, 1, 1, 0), 1),
    ((256, 24574, 64, 2048, 1, 1, 0), 1),
    ((256, 24576, 64, 2048, 1, 4, 0), 1),
    ((256, 24576, 64, 2048, 4, 4, 0), 1),
    ((6144, 1024, 128, 128, 1, 1, 1), 1),
    ((6144, 1024, 128, 128, 1, 1, 1), 1),
)
_MOST_COPIES = 12_000


@dataclass(frozen=True)
class Row:
    operator: str
    implementation: str
    chip_text: str
    dtype: str
    shape: tuple[int, ...]
    bytes_read: int
    blocks: int
    notes: str
    measured: float

    @property
    def elements(self) -> int:
        return math.prod(self.shape)

    @property
    def element_bytes(self) -> int:
        return BY_NAME[self.dtype].bits // 8

    @property
    def chip(self) -> Chip:
        """The vendor's samples ran at a 910B1's clock; other sources that do not say get the default chip."""
        named = re.search("910B[1-4]", self.chip_text)
        return find_chip("Ascend" + (named[0] if named else "910B1" if "sample" in self.implementation else "910B3"))

    @property
    def case(self) -> int:
        return int(re.findall(r"case (\d)", self.implementation)[0])

    @property
    def family(self) -> str:
        kind = self.implementation.partition(":")[0]
        return f"{self.operator}, {kind.replace('builtin', 'built-in')}"


@dataclass(frozen=True)
class Traced:
    row: Row
    launch: LaunchTrace
    share: float = 1  # of a long, uniform run, which is all that was traced

    def modelled(self, hardware: Hardware) -> float:
        if self.share < 1:
            hardware = dataclasses.replace(hardware, core_stagger_us=0)
        duration = replay(self.launch, hardware, warm="warm" in self.row.notes).duration
        fixed = hardware.launch_us + hardware.core_start_us
        return (duration - fixed) / self.share + (0 if "not a task duration" in self.row.notes else fixed)


def read_rows() -> list[Row]:
    with Path(__file__).with_name("measurements.tsv").open(encoding="utf-8") as file:
        return [
            Row(
                *(cells[column] for column in ("operator", "implementation", "chip", "dtype")),
                tuple(map(int, re.findall(r"\d+", cells["shape"]))),
                int(cells["bytes_read"]),
                int(cells["block_dim"] or 0),
                cells["tiling_notes"],
                float(cells["microseconds"]),
            )
            for cells in csv.DictReader(file, delimiter="\t")
        ]


def _tbe(row: Row, elements: int, widest_bytes: int, live_tiles: int) -> Schedule:
    """Double buffering is chosen once a core's share needs more than one tile."""
    single = tbe_schedule(elements, widest_bytes, live_tiles, 1, row.chip)
    return (
        single
        if single.core_elements <= single.tile_elements
        else tbe_schedule(elements, widest_bytes, live_tiles, 2, row.chip)
    )


def _activation(row: Row) -> Traced:
    schedule = _tbe(row, row.elements, 4, _LIVE_TILES[row.operator])
    return Traced(row, trace_stream(f"{row.operator.lower()}_{row.dtype}", schedule, row.element_bytes, row.chip))


def _bitwise_not(row: Row) -> Traced:
    """Integers are inverted as 16-bit words, and booleans as halves."""
    kernel, width = ("not_bool", 1) if row.dtype == "bool" else ("not_int16", 2)
    count, chip = row.bytes_read // width, row.chip
    schedule = _tbe(row, count, 2, 2)
    if row.implementation != "builtin":
        tile = chip.ub_bytes_reported // 6 // 32 * 32 // width
        schedule = Schedule(count, even_share(count, chip.vector_cores, 32), tile, 2)
    return Traced(row, trace_stream(kernel, schedule, width, chip))


def _zeros_like(row: Row) -> Traced | None:
    if row.implementation == "builtin":
        return None  # it emulates int64 in a way that is not published
    words = row.elements * row.element_bytes // 2
    schedule = Schedule(words, even_share(words, row.chip.vector_cores, 256), 32768, 1)
    return Traced(row, trace_stream("zeros_int16", schedule, 2, row.chip, inputs=0))


def _add(row: Row) -> Traced:
    scalar = "scalar GetValue" in row.notes
    share = 1 / 4096 if scalar else 1 / 64 if row.blocks == 1 else 1
    elements, tile = int(row.elements * share), int(re.findall(r"tile (\d+) B", row.notes)[0]) // 2
    buffers = 2 if "double buffer" in row.notes else 1
    schedule = Schedule(elements, even_share(elements, row.blocks, 256), tile, buffers, bypass_l2="bypass" in row.notes)
    kernel = "scalar_add_float16" if scalar else "add_float16"
    return Traced(row, trace_stream(kernel, schedule, 2, row.chip, inputs=2), share)


def _remainder(row: Row) -> Traced:
    """So little is computed that float32 stands for every dtype."""
    schedule = Schedule(row.elements, even_share(row.elements, row.blocks, 16), 1024, 1)
    return Traced(row, trace_stream("remainder_float32", schedule, 4, row.chip, inputs=2))


def _reading(row: Row) -> Traced:
    if "sample" in row.implementation:
        reading, share = _READINGS[row.case - 1]
    else:
        copies, size = row.shape
        traced = min(copies, _MOST_COPIES // row.blocks, (32 << 20) // size)
        reading, share = (1, traced * size, 1, size, 1, 1, 0), traced / copies
    size = reading[0] * reading[1] * (1 if reading[-1] else row.blocks)
    return Traced(row, trace_kernel("probes", "read_tiles", row.chip, row.blocks, [size], [], reading), share)


def _nd_to_nz(row: Row) -> Traced:
    sizes = [row.bytes_read]
    return Traced(row, trace_kernel("probes", "nd_to_nz", row.chip, row.blocks, sizes, sizes, (143 + row.case,)))


def _probe(row: Row, kernel: str, parameters: tuple[int, ...]) -> Traced:
    return Traced(row, trace_kernel("probes", kernel, row.chip, row.blocks, [], [], parameters))


_KERNELS: dict[str, Callable[[Row], Traced | None]] = {
    **dict.fromkeys(_LIVE_TILES, _activation),
    "BitwiseNot": _bitwise_not,
    "ZerosLike": _zeros_like,
    "Add": _add,
    "Remainder": _remainder,
    "CopyGmToUb": _reading,
    "CopyNd2Nz": _nd_to_nz,
    "AddInUb x1000": lambda row: _probe(row, "add_in_ub", _PLACEMENTS[row.case - 1]),
    "Empty": lambda row: _probe(row, "empty", (0,)),
}


def trace_row(row: Row) -> Traced | None:
    """None where the schedule is not known."""
    return _KERNELS[row.operator](row)

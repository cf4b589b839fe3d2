"""Published board timings of cube cores (measurements.tsv credits each), with our kernels of their schedules."""

import csv
import dataclasses
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from benchmarks.schedules import aligned_memory
from opsmath.chips import find_chip
from opsmath.direct import Kernels, Tensor, compile_kernels
from opsmath.profile.summary import Summary
from opsmath.timing.hardware import Hardware
from opsmath.timing.replay import replay
from opsmath.trace import LaunchTrace, Manner, Role, tracing

# The sources name 24 cube cores at 1,850 MHz.
CHIP = find_chip("Ascend910B1")
_FILES = {"read_into_l1": "by_hand", "by_hand": "by_hand", "by_hand_in_float": "by_hand", "with_gelu": "by_hand"}
_SLOT_BYTES = 128 * 256 * 4  # of the grouped product's workspace


@dataclass(frozen=True)
class Row:
    family: str
    case: str
    calibrates: bool
    kernel: str
    blocks: int
    parameters: tuple[int, ...]  # as traced
    work_shrunk_by: int  # a large product is traced smaller
    l2_shrunk_by: int  # as its matrices are
    measured: dict[str, float]  # µs: the task's "duration", and the time of each pipe on the mean core

    def modelled(self, launch: LaunchTrace, figures: dict[str, float]) -> dict[str, float]:
        """`figures` take the place of those of the chip's cube cores."""
        hardware = Hardware.of(dataclasses.replace(CHIP, l2_bytes=CHIP.l2_bytes // self.l2_shrunk_by))
        assert hardware.cube
        cube = dataclasses.replace(hardware.cube, **figures)  # type: ignore[arg-type]
        summary = Summary(replay(launch, dataclasses.replace(hardware, cube=cube)))
        fixed = hardware.launch_us + hardware.core_start_us
        busy = summary.busy.sum(axis=0) / summary.layout.cores_by_pipe * self.work_shrunk_by
        # Where both kinds of core have a pipe, that of the cube cores is meant.
        times = {pipe.rpartition("_")[2]: time for pipe, time in reversed(list(zip(summary.pipes, busy, strict=True)))}
        times["duration"] = fixed + (summary.duration - fixed) * self.work_shrunk_by
        return {name: float(times[name]) for name in self.measured}


def read_rows() -> list[Row]:
    with Path(__file__).with_name("measurements.tsv").open(encoding="utf-8") as file:
        return [
            Row(
                cells["family"],
                cells["case"],
                cells["role"] == "calibrates",
                cells["kernel"],
                int(cells["blocks"]),
                tuple(map(int, cells["parameters"].split(","))),
                int(cells["work_shrunk_by"]),
                int(cells["l2_shrunk_by"]),
                {name.removesuffix("_us"): float(cell) for name, cell in cells.items() if "_us" in name and cell},
            )
            for cells in csv.DictReader(file, delimiter="\t")
        ]


@cache
def _kernels(file: str) -> Kernels:
    return compile_kernels(Path(__file__).with_name(f"{file}.cpp"), counted=True)


def _sizes(row: Row) -> tuple[list[int], list[int]]:
    """Of the inputs and of the outputs, in bytes."""
    if row.kernel == "read_into_l1":
        rows, columns, *_, is_shared = row.parameters
        return [2 * rows * columns * (1 if is_shared else row.blocks)], []
    m, n, k, *others = row.parameters
    if row.kernel.startswith("grouped"):
        groups, slots = others
        return [m * k, groups * k * n, 4 * groups * n, 4 * m], [2 * m * n, row.blocks * slots * _SLOT_BYTES]
    return [2 * m * k, 2 * n * k], [m * n * (4 if row.kernel in ("by_hand_in_float", "with_gelu") else 2)]


def trace_row(row: Row) -> LaunchTrace:
    """By a rehearsal, which computes nothing."""
    os.environ["OPSMATH_SIM_CHIP"] = CHIP.name
    kernels, (inputs, outputs) = _kernels(_FILES.get(row.kernel, "by_api")), _sizes(row)
    tensors = [*(Tensor(aligned_memory(size), Role.INPUT) for size in inputs), *map(aligned_memory, outputs)]
    with tracing(kernels.simulator.lib, Manner.REHEARSED) as launches:
        kernels.run(row.kernel, *tensors, *row.parameters, blocks=row.blocks)
    return launches[0]

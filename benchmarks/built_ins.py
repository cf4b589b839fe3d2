"""Our operators' modelled time, with L2 cold, over that of CANN's built-ins as measured on a board.

The rows are those of baselines.tsv and Sigmoid's in schedules/measurements.tsv, which credit their sources.
"""

import argparse
import csv
import math
import re
import statistics
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.schedules.published import read_rows
from opsmath.base.errors import OpsmathError
from opsmath.base.paths import ROOT
from opsmath.build.packages import build_each
from opsmath.build.report import print_failures
from opsmath.build.request import build_request, for_timing
from opsmath.cases.case import Case
from opsmath.cases.operands import dtypes_of
from opsmath.cases.outputs import outputs_of
from opsmath.cases.subject import Bench, Subject, subject_of
from opsmath.cases.worker import in_worker
from opsmath.chips import find_chip
from opsmath.operator.model import Shape
from opsmath.options import Options
from opsmath.profile.modelled import modelled_duration
from opsmath.profile.request import requested_case
from opsmath.timing.accuracy import DISCLAIMER
from opsmath.timing.hardware import Hardware

AT_ROOFLINE = 1.1
_FOLDERS = {"Sigmoid": "sigmoid", "Maximum": "maximum", "Softmax": "softmax", "ArgMax": "arg_max"}
_TIME_LIMIT_SECONDS = 1200
_NOTE = f"""
Our side is modelled, and the built-in's was measured on a board by others. The schedules were tuned in this model with
these rows in view. {DISCLAIMER}
The roofline is the model's least time to launch, read each input once and write each output once, whatever the kernel
does. A row is at it when ours takes at most {AT_ROOFLINE} times that."""


@dataclass(frozen=True)
class Row:
    operator: str
    chip: str
    dtype: str
    shapes: tuple[Shape, ...]
    dim: str
    measured: float

    def __str__(self) -> str:
        shapes = " ".join(str(list(shape)) for shape in self.shapes)
        return f"{self.operator} | {self.dtype} | {shapes}{f', dim {self.dim}' if self.dim else ''}"

    def case(self, subject: Subject) -> Case:
        inputs = zip(subject.operator.inputs, self.shapes, strict=True)
        shapes = [f"{parameter.name}={list(shape)}" for parameter, shape in inputs]
        attributes = [f"dim={self.dim}"] if self.dim else []
        return requested_case(subject.operator, subject.spec, [self.dtype], shapes, attributes)


def baselines() -> Iterator[Row]:
    with Path(__file__).with_name("baselines.tsv").open(encoding="utf-8") as file:
        for cells in csv.DictReader(file, delimiter="\t"):
            shapes = tuple(tuple(map(int, re.findall(r"\d+", shape))) for shape in cells["shapes"].split())
            chip, measured = "Ascend" + cells["chip"], float(cells["microseconds"])
            yield Row(cells["operator"], chip, cells["dtype"], shapes, cells["dim"], measured)


def sigmoid_rows() -> Iterator[Row]:
    for row in read_rows():
        if row.operator == "Sigmoid":
            yield Row(row.operator, row.chip.name, row.dtype, (row.shape,), "", row.measured)


def roofline(read: int, written: int, hardware: Hardware) -> float:
    """Every core reads and writes at once in large aligned copies, and L2 is left to the writes."""
    pressures = np.linspace(0, written / hardware.chip.l2_bytes, 1000)
    costs = hardware.absorbed_write_cost, hardware.write_back_cost
    write_cost = float(np.interp(pressures, (hardware.l2_keeps_all, hardware.l2_keeps_none), costs).mean())
    hbm = (read + written * write_cost) / (hardware.hbm_peak_gb_s * hardware.hbm_efficiency * 1e3)
    copies = 2 * hardware.chip.vector_cores
    moving = max(hbm, written / (hardware.l2_write_gb_s * 1e3)) * (copies + hardware.half_rate_copies) / copies
    return hardware.launch_us + hardware.core_start_us + hardware.hbm_read_latency_us + moving


def modelled_times(bench: Bench, case: Case, chip: str) -> tuple[float, float]:
    """Ours, and the roofline."""
    duration = modelled_duration(bench, case, chip)
    sizes = {name: dtype.itemsize for name, dtype in dtypes_of(bench.operator, case).items()}
    read = sum(math.prod(case.shapes_of(each.name)[0]) * sizes[each.name] for each in bench.operator.inputs)
    written = sum(math.prod(shapes[0]) * sizes[name] for name, shapes in outputs_of(bench, case).items())
    return duration, roofline(read, written, Hardware.of(find_chip(chip)))


def print_row(row: Row, subject: Subject) -> float:
    ours, least = in_worker(_TIME_LIMIT_SECONDS, modelled_times, subject, row.case(subject), row.chip)
    ratio, at_it = ours / row.measured, "yes" if ours <= AT_ROOFLINE * least else "no"
    print(f"| {row} | {ours:.2f} | {row.measured:.2f} | {ratio:.2f} | {least:.2f} | {at_it} |", flush=True)
    return ratio


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ops", nargs="+", choices=_FOLDERS.values(), default=list(_FOLDERS.values()))
    parser.add_argument("--largest", type=int, default=sys.maxsize, help="leave out inputs of more elements")
    options = parser.parse_args()
    request = for_timing(build_request(Options(ops=tuple(options.ops), workspace=ROOT, backend="sim")))
    subjects = {}
    for build in build_each(request, request.search.with_kernels(tuple(options.ops))):
        if print_failures(build.failures):
            return 1
        subjects[build.built[0].operator.type] = subject_of(build.built[0], build.tree)

    print("| Operator | dtype | Shapes | Ours, modelled µs | Board, measured µs | Ratio | Roofline µs | At it |")
    print("|---" * 8 + "|")
    means = []
    for name, rows in (("baselines.tsv", list(baselines())), ("Sigmoid", list(sigmoid_rows()))):
        chosen = [row for row in rows if row.operator in subjects and math.prod(row.shapes[0]) <= options.largest]
        if ratios := [print_row(row, subjects[row.operator]) for row in chosen]:
            mean = statistics.geometric_mean(ratios)
            means.append(
                f"{name}, {len(ratios)} of {len(rows)} rows: geometric mean {mean:.3f}, worst {max(ratios):.3f}"
            )
    print("", *means, _NOTE, sep="\n")
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except OpsmathError as error:
        sys.exit(str(error))

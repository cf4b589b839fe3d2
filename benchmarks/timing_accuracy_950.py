"""The Ascend 950's timing model against the board timings that the vendor's samples publish.

measurements.tsv says which rows calibrate; the others are held out of the fit. The model's form was chosen with all of
them in view. --fit prints the best values of the figures that the chip's file calls fitted.
"""

import argparse
import copy
import dataclasses
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import yaml

from benchmarks.schedules.ascend950 import CHIP, Row, read_rows, trace_row
from benchmarks.timing_accuracy import Key, fitted_figures, least_squares, print_line
from opsmath.chips import Chip
from opsmath.trace import LaunchTrace, ThreadCall

_Traced = list[tuple[Row, LaunchTrace]]
_PLURALS = {"duration": "durations", "vector": "times of the vector pipe"}


def chip_with(figures: dict[Key, float]) -> Chip:
    timing = copy.deepcopy(CHIP.timing)
    for (*part, name), value in figures.items():
        (timing[part[0]] if part else timing)[name] = value
    return dataclasses.replace(CHIP, timing=timing)


def ratios(rows: _Traced, chip: Chip) -> Iterator[tuple[Row, str, float]]:
    """Modelled over measured, for each time of each row."""
    for row, launch in rows:
        for name, time in row.modelled(launch, chip).items():
            yield row, name, time / row.measured[name]


def fit(rows: _Traced) -> dict[str, float]:
    start = fitted_figures("ascend950_timing.yaml")

    def errors(values: list[float]) -> np.ndarray:
        return np.log([ratio for *_, ratio in ratios(rows, chip_with(dict(zip(start, values, strict=True))))])

    return dict(zip(map(".".join, start), least_squares(errors, list(start.values())), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--rows", action="store_true", help="print each row")
    options = parser.parse_args()

    traced = [(row, trace_row(row)) for row in read_rows() if row.calibrates or not options.fit]
    if options.fit:
        print(yaml.safe_dump(fit(traced), sort_keys=False))
        return
    found = list(ratios(traced, CHIP))
    for row, name, ratio in found if options.rows else ():
        role = "calibrates" if row.calibrates else "held out"
        print(role, row.family, row.case, name, f"{row.measured[name]} µs", f"{ratio - 1:+.0%}", sep="\t")

    simt = [row for row, launch in traced if any(isinstance(call, ThreadCall) for call in launch.functions.calls)]
    groups: dict[str, list[float]] = defaultdict(list)
    for row, name, ratio in found:
        times = f"{_PLURALS[name]} {'with' if row in simt else 'without'} SIMT"
        held_out = [f"{row.family}, {_PLURALS[name]}", f"**Held-out {times}**"]
        for title in [f"Calibrating {times}"] if row.calibrates else held_out:
            groups[title].append(abs(ratio - 1))
    print("| Rows | Count | Median error | 90th percentile | Worst |\n|---|---|---|---|---|")
    for title in sorted(groups, key=lambda title: (title.startswith("Calibrating"), "*" in title, "pipe" in title)):
        print_line(title, np.array(groups[title]))


if __name__ == "__main__":
    main()

"""The timing model of the A2's cube cores against the board timings that the vendor's samples publish.

Of each sample's cases on cube cores alone, the first, third and so on calibrate. The others, and all mixed launches,
are held out of the fit. --fit prints the best values of the figures that the chip's file calls fitted.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import yaml

from benchmarks.schedules.cube import Row, read_rows, trace_row
from benchmarks.timing_accuracy import fitted_figures, least_squares, print_line
from opsmath.trace import LaunchTrace

_Traced = list[tuple[Row, LaunchTrace]]
_PIPE_WEIGHT = 0.5  # in the fit, beside a duration


def ratios(rows: _Traced, figures: dict[str, float]) -> Iterator[tuple[Row, str, float]]:
    """Modelled over measured, for each time of each row."""
    for row, launch in rows:
        for name, time in row.modelled(launch, figures).items():
            yield row, name, time / row.measured[name]


def fit(rows: _Traced) -> dict[str, float]:
    start = {name: value for (_, name), value in fitted_figures("a2_cube_timing.yaml").items()}

    def errors(values: list[float]) -> np.ndarray:
        found = ratios(rows, dict(zip(start, values, strict=True)))
        return np.array([np.log(ratio) * (1 if name == "duration" else _PIPE_WEIGHT) for _, name, ratio in found])

    return dict(zip(start, least_squares(errors, list(start.values())), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--rows", action="store_true", help="print each row")
    options = parser.parse_args()

    traced = [(row, trace_row(row)) for row in read_rows() if row.calibrates or not options.fit]
    if options.fit:
        print(yaml.safe_dump(fit(traced), sort_keys=False))
        return
    groups: dict[str, list[float]] = defaultdict(list)
    for row, name, ratio in ratios(traced, {}):
        role = "Calibrating" if row.calibrates else "Held-out"
        if options.rows:
            print(role, row.family, row.case, name, f"{row.measured[name]} µs", f"{ratio - 1:+.1%}", sep="\t")
        groups[f"{role} {'durations' if name == 'duration' else f'times of the {name} pipe'}"].append(abs(ratio - 1))
    print("| Rows | Count | Median error | 90th percentile | Worst |\n|---|---|---|---|---|")
    for title in sorted(groups, key=lambda title: title.startswith("Calibrating")):
        print_line(title, np.array(groups[title]))


if __name__ == "__main__":
    main()

"""The timing model against published board timings.

Within each family of rows, every second one calibrates and the others are left out of the fit. The model's form was
chosen with all of them in view. --fit prints the best values of the parameters that the chip files call fitted.
"""

import argparse
import dataclasses
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import yaml

from benchmarks.schedules.published import Row, Traced, read_rows, trace_row
from opsmath.base.paths import ROOT
from opsmath.timing.hardware import Hardware

_STEP = 0.05  # of a parameter's logarithm, for derivatives
_OUTLIER = 0.1  # errors beyond this count linearly
_DAMPING = 0.05
_ROUNDS = 3
_MOST_STEPS = 130_000  # longer rows would only slow the fit

Key = tuple[str, ...]  # of a figure, from `timing` down


def calibrates(row: Row, position: int) -> bool:
    """Rows from which the model takes a figure or a rule directly calibrate too."""
    quoted = {"Add, sample": (0, 1), "AddInUb x1000, sample": (1, 4, 5), "CopyGmToUb, sample": (6,)}
    if row.family in quoted and row.case in quoted[row.family]:
        return True
    one_core_copies = row.family == "CopyGmToUb, community" and row.blocks == 1
    return position % 2 == 0 or row.operator in ("Empty", "Remainder") or one_core_copies


def ratios(rows: list[Traced], changes: dict[str, float]) -> np.ndarray:
    """Modelled over measured."""
    chips = [dataclasses.replace(Hardware.of(traced.row.chip), **changes) for traced in rows]
    return np.array([traced.modelled(chip) / traced.row.measured for traced, chip in zip(rows, chips, strict=True)])


def least_squares(errors: Callable[[list[float]], np.ndarray], start: list[float]) -> list[float]:
    """Damped Gauss-Newton on the logarithms of the parameters."""
    point = np.log(start)

    def errors_at(at: np.ndarray) -> np.ndarray:
        return errors(np.exp(at).tolist())

    residuals = errors_at(point)
    # Replays are slow, so the slopes at the start serve every round.
    slopes = np.array([(errors_at(point + _STEP * axis) - residuals) / _STEP for axis in np.eye(len(start))])
    for _ in range(_ROUNDS):
        weighted = slopes * _OUTLIER / np.maximum(_OUTLIER, np.abs(residuals))
        point -= np.linalg.solve(weighted @ slopes.T + _DAMPING * np.eye(len(start)), weighted @ residuals)
        residuals = errors_at(point)
        print(f"mean error {np.abs(residuals).mean():.2%}", flush=True)
    return [float(f"{value:.3g}") for value in np.exp(point)]


def fitted_figures(chip_file: str) -> dict[Key, float]:
    """Those of the timing model whose source is "fitted"."""

    def within(entries: dict[str, Any], above: Key) -> Iterator[tuple[Key, float]]:
        for name, entry in entries.items():
            if entry and "source" not in entry:
                yield from within(entry, (*above, name))
            elif entry and entry["source"] == "fitted":
                yield (*above, name), entry["value"]

    return dict(within(yaml.safe_load((ROOT / "sim/chips" / chip_file).read_bytes())["timing"], ()))


def fit(rows: list[Traced]) -> dict[str, float]:
    start = {name: value for (name,), value in fitted_figures("a2.yaml").items()}

    def errors(values: list[float]) -> np.ndarray:
        return np.log(ratios(rows, dict(zip(start, values, strict=True))))

    return dict(zip(start, least_squares(errors, list(start.values())), strict=True))


def print_line(title: str, errors: np.ndarray) -> None:
    figures = " | ".join(f"{figure:.1%}" for figure in np.percentile(errors, [50, 90, 100]))
    print(f"| {title} | {len(errors)} | {figures} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--rows", action="store_true", help="print each row")
    options = parser.parse_args()

    families: dict[str, list[Row]] = defaultdict(list)
    for row in read_rows():
        families[row.family].append(row)
    calibration: list[Traced] = []
    test: list[Traced] = []
    for position, row in (pair for rows in families.values() for pair in enumerate(rows)):
        group = calibration if calibrates(row, position) else test
        if (group is calibration or not options.fit) and (traced := trace_row(row)):
            group.append(traced)
    if options.fit:
        short = [each for each in calibration if each.launch.step_count < _MOST_STEPS]
        print(yaml.safe_dump(fit(short), sort_keys=False))
        return

    found = {"calibration": (calibration, ratios(calibration, {})), "test": (test, ratios(test, {}))}
    if options.rows:
        for name, (rows, values) in found.items():
            for row, ratio in zip((traced.row for traced in rows), values, strict=True):
                print(name, row.family, row.dtype, row.shape, f"{row.measured} µs", f"{ratio - 1:+.0%}", sep="\t")
    errors = np.abs(found["test"][1] - 1)
    print("| Rows | Count | Median error | 90th percentile | Worst |\n|---|---|---|---|---|")
    for family in dict.fromkeys(traced.row.family for traced in test):
        print_line(family, errors[[traced.row.family == family for traced in test]])
    print_line("**All rows left out of the fit**", errors)
    print_line("Calibration rows", np.abs(found["calibration"][1] - 1))


if __name__ == "__main__":
    main()

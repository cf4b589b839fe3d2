"""How far the model is from board timings. benchmarks/timing_accuracy.py measures it and rewrites accuracy.json."""

import json
from pathlib import Path

ACCURACY_FILE = Path(__file__).with_name("accuracy.json")


def accuracy() -> dict[str, float]:
    """`rows`, `median_error` and `p90_error`, over the timings that calibration did not use."""
    figures: dict[str, float] = json.loads(ACCURACY_FILE.read_bytes())
    return figures


def disclaimer() -> str:
    figures = accuracy()
    return (
        f"Modelled, not measured. On {figures['rows']} published board timings not used for calibration, the model's "
        f"median error is {figures['median_error']:.0%}, and 9 in 10 are within {figures['p90_error']:.0%}."
    )

"""A series of calls as a table, as JSON and as a page."""

import json
import math
from collections.abc import Iterator
from typing import Any

from opsmath.base.table import aligned
from opsmath.calling.printed import describe_printed
from opsmath.chips import find_chip
from opsmath.generate.render import render
from opsmath.profile import device
from opsmath.profile.series import Row, Series, Timing
from opsmath.timing.accuracy import expected_error, model_note


def title_of(series: Series) -> str:
    place = f"a modelled {series.chip}, L2 {'warm' if series.warm else 'cold'}" if series.chip else "the device"
    return f"{series.operator}{f' against {series.rival}' if series.rival else ''} on {place}"


def note_of(series: Series) -> str:
    timings = (timing for row in series.rows for timing in (row.ours, row.theirs) if timing)
    rough = {name for timing in timings for name in timing.rough}
    return model_note(find_chip(series.chip), rough, series.has_cubes) if series.chip else device.NOTE


def _conclusions(series: Series) -> Iterator[str]:
    if ratios := series.ratios:
        spread = f" in the geometric mean of {len(ratios)} calls, from {min(ratios):.3f} to {max(ratios):.3f}"
        yield (
            f"{series.operator} takes {series.mean_ratio:.3f} times as long as {series.rival}"
            f"{spread if len(ratios) > 1 else ''}."
        )
    if untimed := sum(row.ours.duration is None for row in series.rows):
        yield f"{untimed} of {len(series.rows)} calls were not timed."
    yield from series.remarks


def _columns(series: Series) -> dict[str, list[str]]:
    """Those that would be empty are left out."""
    rows = series.rows
    columns = {
        "Case": [row.case.label for row in rows],
        "Call": [row.ours.case for row in rows],
        "µs": [_figure(row.ours.duration, ",.2f") for row in rows],
        "Other, µs": [_figure(row.theirs.duration if row.theirs else None, ",.2f") for row in rows],
        "Ratio": [_figure(row.ratio, ".3f") for row in rows],
        "Cube": [_figure(row.ours.cube_peak_fraction, ".0%") for row in rows],
        "Roofline": [_figure(_roofline_fraction(row.ours), ".0%") for row in rows],
        "Bottleneck": [row.ours.bottleneck_kind for row in rows],
        "Note": ["; ".join(_notes(row)) for row in rows],
    }
    return {name: list(map(_printable, cells)) for name, cells in columns.items() if any(cells)}


_NUMERIC = ("µs", "Other, µs", "Ratio", "Cube", "Roofline")


def _figure(value: float | None, style: str) -> str:
    return format(value, style) if value else ""


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def _roofline_fraction(timing: Timing) -> float | None:
    return timing.roofline / timing.duration if timing.roofline is not None and timing.duration else None


def _notes(row: Row) -> Iterator[str]:
    for prefix, timing in (("", row.ours), ("the other: ", row.theirs)):
        if timing and timing.problem and (timing is row.ours or timing.problem != row.ours.problem):
            yield prefix + timing.problem
        elif timing and timing.rules:
            yield f"{prefix}the sanitizer found {', '.join(f'[{rule}]' for rule in timing.rules)}"
        if timing and timing.sampling:
            yield prefix + timing.sampling


def series_table(series: Series) -> str:
    columns = [[name, *cells] for name, cells in _columns(series).items()]
    for column in columns:
        if column[0] in _NUMERIC:
            column[:] = [cell.rjust(max(map(len, column))) for cell in column]
    return "\n".join([aligned(list(zip(*columns, strict=True))), *_conclusions(series), *_printed(series)])


def _printed(series: Series) -> list[str]:
    """Of the first call that printed anything."""
    timings = [row.ours for row in series.rows if row.ours.printed.strip()]
    return [f"With {timing.case}:\n{describe_printed(timing.printed)}" for timing in timings[:1]]


def series_json(series: Series, requested: bool) -> str:
    """With `requested`, the first row is the call that the user has asked for."""
    fields: dict[str, Any] = {"operator": series.operator, "modelled": series.chip is not None, "note": note_of(series)}
    if series.chip:
        fields |= {"chip": series.chip, "l2": "warm" if series.warm else "cold"}
        fields["model_accuracy"] = expected_error(find_chip(series.chip), series.has_cubes)
    if requested:
        fields |= _row_fields(series.rows[0])
    if series.rival:
        fields |= {"compared_with": series.rival, "geometric_mean_ratio": series.mean_ratio}
    fields["cases"] = [{"name": row.case.label, **_row_fields(row)} for row in series.rows]
    return json.dumps(fields, indent=2) + "\n"


def _row_fields(row: Row) -> dict[str, Any]:
    other = {"other": _timing_fields(row.theirs), "ratio": row.ratio} if row.theirs else {}
    return {**_timing_fields(row.ours), "elements": row.case.size, **other}


def _timing_fields(timing: Timing) -> dict[str, Any]:
    return {
        "case": timing.case,
        "task_duration_us": timing.duration,
        "roofline_us": timing.roofline,
        "roofline_fraction": _roofline_fraction(timing),
        **({"cube_peak_fraction": timing.cube_peak_fraction} if timing.has_cubes else {}),
        "sampled": bool(timing.sampling),
        "bottleneck": {"kind": timing.bottleneck_kind, "sentence": timing.bottleneck} if timing.bottleneck else None,
        "findings": [{"rule": rule} for rule in timing.rules],
        "error": timing.problem or None,
    }


def series_page(series: Series, requested: bool) -> str:
    rows = sorted(series.rows, key=lambda row: row.case.size)

    def curve(name: str, colour: str, values: list[float | None]) -> dict[str, Any]:
        pairs = zip(rows, values, strict=True)
        points = [(max(1, row.case.size), value, row.case.label or row.ours.case) for row, value in pairs if value]
        return {"name": name, "colour": colour, "points": points}

    times = [
        curve("roofline" if series.has_cubes else "memory roofline", "scalar", [row.ours.roofline for row in rows]),
        curve(series.rival or "", "vector", [row.theirs.duration if row.theirs else None for row in rows]),
        curve(series.operator, "mte2", [row.ours.duration for row in rows]),
    ]
    # Only the sizes of one call lie on a line.
    plot = {"curves": [each for each in times if each["points"]], "joined": requested}
    # On a logarithmic scale, so that half and twice the time look alike.
    widest = max([math.log(1.25), *(abs(math.log(ratio)) for ratio in series.ratios)])
    return render(
        "profile/series.html.j2",
        title=title_of(series),
        note=note_of(series),
        series=series,
        conclusions=list(_conclusions(series)),
        columns=_columns(series),
        numeric=_NUMERIC,
        leans=[math.log(row.ratio) / widest if row.ratio else 0 for row in series.rows],
        fractions=[_roofline_fraction(row.ours) or 0 for row in series.rows],
        plot=plot,
    )

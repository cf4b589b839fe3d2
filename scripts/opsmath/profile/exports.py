"""A profile in the formats of other tools: JSON, Perfetto's trace and msprof's CSV files."""

import csv
import dataclasses
import io
import json
from collections.abc import Iterable, Sequence

from opsmath.profile.profile import Profile
from opsmath.timing.accuracy import expected_error
from opsmath.timing.layout import Side

_MSPROF_NAMES = {"vector": "vec", "fix": "fixpipe"}


def summary_json(profile: Profile) -> str:
    summary, bottleneck = profile.summary, profile.bottleneck
    read, written = summary.bytes_moved
    fields = {
        "operator": profile.operator,
        "case": profile.case,
        "chip": summary.timeline.hardware.chip.name,
        "l2": "warm" if profile.warm else "cold",
        "modelled": True,
        "note": profile.note,
        "model_accuracy": expected_error(summary.timeline.hardware.chip, summary.layout.has_cubes),
        "uncalibrated": sorted(profile.rough),
        "task_duration_us": summary.duration,
        "block_dim": summary.blocks,
        "pipe_shares": summary.shares,
        "core_balance": summary.balance,
        "bytes_read": read,
        "bytes_written": written,
        "roofline_us": summary.roofline,
        "roofline_fraction": summary.roofline / summary.duration,
        **({"cube": summary.operations.fields()} if summary.operations else {}),
        "bottleneck": {
            "kind": bottleneck.kind,
            "sentence": str(bottleneck),
            "file": bottleneck.site.file if bottleneck.site else None,
            "line": bottleneck.site.line if bottleneck.site else None,
        },
        "causes": [dataclasses.asdict(cause) for cause in profile.causes],
        "lines": [dataclasses.asdict(line) for line in profile.lines],
        "sampled": bool(profile.sampling),
        "fully_checked": profile.fully_checked,
        "findings": [{"rule": found.rule, "file": found.file, "line": found.line} for found in profile.findings],
        "sweep": [
            {"elements": elements, "task_duration_us": duration, "roofline_us": roofline}
            for elements, duration, roofline in profile.sweep
        ],
    }
    return json.dumps(fields, indent=2) + "\n"


def perfetto_trace(profile: Profile) -> str:
    """Chrome's trace event format: a process for each core, a thread for each pipe."""
    layout, pipes = profile.summary.layout, profile.summary.pipes
    events: list[dict[str, object]] = []
    for core in range(layout.blocks * layout.width):
        name = f"{layout.name_of(core)} (modelled)"
        events.append({"ph": "M", "name": "process_name", "pid": core + 1, "args": {"name": name}})
        events += (
            {
                "ph": "M",
                "name": "thread_name",
                "pid": core + 1,
                "tid": _thread(core, pipe, pipes),
                "args": {"name": pipes[pipe]},
            }
            for pipe in layout.side_of(core).pipes
        )
    events += (
        {
            "ph": "X",
            "name": span.site.name,
            "pid": span.core + 1,
            "tid": _thread(span.core, span.pipe, pipes),
            # Whole nanoseconds, so that rounding cannot make neighbours overlap.
            "ts": round(span.start, 3),
            "dur": round(round(span.end, 3) - round(span.start, 3), 3),
            "args": {"source": f"{span.site.file}:{span.site.line}", "instructions": span.instructions},
        }
        for span in profile.spans
    )
    about = {"title": profile.title, "note": profile.note}
    return json.dumps({"displayTimeUnit": "ns", "otherData": about, "traceEvents": events})


def _thread(core: int, pipe: int, pipes: Sequence[str]) -> int:
    return 100_000 + core * len(pipes) + pipe


def basic_info_csv(profile: Profile) -> str:
    summary = profile.summary
    clock = summary.timeline.hardware.chip.clock_mhz
    header = "Op Name,Op Type,Task Duration(us),Block Dim,Mix Block Dim,Device ID,PID,Current Freq,Rated Freq"
    layout, last = summary.layout, summary.layout.sides[-1]
    kind, vector_blocks = ("mix", summary.blocks * len(last.places)) if layout.is_mixed else (last.name, "NA")
    row = [profile.operator, kind, summary.duration, summary.blocks, vector_blocks, 0, "NA", clock, clock]
    return _csv(profile, header.split(","), [row])


def pipe_utilization_csv(profile: Profile) -> str:
    summary = profile.summary
    clock = summary.timeline.hardware.chip.clock_mhz
    layout, header = summary.layout, ["block_id", "sub_block_id"]
    rows: list[list[object]] = [[*layout.place_of(part)] for part in range(layout.blocks * layout.width)]
    for side in layout.sides:
        columns = _msprof_pipes(side)
        pipe_columns = [f"{pipe}_{figure}" for pipe in columns for figure in ("time(us)", "ratio")]
        names = ["time(us)", "total_cycles", *pipe_columns, "icache_miss_rate"]
        header += [f"{side.prefix}_{name}" for name in names]
        for part, (busy, time) in enumerate(zip(*(figures.tolist() for figures in summary.per_block), strict=True)):
            pipes = [figure for pipe in columns.values() for figure in (busy[pipe], busy[pipe] / (time or 1))]
            is_its = layout.side_of(part) is side
            rows[part] += [time, round(time * clock), *pipes, "NA"] if is_its else ["NA"] * len(names)
    return _csv(profile, header, rows)


def _msprof_pipes(side: Side) -> dict[str, int]:
    """msprof has the working pipe first, and other names for some."""
    pipes = sorted(zip(side.core.pipes, side.pipes, strict=True), key=lambda each: each[0].unit != side.name)
    return {_MSPROF_NAMES.get(pipe.label, pipe.label): number for pipe, number in pipes}


def _csv(profile: Profile, header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """msprof's columns, then one that says where the figures come from."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*header, "Note"])
    writer.writerows([*map(_cell, row), profile.note] for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.6f}"
    # A spreadsheet would run such text as a formula.
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value

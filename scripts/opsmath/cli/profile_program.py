"""--profile FILE: run a program, and give the modelled time of each of its launches."""

import json
import sys
from collections.abc import Iterable
from functools import partial
from typing import Any

from opsmath.base.errors import OpsmathError, UsageError
from opsmath.base.outputs import remove_written
from opsmath.base.workspace import Workspace
from opsmath.build.simulator import build_simulator
from opsmath.chips import find_chip
from opsmath.cli.profile import print_report, write_json
from opsmath.cli.run import built_program, exit_status
from opsmath.options import Options
from opsmath.profile.launches import profiles_of
from opsmath.profile.profile import Profile
from opsmath.profile.report import report_of
from opsmath.profile.sources import read_programs_sources
from opsmath.run.program import require_sources, run_program
from opsmath.timing.accuracy import model_note
from opsmath.trace import tracing_a_program


def run(options: Options) -> int:
    if options.backend != "sim":
        raise UsageError("--profile FILE needs the simulator; on a device, run the program under msprof")
    require_sources(options.sources)
    simulator = build_simulator(options.jobs, options.verbose, options.soc)
    program = built_program(options, simulator, counted=True)
    # Findings are told beside the time.
    variables = {"OPSMATH_SIM_CHIP": options.chip, "OPSMATH_SIM_ON_ERROR": "continue"}
    with tracing_a_program(simulator.lib) as (files, traces):
        variables["OPSMATH_SIM_TRACE_FILES"] = ",".join(map(str, files))
        ending = run_program([program, *options.program_arguments], variables, files)
    status = exit_status(program, ending)
    if not traces:
        raise OpsmathError(f"{program.name} ran no kernel to its end; nothing was timed")

    profiles = profiles_of(program, traces, ending.launches, options.chip, options.l2 == "warm")
    launches = _print_launches(profiles, options)
    total = sum(fields["task_duration_us"] for fields in launches)
    summary = {"program": program.name, "modelled": True, "task_duration_us": total, "launches": launches}
    write_json(json.dumps(summary, indent=2) + "\n", options)
    return max(status, len(launches) < len(traces))


def _print_launches(profiles: Iterable[Profile | OpsmathError], options: Options) -> list[dict[str, Any]]:
    """One that repeats an earlier one gets a single line. Returns the JSON of each that could be timed."""
    workspace = Workspace(options.workspace)
    folder = workspace.output_dir / "profile" / options.sources[0].name
    remove_written(workspace, folder)  # an earlier run may have made more launches
    sources = partial(read_programs_sources, tops=[*(each.parent for each in options.sources), *options.include_dirs])
    firsts: dict[object, tuple[int, dict[str, Any]]] = {}
    launches = []
    rough: set[str] = set()
    has_cubes = False
    for number, profile in enumerate(profiles, 1):
        if isinstance(profile, OpsmathError):
            print(f"error: launch {number}: {profile}", file=sys.stderr)
            continue
        duration = profile.summary.duration
        if (key := (profile.title, duration, profile.findings)) in firsts:
            print(f"Launch {number}: {profile.operator}, {duration:,.2f} µs, as launch {firsts[key][0]}")
        else:
            report = report_of(profile, sources, folder / f"launch-{number}", workspace)
            print_report(
                report._replace(title=f"Launch {number}: {report.title}", note="", details=report.details.rstrip())
            )
            firsts[key] = number, json.loads(report.json)
            rough |= profile.rough
            has_cubes |= profile.summary.layout.has_cubes
        launches.append(firsts[key][1])
    total = sum(fields["task_duration_us"] for fields in launches)
    print(
        f"\nAll launches: {total:,.2f} µs, each as if it ran alone.",
        model_note(find_chip(options.chip), rough, has_cubes),
        sep="\n",
    )
    return launches

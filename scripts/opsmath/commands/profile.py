"""--profile: modelled device time on the simulator, and time between events on a device."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar

from opsmath.build import build_operators
from opsmath.build.late import with_late_failures
from opsmath.build.report import print_failures
from opsmath.errors import OpsmathError, UsageError
from opsmath.files import write_if_changed
from opsmath.lookup import find_operators
from opsmath.options import Options
from opsmath.outputs import note_written
from opsmath.profiling import device, exports
from opsmath.profiling.modelled import profile_case
from opsmath.profiling.operands import outputs_of
from opsmath.profiling.page import html_page
from opsmath.profiling.request import describe_case, requested_case
from opsmath.timing.replay import collector_paused
from opsmath.verify.case import Case
from opsmath.verify.run import subject_of
from opsmath.verify.subject import Bench, Subject
from opsmath.verify.worker import Worker, WorkerDiedError

_P = ParamSpec("_P")
_R = TypeVar("_R")

_TIME_LIMIT_SECONDS = 1200  # above the longest Sleep
_FILES = {
    "profile.html": html_page,
    "trace.json": exports.perfetto_trace,
    "OpBasicInfo.csv": exports.basic_info_csv,
    "PipeUtilization.csv": exports.pipe_utilization_csv,
}


class _Report(NamedTuple):
    title: str
    figures: list[tuple[str, str]]
    note: str
    json: str


def run(options: Options) -> int:
    folders = find_operators(options)
    if options.json and len(folders) > 1:
        raise UsageError(f"--json is for one operator; choose it with --ops, such as --ops={folders[0].name}")
    build = build_operators(options, folders, on_demand=True)
    status = print_failures(build.failures)
    for built in build.built:
        try:
            report = _report(subject_of(built, build, options), build.toolkit, options)
        except OpsmathError as error:
            if late := [failure for failure in with_late_failures(build).failures if failure.folder == built.folder]:
                status = print_failures(late)
                continue
            if len(folders) == 1:
                raise
            print(f"\n{built.operator.name} was not profiled: {error}", file=sys.stderr)
            status = 1
            continue
        print(f"\n{report.title}", *(f"  {name:<11}{value}" for name, value in report.figures), report.note, sep="\n")
        if options.json:
            options.json.parent.mkdir(parents=True, exist_ok=True)
            options.json.write_text(report.json)
    return status


def _report(subject: Subject, toolkit: Path, options: Options) -> _Report:
    case = requested_case(subject.operator, options.dtypes, options.shapes, options.attributes)
    if options.backend == "sim":
        return _in_worker(_model, subject, case, options)
    return time_on_device(subject, case, toolkit)


def _in_worker(
    function: Callable[Concatenate[Bench, _P], _R], subject: Subject, *args: _P.args, **kwargs: _P.kwargs
) -> _R:
    worker = Worker(_TIME_LIMIT_SECONDS)
    try:
        return worker.run(function, subject, *args, **kwargs)
    except WorkerDiedError as death:
        raise OpsmathError(f"{subject.operator.name} crashed: {death}\n{worker.output()}") from None
    finally:
        worker.stop()


@collector_paused()
def _model(bench: Bench, case: Case, options: Options) -> _Report:
    profile = profile_case(bench, case, options.chip, options.l2 == "warm")
    folder = options.output_dir / "profile" / bench.operator.name
    for name, write in _FILES.items():
        write_if_changed(folder / name, write(profile))
    note_written([folder / name for name in _FILES], options.output_dir, options.build_dir)
    files = "Files", f"{folder}/{{{','.join(_FILES)}}}"
    return _Report(profile.title, [*profile.figures(), files], profile.note, exports.summary_json(profile))


def time_on_device(subject: Subject, case: Case, toolkit: Path) -> _Report:
    operator = subject.operator
    outputs = _in_worker(outputs_of, subject, case)
    own = _in_worker(device.time_own, subject, case, outputs)
    builtin = None
    if not device.has_builtin(operator, toolkit):
        beside = f"the toolkit has no {operator.entry} with these arguments"
    elif override := device.installed_override(operator, toolkit):
        beside = f"not timed, since {override} takes its place; uninstall that to compare"
    else:
        builtin = _in_worker(device.time_builtin, subject, case, outputs, toolkit)
        beside = f"{builtin:,.2f} µs; ours has {builtin / own:.0%} of its speed"
    note = f"The median of {device.RUNS} runs between events, with L2 warm. Events add several µs to msprof's time."
    described = describe_case(operator, case)
    fields = {"operator": operator.type, "case": described, "modelled": False, "note": note}
    fields |= {"task_duration_us": own, "builtin_duration_us": builtin}
    figures = [("Duration", f"{own:,.2f} µs"), ("Built-in", beside)]
    return _Report(f"{operator.type}({described}) on the device", figures, note, json.dumps(fields, indent=2) + "\n")

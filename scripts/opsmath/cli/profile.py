"""--profile: modelled device time on the simulator, and time between events on a device."""

import sys
from collections.abc import Mapping

from opsmath.base.errors import OpsmathError, UsageError
from opsmath.base.workspace import Workspace
from opsmath.build.late import with_late_failures
from opsmath.build.packages import build_together
from opsmath.build.report import print_failures
from opsmath.build.request import build_request, for_timing
from opsmath.build.result import Build, Built, Failure
from opsmath.cases.case import Case
from opsmath.cases.case_files import chosen_by
from opsmath.cases.subject import Subject, subject_of
from opsmath.operator.lookup import OperatorFolder
from opsmath.options import Options
from opsmath.profile.many import Calls, calls_in_file, calls_up_to, time_series, write_page
from opsmath.profile.report import Report, model_time, time_on_device
from opsmath.profile.request import requested_case
from opsmath.profile.rival import Rival, build_rivals
from opsmath.profile.series_views import note_of, series_json, series_table, title_of


def run(options: Options) -> int:
    if options.cases and (options.dtypes or options.shapes or options.attributes):
        raise UsageError("--cases gives the dtypes, shapes and attributes; leave --dtype, --shape and --attr out")
    request = for_timing(build_request(options))
    folders = chosen_by(options.cases, request.search.with_kernels(options.ops))
    if options.json and len(folders) > 1:
        raise UsageError(f"--json is for one operator; choose it with --ops, such as --ops={folders[0].name}")
    rivals = build_rivals(options.compare, folders, request) if options.compare else {}
    build = build_together(request, folders)
    status = print_failures(build.failures)
    alone = len(folders) == 1
    in_file = {
        built.folder: calls_in_file(options.cases, built.operator, alone) for built in build.built if options.cases
    }
    if in_file and not any(calls.cases for calls in in_file.values()):
        raise UsageError(f"{options.cases} holds no enabled case of {', '.join(folder.name for folder in folders)}")
    for built in build.built:
        try:
            status = max(status, _profile(built, build, in_file.get(built.folder), rivals.get(built.folder), options))
        except OpsmathError as error:
            if built not in with_late_failures(build).built:
                continue  # reported below, as is a variant that only the sweep of smaller sizes launched
            if alone:
                raise
            print(f"\n{built.operator.name} was not profiled: {error}", file=sys.stderr)
            status = 1
    late = with_late_failures(build).failures[len(build.failures) :]
    return max(status, print_failures([*late, *_failures_of(rivals)]))


def _failures_of(rivals: Mapping[OperatorFolder, Rival]) -> list[Failure]:
    named = (
        Failure(each.folder, f"in --compare={rival.title}: {each.message}", each.details, each.exit_status)
        for rival in rivals.values()
        for each in (*with_late_failures(rival.build).failures, *rival.build.skipped)
    )
    return list(dict.fromkeys(named))


def _profile(built: Built, build: Build, calls: Calls | None, rival: Rival | None, options: Options) -> int:
    subject = subject_of(built, build.tree, options.settings)
    if calls and not calls.cases:
        return 0
    if options.compare and rival is None:
        print(f"\n{subject.operator.name} is new since {options.compare}, so there is no time to compare with")
        return 0
    if rival and not rival.build.built:
        return 1
    if calls or rival:
        return _print_series(subject, calls or calls_up_to(_requested(subject, options)), rival, options)
    _print_call(subject, build, options)
    return 0


def _requested(subject: Subject, options: Options) -> Case:
    return requested_case(subject.operator, subject.spec, options.dtypes, options.shapes, options.attributes)


def _print_call(subject: Subject, build: Build, options: Options) -> None:
    case = _requested(subject, options)
    if options.backend == "sim":
        report = model_time(subject, case, options.chip, options.l2 == "warm", Workspace(options.workspace))
    else:
        report = time_on_device(subject, case, build.toolkit)
    print_report(report)
    write_json(report.json, options)


def print_report(report: Report) -> None:
    width = max(len("Bottleneck"), *(len(name) for name, _ in report.figures))
    print(f"\n{report.title}", *(f"  {name:<{width}} {value}" for name, value in report.figures), sep="\n")
    print(report.details + report.note)


def _print_series(subject: Subject, calls: Calls, rival: Rival | None, options: Options) -> int:
    chip = options.chip if options.backend == "sim" else None
    series = time_series(subject, calls, rival, chip, options.l2 == "warm")
    page = write_page(series, calls.requested, Workspace(options.workspace))
    print(f"\n{title_of(series)}", series_table(series), f"The plot is in {page}", note_of(series), sep="\n")
    write_json(series_json(series, calls.requested), options)
    return 0 if series.succeeded else 1


def write_json(text: str, options: Options) -> None:
    if options.json:
        options.json.parent.mkdir(parents=True, exist_ok=True)
        options.json.write_text(text)

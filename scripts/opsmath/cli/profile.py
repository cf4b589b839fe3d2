"""--profile: modelled device time on the simulator, and time between events on a device."""

import sys
from pathlib import Path

from opsmath.base.errors import OpsmathError, UsageError
from opsmath.base.workspace import Workspace
from opsmath.build.late import with_late_failures
from opsmath.build.packages import build_together
from opsmath.build.report import print_failures
from opsmath.build.request import build_request, for_timing
from opsmath.cases.subject import Subject, subject_of
from opsmath.options import Options
from opsmath.profile.report import Report, model_time, time_on_device
from opsmath.profile.request import requested_case


def run(options: Options) -> int:
    request = for_timing(build_request(options))
    folders = request.search.with_kernels(options.ops)
    if options.json and len(folders) > 1:
        raise UsageError(f"--json is for one operator; choose it with --ops, such as --ops={folders[0].name}")
    build = build_together(request, folders)
    status = print_failures(build.failures)
    for built in build.built:
        try:
            report = _report(subject_of(built, build.tree, options.settings), build.toolkit, options)
        except OpsmathError as error:
            if built not in with_late_failures(build).built:
                continue  # reported below, as is a variant that only the sweep of smaller sizes launched
            if len(folders) == 1:
                raise
            print(f"\n{built.operator.name} was not profiled: {error}", file=sys.stderr)
            status = 1
            continue
        print(f"\n{report.title}", *(f"  {name:<11}{value}" for name, value in report.figures), sep="\n")
        print(report.details + report.note)
        if options.json:
            options.json.parent.mkdir(parents=True, exist_ok=True)
            options.json.write_text(report.json)
    return max(status, print_failures(with_late_failures(build).failures[len(build.failures) :]))


def _report(subject: Subject, toolkit: Path, options: Options) -> Report:
    case = requested_case(subject.operator, subject.spec, options.dtypes, options.shapes, options.attributes)
    if options.backend == "sim":
        return model_time(subject, case, options.chip, options.l2 == "warm", Workspace(options.workspace))
    return time_on_device(subject, case, toolkit)

"""The time of one call: modelled on the simulator, or taken between events on a device."""

import json
from functools import partial
from pathlib import Path
from typing import NamedTuple

from opsmath.base.files import write_if_changed
from opsmath.base.outputs import note_written
from opsmath.base.workspace import Workspace
from opsmath.cases.case import Case
from opsmath.cases.outputs import outputs_of
from opsmath.cases.subject import Bench, Subject
from opsmath.cases.worker import in_worker
from opsmath.operator.lookup import OperatorFolder
from opsmath.profile import device, exports
from opsmath.profile.modelled import profile_case
from opsmath.profile.page import html_page
from opsmath.profile.profile import Profile
from opsmath.profile.request import describe_case
from opsmath.profile.sources import SourceReader, read_sources
from opsmath.profile.terminal import details_of

TIME_LIMIT_SECONDS = 1200  # above the longest Sleep
_EXPORTS = {
    "trace.json": exports.perfetto_trace,
    "OpBasicInfo.csv": exports.basic_info_csv,
    "PipeUtilization.csv": exports.pipe_utilization_csv,
}


class Report(NamedTuple):
    title: str
    figures: list[tuple[str, str]]
    note: str
    json: str
    details: str = ""  # tables, to follow the figures


def model_time(subject: Subject, case: Case, chip: str, warm: bool, workspace: Workspace) -> Report:
    """Also writes the page and the tables to build_out/."""
    return in_worker(TIME_LIMIT_SECONDS, _model, subject, case, chip, warm, workspace)


def _model(bench: Bench, case: Case, chip: str, warm: bool, workspace: Workspace) -> Report:
    profile = profile_case(bench, case, chip, warm)
    sources = partial(read_sources, folder=OperatorFolder(bench.operator.name, bench.subject.folder))
    return report_of(profile, sources, workspace.output_dir / "profile" / bench.operator.name, workspace)


def report_of(profile: Profile, sources: SourceReader, folder: Path, workspace: Workspace) -> Report:
    """Also writes the page and the tables to `folder`."""
    texts = {"profile.html": html_page(profile, sources)} | {name: write(profile) for name, write in _EXPORTS.items()}
    for name, text in texts.items():
        write_if_changed(folder / name, text)
    note_written([folder / name for name in texts], workspace)
    files = "Files", f"{folder}/{{{','.join(texts)}}}"
    return Report(
        profile.title, [*profile.figures(), files], profile.note, exports.summary_json(profile), details_of(profile)
    )


def time_on_device(subject: Subject, case: Case, toolkit: Path) -> Report:
    operator = subject.operator
    outputs = in_worker(TIME_LIMIT_SECONDS, outputs_of, subject, case)
    own = in_worker(TIME_LIMIT_SECONDS, device.time_own, subject, case, outputs)
    builtin = None
    if not device.has_builtin(operator, toolkit):
        beside = f"the toolkit has no {operator.entry} with these arguments"
    elif override := device.installed_override(operator, toolkit):
        beside = f"not timed, since {override} takes its place; uninstall that to compare"
    else:
        builtin = in_worker(TIME_LIMIT_SECONDS, device.time_builtin, subject, case, outputs, toolkit)
        beside = f"{builtin:,.2f} µs; ours has {builtin / own:.0%} of its speed"
    described = describe_case(operator, case)
    fields = {"operator": operator.type, "case": described, "modelled": False, "note": device.NOTE}
    fields |= {"task_duration_us": own, "builtin_duration_us": builtin}
    figures = [("Duration", f"{own:,.2f} µs"), ("Built-in", beside)]
    return Report(
        f"{operator.type}({described}) on the device", figures, device.NOTE, json.dumps(fields, indent=2) + "\n"
    )

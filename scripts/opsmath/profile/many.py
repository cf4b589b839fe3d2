"""--profile with --cases or --compare: which calls are timed, and what is told of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from opsmath.base.errors import OpsmathError, UsageError
from opsmath.base.files import write_if_changed
from opsmath.base.outputs import note_written
from opsmath.base.workspace import Workspace
from opsmath.cases.case import Case
from opsmath.cases.case_files import read_cases
from opsmath.cases.subject import Subject
from opsmath.operator.model import Operator
from opsmath.profile.modelled import smaller_shapes
from opsmath.profile.report import TIME_LIMIT_SECONDS
from opsmath.profile.rival import Rival
from opsmath.profile.series import Row, Series, Timer, counterparts, in_model, on_device, time_cases
from opsmath.profile.series_views import series_page


@dataclass(frozen=True)
class Calls:
    cases: Sequence[Case]
    requested: bool = False  # the first is the one that was asked for, and the others are its smaller sizes
    remarks: tuple[str, ...] = ()


def calls_in_file(path: Path, operator: Operator, alone: bool) -> Calls:
    entries = read_cases(path, operator, alone)
    cases = [case for case in entries if case]
    remark = f"{len(entries) - len(cases)} of the file's {len(entries)} cases are disabled, or are another operator's."
    return Calls(cases, remarks=(remark,) * (len(cases) < len(entries)))


def calls_up_to(case: Case) -> Calls:
    return Calls([case, *map(case.with_shape, smaller_shapes(case.common_shape or ()))], requested=True)


def time_series(subject: Subject, calls: Calls, rival: Rival | None, chip: str | None, warm: bool) -> Series:
    """In the model of `chip`, or else on the device."""
    timer: Timer = partial(in_model, chip, warm) if chip else on_device
    rows = list(map(Row, calls.cases, time_cases(timer, subject, calls.cases, TIME_LIMIT_SECONDS)))
    if calls.requested:
        if rows[0].ours.duration is None:
            raise (OpsmathError if rows[0].ours.failed else UsageError)(rows[0].ours.problem)
        rows = [row for row in rows if row.ours.duration]  # nobody has said that it takes the smaller sizes
    remarks = calls.remarks
    if rival:
        other = rival.subject
        same_outputs = rival.is_revision or other.operator.type == subject.operator.type
        cases = counterparts((row.case for row in rows), subject, other, same_outputs)
        theirs = time_cases(timer, other, cases, TIME_LIMIT_SECONDS)
        rows = [Row(row.case, row.ours, timing) for row, timing in zip(rows, theirs, strict=True)]
        remarks += tuple(_differences(subject.operator, other.operator, rival.title))
    return Series(subject.operator.name, rival.title if rival else None, chip, warm, tuple(rows), remarks)


def _differences(ours: Operator, theirs: Operator, title: str) -> Iterator[str]:
    kinds = {(attribute.name, attribute.kind) for attribute in theirs.attributes}
    lacking = [parameter.name for parameter in ours.inputs[len(theirs.inputs) :]]
    lacking += [attribute.name for attribute in ours.attributes if (attribute.name, attribute.kind) not in kinds]
    if lacking:
        yield f"{title} has no counterpart of {', '.join(lacking)}, and is called without."


def write_page(series: Series, requested: bool, workspace: Workspace) -> Path:
    path = workspace.output_dir / "profile" / series.operator / ("compare.html" if series.rival else "cases.html")
    write_if_changed(path, series_page(series, requested))
    note_written([path], workspace)
    return path

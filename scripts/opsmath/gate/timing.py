"""Modelled time against the base revision. Both versions are built and modelled by today's simulator."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from opsmath.base.history import Base
from opsmath.base.paths import ROOT
from opsmath.build.late import with_late_failures
from opsmath.build.packages import build_each
from opsmath.build.reads import Reads, reads_of
from opsmath.build.request import BuildRequest, for_timing
from opsmath.build.result import Build
from opsmath.build.revision import restore
from opsmath.cases.case import Case
from opsmath.cases.spec import Spec
from opsmath.cases.subject import Bench, subject_of
from opsmath.gate import readme
from opsmath.gate.changes import Changes
from opsmath.gate.result import Outcome
from opsmath.gate.selection import Selection
from opsmath.operator.lookup import OperatorFolder
from opsmath.operator.model import Operator
from opsmath.profile.modelled import modelled_duration
from opsmath.profile.request import describe_case, requested_case
from opsmath.profile.rival import Rival
from opsmath.profile.series import Timing, counterparts, time_cases

ALLOWED_SLOWDOWN = 0.05
# One core; all cores, with a ragged end; several tiles on each.
_SIZES = (256, 100_003, 2**22)
_SQUARES = ("33,33", "1283,1283")  # of a matrix product


def _is_changed(folder: OperatorFolder, base: Base, reads: Reads) -> bool:
    def differs(top: Path) -> bool:
        paths = (path for path in base.changed if path.is_relative_to(top))
        return any(path.suffix not in (".md", ".py") and not path.is_relative_to(top / "examples") for path in paths)

    if any(map(differs, (folder.path, ROOT / "common", folder.repository / "common"))):
        return True
    changes = Changes(base.changed, [folder], base.top)
    return changes.reach(reads.code) or (reads.known_from != "build" and bool(changes.paths))


def build_baselines(
    selection: Selection, folders: Sequence[OperatorFolder], request: BuildRequest
) -> dict[OperatorFolder, Build | Outcome]:
    """For each folder, the build to compare with or else the stage's outcome."""
    if (base := selection.base) is None:
        return dict.fromkeys(folders, Outcome("skipped", f"there is no base revision, as {selection.no_base}"))
    baselines: dict[OperatorFolder, Build | Outcome] = {}
    formers = {}
    reads = reads_of(folders, request)
    for folder in folders:
        if (former := base.former_folder(folder.path)) is None:
            baselines[folder] = Outcome("skipped", f"it is new since {base}, so there is no time to compare with")
        elif not _is_changed(folder, base, reads[folder]):
            baselines[folder] = Outcome("passed", f"its code is that of {base}")
        else:
            formers[folder] = former
    if formers:
        read = {path for folder in formers for path in reads[folder].code}
        restored = restore(base, formers, read, request.build_dir / "check" / "base")
        for folder in formers:
            if readme.is_unwritten(restored[folder].path) and not readme.is_unwritten(folder.path):
                baselines[folder] = Outcome("notice", f"not compared: at {base}, it was still as --genop described it")
                del restored[folder]
        builds = build_each(for_timing(request), list(restored.values())) if restored else []
        for folder, build in zip(restored, builds, strict=True):
            causes = [failure.message for failure in build.failures + build.skipped]
            baselines[folder] = Outcome("notice", f"not compared: at {base}, {causes[0]}") if causes else build
    return baselines


def _cases(operator: Operator, spec: Spec) -> Iterator[Case]:
    ones = "1," * (min(filter(None, spec.ranks), default=1) - 1)
    shapes = [[f"{ones}{size}"] for size in _SIZES] if operator.tensors and spec.derive_shapes else [[]]
    shapes += [[square] for square in _SQUARES if spec.summed]
    for row in range(operator.row_count):
        dtypes = [f"{tensor.name}={tensor.dtypes[row].name}" for tensor in operator.tensors]
        yield from (requested_case(operator, spec, dtypes, shape) for shape in shapes)


def _modelled(chip: str, bench: Bench, case: Case) -> Timing:
    return Timing(describe_case(bench.operator, case), modelled_duration(bench, case, chip))


def check(folder: OperatorFolder, baseline: Build, request: BuildRequest, timeout: float) -> Outcome:
    (build,) = build_each(for_timing(request), [folder])
    subject, former = subject_of(build.built[0], build.tree), Rival("the base", baseline, is_revision=True).subject
    operator, timer = subject.operator, partial(_modelled, build.chip)
    cases = list(_cases(operator, subject.spec))
    before = time_cases(timer, former, counterparts(cases, subject, former, same_outputs=True), timeout)
    if failures := with_late_failures(baseline).failures:
        return Outcome("notice", f"not compared: at the base, {failures[0].message}")
    ratios, lines, lost = {}, [], []
    for old, new in zip(before, time_cases(timer, subject, cases, timeout), strict=True):
        if old.duration is None:
            lines.append(f"{new.case}: at the base, {old.problem}")
        elif new.duration is None:
            lines.append(f"{new.case}: now {new.problem}")
            lost.append(new.case)
        else:
            ratios[new.case] = new.duration / old.duration
            lines.append(f"{new.case}: {old.duration:.2f} -> {new.duration:.2f} µs ({ratios[new.case] - 1:+.1%})")
    details = "\n".join(lines)
    command = f"--profile --ops={operator.name}{request.flags}"
    if lost:
        return Outcome("FAILED", f"{lost[0]} runs at the base, but no longer; try that shape with {command}", details)
    if not ratios:
        return Outcome("notice", "not compared: no call runs at the base", details)
    call, ratio = max(ratios.items(), key=lambda pair: pair[1])
    if ratio > 1 + ALLOWED_SLOWDOWN:
        message = (
            f"modelled {ratio - 1:.1%} slower than at the base for {call}, and {ALLOWED_SLOWDOWN:.0%} is allowed; "
            f"see where the time goes with {command}"
        )
        return Outcome("FAILED", message, details)
    return Outcome(
        "passed", f"modelled time is at worst {ratio - 1:+.1%} in {len(ratios)} of {len(cases)} calls", details
    )

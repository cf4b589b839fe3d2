"""Modelled time against the base revision. Both versions are built and modelled by today's simulator."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from opsmath.base.errors import OpsmathError
from opsmath.base.files import write_tree
from opsmath.base.paths import ROOT
from opsmath.build.late import with_late_failures
from opsmath.build.packages import build_each
from opsmath.build.reads import Reads, reads_of
from opsmath.build.request import BuildRequest, for_timing
from opsmath.build.result import Build
from opsmath.cases.case import Case
from opsmath.cases.spec import Spec
from opsmath.cases.subject import Subject, subject_of
from opsmath.cases.worker import Worker, WorkerDiedError
from opsmath.gate.changes import Changes
from opsmath.gate.history import Base
from opsmath.gate.result import Outcome
from opsmath.gate.selection import Selection
from opsmath.operator.lookup import OperatorFolder
from opsmath.operator.model import Operator
from opsmath.profile.modelled import modelled_duration
from opsmath.profile.request import describe_case, requested_case

ALLOWED_SLOWDOWN = 0.05
# One core; all cores, with a ragged end; several tiles on each.
_SIZES = (256, 100_003, 2**22)


def _is_changed(folder: OperatorFolder, base: Base, reads: Reads) -> bool:
    def differs(top: Path) -> bool:
        paths = (path for path in base.changed if path.is_relative_to(top))
        return any(path.suffix not in (".md", ".py") and not path.is_relative_to(top / "examples") for path in paths)

    if any(map(differs, (folder.path, ROOT / "common", folder.repository / "common"))):
        return True
    changes = Changes(base.changed, [folder], base.top)
    return changes.reach(reads.code) or (reads.known_from != "build" and bool(changes.paths))


def _restore(
    base: Base, formers: dict[OperatorFolder, Path], read: Iterable[Path], top: Path
) -> dict[OperatorFolder, OperatorFolder]:
    """Writes the base's operators, their neighbours, common/ and the folders of the files `read` below `top`."""
    commons = {ROOT / "common", *(folder.repository / "common" for folder in formers), *(path.parent for path in read)}
    files = base.files({*commons, *(path if path == base.top else path.parent for path in formers.values())})
    # A build takes today's common/inc, but looks in the operator's own folder first.
    inc = ROOT / "common" / "inc"
    shared = {
        path.relative_to(inc): data for name, data in files.items() if (path := base.top / name).is_relative_to(inc)
    }
    places = {folder: path.relative_to(base.top) for folder, path in formers.items()}
    beside = {str(place / name): data for place in places.values() for name, data in shared.items()}
    write_tree(top, beside | files)
    return {folder: OperatorFolder(formers[folder].name, top / place) for folder, place in places.items()}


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
        restored = _restore(base, formers, read, request.build_dir / "check" / "base")
        for folder, build in zip(restored, build_each(for_timing(request), list(restored.values())), strict=True):
            causes = [failure.message for failure in build.failures + build.skipped]
            baselines[folder] = Outcome("notice", f"not compared: at {base}, {causes[0]}") if causes else build
    return baselines


def _cases(operator: Operator, spec: Spec) -> Iterator[Case]:
    ones = "1," * (min(filter(None, spec.ranks), default=1) - 1)
    shapes = [[f"{ones}{size}"] for size in _SIZES] if operator.tensors and spec.derive_shapes else [[]]
    for row in range(operator.row_count):
        dtypes = [f"{tensor.name}={tensor.dtypes[row].name}" for tensor in operator.tensors]
        yield from (requested_case(operator, spec, dtypes, shape) for shape in shapes)


def _durations(build: Build, cases: Sequence[Case], timeout: float) -> list[float | str]:
    """In microseconds, or else why there is none."""
    (built,) = build.built
    subject, worker = Subject(built.operator, Spec(), built.folder.path, build.tree), Worker(timeout)
    durations: list[float | str] = []
    try:
        for case in cases:
            try:
                durations.append(worker.run(modelled_duration, subject, case, build.chip))
            except (OpsmathError, WorkerDiedError, RuntimeError) as error:
                durations.append(str(error).strip().splitlines()[0 if isinstance(error, OpsmathError) else -1])
    finally:
        worker.stop()
    return durations


def _renamed(case: Case, operator: Operator, former: Operator) -> Case:
    """Tensors correspond by position."""
    names = {new.name: old.name for new, old in zip(operator.tensors, former.tensors, strict=False)}
    fields = {key: getattr(case, key) for key in ("shapes", "values", "ranges")}
    renamed = {key: {names.get(name, name): value for name, value in items.items()} for key, items in fields.items()}
    known = {attribute.name for attribute in former.attributes}
    attributes = {name: value for name, value in case.attributes.items() if name in known}
    return Case(case.dtypes, renamed["shapes"], renamed["values"], renamed["ranges"], attributes)


def check(folder: OperatorFolder, baseline: Build, request: BuildRequest, timeout: float) -> Outcome:
    (build,) = build_each(for_timing(request), [folder])
    (operator,), (former,) = build.operators, baseline.operators
    cases = list(_cases(operator, subject_of(build.built[0], build.tree).spec))
    before = _durations(baseline, [_renamed(case, operator, former) for case in cases], timeout)
    if failures := with_late_failures(baseline).failures:
        return Outcome("notice", f"not compared: at the base, {failures[0].message}")
    ratios, lines, lost = {}, [], []
    for case, old, new in zip(cases, before, _durations(build, cases, timeout), strict=True):
        call = describe_case(operator, case)
        if isinstance(old, str):
            lines.append(f"{call}: at the base, {old}")
        elif isinstance(new, str):
            lines.append(f"{call}: now {new}")
            lost.append(call)
        else:
            ratios[call] = new / old
            lines.append(f"{call}: {old:.2f} -> {new:.2f} µs ({new / old - 1:+.1%})")
    details = "\n".join(lines)
    command = f"--profile --ops={operator.name}{request.search.flag}"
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

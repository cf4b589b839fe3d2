"""The times of many calls of an operator, each perhaps beside that of a rival."""

import statistics
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass

from opsmath.base.errors import OpsmathError
from opsmath.base.progress import progress
from opsmath.cases.case import Case
from opsmath.cases.counterpart import counterpart
from opsmath.cases.outputs import outputs_of
from opsmath.cases.subject import Bench, Subject
from opsmath.cases.worker import Worker, WorkerDiedError
from opsmath.profile import device
from opsmath.profile.bottleneck import find_limit
from opsmath.profile.modelled import NoLaunchError, profile_case
from opsmath.profile.request import describe_case


@dataclass(frozen=True)
class Timing:
    case: str  # as describe_case has it
    duration: float | None = None  # in µs
    problem: str = ""  # why there is none
    failed: bool = False  # as against a call that needs no kernel
    # The rest is known only in the model.
    roofline: float | None = None
    bottleneck_kind: str = ""
    bottleneck: str = ""
    rules: tuple[str, ...] = ()  # of the sanitizer, that the call broke
    rough: frozenset[str] = frozenset()  # instructions whose cost is only a rough one
    sampling: str = ""  # empty if every step was replayed
    printed: str = ""  # by the kernel
    has_cubes: bool = False
    cube_peak_fraction: float | None = None


Timer = Callable[[Bench, Case], Timing]  # runs in a Worker


def in_model(chip: str, warm: bool, bench: Bench, case: Case) -> Timing:
    profile = profile_case(bench, case, chip, warm, with_sweep=False)
    summary, bottleneck = profile.summary, find_limit(profile.summary)
    rules = tuple(sorted({finding.rule for finding in profile.findings}))
    return Timing(
        profile.case,
        summary.duration,
        roofline=summary.roofline,
        bottleneck_kind=bottleneck.kind,
        bottleneck=str(bottleneck),
        rules=rules,
        rough=profile.rough,
        sampling=profile.sampling,
        printed=profile.printed,
        has_cubes=summary.layout.has_cubes,
        cube_peak_fraction=summary.operations.fraction if summary.operations else None,
    )


def on_device(bench: Bench, case: Case) -> Timing:
    return Timing(describe_case(bench.operator, case), device.time_own(bench, case, outputs_of(bench, case)))


def time_cases(timer: Timer, subject: Subject, cases: Sequence[Case | Timing], time_limit: float) -> list[Timing]:
    """A call that fails stops no other. A Timing among the cases stands for one that could not be made."""
    timings, worker = [], Worker(time_limit)
    with ExitStack() as stack, progress(f"Timing {subject.operator.name}") as on_step:
        stack.callback(worker.stop)
        for case in cases:
            try:
                timings.append(case if isinstance(case, Timing) else worker.run(timer, subject, case))
            except (OpsmathError, WorkerDiedError, RuntimeError) as error:
                assert isinstance(case, Case)
                problem = str(error).strip().splitlines()[0 if isinstance(error, OpsmathError) else -1]
                failed = not isinstance(error, NoLaunchError)
                timings.append(Timing(describe_case(subject.operator, case), None, problem, failed))
            on_step(len(timings), len(cases))
    return timings


def counterparts(cases: Iterable[Case], ours: Subject, theirs: Subject, same_outputs: bool) -> list[Case | Timing]:
    def attempt(case: Case) -> Case | Timing:
        try:
            return counterpart(case, ours.operator, theirs.operator, theirs.spec, same_outputs)
        except OpsmathError as error:
            return Timing("", None, str(error), failed=True)

    return list(map(attempt, cases))


@dataclass(frozen=True)
class Row:
    case: Case
    ours: Timing
    theirs: Timing | None = None

    @property
    def ratio(self) -> float | None:
        if self.ours.duration and self.theirs and self.theirs.duration:
            return self.ours.duration / self.theirs.duration
        return None


@dataclass(frozen=True)
class Series:
    operator: str
    rival: str | None
    chip: str | None  # that is modelled; None on a device
    warm: bool
    rows: tuple[Row, ...]
    remarks: tuple[str, ...] = ()

    @property
    def has_cubes(self) -> bool:
        return any(timing.has_cubes for row in self.rows for timing in (row.ours, row.theirs) if timing)

    @property
    def ratios(self) -> list[float]:
        return [row.ratio for row in self.rows if row.ratio]

    @property
    def mean_ratio(self) -> float | None:
        return statistics.geometric_mean(self.ratios) if self.ratios else None

    @property
    def succeeded(self) -> bool:
        return not any(row.ours.failed for row in self.rows) and (self.rival is None or bool(self.ratios))

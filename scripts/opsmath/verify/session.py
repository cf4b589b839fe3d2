"""A fresh process that derives the cases, has pytest run them, and shrinks what failed."""

import pickle
import sys
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pytest

from opsmath.base.errors import OpsmathError, UsageError
from opsmath.cases.case import Case
from opsmath.cases.subject import Subject
from opsmath.cases.worker import Worker, WorkerDiedError
from opsmath.verify.coverage.measure import Coverage, compiled_keys, measure
from opsmath.verify.derive import derive_cases
from opsmath.verify.display import Show, showing_progress
from opsmath.verify.job import Job
from opsmath.verify.judge import outcome_of
from opsmath.verify.plugin import Plan
from opsmath.verify.result import PROBLEMS_IN_FULL, Fault, OperatorResult, Outcome, Problem, Verdict
from opsmath.verify.shrink import shrink
from opsmath.verify.stores import CANNOT_TELL, origin_of
from opsmath.verify.survey import Facts, Survey, facts_of


@dataclass
class _Record:
    plan: Plan
    facts: Facts
    notes: list[str]
    outcomes: dict[int, Outcome] = field(default_factory=dict)


class _Listener:
    """A plugin of the controlling process, to which the reports of all workers come."""

    def __init__(self, records: dict[str, _Record], show: Show) -> None:
        self._records, self._show = records, show
        self._done, self._total = 0, sum(len(item.plan.cases) for item in records.values())
        self.errors: list[str] = []

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self._total = len(session.items)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        name, index, outcome = pickle.loads(report.opsmath) if hasattr(report, "opsmath") else ("", 0, None)
        if outcome is not None:
            self._records[name].outcomes[index] = outcome
            self._done += 1
            self._show(f"Verifying {name}", self._done, self._total)
        elif report.failed:
            self.errors.append(f"{report.nodeid}: {report.longreprtext}")


def _plan(job: Job, worker: Worker, show: Show) -> dict[str, _Record]:
    records = {}
    for subject in job.subjects:
        given, bare = subject.cases, replace(subject, cases=None)
        try:
            facts = worker.run(facts_of, bare)
        except WorkerDiedError as death:
            raise OpsmathError(f"{subject.operator.name}: {death}\n{worker.output()}".strip()) from None
        survey = Survey(bare, worker, facts)
        lacks_reference = facts.reference is None and bool(subject.operator.outputs)
        plan = Plan(
            bare,
            derive_cases(survey, show, job.keywords) if given is None else list(given),
            job.time_limit,
            lacks_reference,
        )
        records[subject.operator.name] = _Record(plan, facts, [*subject.notes, *survey.all_notes()])
    worker.stop()
    return records


def _run_pytest(job: Job, folder: Path, records: dict[str, _Record], show: Show) -> None:
    folder.mkdir()
    for name, record in records.items():
        (folder / name).write_bytes(pickle.dumps(record.plan))
    arguments = [str(folder), f"--rootdir={folder}", "-c", "/dev/null", "--noconftest", "--assert=plain", "-s"]
    arguments += ["-o", "junit_suite_name=verify", "-p", "opsmath.verify.plugin"]
    for unused in ("cacheprovider", "faulthandler", "logging", "unraisableexception", "threadexception"):
        arguments += ["-p", f"no:{unused}"]
    if job.pytest_arguments:
        arguments += ["-p", "xdist.plugin", *job.pytest_arguments]
    listener = _Listener(records, show)
    status = pytest.main(arguments, [listener])
    if status == pytest.ExitCode.USAGE_ERROR:
        raise UsageError("pytest did not take these arguments: " + " ".join(job.pytest_arguments))
    if listener.errors or status == pytest.ExitCode.INTERNAL_ERROR:
        raise OpsmathError("\n".join(["the cases could not be run (-v shows pytest's output)", *listener.errors[:1]]))


class _Failure(NamedTuple):
    case: Case
    fault: Fault
    printed: str


def _repeatable(failure: _Failure, worker: Worker, subject: Subject) -> _Failure:
    """The smallest case that also fails as the first call of a process, which is how the printed command runs it."""
    case, fault, printed = failure
    if case.misuse or case.huge or fault.hung or fault.verdict is Verdict.NO_MEMORY:
        return failure
    smallest, _ = shrink(case, fault, subject.spec, partial(outcome_of, worker, subject))
    for candidate in (smallest, case):
        worker.stop()
        outcome = outcome_of(worker, subject, candidate)
        if same := outcome.fault_like(fault):
            return _Failure(candidate, same, outcome.printed)
    hint = "It fails so only after other calls in one process. Look for global and static variables that keep a value"
    return _Failure(case, replace(fault, message=f"{fault.message}\n{hint}", element=None), printed)


def _with_origin(case: Case, fault: Fault, worker: Worker, subject: Subject) -> Fault:
    if fault.element is None:
        return fault
    worker.stop()  # so that it is again the first call of a process
    try:
        origin = worker.run(origin_of, subject, case, fault.element).text
    except WorkerDiedError as death:
        origin = f"{CANNOT_TELL}: when the case was run again, there was {death}"
    return replace(fault, message=f"{fault.message}\n{origin}")


def _coverage(record: _Record, job: Job, worker: Worker) -> Coverage | None:
    subject, cases = record.plan.subject, record.plan.cases
    if not job.measures_coverage or not record.facts.simulated or job.keywords or len(record.outcomes) < len(cases):
        return None
    reached = [(cases[index], outcome.reach) for index, outcome in record.outcomes.items()]
    return measure(subject, reached, worker.run(compiled_keys, subject))


def _result(record: _Record, job: Job, worker: Worker) -> OperatorResult:
    subject = record.plan.subject
    shrinks = not {"-x", "--exitfirst"} & set(job.pytest_arguments)
    outcomes = tuple((record.plan.cases[index], record.outcomes[index]) for index in sorted(record.outcomes))
    groups: dict[tuple[Verdict, str], list[_Failure]] = defaultdict(list)
    for case, outcome in outcomes:
        for key, fault in {(fault.verdict, fault.cause): fault for fault in outcome.faults}.items():
            groups[key].append(_Failure(case, fault, outcome.printed))
    problems: list[Problem] = []
    for key in sorted(groups, key=lambda key: list(Verdict).index(key[0])):
        # Rank 0 is too special to stand for a fault that other cases show as well.
        least = min(groups[key], key=lambda each: (each.case.common_shape == (), each.case.size, each.case.guessed))
        in_full = sum(item.fault.verdict is least.fault.verdict for item in problems) < PROBLEMS_IN_FULL
        if shrinks and in_full and least.case.family != "given":
            least = _repeatable(least, worker, subject)
        case, fault, printed = least
        if in_full and record.facts.simulated:
            fault = _with_origin(case, fault, worker, subject)
        seen_in = tuple(each.case for each in groups[key])
        problems.append(Problem(fault, case, subject.repeat_command(case), seen_in, printed))
    name, facts = subject.operator.name, record.facts
    return OperatorResult(
        name,
        facts.reference,
        outcomes,
        tuple(problems),
        tuple(record.notes),
        facts.simulated,
        bool(subject.operator.outputs),
        _coverage(record, job, worker),
    )


def main(folder: Path) -> None:
    job: Job = pickle.loads((folder / "job").read_bytes())
    worker = Worker(job.time_limit)
    answer: list[OperatorResult] | OpsmathError
    try:
        with showing_progress(job.verbose) as show:
            records = _plan(job, worker, show)
            _run_pytest(job, folder / "cases", records, show)
            answer = []
            for record in records.values():
                show("Shrinking failures and measuring coverage", len(answer), len(records))
                answer.append(_result(record, job, worker))
    except OpsmathError as error:
        answer = error
    except KeyboardInterrupt:
        return
    finally:
        worker.stop()
    (folder / "answer").write_bytes(pickle.dumps(answer))


if __name__ == "__main__":
    main(Path(sys.argv[1]))

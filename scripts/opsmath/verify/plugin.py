"""The pytest plugin that makes a test of each case. It is loaded by name, in xdist's workers too."""

import pickle
from collections import Counter
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

from opsmath.calling.printed import describe_printed
from opsmath.cases.case import Case
from opsmath.cases.subject import Subject
from opsmath.cases.worker import Worker
from opsmath.verify.judge import outcome_of
from opsmath.verify.result import Outcome

_MAX_HANGS = 2
_WORKER = pytest.StashKey[Worker]()


@dataclass(frozen=True)
class Plan:
    """Stored in a file named after the operator, which pytest collects."""

    subject: Subject
    cases: list[Case]
    time_limit: float
    lacks_reference: bool


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector:
    return PlanFile.from_parent(parent, path=file_path)


def pytest_unconfigure(config: pytest.Config) -> None:
    if _WORKER in config.stash:
        config.stash[_WORKER].stop()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: "CaseItem", call: pytest.CallInfo[None]) -> Generator[None, Any, Any]:
    report = yield
    if call.when == "call":  # xdist carries a report's extra attributes home, if they are plain
        report.opsmath = pickle.dumps((item.file.plan.subject.operator.name, item.index, item.outcome))
    return report


class PlanFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        self.plan: Plan = pickle.loads(self.path.read_bytes())
        self.hangs = 0
        seen: Counter[str] = Counter()
        for index, case in enumerate(self.plan.cases):
            seen[case.name] += 1
            name = case.name + (f"-{seen[case.name]}" if seen[case.name] > 1 else "")
            yield CaseItem.from_parent(self, name=name, file=self, index=index)
        if self.plan.lacks_reference:
            yield UncomparedItem.from_parent(self, name="values", file=self, index=-1)


class CaseItem(pytest.Item):
    def __init__(self, *, file: PlanFile, index: int, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.file, self.index = file, index
        self.outcome: Outcome | None = None

    def runtest(self) -> None:
        plan = self.file.plan
        if _WORKER not in self.config.stash:
            self.config.stash[_WORKER] = Worker(plan.time_limit)
        case = plan.cases[self.index]
        if self.file.hangs >= _MAX_HANGS:
            self.outcome = Outcome(skipped=f"given up after {_MAX_HANGS} cases that hung")
        else:
            self.outcome = outcome_of(self.config.stash[_WORKER], plan.subject, case)
        self.file.hangs += any(fault.hung for fault in self.outcome.faults)
        if self.outcome.skipped:
            pytest.skip(self.outcome.skipped)
        if faults := [f"{fault.verdict.value}: {fault.message}" for fault in self.outcome.faults]:
            more = describe_printed(self.outcome.printed), f"Repeat with: {plan.subject.repeat_command(case)}"
            pytest.fail("\n".join(filter(None, [*faults, *more])), pytrace=False)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> str:
        return str(excinfo.value)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class UncomparedItem(CaseItem):
    """Tells the reader of a JUnit report what the passes beside it do not mean."""

    def runtest(self) -> None:
        pytest.skip("there is no reference, so no value was compared")

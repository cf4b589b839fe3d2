"""How a case ends early, and what the runtime's answers count as."""

from collections.abc import Sequence
from pathlib import Path

from opsmath.calling.finding import Finding
from opsmath.calling.runtime import CallError
from opsmath.verify.result import Fault, Outcome, Verdict, failure

_CRASH_RULES = ("kernel-crash", "time-limit")


class EndOfTrialError(Exception):
    """Nothing more can be learned from the case."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


def refusal(error: CallError) -> Outcome:
    return failure(Verdict.REFUSED, f"status {error.status}", str(error))


def faults_of(findings: Sequence[Finding]) -> tuple[Fault, ...]:
    return tuple(
        Fault(
            Verdict.CRASH if finding.rule in _CRASH_RULES else Verdict.FINDING,
            f"{finding.rule} at {Path(finding.file).name}:{finding.line}",
            str(finding),
            hung=finding.rule == "time-limit",
        )
        for finding in findings
    )

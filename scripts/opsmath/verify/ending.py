"""How a case ends early, and what the runtime's answers count as."""

from collections.abc import Sequence
from pathlib import Path

from opsmath.calling.finding import Finding
from opsmath.calling.host_finding import HostFinding, last_host_findings
from opsmath.calling.runtime import CallError
from opsmath.cases.subject import Bench
from opsmath.cases.worker import WorkerDiedError
from opsmath.verify.result import Fault, Outcome, Verdict, failure

# What a worker says it is in.
IN_FIRST_PHASE = "the first phase (argument checks and tiling)"
IN_REFERENCE, IN_COMPARISON = "the reference", "the comparison"
_CRASH_RULES = ("kernel-crash", "time-limit")


class EndOfTrialError(Exception):
    """Nothing more can be learned from the case."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


def refusal(error: CallError) -> Outcome:
    return failure(Verdict.REFUSED, f"status {error.status}", str(error))


def is_plain_refusal(report: str) -> bool:
    """The operator's own code said no; as against a key without a kernel, say, or a block count of 0."""
    return " refused the call (" in report or " returned 161002" in report


def faults_of(findings: Sequence[Finding]) -> tuple[Fault, ...]:
    return tuple(
        Fault(
            Verdict.CRASH if finding.rule in _CRASH_RULES else Verdict.FINDING,
            _cause(finding),
            str(finding),
            hung=finding.rule == "time-limit",
        )
        for finding in findings
    )


def host_faults(bench: Bench) -> tuple[Fault, ...]:
    """What host code has done wrong and survived since this was last asked, whether or not it refused the call."""
    return _of_host(bench.loaded.runtime.take_host_findings())


def fatal_host_faults(death: WorkerDiedError) -> tuple[Fault, ...]:
    """The finding that ended a worker, after those of the same call that had not. Empty for any other death."""
    return _of_host(last_host_findings(death.output))


def _of_host(findings: Sequence[HostFinding]) -> tuple[Fault, ...]:
    return tuple(Fault(Verdict.FINDING, _cause(finding), str(finding), in_host_code=True) for finding in findings)


def _cause(finding: Finding | HostFinding) -> str:
    return f"{finding.rule} at {Path(finding.file).name}:{finding.line}"

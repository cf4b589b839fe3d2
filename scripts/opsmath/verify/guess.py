"""When a call that --verify has only guessed may fail without that being a fault."""

from opsmath.cases.case import Case
from opsmath.cases.subject import Bench, Subject
from opsmath.cases.worker import Worker, WorkerDiedError
from opsmath.verify.ending import EndOfTrialError, is_plain_refusal
from opsmath.verify.expectation import Expectation
from opsmath.verify.launcher import Launcher
from opsmath.verify.result import Outcome, Verdict
from opsmath.verify.staging import POISON

_UNDEFINED = "the reference has no result for a guessed call"


def excuse_for_guess(worker: Worker, subject: Subject, case: Case, outcome: Outcome) -> str:
    """Empty if there is none."""
    verdicts = {fault.verdict for fault in outcome.faults}
    if any(fault.verdict is Verdict.REFUSED and is_plain_refusal(fault.message) for fault in outcome.faults):
        return "the operator refuses a guessed call"
    if case.cores and any(fault.verdict is Verdict.REFUSED or fault.in_host_code for fault in outcome.faults):
        return "tiling does not work with so few cores, which no chip has"
    if Verdict.NO_MEMORY in verdicts:
        return "a guessed call is too large for the memory"
    if Verdict.NO_REFERENCE in verdicts:
        return _UNDEFINED
    try:
        return _UNDEFINED if case.compared and not case.huge and worker.run(_reference_refuses, subject, case) else ""
    except WorkerDiedError:
        return _UNDEFINED


def is_taken(bench: Bench, case: Case) -> bool:
    """By the operator and by its reference."""
    try:
        Launcher(bench, case).launch(POISON)
    except EndOfTrialError:
        return False
    return not _reference_refuses(bench, case)


def _reference_refuses(bench: Bench, case: Case) -> bool:
    try:
        Expectation(bench, case).results  # noqa: B018
    except (EndOfTrialError, MemoryError):
        return True
    return False

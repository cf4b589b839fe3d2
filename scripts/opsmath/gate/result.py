"""What a stage says of one operator."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from opsmath.operator.lookup import OperatorFolder

# A notice passes. A stage is skipped when it has nothing to work on.
Status = Literal["passed", "notice", "skipped", "FAILED"]


@dataclass(frozen=True)
class Outcome:
    status: Status
    message: str = ""  # one line; that of a failure ends with what to do
    details: str = ""
    always_shown: bool = False  # or else a pass is told only when asked for


PASSED = Outcome("passed")
UNBUILT = Outcome("skipped", "it did not build")


def outcome_of(faults: Sequence[str], advice: str) -> Outcome:
    if not faults:
        return PASSED
    more = f" (and {len(faults) - 1} more)" if len(faults) > 1 else ""
    return Outcome("FAILED", f"{faults[0]}{more}; {advice}", "\n".join(faults) if more else "")


@dataclass(frozen=True)
class Result:
    folder: OperatorFolder
    stage: str
    outcome: Outcome
    seconds: float

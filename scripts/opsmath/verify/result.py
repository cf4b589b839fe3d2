"""What came of the cases: of each, and of all for one operator."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum

from opsmath.cases.case import Case
from opsmath.operator.model import Shape
from opsmath.verify.coverage.measure import Coverage
from opsmath.verify.coverage.reach import Reach

PROBLEMS_IN_FULL = 6  # of each verdict; further ones are only named


class Verdict(Enum):
    WRONG = "wrong result"
    FINDING = "sanitizer finding"
    REFUSED = "refused"
    CRASH = "crash"
    UNCHECKED = "bad argument accepted"
    TOO_LARGE = "wrong at huge size"
    NO_REFERENCE = "reference failed"
    NO_MEMORY = "too large for the memory"


@dataclass(frozen=True)
class Element:
    parameter: str
    position: int  # of the tensor, if the parameter is a list
    shape: Shape
    index: int  # into the flat tensor


@dataclass(frozen=True)
class Fault:
    verdict: Verdict
    cause: str  # the same for cases that fail in the same way: a rule and its line, a status, a signal
    message: str
    # The value of each input where the result is worst, when they all have its shape.
    culprits: Mapping[str, float] = field(default_factory=dict)
    hung: bool = False
    in_host_code: bool = False  # a crash or a finding, before any kernel ran
    element: Element | None = None  # the first that is wrong


@dataclass(frozen=True)
class Precision:
    """Of one output that was compared with the reference."""

    dtype: str
    worst_ulp: float  # 0 when every element is correctly rounded
    meets_standard: bool
    case: str  # its name


@dataclass(frozen=True)
class Outcome:
    faults: tuple[Fault, ...] = ()
    precision: tuple[Precision, ...] = ()
    skipped: str = ""  # why the case says nothing
    reach: Reach = field(default_factory=Reach, compare=False)
    printed: str = ""  # by the kernel; kept for a case that fails, and in full for that of --case

    @property
    def passed(self) -> bool:
        return not self.faults and not self.skipped

    def fault_like(self, other: Fault) -> Fault | None:
        return next((item for item in self.faults if (item.verdict, item.cause) == (other.verdict, other.cause)), None)


def failure(verdict: Verdict, cause: str, message: str) -> Outcome:
    return Outcome((Fault(verdict, cause, message),))


@dataclass(frozen=True)
class Problem:
    """One way of failing, on the smallest case found to show it."""

    fault: Fault
    case: Case
    command: str  # repeats that case
    seen_in: tuple[Case, ...]
    printed: str = ""  # by the kernel, in that case


@dataclass(frozen=True)
class OperatorResult:
    name: str
    reference: str | None  # None when only the sanitizer looked at the results
    outcomes: tuple[tuple[Case, Outcome], ...]
    problems: tuple[Problem, ...]
    notes: tuple[str, ...]
    sanitized: bool  # a device has no sanitizer
    has_outputs: bool = True
    coverage: Coverage | None = None  # on the simulator, unless only some cases were selected

    @property
    def passed(self) -> bool:
        return not self.problems and any(outcome.passed for _, outcome in self.outcomes)

    @property
    def compared(self) -> bool:
        """Whether any value was compared with the reference's."""
        return self.reference is not None and bool(self.precision)

    @property
    def counts(self) -> Counter[Verdict]:
        """Of cases; one that fails in two ways counts for both."""
        return Counter(kind for _, outcome in self.outcomes for kind in {fault.verdict for fault in outcome.faults})

    @property
    def precision(self) -> tuple[Precision, ...]:
        """The worst over all cases, for each dtype. The case named is one that misses the standard, if any does."""
        found = [item for _, outcome in self.outcomes for item in outcome.precision]
        groups = {dtype: [item for item in found if item.dtype == dtype] for dtype in {item.dtype for item in found}}
        return tuple(
            replace(
                min(group, key=lambda item: (item.meets_standard, -item.worst_ulp)),
                worst_ulp=max(item.worst_ulp for item in group),
            )
            for _, group in sorted(groups.items())
        )

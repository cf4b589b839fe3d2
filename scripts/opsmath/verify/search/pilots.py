"""What a few small launches tell of a kernel: the constants that it compares with, and how slow it is to verify."""

import ctypes
import math
import sys
from collections.abc import Iterable
from dataclasses import dataclass

from opsmath.cases.case import Case
from opsmath.cases.chip import simulating
from opsmath.cases.subject import Bench
from opsmath.verify.ending import EndOfTrialError
from opsmath.verify.expectation import Expectation
from opsmath.verify.launcher import Launcher
from opsmath.verify.result import Verdict
from opsmath.verify.search.archive import SWEPT_ELEMENTS
from opsmath.verify.search.probe import as_real
from opsmath.verify.search.space import Point, Space, value_at
from opsmath.verify.staging import POISON
from opsmath.verify.survey import Survey

MAX_ELEMENTS, MAX_PILOTS = 2**18, 24
_MAX_CONSTANTS, _MAX_REALS = 16, 6
# Blocks of code for each element. A kernel of vector instructions stays far below this; a scalar loop does not.
_QUICK = 2
_LEAST_SHARE = 1 / 16
# Function calls of a reference: more than the first show a loop in Python, and no guessed call should need the second.
_LOOPING, _MOST_CALLS = 3_000, 40_000
_PROFILED_ELEMENTS = 2**15


@dataclass(frozen=True)
class _Watched:
    whole: list[int]
    reals: list[float]
    blocks_per_element: float  # of the largest call
    crashed: bool


class Pilots:
    """What one dtype row has shown serves the next."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._whole: set[int] = set()
        self._reals: set[float] = set()
        self.size_share = 1.0  # of the usual sizes, that this kernel can be given
        self.most_elements = math.inf  # that the reference can be given

    @property
    def constants(self) -> list[int]:
        """Powers of two first, since they are the likeliest to be the size of something."""
        return sorted(self._whole, key=lambda n: (n & (n - 1) != 0, n))[:_MAX_CONSTANTS]

    @property
    def reals(self) -> list[float]:
        return sorted(self._reals, key=abs)[:_MAX_REALS]

    def fly(self, space: Space, points: Iterable[Point], measures_speed: bool = False) -> bool:
        """Whether they showed a new constant."""
        small = [point for point in points if space.elements(point) <= MAX_ELEMENTS][:MAX_PILOTS]
        if not (watched := self._survey.ask(_watch, list(map(space.case, small)))):
            return False
        if watched.crashed:
            self._survey.worker.stop()
        if measures_speed:
            self.size_share = max(_LEAST_SHARE, _QUICK / max(_QUICK, watched.blocks_per_element))
            cases = [space.case(point) for point in small if space.elements(point) <= _PROFILED_ELEMENTS]
            self.most_elements = self._survey.ask(_within_reach_of_reference, cases) or math.inf
        known = self.constants
        # A long odd length that stays the same from call to call is our own doing.
        ours = {n for point in small for knob in space.knobs(point) if (n := value_at(point, knob)) > 66 and n % 2}
        # The compiler turns n < 16 into n <= 15.
        self._whole |= {n + ((n + 1) % 8 == 0) for n in watched.whole if 2 < n < SWEPT_ELEMENTS and n not in ours}
        self._reals |= {real for real in watched.reals if math.isfinite(real) and abs(real) < 2**20}
        return self.constants != known


def _watch(bench: Bench, cases: list[Case]) -> _Watched:
    simulator, values = bench.loaded.runtime.simulator, ctypes.POINTER(ctypes.c_int64)()
    simulator.opsim_blocks_watched.restype = ctypes.c_uint64
    simulator.opsim_watch_constants()
    costs, crashed = [(1, 0)], False
    for case in cases:
        before = simulator.opsim_blocks_watched()
        try:
            with simulating(case.chip):
                staged, _ = Launcher(bench, case).launch(POISON)
        except EndOfTrialError as end:
            if crashed := any(fault.verdict is Verdict.CRASH for fault in end.outcome.faults):
                break
        except MemoryError:
            continue
        else:
            elements = max((item.tensor.size for group in staged.values() for item in group), default=0)
            costs.append((elements, simulator.opsim_blocks_watched() - before))

    def constants(floats: bool) -> list[int]:
        count = simulator.opsim_constants_seen(floats, ctypes.byref(values))
        return list(values[:count])

    elements, blocks = max(costs)
    return _Watched(constants(False), list(map(as_real, constants(True))), blocks / max(elements, 2**12), crashed)


def _within_reach_of_reference(bench: Bench, cases: list[Case]) -> float:
    """In elements. Calls are counted, not timed, so that every run gets the same answer."""
    most = math.inf
    for case in cases if bench.reference else ():
        events: list[str] = []
        expectation = Expectation(bench, case)
        sys.setprofile(lambda _frame, event, _argument: events.append(event))  # noqa: B023
        try:
            expectation.results  # noqa: B018
        except EndOfTrialError:
            continue
        finally:
            sys.setprofile(None)
        if (calls := len(events) // 2) > _LOOPING and case is not cases[0]:  # the first may import what it needs
            most = min(most, case.size * _MOST_CALLS / calls)
    return most

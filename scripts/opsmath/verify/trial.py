"""Judging what comes back from one case on real data."""

import contextlib
import dataclasses
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from opsmath.calling.finding import Finding
from opsmath.calling.runtime import Launch, findings_of
from opsmath.calling.tensor import Array, is_float
from opsmath.cases.case import Case
from opsmath.cases.subject import Bench
from opsmath.operator.model import Shape
from opsmath.trace import tracing
from opsmath.verify.ending import EndOfTrialError, faults_of
from opsmath.verify.launcher import Launcher
from opsmath.verify.precision import Comparison, compare
from opsmath.verify.result import Element, Fault, Outcome, Precision, Verdict
from opsmath.verify.staging import OTHER_POISON, POISON, Staged, poisoned

_ESTIMATES = ("Reciprocal", "Rsqrt")


class Trial:
    def __init__(self, bench: Bench, case: Case) -> None:
        self._case, self._operator, self._runtime = case, bench.operator, bench.loaded.runtime
        self._launcher = Launcher(bench, case, doubts_infershape=True)
        self._expected = self._launcher.expected
        self.bypassed_kernel = False  # known once it is judged

    def judge(self) -> Outcome:
        try:
            outputs, launches, changed = self._run()
        except EndOfTrialError as end:
            return dataclasses.replace(end.outcome, faults=self._launcher.infershape_faults + end.outcome.faults)
        self.bypassed_kernel = (
            self._runtime.simulated
            and any(actual.size for _, actual, _ in outputs)
            and all(launch.operator != self._operator.type for launch in launches)
        )
        faults, precision = [*self._launcher.infershape_faults, *faults_of(findings_of(launches))], []
        faults += changed
        try:
            expected = self._expected.results
        except EndOfTrialError as end:
            expected = None
            faults += end.outcome.faults
        if expected is not None and len(expected) != len(outputs):
            message = f"the reference gives {len(expected)} outputs, and the operator {len(outputs)}"
            faults.append(Fault(Verdict.NO_REFERENCE, "output count", message))
            expected = None

        for index, (name, actual, fenced) in enumerate(outputs):
            if not fenced:
                faults.append(Fault(Verdict.WRONG, "fence", f"bytes beside the elements of '{name}' were written to"))
            wanted = None if expected is None else expected[index]
            at = partial(Element, name, sum(earlier == name for earlier, _, _ in outputs[:index]), actual.shape)
            if unwritten := self._unwritten(index, name, actual, wanted, at):
                faults.append(unwritten)
            elif wanted is not None and actual.squeeze().shape != wanted.squeeze().shape:
                message = f"'{name}' has the shape {actual.shape}, and the reference gives {wanted.shape}"
                faults.append(Fault(Verdict.WRONG, "shape", message))
            elif wanted is not None:
                found = self._compare(index, actual, wanted)
                precision.append(Precision(actual.dtype.name, found.worst_ulp, found.meets_standard, self._case.name))
                if found.fault:
                    mismatch = self._mismatch(name, actual, wanted, found, findings_of(launches))
                    faults.append(dataclasses.replace(mismatch, element=at(found.first_index)))
        return Outcome(tuple(faults), tuple(precision))

    def _compare(self, index: int, actual: Array, wanted: Array) -> Comparison:
        """Only a result that fails is given the excuses that take time to find."""
        tolerance = self._expected.tolerance(index, actual.dtype)
        found = compare(actual, wanted, tolerance)
        if found.fault and (narrow := self._expected.nearest_right(index, actual, wanted)) is not wanted:
            found = compare(actual, narrow, tolerance)
        if found.fault and found.by_allowance and self._runs_estimates:
            found = compare(actual, narrow, self._expected.tolerance(index, actual.dtype, estimates=True))
        return found

    @cached_property
    def _runs_estimates(self) -> bool:
        """A device cannot tell us."""
        if not self._runtime.simulated:
            return False
        with tracing(self._runtime.folder) as launches, contextlib.suppress(EndOfTrialError):
            self._launcher.launch(POISON)
        return any(site.name in _ESTIMATES for launch in launches for site in launch.sites)

    def _run(self) -> tuple[list[tuple[str, Array, bool]], tuple[Launch, ...], list[Fault]]:
        """The outputs, the launches, and faults for changed inputs. It frees the device's memory again."""
        staged, launches = self._launcher.launch(POISON)
        read = [
            name for name in staged if name in self._expected.inputs and name not in self._launcher.aliases.values()
        ]
        changed = [fault for name in read if (fault := _changed_input(name, staged[name]))]
        return [(p.name, *item.fetch()) for p in self._operator.outputs for item in staged[p.name]], launches, changed

    def _unwritten(
        self, index: int, name: str, actual: Array, wanted: Array | None, at: Callable[[int], Element]
    ) -> Fault | None:
        """An element that follows the poison from one run to the next was never written."""
        suspects = poisoned(actual, POISON)
        if name in self._launcher.aliases or not suspects.any():
            return None
        if wanted is not None and wanted.size == actual.size:
            with np.errstate(all="ignore"):
                if poisoned(wanted.reshape(-1)[suspects].astype(actual.dtype), POISON).all():
                    return None
        staged, _ = self._launcher.launch(OTHER_POISON)
        again = [item for parameter in self._operator.outputs for item in staged[parameter.name]][index]
        places = np.flatnonzero(suspects & poisoned(again.fetch()[0], OTHER_POISON))
        if not places.size:
            return None
        where = f"element {places[0]}" if places.size == 1 else f"from element {places[0]} to {places[-1]}"
        return Fault(
            Verdict.WRONG,
            "unwritten",
            f"{places.size} of the {actual.size} elements of '{name}' were never written: {where}",
            element=at(int(places[0])),
        )

    def _mismatch(
        self, name: str, actual: Array, wanted: Array, found: Comparison, findings: Sequence[Finding]
    ) -> Fault:
        place = found.worst_index
        culprits = dict(self._inputs_at(place, actual.shape))
        index = ", ".join(map(str, np.unravel_index(place, actual.shape))) if actual.ndim else "()"
        got = actual.view(np.uint8) if actual.dtype.kind == "b" else actual
        message = f"{found.fault}. {name}[{index}] is {_number(got, place)!r}"
        message += f" instead of the reference's {_number(wanted, place)!r}"
        if culprits:
            message += " for " + ", ".join(f"{key} = {value!r}" for key, value in culprits.items())
        if found.allowed:
            message += f". {found.allowed}"
        if is_float(actual.dtype):
            verdict = "meets" if found.meets_standard else "fails"
            message += f". The worst error is {found.worst_ulp:.4g} ULP, and the case {verdict} the precision standard"
        if rule := next((finding.rule for finding in findings if finding.fails), None):
            message += f". Mend [{rule}] first: after such a finding the simulator's values need not be a board's"
        real = {key: value for key, value in culprits.items() if not isinstance(value, complex)}
        return Fault(Verdict.WRONG, f"values of {actual.dtype.name}", message, real)

    def _inputs_at(self, place: int, shape: Shape) -> Iterator[tuple[str, Any]]:
        for name, array in self._expected.inputs.items():
            if isinstance(array, np.ndarray) and name not in self._case.values and array.shape in (shape, ()):
                yield name, _number(array, place if array.ndim else 0)


def _changed_input(name: str, tensors: Sequence[Staged]) -> Fault | None:
    for position, item in enumerate(tensors):
        first, fenced = item.changes()
        if first is not None or not fenced:
            element = None if first is None else Element(name, position, item.tensor.shape, first)
            return Fault(Verdict.WRONG, "input changed", f"the input '{name}' was written to", element=element)
    return None


def _number(array: Array, place: int) -> Any:
    value = array.flat[place]
    return float(value) if is_float(array.dtype) else value.item() + 0

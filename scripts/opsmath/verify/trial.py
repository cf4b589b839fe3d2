"""Running one case on real data, and judging what comes back."""

import contextlib
import dataclasses
import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from opsmath.calling.operator import WrongLibraryError, items_of
from opsmath.calling.runtime import CallError, Launch, findings_of
from opsmath.calling.tensor import Array, is_float
from opsmath.finding import Finding
from opsmath.settings import Shape
from opsmath.verify.case import Case
from opsmath.verify.float32 import as_in_float32
from opsmath.verify.memory import NO_DEVICE_MEMORY, require_memory
from opsmath.verify.operands import (
    OTHER_POISON,
    POISON,
    Staged,
    as_operand,
    broadcast_shape,
    dtypes_of,
    make_inputs,
    poisoned,
)
from opsmath.verify.precision import Comparison, Tolerance, compare
from opsmath.verify.reference import Input, UnloadableError, map_input
from opsmath.verify.result import Fault, Outcome, Precision, Verdict, failure
from opsmath.verify.subject import Bench
from opsmath.verify.worker import now_in

IN_REFERENCE = "the reference"
# Outputs may outgrow their inputs, as an outer product does. Past both of these the case is left out.
_MAX_OUTPUT_ELEMENTS = 2**24
_MAX_GROWTH = 16
_SAMPLE_LENGTH = 257
_CRASH_RULES = ("kernel-crash", "time-limit")


class EndOfTrialError(Exception):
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


def output_shapes(bench: Bench, case: Case, inputs: Mapping[str, Any]) -> dict[str, list[Shape]] | None:
    """As the case states them or infershape gives them; None where neither knows. `inputs` are as aclnn takes them."""
    operator = bench.operator
    if bench.loaded.passes_through(inputs):
        return {parameter.name: [broadcast_shape(list(inputs.values())[:1])] for parameter in operator.outputs}
    shapes = {p.name: list(case.shapes_of(p.name)) for p in operator.outputs if p.name in case.shapes}
    if len(shapes) == len(operator.outputs):
        return shapes
    if not operator.infers_shape:
        return None
    longest = max((len(items_of(operand)) for operand in inputs.values()), default=1)
    counts = [
        len(shapes[p.name]) if p.name in shapes else longest if p.presence == "dynamic" else 1 for p in operator.outputs
    ]
    now_in("infershape")
    try:
        inferred = iter(bench.loaded.infer_shapes(inputs, case.attributes, counts))
    except CallError as error:
        raise EndOfTrialError(refusal(error)) from None
    shapes = {
        p.name: [next(inferred) for _ in range(n)] for p, n in zip(operator.outputs, counts, strict=True)
    } | shapes
    return None if any(length < 0 for group in shapes.values() for shape in group for length in shape) else shapes


class Trial:
    def __init__(self, bench: Bench, case: Case) -> None:
        self._bench, self._case, self._operator = bench, case, bench.operator
        self._dtypes = dtypes_of(bench.operator, case)
        require_memory(self._bytes_needed())
        self._inputs = self._draw(case)
        self._passes_through = bench.loaded.passes_through(self._inputs)
        # Outputs that lie on an input, and that input.
        self._aliases = {p.name: p.name for p in self._operator.outputs if p.name in self._inputs}
        if case.inplace:
            self._aliases[self._operator.outputs[0].name] = self._operator.inputs[0].name
        self._may_ignore_infershape = not (bench.subject.checks_shapes or self._aliases)
        self._doubts_infershape = False  # a launch that is only watched is not worth a call of the reference
        self._infershape_faults: tuple[Fault, ...] = ()

    def judge(self) -> Outcome:
        self._doubts_infershape = self._may_ignore_infershape
        try:
            outputs, launches, changed = self._run()
        except EndOfTrialError as end:
            return dataclasses.replace(end.outcome, faults=self._infershape_faults + end.outcome.faults)
        faults, precision = [*self._infershape_faults, *faults_of(findings_of(launches))], []
        faults += [Fault(Verdict.WRONG, "input changed", f"the input '{name}' was written to") for name in changed]
        try:
            expected = self._expected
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
            if unwritten := self._unwritten(index, name, actual, wanted):
                faults.append(unwritten)
            elif wanted is not None and actual.squeeze().shape != wanted.squeeze().shape:
                message = f"'{name}' has the shape {actual.shape}, and the reference gives {wanted.shape}"
                faults.append(Fault(Verdict.WRONG, "shape", message))
            elif wanted is not None:
                found = compare(actual, wanted, self._tolerance(actual.dtype))
                if found.fault:
                    wanted = self._as_in_float32(index, actual, wanted)
                    found = compare(actual, wanted, self._tolerance(actual.dtype))
                precision.append(Precision(actual.dtype.name, found.worst_ulp, found.meets_standard))
                if found.fault:
                    faults.append(self._mismatch(name, actual, wanted, found, findings_of(launches)))
        return Outcome(tuple(faults), tuple(precision))

    def _run(self) -> tuple[list[tuple[str, Array, bool]], tuple[Launch, ...], list[str]]:
        """The outputs, the launches, and the inputs that changed. The device's memory is free again afterwards."""
        staged, launches = self.launch(POISON)
        read = [name for name in staged if name in self._inputs and name not in self._aliases.values()]
        changed = [name for name in read if not all(item.is_unchanged() for item in staged[name])]
        return [(p.name, *item.fetch()) for p in self._operator.outputs for item in staged[p.name]], launches, changed

    def has_faulty_infershape(self) -> bool:
        self._doubts_infershape = self._may_ignore_infershape
        with contextlib.suppress(EndOfTrialError):
            self.stage(POISON)
        return bool(self._infershape_faults)

    def stage(self, poison: int) -> tuple[dict[str, list[Staged]], dict[str, Any]]:
        """The tensors on the device, and the operands of the call."""
        runtime, layout = self._bench.loaded.runtime, self._case.layout
        staged: dict[str, list[Staged]] = {}
        operands: dict[str, Any] = dict(self._inputs)
        for parameter in self._operator.inputs:
            if parameter.passing == "tensor" and (arrays := items_of(self._inputs[parameter.name])):
                own = "contiguous" if parameter.name in self._case.values else layout
                staged[parameter.name] = [Staged(runtime, x.dtype, x.shape, own, x, poison) for x in arrays]
                operands[parameter.name] = as_operand(parameter, [item.tensor for item in staged[parameter.name]])
        shapes = self._inferred_shapes(operands) or self._guessed_shapes()
        largest = max((math.prod(shape) for group in shapes.values() for shape in group), default=0)
        stated = all(parameter.name in self._case.shapes for parameter in self._operator.outputs)
        if largest > max(_MAX_OUTPUT_ELEMENTS, _MAX_GROWTH * self._case.size) and not stated:
            raise EndOfTrialError(Outcome(skipped="an output would be far larger than the inputs"))
        if self._doubts_infershape:
            shapes = self._by_reference(shapes)
        layout = "contiguous" if layout == "expanded" else layout
        for parameter in self._operator.outputs:
            name = parameter.name
            if name in self._aliases:
                staged[name] = staged[self._aliases[name]]
            else:
                staged[name] = [
                    Staged(runtime, self._dtypes[name], dims, layout, None, poison) for dims in shapes[name]
                ]
            operands[name] = as_operand(parameter, [item.tensor for item in staged[name]])
        return staged, operands

    def launch(self, poison: int) -> tuple[dict[str, list[Staged]], tuple[Launch, ...]]:
        loaded = self._bench.loaded
        staged, operands = self.stage(poison)
        now_in("the first phase (argument checks and tiling)")
        try:
            call = loaded.prepare_operands(operands, self._case.attributes, self._case.inplace)
        except CallError as error:
            raise EndOfTrialError(refusal(error)) from None
        now_in("the kernel")
        try:
            launches = call.run()
            loaded.check_launches(launches, operands)
        except CallError as error:
            if error.status == NO_DEVICE_MEMORY:
                raise MemoryError(error.report) from None
            unexplained = failure(Verdict.CRASH, f"status {error.status}", str(error))
            raise EndOfTrialError(Outcome(faults_of(error.findings)) if error.findings else unexplained) from None
        except WrongLibraryError as error:
            raise EndOfTrialError(failure(Verdict.WRONG, "not launched", str(error))) from None
        now_in("the comparison")
        return staged, launches

    def _bytes_needed(self) -> int:
        """At the least: while the tensors are on the host and the device, or while the reference runs."""
        case, reference = self._case, self._bench.reference
        sizes = {name: sum(map(math.prod, case.shapes_of(name))) for name in case.shapes}
        inputs = {p.name: sizes.get(p.name, 0) for p in self._operator.inputs}
        elementwise = reference is not None and reference.is_elementwise
        outputs = {p.name: sizes.get(p.name, case.size * elementwise) for p in self._operator.outputs}
        held = sum(size * self._dtypes[name].itemsize for name, size in (outputs | inputs).items())
        widened = sum(
            size
            for name, size in (outputs if elementwise else outputs | inputs).items()
            if is_float(self._dtypes[name])
        )
        return held + max(held, 8 * widened if reference and not reference.golden else 0)

    def _draw(self, case: Case) -> dict[str, Input]:
        inputs = make_inputs(self._operator, case)
        if self._bench.reference and self._bench.reference.divides and len(inputs) == 2:
            divisor = self._operator.inputs[1].name  # an integer divided by 0 has no right answer
            inputs[divisor] = map_input(inputs[divisor], lambda x: x if is_float(x.dtype) else x + (x == 0))
        return inputs

    @cached_property
    def _attributes(self) -> dict[str, Any]:
        """As the operator sees them: with its defaults, and with floats of 32 bits."""
        values = {a.name: self._case.attributes.get(a.name, a.default) for a in self._operator.attributes}
        floats = {a.name for a in self._operator.attributes if a.kind == "float"}
        with np.errstate(over="ignore"):
            return {k: float(np.array(v, np.float32)) if k in floats else v for k, v in values.items() if v is not None}

    @cached_property
    def _expected(self) -> list[Array] | None:
        if self._passes_through:
            return items_of(self._inputs[self._operator.inputs[0].name])
        if self._bench.reference is None or not self._operator.outputs:
            return None
        now_in(IN_REFERENCE)
        try:
            return self._bench.reference(list(self._inputs.values()), self._attributes, self._case.dtypes)
        except MemoryError:
            raise
        except UnloadableError as error:
            raise EndOfTrialError(failure(Verdict.NO_REFERENCE, "not loaded", str(error))) from None
        except Exception as error:
            if self._case.family == "empty":  # NumPy has no maximum of nothing, for one
                return None
            message = f"{self._bench.reference.name} raised {type(error).__name__}: {error}"
            raise EndOfTrialError(failure(Verdict.NO_REFERENCE, type(error).__name__, message)) from None
        finally:
            now_in("the comparison")

    def _inferred_shapes(self, operands: Mapping[str, Any]) -> dict[str, list[Shape]] | None:
        try:
            return output_shapes(self._bench, self._case, operands)
        except EndOfTrialError as end:
            if not (self._doubts_infershape and self._bench.reference):
                raise
            self._infershape_faults = end.outcome.faults
            return None

    def _as_in_float32(self, index: int, actual: Array, wanted: Array) -> Array:
        reference, inputs = self._bench.reference, list(self._inputs.values())
        if reference is None or self._passes_through or actual.dtype.name in self._bench.settings.tolerance:
            return wanted

        def in_float32() -> Array:
            try:
                return reference(inputs, self._attributes, self._case.dtypes, np.float32)[index]
            except MemoryError:
                raise
            except Exception:  # it was promised float64
                return wanted

        return as_in_float32(actual, wanted, [x for operand in inputs for x in items_of(operand)], in_float32)

    def _by_reference(self, inferred: dict[str, list[Shape]]) -> dict[str, list[Shape]]:
        """An aclnn caller brings outputs of the right shape whatever infershape says, so the kernel gets those too."""
        try:
            if self._expected is None or len(self._expected) != sum(map(len, inferred.values())):
                return inferred
        except EndOfTrialError:
            return inferred
        wanted = self._guessed_shapes()
        for name in (name for name in inferred if name not in self._case.shapes):
            for got, right in zip(inferred[name], wanted[name], strict=False):
                if [length for length in got if length != 1] != [length for length in right if length != 1]:
                    message = f"infershape gives '{name}' the shape {got}, and the reference {right}"
                    self._infershape_faults = (Fault(Verdict.WRONG, "infershape", message),)
                    return wanted
        return inferred

    def _guessed_shapes(self) -> dict[str, list[Shape]]:
        """Those of the reference's results, or else that of the inputs."""
        outputs = self._operator.outputs
        if self._expected is None or len(self._expected) < len(outputs):
            tensors = [self._inputs[p.name] for p in self._operator.inputs if p.passing == "tensor"]
            return {parameter.name: [broadcast_shape(tensors)] for parameter in outputs}
        shapes = [result.shape for result in self._expected]
        spare = len(shapes) - len(outputs)
        return {
            p.name: [shapes.pop(0) for _ in range(1 + spare * (p.presence == "dynamic")) if shapes] for p in outputs
        }

    def _unwritten(self, index: int, name: str, actual: Array, wanted: Array | None) -> Fault | None:
        """An element that follows the poison from one run to the next was never written."""
        suspects = poisoned(actual, POISON)
        if name in self._aliases or not suspects.any():
            return None
        if wanted is not None and wanted.size == actual.size:
            with np.errstate(all="ignore"):
                if poisoned(wanted.reshape(-1)[suspects].astype(actual.dtype), POISON).all():
                    return None
        staged, _ = self.launch(OTHER_POISON)
        again = [item for parameter in self._operator.outputs for item in staged[parameter.name]][index]
        places = np.flatnonzero(suspects & poisoned(again.fetch()[0], OTHER_POISON))
        if not places.size:
            return None
        where = f"element {places[0]}" if places.size == 1 else f"from element {places[0]} to {places[-1]}"
        return Fault(
            Verdict.WRONG,
            "unwritten",
            f"{places.size} of the {actual.size} elements of '{name}' were never written: {where}",
        )

    def _tolerance(self, dtype: np.dtype[Any]) -> Tolerance:
        if self._passes_through:
            return Tolerance(0, 0, lambda: True)
        settings = self._bench.settings
        absolute = settings.absolute_tolerance.get(dtype.name, 0)
        return Tolerance(settings.tolerance.get(dtype.name), absolute, self._reference_is_exact)

    def _reference_is_exact(self) -> bool:
        reference = self._bench.reference
        assert reference
        sample = dataclasses.replace(self._case, data="ordinary", ranges=self._bench.settings.ranges)
        if sample.common_shape and self._bench.settings.derive_shapes:
            # No axis shrinks to 1, over which even a sum would be exact.
            sample = sample.with_shape(tuple(min(length, _SAMPLE_LENGTH) for length in sample.common_shape))

        def draw(attempt: int) -> list[Input]:
            return list(self._draw(dataclasses.replace(sample, seed=attempt)).values())

        return reference.correctly_rounded or reference.gives_exact_results(draw, self._attributes, sample.dtypes)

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
        if is_float(actual.dtype):
            verdict = "meets" if found.meets_standard else "fails"
            message += f". The worst error is {found.worst_ulp:.4g} ULP, and the case {verdict} the precision standard"
        if rule := next((finding.rule for finding in findings if finding.fails), None):
            message += f". Mend [{rule}] first: after such a finding the simulator's values need not be a board's"
        real = {key: value for key, value in culprits.items() if not isinstance(value, complex)}
        return Fault(Verdict.WRONG, f"values of {actual.dtype.name}", message, real)

    def _inputs_at(self, place: int, shape: Shape) -> Iterator[tuple[str, Any]]:
        for name, array in self._inputs.items():
            if isinstance(array, np.ndarray) and name not in self._case.values and array.shape in (shape, ()):
                yield name, _number(array, place if array.ndim else 0)


def _number(array: Array, place: int) -> Any:
    value = array.flat[place]
    return float(value) if is_float(array.dtype) else value.item() + 0

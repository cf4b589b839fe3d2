"""Tracing a call on the simulator and modelling its time. These functions run in a Worker."""

import math
import os
from collections.abc import Iterator

from opsmath.base.errors import OpsmathError, UsageError
from opsmath.calling.finding import Finding
from opsmath.calling.runtime import findings_of
from opsmath.cases.case import Case
from opsmath.cases.outputs import outputs_of
from opsmath.cases.subject import Bench
from opsmath.chips import find_chip
from opsmath.operator.model import Shape
from opsmath.profile.profile import Profile, SweepPoint
from opsmath.profile.request import describe_case
from opsmath.profile.summary import Summary
from opsmath.profile.tensors import device_operands
from opsmath.timing.hardware import Hardware
from opsmath.timing.replay import replay
from opsmath.trace import GLOBAL, LaunchTrace, tracing

_SWEEP_FACTOR = 4
_SWEEP_SMALLEST = 256


def trace_case(bench: Bench, case: Case, chip: str) -> tuple[LaunchTrace, tuple[Finding, ...]]:
    os.environ["OPSMATH_SIM_CHIP"] = chip
    loaded = bench.loaded
    operands = device_operands(loaded.runtime, bench.operator, case, outputs_of(bench, case))
    call = loaded.prepare_operands(operands, case.attributes)
    with tracing(loaded.runtime.folder) as launches:
        ran = call.run()
    loaded.check_launches(ran, operands)
    if not launches:
        raise UsageError(f"{bench.operator.name} launches no kernel for an empty tensor, so there is nothing to time")
    launch, findings = launches[-1], findings_of(ran)
    for touches in (core.touches for core in launch.cores):
        if (touches["owner"][touches["space"] == GLOBAL] >= len(launch.regions)).any():
            lines = [f"{bench.operator.name} cannot be timed: it uses an address in none of its tensors", *findings]
            raise OpsmathError("\n".join(map(str, lines)))
    return launch, findings


def _summarise(bench: Bench, case: Case, chip: str, warm: bool = False) -> tuple[Summary, tuple[Finding, ...]]:
    launch, findings = trace_case(bench, case, chip)
    return Summary(replay(launch, Hardware.of(find_chip(chip)), warm)), findings


def modelled_duration(bench: Bench, case: Case, chip: str) -> float:
    return _summarise(bench, case, chip)[0].duration


def profile_case(bench: Bench, case: Case, chip: str, warm: bool) -> Profile:
    """With a sweep of smaller sizes, where all tensors have one shape and the operator takes them."""
    os.environ["OPSMATH_SIM_ON_ERROR"] = "continue"  # findings are told beside the time
    summary, findings = _summarise(bench, case, chip, warm)
    sweep = [SweepPoint(case.size, summary.duration, summary.roofline)]
    bench.loaded.runtime.contain_host_crashes(True)  # a size that nobody asked for must not cost the profile
    for shape in _smaller_shapes(case.common_shape or ()):
        try:
            smaller, _ = _summarise(bench, case.with_shape(shape), chip, warm)
        except OpsmathError:
            break
        sweep.append(SweepPoint(math.prod(shape), smaller.duration, smaller.roofline))
    described = describe_case(bench.operator, case)
    return Profile(described, warm, summary, tuple(reversed(sweep)), findings, _advice(bench, case, findings))


def _advice(bench: Bench, case: Case, findings: tuple[Finding, ...]) -> str:
    advice = "Mending may change the time; --verify tells more."
    if any(finding.rule == "global-write-out-of-bounds" for finding in findings):
        # A wrong infershape makes a right kernel overrun its output.
        for name, shapes in outputs_of(bench, case).items():
            if name not in case.shapes:
                advice += f" If {list(shapes[0])} is not the shape of {name}, give --shape={name}=N,N."
    return advice


def _smaller_shapes(shape: Shape) -> Iterator[Shape]:
    """The leading axes shrink first, so that an operator on rows keeps its rows."""
    lengths = list(shape)
    while math.prod(lengths) >= _SWEEP_FACTOR * _SWEEP_SMALLEST:
        factor = _SWEEP_FACTOR
        for axis, length in enumerate(lengths):
            taken = min(length, factor)
            lengths[axis], factor = length // taken, factor // taken
        yield tuple(lengths)

"""Tracing a call on the simulator and modelling its time. These functions run in a Worker."""

import os

from opsmath.calling.runtime import CallError
from opsmath.chips import find_chip
from opsmath.errors import UsageError
from opsmath.profiling.operands import device_operands, outputs_of
from opsmath.profiling.profile import Profile, SweepPoint
from opsmath.profiling.request import describe_case
from opsmath.profiling.summary import Summary
from opsmath.timing.hardware import Hardware
from opsmath.timing.replay import replay
from opsmath.trace import LaunchTrace, tracing
from opsmath.verify.case import Case
from opsmath.verify.subject import Bench

_SWEEP_FACTOR = 4
_SWEEP_SMALLEST = 256


def trace_case(bench: Bench, case: Case, chip: str) -> LaunchTrace:
    os.environ["OPSMATH_SIM_CHIP"] = chip
    loaded = bench.loaded
    operands = device_operands(loaded.runtime, bench.operator, case, outputs_of(bench, case))
    call = loaded.prepare_operands(operands, case.attributes)
    with tracing(loaded.runtime.folder) as launches:
        loaded.check_launches(call.run(), operands)
    if not launches:
        raise UsageError(f"{bench.operator.name} launches no kernel for an empty tensor, so there is nothing to time")
    return launches[-1]


def summarise_case(bench: Bench, case: Case, chip: str, warm: bool = False) -> Summary:
    return Summary(replay(trace_case(bench, case, chip), Hardware.of(find_chip(chip)), warm))


def modelled_duration(bench: Bench, case: Case, chip: str) -> float:
    return summarise_case(bench, case, chip).duration


def profile_case(bench: Bench, case: Case, chip: str, warm: bool) -> Profile:
    """With a sweep of smaller sizes, where all tensors have one shape and the operator takes them."""
    summary = summarise_case(bench, case, chip, warm)
    sweep = [SweepPoint(case.size, summary.duration, summary.roofline)]
    shapes = {shape for name in case.shapes for shape in case.shapes_of(name)}
    size = case.size // _SWEEP_FACTOR
    while len(shapes) == 1 and size >= _SWEEP_SMALLEST:
        ones = (1,) * (max(map(len, shapes)) - 1)
        try:
            smaller = summarise_case(bench, case.with_shape((*ones, size)), chip, warm)
        except (CallError, UsageError):
            break
        sweep.append(SweepPoint(size, smaller.duration, smaller.roofline))
        size //= _SWEEP_FACTOR
    return Profile(describe_case(bench.operator, case), warm, summary, tuple(reversed(sweep)))

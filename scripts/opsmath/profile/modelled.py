"""Tracing a call on the simulator and modelling its time. These functions run in a Worker."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager

from opsmath.base.errors import OpsmathError, UsageError
from opsmath.calling.call import PreparedCall
from opsmath.calling.finding import Finding
from opsmath.calling.operator import Operands
from opsmath.calling.printed import describe_printed, excerpt
from opsmath.calling.runtime import CallError, findings_of
from opsmath.cases.case import Case
from opsmath.cases.outputs import OutputShapes, outputs_of
from opsmath.cases.subject import Bench
from opsmath.chips import find_chip
from opsmath.operator.model import Shape
from opsmath.profile.paging import Contents, kept_in_files
from opsmath.profile.profile import Profile, SweepPoint
from opsmath.profile.request import describe_case
from opsmath.profile.summary import Summary
from opsmath.profile.tensors import device_operands, hollow_operands, tensor_bytes
from opsmath.timing.hardware import Hardware
from opsmath.timing.replay import replay
from opsmath.trace import LaunchTrace, Manner, tracing

_SWEEP_FACTOR = 4
_SWEEP_SMALLEST = 256
# Of all tensors together. A larger call is neither held in memory nor watched by the whole sanitizer.
_MOST_CHECKED_BYTES = 32 << 20
_TIME_LIMIT, _CORE_SECONDS = "OPSMATH_SIM_TIME_LIMIT", 20  # the simulator's default

_Traced = tuple[list[LaunchTrace], tuple[Finding, ...]]


class NoLaunchError(UsageError):
    """The call succeeds without a kernel."""


def trace_case(bench: Bench, case: Case, chip: str) -> tuple[LaunchTrace, tuple[Finding, ...]]:
    os.environ["OPSMATH_SIM_CHIP"] = chip
    outputs = outputs_of(bench, case)
    size = tensor_bytes(bench.operator, case, outputs)
    if size <= _MOST_CHECKED_BYTES:
        operands = device_operands(bench.loaded.runtime, bench.operator, case, outputs)
        traced = _trace(bench, operands, bench.loaded.prepare_operands(operands, case.attributes), Manner.CHECKED)
    else:
        with _longer_time_limit(size / _MOST_CHECKED_BYTES):
            traced = _trace_large(bench, case, outputs)
    launches, findings = traced
    if not launches:
        is_empty = any(
            0 in shape for shapes in (*map(case.shapes_of, case.shapes), *outputs.values()) for shape in shapes
        )
        call = "an empty tensor" if is_empty else "this call"
        raise NoLaunchError(f"{bench.operator.name} launches no kernel for {call}, so there is nothing to time")
    if launches[-1].strays:
        lines = [f"{bench.operator.name} cannot be timed: it uses an address in none of its tensors", *findings]
        raise OpsmathError("\n".join(map(str, lines)))
    return launches[-1], findings


def _trace_large(bench: Bench, case: Case, outputs: OutputShapes) -> _Traced:
    """By a rehearsal, unless the kernel looks at its data."""
    loaded = bench.loaded
    operands, contents = hollow_operands(loaded.runtime, bench.operator, case, outputs)
    launches, findings = _trace(bench, operands, loaded.prepare_operands(operands, case.attributes), Manner.REHEARSED)
    if not any(launch.needs_data for launch in launches):
        return launches, findings
    call = loaded.prepare_operands(operands, case.attributes)
    if workspace := call.allocate_workspace():
        contents.append(Contents(workspace.address, call.workspace_bytes))
    with kept_in_files(loaded.runtime.simulator, contents):
        return _trace(bench, operands, call, Manner.LIGHT)


def _trace(bench: Bench, operands: Operands, call: PreparedCall, manner: Manner) -> _Traced:
    launches: list[LaunchTrace] = []
    try:
        with tracing(bench.loaded.runtime.folder, manner) as launches:
            ran = call.run()
    except CallError:
        if not any(launch.needs_data for launch in launches):
            raise
        return launches, ()  # the lack of data may be what it failed of
    bench.loaded.check_launches(ran, operands)
    return launches, findings_of(ran)


@contextmanager
def _longer_time_limit(factor: float) -> Iterator[None]:
    """Unless the user has set one."""
    given = os.environ.get(_TIME_LIMIT, "")
    os.environ[_TIME_LIMIT] = given or str(_CORE_SECONDS * factor)
    try:
        yield
    finally:
        os.environ[_TIME_LIMIT] = given


def _summarise(bench: Bench, case: Case, chip: str, warm: bool = False) -> tuple[Summary, tuple[Finding, ...]]:
    launch, findings = trace_case(bench, case, chip)
    return Summary(replay(launch, Hardware.of(find_chip(chip)), warm)), findings


def modelled_duration(bench: Bench, case: Case, chip: str) -> float:
    return _summarise(bench, case, chip)[0].duration


def profile_case(bench: Bench, case: Case, chip: str, warm: bool, with_sweep: bool = True) -> Profile:
    """The sweep is of smaller sizes, where all tensors have one shape and the operator takes them."""
    os.environ["OPSMATH_SIM_ON_ERROR"] = "continue"  # findings are told beside the time
    with bench.loaded.runtime.listening() as runs:  # of which the last is the one that is timed
        try:
            summary, findings = _summarise(bench, case, chip, warm)
        except OpsmathError as error:
            if runs and (printed := describe_printed(excerpt(runs[-1]))):
                raise OpsmathError(f"{str(error).rstrip()}\n{printed}") from None
            raise
    sweep = [SweepPoint(case.size, summary.duration, summary.roofline)]
    bench.loaded.runtime.contain_host_crashes(with_sweep)  # a size that nobody asked for must not cost the profile
    for shape in smaller_shapes(case.common_shape or ()) if with_sweep else ():
        try:
            smaller, _ = _summarise(bench, case.with_shape(shape), chip, warm)
        except OpsmathError:
            break
        sweep.append(SweepPoint(math.prod(shape), smaller.duration, smaller.roofline))
    described = describe_case(bench.operator, case)
    advice = _advice(bench, case, findings)
    return Profile(described, warm, summary, tuple(reversed(sweep)), findings, advice, excerpt(runs[-1]))


def _advice(bench: Bench, case: Case, findings: tuple[Finding, ...]) -> str:
    advice = "Mending may change the time; --verify tells more."
    if any(finding.rule == "global-write-out-of-bounds" for finding in findings):
        # A wrong infershape makes a right kernel overrun its output.
        for name, shapes in outputs_of(bench, case).items():
            if name not in case.shapes:
                advice += f" If {list(shapes[0])} is not the shape of {name}, give --shape={name}=N,N."
    return advice


def smaller_shapes(shape: Shape) -> Iterator[Shape]:
    """The leading axes shrink first, so that an operator on rows keeps its rows."""
    lengths = list(shape)
    while math.prod(lengths) >= _SWEEP_FACTOR * _SWEEP_SMALLEST:
        factor = _SWEEP_FACTOR
        for axis, length in enumerate(lengths):
            taken = min(length, factor)
            lengths[axis], factor = length // taken, factor // taken
        yield tuple(lengths)

"""Sizes of 2^31 elements and more: tiling alone, and a rehearsal in which the kernel runs but moves no data."""

import ctypes
import json
import mmap
from dataclasses import dataclass
from typing import Any

import numpy as np

from opsmath.calling.operator import items_of
from opsmath.calling.runtime import CallError, findings_of
from opsmath.calling.tensor import Tensor
from opsmath.cases.case import Case
from opsmath.cases.operands import as_operand, broadcast_shape, dtypes_of, placeholders
from opsmath.cases.outputs import output_shapes
from opsmath.cases.subject import Bench
from opsmath.cases.worker import now_in
from opsmath.verify.ending import EndOfTrialError, refusal
from opsmath.verify.result import Outcome, Verdict, failure

# Large enough for every core, small enough for 32 bits, and a multiple of any alignment, so that tails play no part.
_MODERATE = 3 * 2**21
_INSTRUCTION_BUDGET = 4_000_000  # of a launch; past it we judge by how the cores began
_ALIGNMENT_SLACK = 512  # bytes; smaller overruns are the business of the ordinary cases
_START_SLACK = 0.1


@dataclass(frozen=True)
class _Coverage:
    """Of one input by reads, or of one output by writes. As sim/trace/rehearsal.cpp reports it."""

    name: str
    size: int
    covered: int
    first_gap: int
    stray: int  # how far an access lay outside
    last_start: int  # the farthest place at which a core began


@dataclass(frozen=True)
class _Rehearsal:
    finished: bool
    regions: list[_Coverage]
    findings: list[str]


def can_rehearse(bench: Bench, case: Case) -> bool:
    """Not if the kernel's course depends on its data, or if it goes around the API with raw pointers."""
    try:
        model = _rehearse(bench, case.with_size(_MODERATE))
    except EndOfTrialError:
        return False
    return not model.findings and all(region.stray <= _ALIGNMENT_SLACK for region in model.regions)


def judge_huge(bench: Bench, case: Case) -> Outcome:
    """Refusing such a size is honest. Accepting it and then missing part of it is not."""
    try:
        if case.huge == "tiling" or not bench.loaded.runtime.simulated:
            _prepare(bench, case, _operands(bench, case))
            return Outcome()
        model, huge = _rehearse(bench, _moderate(case)), _rehearse(bench, case)
    except EndOfTrialError as end:
        return Outcome(skipped=end.outcome.skipped or "the operator refuses sizes of 2^31 elements or more")
    if complaint := _difference(model, huge):
        message = f"tiling accepts {case.size} elements, but {complaint}. Look for 32-bit counts and offsets, "
        return failure(Verdict.TOO_LARGE, "coverage", message + "and for a search for a tile that may fail")
    return Outcome()


def _moderate(case: Case) -> Case:
    """With fewer rows of the same length: where cores share out the columns, all begin in the first row."""
    *rows, length = case.common_shape or (0,)
    if not rows or length > _MODERATE:
        return case.with_size(_MODERATE)
    return case.with_shape((*(1,) * (len(rows) - 1), _MODERATE // max(length, 1), length))


def _difference(model: _Rehearsal, huge: _Rehearsal) -> str:
    if huge.findings:
        return f"the kernel fails: {huge.findings[0]}"
    for small, large in zip(model.regions, huge.regions, strict=False):
        if large.stray > _ALIGNMENT_SLACK:
            return f"the kernel reaches {large.stray} bytes outside '{large.name}'"
        if small.covered and not large.covered and huge.finished:
            return f"the kernel never touches '{large.name}'"
        if huge.finished and small.covered == small.size and large.size - large.covered > _ALIGNMENT_SLACK:
            missed = f"{large.size - large.covered} of the {large.size} bytes of '{large.name}'"
            return f"the kernel leaves out {missed}, the first at byte {large.first_gap}"
        if large.covered and large.last_start / large.size < small.last_start / small.size - _START_SLACK:
            return f"no core begins past byte {large.last_start} of the {large.size} of '{large.name}'"
    if any(region.covered for region in model.regions) and not any(region.covered for region in huge.regions):
        return "the kernel goes round and round without touching its tensors"
    return ""


def _operands(bench: Bench, case: Case) -> dict[str, Any]:
    operator, operands = bench.operator, placeholders(bench.operator, case)
    tensors = [parameter for parameter in operator.inputs if parameter.passing == "tensor"]
    for parameter in tensors:
        if constants := [item for item in items_of(operands[parameter.name]) if isinstance(item, np.ndarray)]:
            operands[parameter.name] = as_operand(
                parameter, [Tensor.upload(bench.loaded.runtime, x) for x in constants]
            )
    try:
        shapes = output_shapes(bench, case, operands) or {}
    except CallError as error:
        raise EndOfTrialError(refusal(error)) from None
    guess, dtypes = broadcast_shape([operands[parameter.name] for parameter in tensors]), dtypes_of(operator, case)
    for parameter in operator.outputs:
        outputs = [Tensor.placeholder(shape, dtypes[parameter.name]) for shape in shapes.get(parameter.name, [guess])]
        operands.setdefault(parameter.name, as_operand(parameter, outputs))
    return operands


def _prepare(bench: Bench, case: Case, operands: dict[str, Any]) -> Any:
    now_in("the tiling of a huge size")
    try:
        return bench.loaded.prepare_operands(operands, case.attributes)
    except CallError:
        raise EndOfTrialError(Outcome()) from None


def _rehearse(bench: Bench, case: Case) -> _Rehearsal:
    runtime, operands = bench.loaded.runtime, _operands(bench, case)

    def reserved(tensor: Tensor) -> Tensor:
        """Addresses only: a touch must crash, since it would otherwise fill the host's memory."""
        if tensor.memory:
            return tensor
        tensor = Tensor.empty(runtime, tensor.shape, tensor.dtype)
        if tensor.address % mmap.PAGESIZE == 0:
            size = tensor.size * tensor.dtype.itemsize // mmap.PAGESIZE * mmap.PAGESIZE
            ctypes.CDLL(None).mprotect(ctypes.c_void_p(tensor.address), ctypes.c_size_t(size), 0)
        return tensor

    try:
        for parameter in {parameter.name: parameter for parameter in bench.operator.tensors}.values():
            if parameter.passing == "tensor":
                operands[parameter.name] = as_operand(
                    parameter, list(map(reserved, items_of(operands[parameter.name])))
                )
        call = _prepare(bench, case, operands)
        call.allocate_workspace()
    except CallError:
        raise EndOfTrialError(Outcome(skipped="the tensors of a huge size do not fit the chip's memory")) from None

    now_in("the kernel, rehearsed at a huge size")
    runtime.simulator.opsim_rehearse.restype = ctypes.c_char_p
    runtime.simulator.opsim_rehearse(ctypes.c_uint64(_INSTRUCTION_BUDGET))
    try:
        findings = [str(finding) for finding in findings_of(call.run())]
    except CallError as error:
        findings = [str(finding) for finding in error.findings] or [str(error)]
    finally:
        report = json.loads(runtime.simulator.opsim_rehearse(ctypes.c_uint64(0)))
    regions = [_Coverage(*region) for region in report["regions"] if region[1]]
    return _Rehearsal(report["finished"], regions, findings)

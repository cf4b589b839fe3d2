"""Calls whose tensors hold no data: tiling alone, and a rehearsal in which the kernel runs but moves nothing."""

import ctypes
import json
import mmap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from opsmath.calling.call import PreparedCall
from opsmath.calling.operator import items_of
from opsmath.calling.runtime import CallError, findings_of
from opsmath.calling.tensor import Tensor
from opsmath.cases.case import Case
from opsmath.cases.operands import as_operand, broadcast_shape, dtypes_of
from opsmath.cases.outputs import dataless_inputs, output_shapes
from opsmath.cases.subject import Bench
from opsmath.cases.worker import now_in
from opsmath.verify.ending import EndOfTrialError
from opsmath.verify.result import Outcome

REFUSED = Outcome(skipped="the operator refuses a huge size")
_NO_ROOM = Outcome(skipped="the tensors of a huge size do not fit the chip's memory")


@dataclass(frozen=True)
class Coverage:
    """Of one input by reads, or of one output by writes, in bytes. As sim/trace/rehearsal.cpp reports it."""

    name: str
    size: int
    covered: int
    first_gap: int
    widest_gap: int  # of those before `reach`
    reach: int
    stray: int  # how far an access lay outside
    wrapped_at: int  # where a core was due, and nobody came, when it fell back by a multiple of 2^32; or 0
    last_start: int  # the farthest place at which a core began
    last_block: int  # that core
    share: int  # the most that a followed core covered
    pieces: int  # the most separate runs in which one did so

    @property
    def tail(self) -> int:
        return self.size - self.reach


@dataclass(frozen=True)
class Rehearsal:
    finished: bool
    followed_finished: bool
    blocks: int
    steps: int
    regions: list[Coverage]
    findings: list[str]
    counts: dict[str, int]  # of each kind of instruction, told apart by the memory and the tensor that it touches


def dataless_operands(bench: Bench, case: Case) -> dict[str, Any]:
    """Ends the trial if infershape refuses the shapes."""
    operator, operands = bench.operator, dataless_inputs(bench, case)
    tensors = [parameter for parameter in operator.inputs if parameter.passing == "tensor"]
    try:
        shapes = output_shapes(bench, case, operands) or {}
    except CallError:
        raise EndOfTrialError(REFUSED) from None
    guess, dtypes = broadcast_shape([operands[parameter.name] for parameter in tensors]), dtypes_of(operator, case)
    for parameter in operator.outputs:
        outputs = [Tensor.placeholder(shape, dtypes[parameter.name]) for shape in shapes.get(parameter.name, [guess])]
        operands.setdefault(parameter.name, as_operand(parameter, outputs))
    return operands


def tile(bench: Bench, case: Case, operands: dict[str, Any]) -> PreparedCall:
    now_in("the tiling of a huge size")
    try:
        return bench.loaded.prepare_operands(operands, case.attributes)
    except (CallError, ValueError):  # the latter from aclCreateTensor, which has limits too
        raise EndOfTrialError(REFUSED) from None


def prepare_rehearsal(bench: Bench, case: Case) -> PreparedCall:
    runtime, operands = bench.loaded.runtime, dataless_operands(bench, case)

    def reserved(tensor: Tensor) -> Tensor:
        """Addresses only: a touch must crash, since it would otherwise fill the host's memory."""
        if tensor.memory:
            return tensor
        tensor = Tensor.empty(runtime, tensor.shape, tensor.dtype)
        if tensor.address % mmap.PAGESIZE == 0:
            size = tensor.storage_bytes // mmap.PAGESIZE * mmap.PAGESIZE
            ctypes.CDLL(None).mprotect(ctypes.c_void_p(tensor.address), ctypes.c_size_t(size), 0)
        return tensor

    try:
        for parameter in {parameter.name: parameter for parameter in bench.operator.tensors}.values():
            if parameter.passing == "tensor":
                operands[parameter.name] = as_operand(
                    parameter, list(map(reserved, items_of(operands[parameter.name])))
                )
        call = tile(bench, case, operands)
        call.allocate_workspace()
    except CallError:
        raise EndOfTrialError(_NO_ROOM) from None
    return call


def rehearse(bench: Bench, case: Case, steps: int, followed: Sequence[int] = (), each_followed: int = 0) -> Rehearsal:
    """The cores share `steps`, but for the blocks in `followed`. One that runs out of steps is cut short."""
    runtime, call = bench.loaded.runtime, prepare_rehearsal(bench, case)
    now_in("the kernel, rehearsed at a huge size")
    begin = runtime.simulator.opsim_rehearse
    begin.restype = ctypes.c_char_p
    begin.argtypes = ctypes.c_uint64, ctypes.c_void_p, ctypes.c_uint64, ctypes.c_uint64
    begin(steps, (ctypes.c_uint32 * len(followed))(*followed), len(followed), each_followed)
    try:
        findings = list(map(str, findings_of(call.run())))
    except CallError as error:
        if any(finding.rule == "time-limit" for finding in error.findings) and followed:
            raise EndOfTrialError(Outcome(skipped="the kernel is too slow to be followed at a huge size")) from None
        findings = [str(finding) for finding in error.findings] or [str(error)]
    finally:
        report = json.loads(begin(0, None, 0, 0))
    if report.pop("starts_threads", False):
        raise EndOfTrialError(Outcome(skipped="SIMT threads cannot be rehearsed without data"))
    regions = [Coverage(*region) for region in report.pop("regions") if region[1]]
    return Rehearsal(**report, regions=regions, findings=findings)

"""Calls that are wrong on purpose: each must be refused, and none may crash."""

import ctypes
import dataclasses
from pathlib import Path
from typing import Any

import numpy as np

from opsmath.calling.call import ARRAYS, NUMBERS, CValues, bare_type
from opsmath.calling.handwritten import prototypes
from opsmath.calling.operator import items_of
from opsmath.calling.runtime import CallError, findings_of
from opsmath.calling.tensor import Tensor
from opsmath.cases.case import Case
from opsmath.cases.operands import as_operand
from opsmath.cases.subject import Bench
from opsmath.cases.worker import now_in
from opsmath.generate.signature import signature
from opsmath.operator.model import MAX_RANK, Operator
from opsmath.verify.ending import EndOfTrialError
from opsmath.verify.launcher import Launcher, has_faulty_infershape
from opsmath.verify.result import Outcome, Verdict, failure
from opsmath.verify.staging import POISON

NULL_POINTER, INVALID_PARAMETER = 161001, 161002
_RESULTS = ("workspaceSize", "executor")
_FOREIGN_DTYPES = ("float64", "complex128", "uint64", "int8", "bool")
_SHORT = 7


def pointer_arguments(operator: Operator, entry: str) -> list[str]:
    """Of a generated entry: those that must not be null."""
    return [*(item.name for item in signature(operator, entry) if item.is_pointer and not item.optional), *_RESULTS]


def handwritten_entries(folder: Path) -> dict[str, dict[str, str]]:
    """The C type of each argument, for those of an operator's own aclnn functions whose types we can make values of."""
    makeable = {"aclTensor", "aclTensorList", "aclScalar", "aclScalarList", "aclDataType", "char", *ARRAYS, *NUMBERS}
    return {
        entry: dict(arguments)
        for entry, arguments in prototypes(folder).items()
        if all(name for name, _ in arguments) and all(bare_type(c_type) in makeable for _, c_type in arguments[:-2])
    }


def foreign_dtype(operator: Operator, name: str) -> str | None:
    allowed = {dtype.name for p in operator.tensors if p.name == name for dtype in p.dtypes}
    allowed |= {dtype.name for dtype in operator.contract.passthrough}
    is_cast = name in operator.cast_inputs or (operator.cast_inputs and any(p.name == name for p in operator.outputs))
    return next((dtype for dtype in (("complex128",) if is_cast else _FOREIGN_DTYPES) if dtype not in allowed), None)


def judge_misuse(bench: Bench, case: Case) -> Outcome:
    if case.entry and case.entry not in bench.operator.stated_entries:
        return _null_for_handwritten(bench, case)
    operator, name = bench.operator, case.argument or ""
    if case.misuse == "shape" and name in case.shapes:
        return _short_input(bench, case, name)
    try:
        operands = Launcher(bench, case).stage(POISON)[1]
    except EndOfTrialError:
        return Outcome(skipped="the call is refused even when it is right")
    if case.misuse == "null":
        return _null_for_generated(bench, case, operands)

    def changed(tensor: Tensor) -> Tensor:
        shape = {"rank": (1,) * MAX_RANK + (tensor.size,), "shape": (tensor.size + 1,)}.get(case.misuse or "")
        dtype = foreign_dtype(operator, name) if case.misuse == "dtype" else None
        return Tensor.empty(bench.loaded.runtime, shape or tensor.shape, dtype or tensor.dtype)

    for parameter in operator.tensors:
        if parameter.passing == "tensor" and name in ("", parameter.name):
            operands[parameter.name] = as_operand(parameter, list(map(changed, items_of(operands[parameter.name]))))
    what = f"a wrong {case.misuse}" + (f" of '{name}'" if name else "")
    now_in(f"the first phase, given {what}")
    try:
        bench.loaded.prepare_operands(operands, case.attributes, case.inplace)
    except CallError as error:
        return _expect(INVALID_PARAMETER, error.status, what)
    return _expect(INVALID_PARAMETER, 0, what)


def _expect(wanted: int, status: int, what: str) -> Outcome:
    if status == wanted:
        return Outcome()
    return failure(Verdict.UNCHECKED, what, f"{what} gave the status {status} instead of {wanted}")


def _short_input(bench: Bench, case: Case, name: str) -> Outcome:
    """Inputs need not agree in shape. But if they do not, the operator must refuse them or stay within them."""
    short = dataclasses.replace(case, shapes={**case.shapes, name: case.with_size(_SHORT).shapes[name]})

    def faults(call: Case) -> dict[str, str]:
        try:
            return {finding.rule: str(finding) for finding in findings_of(Launcher(bench, call).launch(POISON)[1])}
        except EndOfTrialError as end:
            harmful = (Verdict.FINDING, Verdict.CRASH)
            return {fault.cause: fault.message for fault in end.outcome.faults if fault.verdict in harmful}

    if has_faulty_infershape(bench, case):
        return Outcome(skipped="infershape is wrong even when the call is right")
    usual = faults(case)
    if new := [message for rule, message in faults(short).items() if rule not in usual]:
        message = f"'{name}' with {_SHORT} elements was accepted beside inputs of {case.size}, and then: {new[0]}"
        return failure(Verdict.UNCHECKED, f"a short '{name}'", message)
    return Outcome()


def _null_for_generated(bench: Bench, case: Case, operands: dict[str, Any]) -> Outcome:
    operator, loaded = bench.operator, bench.loaded
    entry = case.entry or (operator.inplace_entry if case.inplace else operator.entry)
    arguments = signature(operator, entry)
    owner = CValues(loaded.runtime)
    values = loaded.c_arguments(arguments, operands, case.attributes, owner)
    status = _first_phase(bench, entry, [*(item.name for item in arguments), *_RESULTS], values, case.argument)
    return _expect(NULL_POINTER, status, f"a null '{case.argument}'")


def _null_for_handwritten(bench: Bench, case: Case) -> Outcome:
    """A prototype does not say which pointers are optional, so any status will do."""
    runtime = bench.loaded.runtime
    types = handwritten_entries(bench.subject.folder).get(case.entry or "")
    if types is None or not hasattr(bench.loaded.library, f"{case.entry}GetWorkspaceSize"):
        return Outcome(skipped=f"the package does not export {case.entry}")
    dtype = next(iter(case.dtypes), "float32")
    tensor, scalar = Tensor.empty(runtime, (8, 8), dtype), np.ones((), np.float32)
    samples = {"aclTensor": tensor, "aclTensorList": [tensor], "aclScalar": scalar, "aclScalarList": [scalar]}
    samples |= {"char": "none", **dict.fromkeys(ARRAYS, (1,)), **dict.fromkeys(NUMBERS, 1)}
    owner = CValues(runtime)
    kinds = [bare_type(c_type).replace("aclDataType", "int") for c_type in types.values()][:-2]
    _first_phase(bench, case.entry or "", list(types), [owner.convert(k, samples[k]) for k in kinds], case.argument)
    return Outcome()


def _first_phase(bench: Bench, entry: str, names: list[str], values: list[Any], null: str | None) -> int:
    function, size, executor = f"{entry}GetWorkspaceSize", ctypes.c_uint64(), ctypes.c_void_p()
    values = [*values, ctypes.byref(size), ctypes.byref(executor)]
    bench.loaded.use(function)
    now_in(f"{function}, given a null '{null}'")
    arguments = (None if name == null else value for name, value in zip(names, values, strict=True))
    status: int = getattr(bench.loaded.library, function)(*arguments)
    if status == 0 and executor:
        bench.loaded.runtime.aclDestroyAclOpExecutor(executor)
    return status

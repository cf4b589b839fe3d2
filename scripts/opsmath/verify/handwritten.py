"""Judging a case that goes through one of the operator's own aclnn functions."""

from collections.abc import Iterator
from dataclasses import replace

from opsmath.cases.case import Case
from opsmath.cases.plain import MEDIUM, plain_case
from opsmath.cases.subject import Bench
from opsmath.generate.built_ins import FIRST_PHASE
from opsmath.verify.launcher import is_refused
from opsmath.verify.misuse import INVALID_PARAMETER
from opsmath.verify.result import Outcome, Verdict
from opsmath.verify.trial import Trial

# In the simulator's words for an operator that is built into CANN, and for the AI CPU.
_LACKS = ("no package defines this operator", "which the simulator does not support")


def is_exported(bench: Bench, entry: str) -> bool:
    return hasattr(bench.loaded.library, entry) and hasattr(bench.loaded.library, entry + FIRST_PHASE)


def judge_handwritten(bench: Bench, case: Case) -> Outcome:
    """It may offer less than the OpDef: fewer dtypes, attribute values or layouts. Its shapes are those of op.yaml."""
    entry = case.entry or ""
    if not is_exported(bench, entry):
        return Outcome(skipped=f"the package does not export {entry}")
    trial = Trial(bench, case)
    outcome = trial.judge()
    if trial.bypassed_kernel and not outcome.faults:  # a built-in's right answer says nothing for the operator
        return Outcome(skipped=f"{entry} answers some calls without the operator's kernel")
    refusal = next((fault for fault in outcome.faults if fault.verdict is Verdict.REFUSED), None)
    if refusal is None:
        return outcome
    if any(words in refusal.message for words in _LACKS):
        return Outcome(skipped=f"{entry} needs the AI CPU, or a built-in operator that the simulator lacks")
    if is_refused(bench, replace(case, entry=None)):
        return Outcome(skipped=f"{entry} refuses a call that the generated function refuses too")
    if all(is_refused(bench, plain) for plain in _plainest(bench, case)):
        return Outcome(skipped=f"{entry} refuses some dtypes or attribute values of the OpDef")
    is_checked = refusal.cause == f"status {INVALID_PARAMETER}"
    if is_checked and case.layout != "contiguous" and not is_refused(bench, replace(case, layout="contiguous")):
        return Outcome(skipped=f"{entry} refuses some views")
    return outcome


def _plainest(bench: Bench, case: Case) -> Iterator[Case]:
    """With the same dtypes and attributes."""
    dense = replace(case, layout="contiguous")
    if not bench.spec.derive_shapes or not case.shapes:
        yield dense
        return
    usual = plain_case(bench.operator, bench.spec, case.dtypes)
    shapes = {name: shape for name, shape in usual.shapes.items() if name in case.shapes}
    for rank in (rank for rank in bench.spec.ranks if rank):
        yield replace(dense, shapes=shapes).with_shape((1,) * (rank - 1) + (MEDIUM,))

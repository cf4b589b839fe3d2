"""The calls that op.yaml says must be refused."""

from opsmath.calling.runtime import CallError
from opsmath.cases.case import Case
from opsmath.cases.subject import Bench
from opsmath.cases.worker import now_in
from opsmath.verify.ending import EndOfTrialError, is_plain_refusal
from opsmath.verify.rehearsal import dataless_operands
from opsmath.verify.result import Outcome, Verdict, failure


def judge_refusal(bench: Bench, case: Case) -> Outcome:
    try:
        operands = dataless_operands(bench, case)
    except EndOfTrialError:  # infershape has refused it
        return Outcome()
    now_in("the first phase of a call that must be refused")
    try:
        bench.loaded.prepare_operands(operands, case.attributes)
    except ValueError:  # from aclCreateTensor, which has limits too
        return Outcome()
    except CallError as error:
        if is_plain_refusal(str(error)):
            return Outcome()
        return failure(
            Verdict.UNCHECKED, case.to_json(), f"the operator accepted a call that it must refuse, and then: {error}"
        )
    return failure(Verdict.UNCHECKED, case.to_json(), "op.yaml lists this call under 'refused', but it was accepted")

"""--debug: one case in gdb. gdb starts this module, which runs the case with no worker in between."""

import os
import pickle
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from opsmath.base.errors import OpsmathError
from opsmath.base.paths import ROOT
from opsmath.build.host_checks import keep_checks_from_children
from opsmath.build.late import with_late_failures
from opsmath.build.packages import build_together
from opsmath.build.request import for_debugging
from opsmath.build.result import Build
from opsmath.cases.case import Case
from opsmath.cases.subject import Bench, Subject
from opsmath.debugger.session import run_in_gdb
from opsmath.operator.lookup import OperatorFolder
from opsmath.verify.job import VerifyRequest, environment_for_cases, subject_for
from opsmath.verify.judge import judge_here
from opsmath.verify.result import Fault, Outcome, Verdict
from opsmath.verify.stores import origin_of


@dataclass(frozen=True)
class Plan:
    subject: Subject
    case: Case
    fault: Fault | None  # as the build for --verify has shown it
    time_limit: float


def debug_case(folder: OperatorFolder, request: VerifyRequest, case: Case, fault: Fault | None) -> None:
    build = _sound(build_together(for_debugging(request.build), [folder], on_demand=True))
    plan = Plan(subject_for(build.built[0], build.tree, request), case, fault, request.timeout)
    with tempfile.TemporaryDirectory(prefix="opsmath-debug-") as name:
        Path(name, "plan").write_bytes(pickle.dumps(vars(plan)))
        command = [sys.executable, "-m", __name__, "plan"]
        environment = environment_for_cases(build)
        run_in_gdb(command, environment, [folder.repository, ROOT], {folder.name: folder.path}, Path(name))
    _sound(with_late_failures(build))


def _sound(build: Build) -> Build:
    for failure in build.failures:
        raise OpsmathError(f"{failure.folder.name} does not build for --debug: {failure.message}\n{failure.details}")
    return build


@contextmanager
def _silencing(*descriptors: int) -> Iterator[None]:
    kept = {descriptor: os.dup(descriptor) for descriptor in descriptors}
    with open(os.devnull, "wb") as nowhere:
        for descriptor in kept:
            os.dup2(nowhere.fileno(), descriptor)
    try:
        yield
    finally:
        for descriptor, copy in kept.items():
            os.dup2(copy, descriptor)
            os.close(copy)


def _judge_with_stops(bench: Bench, plan: Plan, fault: Fault) -> Outcome:
    """For a fault that stops gdb as it happens."""
    if fault.hung and not fault.cause.startswith("time-limit"):  # the simulator times only kernels
        signal.setitimer(signal.ITIMER_REAL, plan.time_limit)
    stop_at_logged_errors = bench.loaded.runtime.registry.opsim_stop_at_logged_errors
    stop_at_logged_errors(fault.verdict is Verdict.REFUSED or fault.cause.startswith("ignored-error"))
    outcome = judge_here(bench, plan.case)
    stop_at_logged_errors(False)
    return outcome


def _run(plan: Plan) -> None:
    """Findings and crashes stop gdb by themselves. For any other stop the case must have been judged first."""
    bench, case, fault = Bench(plan.subject), plan.case, plan.fault
    if fault and (fault.hung or fault.verdict in (Verdict.FINDING, Verdict.CRASH, Verdict.REFUSED)):
        outcome = _judge_with_stops(bench, plan, fault)
    else:
        with _silencing(1):
            outcome = judge_here(bench, case)
    why = outcome.faults[0].message if outcome.faults else outcome.skipped or "The case passes"
    if fault and not outcome.faults:
        why += " here, without optimisation and as the first call of a process"
    if element := next((each.element for each in outcome.faults if each.element), None):
        with _silencing(1, 2):
            origin = origin_of(bench, case, element)
        if origin.store:
            origin_of(bench, case, element, stop_at=origin)
            return
        why = origin.text
    elif any(each.verdict in (Verdict.FINDING, Verdict.CRASH) for each in outcome.faults):
        return
    simulator = bench.loaded.runtime.simulator
    if outcome.reach.keys:
        simulator.opsim_stop_at_next_launch(f"{why}\nThis is the kernel's first Ascend C call".encode())
    else:
        simulator.opsim_stop(f"{why}\nNo kernel runs. This is before the call: set a breakpoint, and continue".encode())
    judge_here(bench, case)


if __name__ == "__main__":
    keep_checks_from_children()
    _run(Plan(**pickle.loads(Path(sys.argv[1]).read_bytes())))
    print("The case has ended. `run` starts it again, and `quit` leaves gdb", file=sys.stderr)

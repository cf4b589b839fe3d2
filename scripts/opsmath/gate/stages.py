"""The stages of the gate, and running all of them whatever fails."""

import dataclasses
import os
import sys
import time
import traceback
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from opsmath.base.errors import OpsmathError
from opsmath.base.paths import IN_CHECKOUT
from opsmath.base.progress import in_parallel
from opsmath.build.packages import build_each, build_together
from opsmath.build.request import BuildRequest
from opsmath.build.result import Build, Failure
from opsmath.cases.spec import Spec
from opsmath.cases.subject import subject_of
from opsmath.chips import DEFAULT_CHIPS
from opsmath.gate import deliverables, formatting, installed, readme, timing
from opsmath.gate.result import PASSED, UNBUILT, Outcome, Result
from opsmath.gate.selection import Selection, by_soc
from opsmath.generate.formatting import format_sources
from opsmath.operator.lookup import OperatorFolder
from opsmath.operator.model import Operator
from opsmath.verify.coverage.measure import Coverage
from opsmath.verify.coverage.text import coverage_lines, keys_text
from opsmath.verify.job import VerifyRequest, verify_build
from opsmath.verify.result import Precision
from opsmath.verify.summary import describe_result, headline


@dataclass(frozen=True)
class GateRequest:
    build: BuildRequest
    seed: int
    timeout: float  # for each case and each example
    fix: bool
    other_socs: tuple[str, ...] = ()  # on which this run checks the operators too


@dataclass(frozen=True)
class Candidate:
    """One operator, and all that was built for its stages."""

    folder: OperatorFolder
    request: GateRequest  # whose search finds this folder
    alone: Build
    together: Build
    baseline: Build | Outcome | None  # None if the operator did not build

    @property
    def operator(self) -> Operator:
        return self.alone.operators[0]


def _failed(failure: Failure, advice: str) -> Outcome:
    return Outcome("FAILED", failure.message + advice, failure.details)


def _naming(candidate: Candidate) -> Outcome:
    outcome = deliverables.check_names(candidate.folder.name, *candidate.alone.operators)
    replacing = [built for built in candidate.alone.built if built.replaces]
    return deliverables.check_signatures(replacing[0]) if replacing and outcome.status != "FAILED" else outcome


def _build(candidate: Candidate) -> Outcome:
    failures = candidate.alone.failures + candidate.alone.skipped
    build = candidate.request.build
    command = f"--pkg --ops={candidate.folder.name}{build.flags}"
    if failures:
        return _failed(failures[0], f"; mend that, and try it with {command}")
    declared = [soc for soc in DEFAULT_CHIPS if soc in candidate.operator.socs]
    if unchecked := [soc for soc in declared if soc not in (build.soc, *candidate.request.other_socs)]:
        message = f"it also declares {', '.join(unchecked)}, which --soc={','.join(declared)} would check"
        return Outcome("passed", message, always_shown=True)
    return PASSED


def verify_caveats(operator: Operator, spec: Spec, precision: Sequence[Precision]) -> list[str]:
    """Where op.yaml, which the author writes, made --verify ask for less."""
    caveats = []
    if loose := [f"{item.dtype} (in the case {item.case})" for item in precision if not item.meets_standard]:
        caveats.append(f"outside the precision standard: {', '.join(loose)}")
    if spec.tolerance or spec.absolute_tolerance:
        caveats = [f"{caveat}, under op.yaml's tolerance" for caveat in caveats]
    ranges = spec.ranges
    if limited := [f"{each.name} in {list(ranges[each.name])}" for each in operator.inputs if each.name in ranges]:
        caveats.append(f"op.yaml limits the values tried to {', '.join(limited)}")
    return caveats


def _verify(candidate: Candidate) -> Outcome:
    build, request = candidate.alone, candidate.request
    (result,) = verify_build(build, VerifyRequest(request.build, request.seed, request.timeout))
    if not result.passed:
        advice = "mend the kernel or the reference; each failure gives the command that repeats it"
        return Outcome("FAILED", f"{headline(result)}; {advice}", describe_result(result))
    if result.has_outputs and not result.compared:
        advice = (
            "give op.yaml an example that runs"
            if result.reference
            else "name a reference in op.yaml, as in 'reference: numpy.floor'"
        )
        message = f"no value was compared; {advice}"
        return Outcome("FAILED", message, describe_result(result))
    coverage = result.coverage
    reached = "\n".join(coverage_lines(coverage)) if coverage else ""
    if coverage and (complaint := _complaint_about_keys(coverage)):
        return Outcome("FAILED", complaint, reached)
    caveats = verify_caveats(candidate.operator, subject_of(build.built[0], build.tree).spec, result.precision)
    return Outcome(
        "notice" if caveats else "passed", "; ".join(caveats) or headline(result), reached, always_shown=True
    )


def _complaint_about_keys(coverage: Coverage) -> str:
    if keys := coverage.unreached_keys:
        return (
            f"no call reached the tiling key {keys_text(keys)}; give op.yaml an example that does, remove the key, "
            f"or say why none can, as in 'unreachable_keys: {{{keys[0]}: only for another chip}}'"
        )
    if keys := coverage.false_excuses:
        return (
            f"the tiling key {keys_text(keys)} was reached or does not exist; remove it from op.yaml's unreachable_keys"
        )
    return ""


def _link(candidate: Candidate) -> Outcome:
    failures = {failure.folder: failure for failure in candidate.together.namesakes + candidate.together.failures}
    return _failed(failures[candidate.folder], "") if candidate.folder in failures else PASSED


def _time(candidate: Candidate) -> Outcome:
    assert candidate.baseline is not None
    if isinstance(candidate.baseline, Outcome):
        return candidate.baseline
    return timing.check(candidate.folder, candidate.baseline, candidate.request.build, candidate.request.timeout)


@dataclass(frozen=True)
class Stage:
    name: str
    check: Callable[[Candidate], Outcome]
    needs_build: bool = True


STAGES = (
    Stage("files", lambda it: deliverables.check_files(it.folder.path), needs_build=False),
    Stage("naming", _naming, needs_build=False),
    Stage("format", lambda it: formatting.check(it.folder.path), needs_build=False),
    Stage("build", _build, needs_build=False),
    Stage("readme", lambda it: readme.check(it.folder.path, it.operator)),
    Stage("package", lambda it: installed.check(it.alone, it.request.build, it.request.timeout)),
    Stage("verify", _verify),
    Stage("link", _link),
    Stage("time", _time),
)


def run_stage(stage: Stage, candidate: Candidate) -> Result:
    start = time.monotonic()
    if stage.needs_build and not candidate.alone.built:
        outcome = UNBUILT
    else:
        try:
            outcome = stage.check(candidate)
        except (OpsmathError, OSError) as error:
            message, _, details = str(error).partition("\n")
            outcome = Outcome("FAILED", message, details)
        except Exception as error:  # it must not cost the other stages their results
            outcome = Outcome("FAILED", f"the stage itself broke with {error!r}; report that", traceback.format_exc())
    return Result(candidate.folder, stage.name, outcome, time.monotonic() - start)


def _finding(folder: OperatorFolder, request: GateRequest) -> GateRequest:
    build = dataclasses.replace(request.build, search=request.build.search.finding(folder))
    return dataclasses.replace(request, build=build)


def prepare(selection: Selection, request: GateRequest) -> list[Candidate]:
    """With --fix, this mends what can be mended, except in the operators that pip installed."""
    folders = selection.folders
    to_mend = [folder for folder in folders if request.fix and (IN_CHECKOUT or not folder.shipped)]
    for folder in to_mend:
        with suppress(OpsmathError):  # what cannot be mended fails its stage
            format_sources(folder.path)
    builds = dict(zip(folders, build_each(request.build, folders), strict=True))
    working = [folder for folder in folders if builds[folder].built]
    for folder in to_mend:
        for operator in builds[folder].operators:
            with suppress(OpsmathError):
                readme.mend(folder.path, operator)

    # Of two that clash the later is blamed, so the unchanged ones go first. An operator may override its namesake.
    members = [*selection.others, *{folder.name: folder for folder in working}.values()]
    if working and selection.others:
        print("Building the other operators too, to link with them", file=sys.stderr)
    # Not as named ones, so that those for another SoC are passed over.
    together = (
        build_together(dataclasses.replace(request.build, named=False), members) if working else builds[folders[0]]
    )
    for failure in together.failures:
        if failure.folder in selection.others:
            print(f"warning: {failure.folder.name} is left out of the link: {failure.message}", file=sys.stderr)
    baselines = timing.build_baselines(selection, working, request.build)
    # So that no processor is left to verify a long one alone at the end.
    longest_first = sorted(folders, key=lambda folder: -sum(each.row_count for each in builds[folder].operators))
    return [
        Candidate(folder, _finding(folder, request), builds[folder], together, baselines.get(folder))
        for folder in longest_first
    ]


def _told_apart(results: Sequence[Result]) -> list[Result]:
    """Operators of one name, such as one and its exported copy, are reported by their paths."""
    names = Counter(folder.name for folder in {result.folder for result in results})
    return [
        dataclasses.replace(result, folder=OperatorFolder(os.path.relpath(result.folder.path), result.folder.path))
        if names[result.folder.name] > 1
        else result
        for result in results
    ]


def run_gate(selection: Selection, request: GateRequest) -> list[Result]:
    """With several SoCs, each operator is checked on those that it declares."""
    build = request.build
    if len(build.socs) == 1:
        return _run_for_one_soc(selection, request)
    results = []
    for soc, folders in by_soc(selection.folders, build).items():
        part = dataclasses.replace(selection, folders=tuple(folders))
        for result in _run_for_one_soc(
            part, dataclasses.replace(request, build=build.only_for(soc), other_socs=build.socs)
        ):
            results.append(
                dataclasses.replace(result, folder=OperatorFolder(f"{result.folder.name} ({soc})", result.folder.path))
            )
    return sorted(results, key=lambda result: result.folder.name)


def _run_for_one_soc(selection: Selection, request: GateRequest) -> list[Result]:
    if not selection.folders:
        return []
    candidates = prepare(selection, request)
    # The timing stage forks, which is safe only while no other thread runs.
    *threaded, last = STAGES
    jobs = [(stage, candidate) for candidate in candidates for stage in threaded]
    results = in_parallel("Stages", lambda job: run_stage(*job), jobs, request.build.jobs)
    results += [run_stage(last, candidate) for candidate in candidates]
    return _told_apart(sorted(results, key=lambda result: selection.folders.index(result.folder)))

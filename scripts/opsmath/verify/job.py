"""Handing built operators to the process that runs their cases."""

import dataclasses
import os
import pickle
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from opsmath.base.errors import OpsmathError
from opsmath.base.paths import python_path
from opsmath.base.toolkit import default_backend
from opsmath.build.host_checks import WITHOUT_ADDRESSES, can_check_addresses
from opsmath.build.packages import build_together
from opsmath.build.request import BuildRequest, for_verifying
from opsmath.build.result import Build, Built
from opsmath.cases.case import case_from_json
from opsmath.cases.case_files import golden_of, input_hook_of, read_cases
from opsmath.cases.subject import Subject, subject_of
from opsmath.chips import DEFAULT_SOC, default_chip
from opsmath.verify.result import OperatorResult

_ENVIRONMENT = {
    "OPSMATH_SIM_ON_ERROR": "continue",  # so that a finding does not hide whether the values are right
    "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    "PYTEST_ADDOPTS": "",
    "PYTEST_PLUGINS": "",
    "OPENBLAS_NUM_THREADS": "1",
    # Each case frees arrays like those that the next one needs. Kept by malloc, their pages need not fault again.
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
    "MALLOC_TRIM_THRESHOLD_": str(2**28),
}


@dataclass(frozen=True)
class VerifyRequest:
    build: BuildRequest  # by which the operators were built
    seed: int
    timeout: float
    reference: str | None = None
    settings: Path | None = None
    cases: Path | None = None
    case: str | None = None
    keywords: str | None = None
    junitxml: Path | None = None
    pytest_arguments: tuple[str, ...] = ()


@dataclass(frozen=True)
class Job:
    subjects: tuple[Subject, ...]
    pytest_arguments: tuple[str, ...]
    time_limit: float
    verbose: bool
    measures_coverage: bool
    keywords: str | None  # the -k among pytest's arguments


def verify_build(build: Build, request: VerifyRequest) -> list[OperatorResult]:
    """One result for each operator that was built. Prints nothing but progress, unless the build was verbose."""
    alone = len(build.built) + len(build.failures) == 1
    if build.built and build.backend == "sim" and not build.instrumented:
        build = _instrumented(build, request.build)
    subjects = tuple(
        _with_given_cases(subject_for(built, build.tree, request, alone), request, alone) for built in build.built
    )
    if not subjects:
        return []
    arguments = ["-v"] if request.build.verbose else []
    if request.keywords:
        arguments += ["-k", request.keywords]
    if request.junitxml:
        arguments.append(f"--junitxml={request.junitxml}")
    if (workers := min(request.build.jobs, len(subjects))) > 1:
        arguments.append(f"-n{workers}")
    arguments += request.pytest_arguments
    job = Job(
        subjects, tuple(arguments), request.timeout, request.build.verbose, request.case is None, request.keywords
    )

    # pytest and the operators get a process of their own, whatever this one has loaded or is itself run by.
    environment = environment_for_cases(build)
    with tempfile.TemporaryDirectory(prefix="opsmath-verify-") as name:
        folder = Path(name)
        (folder / "job").write_bytes(pickle.dumps(job))
        command = [sys.executable, "-m", "opsmath.verify.session", name]
        sys.stdout.flush()
        output = None if request.build.verbose else subprocess.DEVNULL
        status = subprocess.run(command, cwd=folder, env=environment, stdout=output, check=False).returncode
        if not (folder / "answer").is_file():
            raise OpsmathError(f"the process that runs the cases ended with status {status}")
        answer: list[OperatorResult] | OpsmathError = pickle.loads((folder / "answer").read_bytes())
    if isinstance(answer, OpsmathError):
        raise answer
    return answer


def environment_for_cases(build: Build) -> dict[str, str]:
    return build.environment | _ENVIRONMENT | {"PYTHONPATH": python_path(build.environment.get("PYTHONPATH"))}


def _instrumented(build: Build, request: BuildRequest) -> Build:
    again = build_together(for_verifying(request), [built.folder for built in build.built])
    for failure in again.failures:
        raise OpsmathError(f"{failure.folder.name} does not build for --verify: {failure.message}\n{failure.details}")
    return again


def _with_given_cases(subject: Subject, request: VerifyRequest, alone: bool) -> Subject:
    if request.case is not None:
        return dataclasses.replace(subject, cases=(case_from_json(request.case, subject.operator),))
    if request.cases is None:
        return subject
    entries = read_cases(request.cases, subject.operator, alone)
    hook = "" if subject.reference else input_hook_of(subject.folder)
    cases = tuple(
        dataclasses.replace(case, seed=request.seed, prepared_by=case.prepared_by or hook) for case in entries if case
    )
    note = f"{len(entries) - len(cases)} of the file's {len(entries)} cases are disabled, or are another operator's"
    return dataclasses.replace(subject, cases=cases, notes=subject.notes + (note,) * (len(cases) < len(entries)))


def subject_for(built: Built, tree: Path, request: VerifyRequest, alone: bool = True) -> Subject:
    reference = request.reference or golden_of(request.cases, built.operator, alone)
    request = dataclasses.replace(request, reference=reference)
    subject = subject_of(built, tree, request.settings, request.reference)
    notes = (WITHOUT_ADDRESSES,) if request.build.backend == "sim" and not can_check_addresses() else ()
    return dataclasses.replace(subject, seed=request.seed, notes=notes, command=_command(built.operator.name, request))


def _command(name: str, request: VerifyRequest) -> tuple[str, ...]:
    build, root = request.build, request.build.workspace.root
    program = ["bash", os.path.relpath(root / "build.sh")] if (root / "scripts" / "opsmath").is_dir() else ["opsmath"]
    given_and_usual = {
        "ops-dir": (build.search.ops_dir, None),
        "atvoss": (build.atvoss and build.atvoss.headers, None),
        "soc": (build.soc, DEFAULT_SOC),
        "chip": (build.chip, default_chip(build.soc)),
        "backend": (build.backend, default_backend()),
        "reference": (request.reference, None),
        "settings": (request.settings, None),
    }
    flags = [f"--{flag}={given}" for flag, (given, usual) in given_and_usual.items() if given != usual]
    return (*program, "--verify", f"--ops={name}", *flags)

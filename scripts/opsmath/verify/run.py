"""Verifying built operators from Python: what --verify, the merge gate and sweeps call."""

import dataclasses
import os
import pickle
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import opsmath
from opsmath.build.result import Build, Built
from opsmath.errors import OpsmathError, UsageError
from opsmath.generate.signature import checks_shapes
from opsmath.options import Options
from opsmath.settings import PACKAGED_KEYS, check_settings, read_settings
from opsmath.verify.case import case_from_json
from opsmath.verify.case_files import read_cases
from opsmath.verify.result import OperatorResult
from opsmath.verify.subject import Subject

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
class Job:
    subjects: tuple[Subject, ...]
    pytest_arguments: tuple[str, ...]
    time_limit: float
    verbose: bool


def verify(build: Build, options: Options) -> list[OperatorResult]:
    """One result for each operator that was built. Prints nothing but progress, unless `options` are verbose."""
    alone = len(build.built) + len(build.failures) == 1
    subjects = tuple(_with_given_cases(subject_of(built, build, options), options, alone) for built in build.built)
    if not subjects:
        return []
    arguments = ["-v"] if options.verbose else []
    if options.keywords:
        arguments += ["-k", options.keywords]
    if options.junitxml:
        arguments.append(f"--junitxml={options.junitxml}")
    if (workers := min(options.jobs, len(subjects))) > 1:
        arguments.append(f"-n{workers}")
    job = Job(subjects, (*arguments, *options.test_arguments), options.timeout, options.verbose)

    # pytest and the operators get a process of their own, whatever this one has loaded or is itself run by.
    environment = build.environment | _ENVIRONMENT
    paths = [str(Path(opsmath.__file__).parent.parent), environment.get("PYTHONPATH")]
    environment["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    with tempfile.TemporaryDirectory(prefix="opsmath-verify-") as name:
        folder = Path(name)
        (folder / "job").write_bytes(pickle.dumps(job))
        command = [sys.executable, "-m", "opsmath.verify.session", name]
        sys.stdout.flush()
        output = None if options.verbose else subprocess.DEVNULL
        status = subprocess.run(command, cwd=folder, env=environment, stdout=output, check=False).returncode
        if not (folder / "answer").is_file():
            raise OpsmathError(f"the process that runs the cases ended with status {status}")
        answer: list[OperatorResult] | OpsmathError = pickle.loads((folder / "answer").read_bytes())
    if isinstance(answer, OpsmathError):
        raise answer
    return answer


def subject_of(built: Built, build: Build, options: Options) -> Subject:
    operator = built.operator
    if options.settings:
        if not options.settings.is_file():
            raise UsageError(f"--settings: {options.settings} is not a file")
        # What shapes the package stays as it was built.
        packaged = {key: getattr(operator.settings, key) for key in PACKAGED_KEYS}
        settings = dataclasses.replace(read_settings(options.settings), **packaged)
        operator = dataclasses.replace(operator, settings=settings)
        check_settings(operator)
    beside = (options.settings.parent,) if options.settings else ()
    # An operator's own op.yaml means the same from any folder.
    here = (Path.cwd(),) if options.reference or options.settings else ()
    return Subject(
        operator=operator,
        folder=built.folder.path,
        tree=build.tree,
        checks_shapes=checks_shapes(built.operator),
        reference=options.reference or operator.settings.reference,
        reference_folders=(*beside, built.folder.path, *here),
        seed=options.seed,
        command=_command(operator.name, options),
    )


def _with_given_cases(subject: Subject, options: Options, alone: bool) -> Subject:
    if options.case is not None:
        return dataclasses.replace(subject, cases=(case_from_json(options.case, subject.operator),))
    if options.cases is None:
        return subject
    entries = read_cases(options.cases, subject.operator, alone)
    cases = tuple(dataclasses.replace(case, seed=options.seed) for case in entries if case)
    note = f"{len(entries) - len(cases)} of the file's {len(entries)} cases are disabled, or are another operator's"
    return dataclasses.replace(subject, cases=cases, notes=(note,) if len(cases) < len(entries) else ())


def _command(name: str, options: Options) -> tuple[str, ...]:
    script = options.workspace / "build.sh"
    program = ["bash", os.path.relpath(script)] if (options.workspace / "scripts" / "opsmath").is_dir() else ["opsmath"]
    usual = Options()
    kept = ("ops_dir", "soc", "chip", "backend", "reference", "settings")
    flags = [
        f"--{key.replace('_', '-')}={value}" for key in kept if (value := getattr(options, key)) != getattr(usual, key)
    ]
    return (*program, "--verify", f"--ops={name}", *flags)
